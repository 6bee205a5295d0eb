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


def decoded(data: bytes) -> str:
    """Read text without its byte-order mark, and with plain line ends."""
    with suppress(UnicodeError):
        encoding = json.detect_encoding(data)
        if not (
            encoding.endswith(("-le", "-be")) or _CONTROL.search(text := data.decode(encoding))
        ):
            return text.replace("\r\n", "\n")
    raise CivError("it is not UTF-8 text", "bad-format")


def is_ignored(line: str, compare_options: CompareOptions) -> bool:
    return any(re.search(pattern, line) for pattern in compare_options.ignore_lines)


class TextState(State):
    """Its paths are `lines.1` and so on."""

    kind = "text"
    suffixes = (".txt",)

    def __init__(self, files: dict[str, bytes]) -> None:
        super().__init__(files)
        self.lines = decoded(self.data).split("\n")

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        with suppress(CivError):
            return None if suffix == ".bin" else cls.of_data(data)
        return None

    def _visible(self, compare_options: CompareOptions) -> dict[int, str]:
        lines = dict(enumerate(self.lines, start=1))
        if not compare_options.rules:
            return lines
        return {
            number: line
            for number, line in lines.items()
            if not (
                f"lines.{number}" in compare_options.ignore or is_ignored(line, compare_options)
            )
        }

    def canonical(self, compare_options: CompareOptions) -> bytes:
        return "\n".join(list(self._visible(compare_options).values()) or ["\0"]).encode()

    def differences(self, new: Self, compare_options: CompareOptions) -> Diff:
        old_lines, new_lines = (
            list(each._visible(compare_options).items()) for each in (self, new)
        )
        changes = []
        for i, j in align([line for _, line in old_lines], [line for _, line in new_lines]):
            (was_at, was), (at, now) = (
                (0, None) if index is None else lines[index]
                for lines, index in ((old_lines, i), (new_lines, j))
            )
            path = f"lines.{at or was_at}"
            if was_at and at:
                changes.append(Change(path, "changed", was, now, f"{path}: {contrast(was, now)}"))
            elif at:
                changes.append(Change(path, "added", None, now, f"{path}: added {brief(now)}"))
            else:
                changes.append(Change(path, "removed", was, None, f"{path}: removed {brief(was)}"))
        return Diff(changes)

    def matches(self, compare_options: CompareOptions) -> bool:
        return len(self._visible(compare_options)) < len(self.lines)

    def get(self, path: str) -> str:
        match = re.fullmatch(r"lines\.([1-9]\d{0,11})", path)
        if not match or int(match[1]) > len(self.lines):
            cause = f"this file is text, with the paths lines.1 to lines.{len(self.lines)}"
            raise UnknownNameError(cause, path=path)
        return self.lines[int(match[1]) - 1]

    def plainer(self) -> Self:
        return self
