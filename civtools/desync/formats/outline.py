"""A structure that a text seems to have. It names places, and never says what is equal."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from civtools.desync.formats.document_paths import Document, Keys


class Extent(NamedTuple):
    """The characters that a value is written in.

    `inner` has the shape of the value, with an `Extent` for each of its parts.
    """

    start: int
    end: int
    inner: Any = None


class Outline(NamedTuple):
    """A text as a document, and where each of its values stands.

    is_tidy: whether it accounts for nearly every line, so that its paths name changes well.
    """

    document: Document
    extent: Extent
    is_tidy: bool = True

    def _at(self, keys: Keys) -> Any:
        """Find a value's extent, or a list of them for a name that stands several times."""
        found: Any = self.extent
        for key in keys:
            if isinstance(found, Extent):
                found = found.inner
            try:
                found = found[key]
            except (LookupError, TypeError):
                return None
        return found

    def extents_at(self, paths: Iterable[str]) -> list[Extent]:
        """Find where the values of some paths stand."""
        matched = {keys for path in paths for keys, _ in self.document.select(path)}
        items_matched = defaultdict(set)
        for keys in matched:
            if keys and isinstance(keys[-1], int):
                items_matched[keys[:-1]].add(keys[-1])
        # A table that has lost all its rows goes with its head.
        for keys, indexes in items_matched.items():
            if len(indexes) == len(_items_of(self._at(keys))):
                matched.add(keys)

        extents = []
        for keys in matched:
            found = self._at(keys)
            if isinstance(found, Extent):
                extents.append(found)
            elif isinstance(found, list):
                extents += found
        return extents

    def lists_at(self, paths: Iterable[str]) -> list[list[Extent]]:
        """Find where the items stand of each list at some paths, the innermost lists first."""
        matched = {keys for path in paths for keys, _ in self.document.select(path)}
        return [_items_of(self._at(keys)) for keys in sorted(matched, key=len, reverse=True)]


def _items_of(found: Any) -> list[Extent]:
    if isinstance(found, Extent):
        found = found.inner
    if isinstance(found, list):
        return found
    return []
