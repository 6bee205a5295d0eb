"""Naming a line of a text dump by the lines that enclose it, through braces or indentation."""

import re
from functools import cached_property

_KEY = re.compile(r"\s*([^:=]{1,40}?)\s*[:=]")
_ONLY_BRACES = re.compile(r"[\s{}\[\],;]*")
_LEVELS_NAMED = 3
_LONGEST_LABEL = 40


def indent_of(line: str) -> int:
    """Count the white space at the start of a line."""
    return len(line) - len(line.lstrip())


def key_of(line: str) -> str:
    """Give the word that a line starts with, before a colon or an equals sign. It may be empty."""
    match = _KEY.match(line)
    return match[1] if match else ""


def _label_of(line: str) -> str:
    before_remarks, _, _ = line.strip().partition(" (")
    label = before_remarks.rstrip(" \t{[=:")
    if len(label) > _LONGEST_LABEL:
        return f"{label[: _LONGEST_LABEL - 3]}..."
    return label


class LinePlaces:
    """The lines of a text, each with the line that encloses it."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines

    @cached_property
    def _parents(self) -> list[int | None]:
        parents: list[int | None] = []
        # The lines that are open, each with its level: the open braces, and then its indentation.
        open_lines: list[tuple[tuple[int, int], int]] = []
        braces = 0
        for index, line in enumerate(self._lines):
            level = (braces, indent_of(line))
            braces = max(braces + line.count("{") - line.count("}"), 0)
            has_words = not _ONLY_BRACES.fullmatch(line)
            while has_words and open_lines and open_lines[-1][0] >= level:
                open_lines.pop()
            parents.append(open_lines[-1][1] if open_lines else None)
            if has_words:
                open_lines.append((level, index))
        return parents

    def enclosing(self, index: int) -> list[str]:
        """List the nearest few lines that enclose one, from the outside in."""
        labels: list[str] = []
        parent = self._parents[index]
        while parent is not None and len(labels) < _LEVELS_NAMED:
            labels.insert(0, _label_of(self._lines[parent]))
            parent = self._parents[parent]
        return labels
