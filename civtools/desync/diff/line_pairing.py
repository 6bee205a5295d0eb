"""Which lines of a text were added, removed and changed, and which lines enclose them."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from civtools.desync.diff.sequences import align

# A separate number. One that ends a word, as in Pawn3, is a part of a name.
NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?!\w)")
# A line that differs only in its numbers weighs so much, against one that differs in its words.
_WEIGHT_OF_NUMBERS = 0.2
_FEWEST_WORTH_A_SECOND_TRY = 4
_FARTHEST_SLIDE = 100
_KEY = re.compile(r"\s*([^:=]{1,40}?)\s*[:=]")
_ID_FIELD = re.compile(r"""(?i)"?\b(id|uid|uuid|guid)"?\s*[=:]\s*"?([\w-]{1,40})""")
_BRACE = re.compile(r"[{}]")
_ONLY_BRACES = re.compile(r"[\s{}\[\],;]*")
_LEVELS_NAMED = 3
_LONGEST_LABEL = 40


class LinePairing(NamedTuple):
    """The runs of removed lines, the runs of added lines, and the pairs of changed lines."""

    removed: list[range]
    added: list[range]
    changed: list[tuple[int, int]]


def shape_of(line: str) -> str:
    """Return a line without its numbers."""
    return NUMBER.sub("#", line)


def pair_lines(old: list[str], new: list[str]) -> LinePairing:
    """Pair two texts' lines as they are, or by their shapes if an insertion has shifted numbers."""
    exact = _pair_by(old, new, old, new)
    if len(exact.changed) < _FEWEST_WORTH_A_SECOND_TRY:
        return _with_swaps_as_moves(exact, old, new)
    old_shapes = [shape_of(line) for line in old]
    new_shapes = [shape_of(line) for line in new]

    def cost(pairing: LinePairing) -> float:
        total: float = sum(len(run) for run in (*pairing.removed, *pairing.added))
        for old_index, new_index in pairing.changed:
            has_same_words = old_shapes[old_index] == new_shapes[new_index]
            total += _WEIGHT_OF_NUMBERS if has_same_words else 1
        return total

    by_shape = _pair_by(old_shapes, new_shapes, old, new)
    return _with_swaps_as_moves(min(exact, by_shape, key=cost), old, new)


def _pair_by(
    old_keys: list[str], new_keys: list[str], old: list[str], new: list[str]
) -> LinePairing:
    pairs = align(old_keys, new_keys, are_shifts_likely=True)
    removed = [index for index, other in pairs if index is not None and other is None]
    added = [index for other, index in pairs if index is not None and other is None]
    return _pairing(_slid(_runs(removed), old_keys), _slid(_runs(added), new_keys), old, new)


def _pairing(
    removed: list[range], added: list[range], old: list[str], new: list[str]
) -> LinePairing:
    """Pair the lines that were neither removed nor added, in their order."""
    staying = zip(_outside(removed, len(old)), _outside(added, len(new)), strict=True)
    changed = [(before, after) for before, after in staying if old[before] != new[after]]
    return LinePairing(removed, added, changed)


def _outside(runs: Iterable[range], count: int) -> list[int]:
    inside = {index for run in runs for index in run}
    return [index for index in range(count) if index not in inside]


def _runs(indexes: Sequence[int]) -> list[range]:
    """Join indexes that follow each other."""
    runs = []
    for _, members in groupby(enumerate(sorted(indexes)), key=lambda each: each[1] - each[0]):
        run = [index for _, index in members]
        runs.append(range(run[0], run[-1] + 1))
    return runs


def _slid(runs: list[range], lines: list[str]) -> list[range]:
    """Move each run along equal lines, so that it starts where an entry does."""
    slid: list[range] = []
    for number, run in enumerate(runs):
        lowest = max(slid[-1].stop if slid else 0, run.start - _FARTHEST_SLIDE)
        next_start = runs[number + 1].start if number + 1 < len(runs) else len(lines)
        highest = min(next_start - len(run), run.start + _FARTHEST_SLIDE)
        first = last = run.start
        while first > lowest and lines[first - 1] == lines[first - 1 + len(run)]:
            first -= 1
        while last < highest and lines[last] == lines[last + len(run)]:
            last += 1
        start = min(range(first, last + 1), key=lambda index: _depth_of(lines[index]))
        slid.append(range(start, start + len(run)))
    return slid


def _depth_of(line: str) -> tuple[bool, int]:
    """Rank a line as the start of an entry: one with words goes first, then the least indented."""
    return not line.strip(" \t}"), indent_of(line)


def _with_swaps_as_moves(pairing: LinePairing, old: list[str], new: list[str]) -> LinePairing:
    """Treat two swapped neighbors as one line that was removed and added again."""
    removed = list(pairing.removed)
    added = list(pairing.added)
    pending = set(pairing.changed)
    for before, after in pairing.changed:
        both = {(before, after), (before + 1, after + 1)}
        if both <= pending and (old[before], old[before + 1]) == (new[after + 1], new[after]):
            pending -= both
            # A value moves past a heading, and not the heading past it.
            offset = int(indent_of(old[before + 1]) > indent_of(old[before]))
            removed.append(range(before + offset, before + offset + 1))
            added.append(range(after + 1 - offset, after + 2 - offset))
    return LinePairing(removed, added, sorted(pending))


def indent_of(line: str) -> int:
    """Count the white space at the start of a line."""
    return len(line) - len(line.lstrip())


def key_of(line: str) -> str:
    """Return the key before a line's colon or equals sign, or an empty string."""
    match = _KEY.match(line)
    return match[1] if match else ""


def _label_of(line: str) -> str:
    before_remarks, _, _ = line.strip().partition(" (")
    label = before_remarks.rstrip(" \t{[=:")
    if len(label) > _LONGEST_LABEL:
        return f"{label[: _LONGEST_LABEL - 3]}..."
    return label


def id_in(line: str) -> str:
    """Return a line's id field as `id=77`, if it has exactly one."""
    fields = _ID_FIELD.findall(line)
    return "=".join(fields[0]) if len(fields) == 1 else ""


class LinePlaces:
    """The lines of a text, each with the lines that enclose it."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines

    @cached_property
    def _blocks(self) -> list[tuple[int | None, int | None]]:
        """For each line, the index of its heading, and of the line with its opening brace."""
        blocks: list[tuple[int | None, int | None]] = []
        # The open headings, each with its level: the number of open braces, then its indentation.
        headings: list[tuple[tuple[int, int], int]] = []
        braces: list[int] = []
        for index, line in enumerate(self.lines):
            level = (len(braces), indent_of(line))
            has_words = not _ONLY_BRACES.fullmatch(line)
            while has_words and headings and headings[-1][0] >= level:
                headings.pop()
            blocks.append((headings[-1][1] if headings else None, braces[-1] if braces else None))
            if has_words:
                headings.append((level, index))
            for brace in _BRACE.findall(line):
                if brace == "{":
                    braces.append(index)
                elif braces:
                    braces.pop()
        return blocks

    @cached_property
    def _ids(self) -> dict[tuple[int | None, int | None], str]:
        """The id of each block that has exactly one."""
        ids: dict[tuple[int | None, int | None], str] = {}
        for block, line in zip(self._blocks, self.lines, strict=True):
            if _ID_FIELD.match(line.lstrip()):
                ids[block] = "" if block in ids else id_in(line)
        return ids

    def enclosing(self, index: int) -> list[str]:
        """Return the labels of the nearest few lines that enclose one, outermost first."""
        labels: list[str] = []
        block = self._blocks[index]
        while (heading := block[0]) is not None and len(labels) < _LEVELS_NAMED:
            labels.insert(0, f"{_label_of(self.lines[heading])} {self._ids.get(block, '')}".strip())
            block = self._blocks[heading]
        return labels
