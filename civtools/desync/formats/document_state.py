"""The base of the formats that are read into objects and lists."""

from abc import abstractmethod
from typing import Any, ClassVar, Self

from civtools.common.changes import Diff
from civtools.common.errors import concerning
from civtools.common.jsondata import canonical_text, ordered_text
from civtools.common.path_syntax import ALL, split_path
from civtools.desync.compare_options import CompareOptions
from civtools.desync.diff.documents import DiffOptions, diff_documents
from civtools.desync.formats.document_paths import explain_miss, path_of, select
from civtools.desync.formats.state import State
from civtools.desync.formats.text_state import TextState
from civtools.desync.formats.trimming import Trimmed


class DocumentState(State):
    """A state that is a tree of objects and lists, in `value`. A subclass gives `parse`."""

    # Whether a lone item stands for a list of one.
    is_loose: ClassVar[bool] = False
    # Whether the order of keys always counts.
    order_counts: ClassVar[bool] = False

    def __init__(self, files: dict[str, bytes]) -> None:
        super().__init__(files)
        self.value = self.parse()

    @abstractmethod
    def parse(self) -> Any:
        """Read `data` into what JSON could hold."""

    def without_ignored_lines(self, options: CompareOptions) -> Any:
        """Give the document without its ignored lines, if its format has lines."""
        return self.value

    def _trimmed(self, options: CompareOptions) -> Trimmed:
        value = self.without_ignored_lines(options)
        ignore = options.ignore
        if options.legacy and options.legacy.ignores_in_turn:
            value = options.legacy.without_paths(value, ignore)
            ignore = ()
        unordered = map(split_path, options.unordered)
        return Trimmed(value, map(split_path, ignore), unordered, self.is_loose)

    def _key_order_counts(self, options: CompareOptions) -> bool:
        return options.key_order or self.order_counts

    def canonical(self, options: CompareOptions) -> bytes:
        """Give the document as canonical JSON, without what is ignored."""
        value = self._trimmed(options).value
        if self._key_order_counts(options):
            return ordered_text(value).encode()
        return canonical_text(value).encode()

    def differences(self, new: Self, options: CompareOptions) -> Diff:
        """Find the values that differ, with the records of lists paired."""
        before = self._trimmed(options)
        after = new._trimmed(options)
        key_fields = {}
        for path, field in options.keys:
            for side in (before, after):
                for _, records in select(side.value, split_path(path), self.is_loose):
                    key_fields[id(records)] = field
        notes = []
        if not key_fields:
            notes = [f"The key {path}={field} matches nothing." for path, field in options.keys]
        diff_options = DiffOptions(
            keys=key_fields,
            unordered=before.unordered | after.unordered,
            key_order=self._key_order_counts(options),
            is_loose=self.is_loose,
        )
        return Diff(changes=diff_documents(before.value, after.value, diff_options), notes=notes)

    def matches(self, options: CompareOptions) -> bool:
        """Tell whether an ignored or unordered path leads to a value."""
        for path in (*options.ignore, *options.unordered):
            if any(select(self.value, split_path(path), self.is_loose)):
                return True
        return False

    def get(self, path: str) -> Any:
        """Return the value at a path, or a dict by path where it can match several."""
        steps = split_path(path)
        found = {path_of(keys): value for keys, value in select(self.value, steps, self.is_loose)}
        if not found:
            with concerning(path=path):
                raise explain_miss(self.value, steps)
        if ALL in path or len(found) > 1:
            return found
        (value,) = found.values()
        return value

    def as_text_state(self) -> State | None:
        """Give the same content as lines of text."""
        return TextState.recognise("", self.data)
