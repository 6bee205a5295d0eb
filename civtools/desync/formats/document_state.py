"""The base of the formats that are read into objects and lists."""

from abc import abstractmethod
from typing import Any, ClassVar, Self

from civtools.changes.diff import Diff
from civtools.changes.ignored import IgnoredKind
from civtools.common.jsondata import canonical_text, ordered_text
from civtools.common.path_syntax import split_path
from civtools.desync.formats.document import Document
from civtools.desync.formats.state import State
from civtools.desync.formats.text_reading import decoded, encoding_discounts, is_text
from civtools.desync.formats.text_state import TextState
from civtools.desync.formats.trimming import Trimmed, diff_trimmed
from civtools.desync.options import CompareOptions


class DocumentState(State):
    """A state that is a tree of objects and lists, in `value`.

    A format of your own needs a `kind`, its `suffixes`, and `parse`, which reads `self.data`.
    """

    # Whether a lone item stands for a list of one.
    is_loose: ClassVar[bool] = False
    # Whether the order of keys always counts.
    order_counts: ClassVar[bool] = False
    # Whether a truncated list or object fails to parse.
    has_end_marker: ClassVar[bool] = False

    def __init__(self, files: dict[str, bytes]) -> None:
        super().__init__(files)
        self.value = self.parse()

    @abstractmethod
    def parse(self) -> Any:
        """Read `data` into what JSON could hold."""

    @property
    def document(self) -> Document:
        """The tree in which its paths lead somewhere."""
        return Document(self.value, self.is_loose)

    def proves_whole(self, renewed_parts: int) -> bool:
        """Return whether it could not have parsed if it were truncated."""
        return self.has_end_marker and isinstance(self.value, dict | list)

    def _visible_value(self, options: CompareOptions) -> Any:
        return self.value

    def trimmed(self, options: CompareOptions) -> Trimmed:
        """Return the document without the ignored parts."""
        ignore = map(split_path, options.ignore)
        unordered = map(split_path, options.unordered)
        rebuilds_order = self.is_loose and self.order_counts
        return Trimmed(
            self._visible_value(options), ignore, unordered, self.is_loose, rebuilds_order
        )

    def hidden_share(self, options: CompareOptions) -> float:
        """Return the share of the canonical text that the rules hide."""
        trimmed = self.trimmed(options)
        shown = len(ordered_text(trimmed.value)) - trimmed.nulls_added * len("null,")
        return max(1 - shown / len(ordered_text(self.value)), 0.0)

    def _key_order_counts(self, options: CompareOptions) -> bool:
        return options.key_order or self.order_counts

    def canonical(self, options: CompareOptions) -> bytes:
        """Return the document as canonical JSON, without what is ignored."""
        value = self.trimmed(options).value
        if self._key_order_counts(options):
            return ordered_text(value).encode()
        return canonical_text(value).encode()

    def differences(self, new: Self, options: CompareOptions) -> Diff:
        """Return the values that differ, with the records of lists paired."""
        before = self.trimmed(options)
        after = new.trimmed(options)
        return diff_trimmed(before, after, options, self.is_loose, self._key_order_counts(options))

    def format_discounts(self, new: Self, options: CompareOptions) -> set[IgnoredKind]:
        """Return whether key order, encoding, line ends, spacing or spelling differ."""
        found: set[IgnoredKind] = set()
        if ordered_text(self.value) != ordered_text(new.value):
            found.add("key_order")
        if not (is_text(self.data) and is_text(new.data)):
            return found
        found |= encoding_discounts(self.data, new.data)
        old_text = decoded(self.data)
        new_text = decoded(new.data)
        if old_text != new_text and "".join(old_text.split()) == "".join(new_text.split()):
            found.add("spacing")
        elif old_text != new_text:
            found |= self.text_discounts(old_text, new_text)
            if "key_order" not in found and not found & {"long_decimals", "comments"}:
                found.add("spelling")
        return found

    def text_discounts(self, old_text: str, new_text: str) -> set[IgnoredKind]:
        """Return the format-specific differences between two texts of one document."""
        return set()

    def matches(self, options: CompareOptions) -> bool:
        """Return whether an ignored or unordered path leads to a value."""
        return self.document.has_any((*options.ignore, *options.unordered))

    def get(self, path: str) -> Any:
        """Return the value at a path, or a dict by path where it can match several."""
        return self.document.get(path)

    def as_text_state(self) -> State | None:
        """Return the same content as lines of text."""
        return TextState.recognise("", self.data)
