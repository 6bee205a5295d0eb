"""Any text. All of its lines count, in their order, whatever structure it seems to have."""

from functools import cached_property
from typing import Any, Self

from civtools.common.changes import Change, Diff
from civtools.common.discounts import Discount
from civtools.common.errors import CivError, UnknownNameError
from civtools.common.path_syntax import split_path
from civtools.desync.compare_options import CompareOptions
from civtools.desync.diff.lines import NumberedLines, diff_lines
from civtools.desync.formats.document_diff import diff_trimmed, is_of_order
from civtools.desync.formats.document_paths import Document
from civtools.desync.formats.outline import Outline
from civtools.desync.formats.sections import sections_outline
from civtools.desync.formats.state import State
from civtools.desync.formats.text_reading import (
    KEEPING_BYTES,
    decoded,
    encoding_discounts,
    readable,
)
from civtools.desync.formats.trimming import Trimmed
from civtools.desync.formats.visible_text import (
    LINES_PATH,
    line_numbers,
    visible_text,
)
from civtools.desync.formats.yaml_reading import yaml_outline

# Where more items than this change places, one change of their list tells it better than lines do.
_FEW_ITEMS = 5


def _is_plainer_as_lines(change: Change) -> bool:
    return is_of_order(change) or (change.kind == "reordered" and len(change.old) <= _FEW_ITEMS)


class TextState(State):
    """A text. Its paths are `lines.1` and so on, and those of its outline if it has one."""

    kind = "text"
    suffixes = (".txt",)

    def __init__(self, files: dict[str, bytes]) -> None:
        super().__init__(files)
        self.text = decoded(self.data)
        self._may_have_outline = False
        self._is_named_ini = False

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        """Read any text, unless its name says that it is binary."""
        if suffix == ".bin":
            return None
        try:
            state = cls.of_data(data)
        except CivError:
            return None
        # Where the user says that a file is text, no structure is guessed.
        state._may_have_outline = True
        state._is_named_ini = suffix == ".ini"
        return state

    def _outline_of(self, text: str) -> Outline | None:
        if not self._may_have_outline:
            return None
        if text.startswith("---\n") and (outline := yaml_outline(text)):
            return outline
        return sections_outline(text, needs_header=not self._is_named_ini)

    @cached_property
    def _outline(self) -> Outline | None:
        return self._outline_of(self.text)

    @property
    def document(self) -> Document | None:
        """The tree that it seems to have, if any."""
        return self._outline.document if self._outline else None

    def visible(self, options: CompareOptions) -> NumberedLines:
        """Give the lines that the rules leave."""
        outline = None
        if options.ignore or options.unordered:
            outline = self._outline
        return visible_text(self.text, outline, options)

    def canonical(self, options: CompareOptions) -> bytes:
        """Give the lines that the rules leave."""
        if not options.has_rules:
            return self.text.encode(errors=KEEPING_BYTES)
        lines = self.visible(options).lines
        if not lines:
            # No lines at all must differ from one empty line.
            return b"\0"
        return "\n".join(lines).encode(errors=KEEPING_BYTES)

    def differences(self, new: Self, options: CompareOptions) -> Diff:
        """Find the changes by the paths of its outline, or else by lines."""
        before = self.visible(options)
        after = new.visible(options)
        if before.lines == after.lines:
            return Diff()
        found = self._changes_by_outline(before.lines, after.lines, options)
        if not all(_is_plainer_as_lines(change) for change in found.changes):
            return found
        return Diff(changes=diff_lines(before, after, readable))

    def _changes_by_outline(self, old: list[str], new: list[str], options: CompareOptions) -> Diff:
        sides = []
        for lines in (old, new):
            outline = self._outline_of(readable("\n".join(lines)))
            if outline is None or not outline.is_tidy:
                return Diff()
            document = outline.document
            unordered = map(split_path, options.unordered)
            sides.append(Trimmed(document.value, (), unordered, document.is_loose))
        before, after = sides
        return diff_trimmed(before, after, options, document.is_loose, key_order=True)

    def format_discounts(self, new: Self, options: CompareOptions) -> set[Discount]:
        """Tell its encoding and its line ends, which is all that may differ in a text."""
        return encoding_discounts(self.data, new.data)

    def matches(self, options: CompareOptions) -> bool:
        """Tell whether a rule leaves anything out, or names a list."""
        if options.unordered and self.document and self.document.has_any(options.unordered):
            return True
        return self.visible(options).lines != self.text.split("\n")

    def get(self, path: str) -> Any:
        """Return the lines at a path, or a value of its outline."""
        lines = self.text.split("\n")
        if numbers := line_numbers(path, len(lines)):
            return readable("\n".join(lines[number - 1] for number in numbers))
        if self.document and not LINES_PATH.fullmatch(path):
            return self.document.get(path)
        cause = f"this file is text, with the paths lines.1 to lines.{len(lines)}"
        raise UnknownNameError(cause, path=path)

    def as_text_state(self) -> Self:
        """Give the state itself."""
        return self
