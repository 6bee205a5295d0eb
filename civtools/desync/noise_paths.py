"""Rules for the values of documents, no wider than what was seen to vary."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from civtools.common.changes import Change
from civtools.common.path_syntax import ALL, join_path, split_path
from civtools.desync.formats.document import Document, Keys
from civtools.desync.options import UNORDERED

# One record that varies says nothing of the next.
_FEWEST_TO_WIDEN = 2


class DocumentPair(NamedTuple):
    """One file of both runs at one tick, and the changes between the two."""

    old: Document
    new: Document
    changes: list[Change]


class _Variation:
    """The places in one file's documents that have differed at any tick."""

    def __init__(self, pairs: Sequence[DocumentPair]) -> None:
        self._pairs = pairs
        self._counts: dict[str, int] = {}

    def _places(self, pair: DocumentPair, path: str) -> Iterator[tuple[Keys, bool]]:
        """Go through the places of a path, each with whether it differs."""
        before = dict(pair.old.select(path))
        after = dict(pair.new.select(path))
        for keys in before | after:
            yield keys, keys not in before or keys not in after or before[keys] != after[keys]

    def count_if_all_vary(self, path: str) -> int:
        """Count the places of a path, if each has differed at some tick. Otherwise give 0."""
        if path not in self._counts:
            seen: set[Keys] = set()
            varied: set[Keys] = set()
            for pair in self._pairs:
                for keys, differs in self._places(pair, path):
                    seen.add(keys)
                    if differs:
                        varied.add(keys)
            self._counts[path] = len(seen) if seen == varied else 0
        return self._counts[path]

    def rule_for(self, path: str) -> str:
        """Put a star for each record in a path, as far as all that it then covers has varied."""
        steps = list(split_path(path))
        if self._pairs[0].old.is_loose and not self.count_if_all_vary(path):
            # The path of a lone item also leads to all of its kind, in a state that has several.
            narrower = [[*steps[:at], "0", *steps[at:]] for at in range(1, len(steps) + 1)]
            fitting = (each for each in narrower if self.count_if_all_vary(join_path(*each)))
            steps = next(fitting, steps)
        for index in reversed(range(len(steps))):
            if steps[index].isdecimal() or "=" in steps[index]:
                wider = [*steps[:index], ALL, *steps[index + 1 :]]
                if self.count_if_all_vary(join_path(*wider)) >= _FEWEST_TO_WIDEN:
                    steps = wider
        return join_path(*steps)


def path_rules(prefix: str, pairs: Sequence[DocumentPair]) -> Iterator[tuple[str, str]]:
    """Yield a rule and an example for the changes in one file, whose paths start with `prefix`."""
    variation = _Variation(pairs)
    # The paths of the rules so far.
    paths: list[str] = []
    for pair in pairs:
        covered = {keys for path in paths for keys, _ in _in_both(pair, path)}
        for change in pair.changes:
            places = {keys for keys, _ in _in_both(pair, change.path)}
            is_of_order = change.kind == "reordered"
            # No rule leaves out just the order of an object's keys.
            if places <= covered or (is_of_order and not _is_list(pair.new, change.path)):
                continue
            path = variation.rule_for(change.path)
            rule = join_path(prefix, *split_path(path))
            example = change.under(prefix).text if prefix else change.text
            if is_of_order:
                yield UNORDERED + rule, example
                continue
            paths.append(path)
            covered |= places if path == change.path else {keys for keys, _ in _in_both(pair, path)}
            yield rule, example


def _in_both(pair: DocumentPair, path: str) -> Iterator[tuple[Keys, object]]:
    yield from pair.old.select(path)
    yield from pair.new.select(path)


def _is_list(document: Document, path: str) -> bool:
    return any(isinstance(value, list) for _, value in document.select(path))
