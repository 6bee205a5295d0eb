"""The rules by which a user leaves things out, and the file that holds them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError, FileName, concerning
from civtools.common.files import read_text
from civtools.common.path_syntax import join_path, split_path

# The first line of a file of rules. Version 1 had none, and is read in the same way.
VERSION = 2
HEADER = f"# civtools rules, version {VERSION}"
_ANY_HEADER = re.compile(r"# civtools rules, version (\d{1,9})")
# These start the line of a list whose order does not count, and that of a mask.
UNORDERED = "unordered "
MASK = "mask "


class RuleLists(NamedTuple):
    """The four kinds of rule, while they are gathered."""

    ignore: list[str]
    ignore_lines: list[str]
    masks: list[str]
    unordered: list[str]

    def add_line(self, line: str) -> None:
        """Add a rule, as a file of them has it."""
        if line.startswith(UNORDERED):
            self.unordered.append(normal_path(line.removeprefix(UNORDERED)))
        elif line.startswith(f"{MASK}/"):
            self.masks.append(_pattern_in(line.removeprefix(MASK)))
        elif len(line) > 2 and line.startswith("/") and line.endswith("/"):
            self.ignore_lines.append(_pattern_in(line))
        else:
            self.ignore.append(normal_path(line))

    def add_file(self, file: FileName) -> None:
        """Add the rules of a file."""
        text = read_text(Path(file), limits.EDIT_LIST_BYTES)
        for number, line in enumerate(text.splitlines(), start=1):
            rule = line.strip()
            with concerning(file, detail=f"line {number}"):
                _require_known_version(rule)
                if rule and not rule.startswith("#"):
                    self.add_line(rule)


def _require_known_version(line: str) -> None:
    header = _ANY_HEADER.fullmatch(line)
    if header and int(header[1]) > VERSION:
        cause = f"this civtools reads rules up to version {VERSION}, not {header[1]}"
        raise CivError(cause, "bad-format")


def _pattern_in(text: str) -> str:
    if len(text) <= 2 or not text.endswith("/"):
        raise CivError("a pattern stands between two slashes", "bad-syntax")
    pattern = text[1:-1]
    require_pattern(pattern)
    return pattern


def normal_path(path: str) -> str:
    """Write a path in its one spelling."""
    return join_path(*split_path(path))


def sorted_once(texts: Iterable[str]) -> tuple[str, ...]:
    """Put rules in order, without repeats."""
    return tuple(sorted(set(texts)))


def require_pattern(pattern: str) -> None:
    """Refuse a text that is no regular expression."""
    try:
        re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        cause = f"{pattern[:80]!r} is no regular expression: {error}"
        raise CivError(cause, "bad-syntax") from None
