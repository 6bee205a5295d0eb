"""Any text, line by line."""

import json
import re
from contextlib import suppress
from typing import Self

from civtools.common.changes import Change, Diff, brief, contrast
from civtools.common.errors import CivError, UnknownNameError
from civtools.desync.compare_options import CompareOptions
from civtools.desync.diff.sequences import align
from civtools.desync.formats.state import State

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f]")
_PATH = re.compile(r"lines\.(?P<number>[1-9]\d{0,11})")


def decoded(data: bytes) -> str:
    """Read text without its byte-order mark, and with plain line ends."""
    encoding = json.detect_encoding(data)
    # These are guessed from zeros alone, which binary files have too.
    is_guessed = encoding.endswith(("-le", "-be"))
    if not is_guessed:
        with suppress(UnicodeError):
            text = data.decode(encoding)
            if not _CONTROL.search(text):
                return text.replace("\r\n", "\n")
    raise CivError("it is not UTF-8 text", "bad-format")


def is_ignored(line: str, options: CompareOptions) -> bool:
    """Tell whether a pattern of ignored lines matches a line."""
    return any(re.search(pattern, line) for pattern in options.ignore_lines)


class TextState(State):
    """A text of no known format. Its paths are `lines.1` and so on."""

    kind = "text"
    suffixes = (".txt",)

    def __init__(self, files: dict[str, bytes]) -> None:
        super().__init__(files)
        self.lines = decoded(self.data).split("\n")

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        """Read any text, unless its name says that it is binary."""
        if suffix == ".bin":
            return None
        try:
            return cls.of_data(data)
        except CivError:
            return None

    def _visible(self, options: CompareOptions) -> dict[int, str]:
        """Give the lines that are not ignored, by their numbers."""
        lines = dict(enumerate(self.lines, start=1))
        if not options.rules:
            return lines
        return {
            number: line
            for number, line in lines.items()
            if f"lines.{number}" not in options.ignore and not is_ignored(line, options)
        }

    def canonical(self, options: CompareOptions) -> bytes:
        """Give the lines that are not ignored."""
        lines = self._visible(options)
        if not lines:
            # No lines at all must differ from one empty line.
            return b"\0"
        return "\n".join(lines.values()).encode()

    def differences(self, new: Self, options: CompareOptions) -> Diff:
        """Find the added, removed and changed lines."""
        before = self._visible(options)
        after = new._visible(options)
        old_numbers, old_lines = list(before), list(before.values())
        new_numbers, new_lines = list(after), list(after.values())
        changes = []
        for old_index, new_index in align(old_lines, new_lines):
            if new_index is None:
                assert old_index is not None
                path = f"lines.{old_numbers[old_index]}"
                was = old_lines[old_index]
                changes.append(Change(path, "removed", was, None, f"{path}: removed {brief(was)}"))
                continue
            path = f"lines.{new_numbers[new_index]}"
            now = new_lines[new_index]
            if old_index is None:
                changes.append(Change(path, "added", None, now, f"{path}: added {brief(now)}"))
            else:
                was = old_lines[old_index]
                changes.append(Change(path, "changed", was, now, f"{path}: {contrast(was, now)}"))
        return Diff(changes=changes)

    def matches(self, options: CompareOptions) -> bool:
        """Tell whether any line is ignored."""
        return len(self._visible(options)) < len(self.lines)

    def get(self, path: str) -> str:
        """Return the line at a path."""
        match = _PATH.fullmatch(path)
        if not match or int(match["number"]) > len(self.lines):
            cause = f"this file is text, with the paths lines.1 to lines.{len(self.lines)}"
            raise UnknownNameError(cause, path=path)
        return self.lines[int(match["number"]) - 1]

    def as_text_state(self) -> Self:
        """Give the state itself."""
        return self
