"""Rules for the lines of texts: masks for the words that vary, and no others."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from civtools.common.changes import brief, contrast
from civtools.desync.diff.line_pairing import LinePairing, pair_lines
from civtools.desync.diff.lines import NumberedLines
from civtools.desync.formats.text_reading import readable
from civtools.desync.formats.text_state import ONLY, masked_spans
from civtools.desync.noise.proposal import Proposal, names_usual_noise
from civtools.desync.options import MASK

# The kinds of word, each with its pattern. A clock is one word, as its minutes can vary too.
_KINDS = {
    "clock": r"(?:\d{4}[-/.]\d\d[-/.]\d\d[T ])?\d\d?:\d\d:\d\d(?:[.,]\d+)?",
    "uuid": r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
    "hex": r"0x[0-9a-fA-F]+",
    "hash": r"(?<![0-9A-Za-z])(?=[a-fA-F]*\d)(?=\d*[a-fA-F])[0-9a-fA-F]{6,}(?![0-9A-Za-z])",
    "number": r"\d+(?:\.\d+)?",
    "word": r"[^\W\d]+",
}
_MASKED_AS = _KINDS | {"hash": r"[0-9a-fA-F]+"}
_WORD = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()) + "|.")
_DIGITS = re.compile(r"\d+")
# Of many timings, a few are the same in both runs by chance.
_LEAST_SHARE_OF_TIMINGS = 0.95
_SPECIAL = re.compile(r"[\\.^$*+?{}\[\]|()]")


class TextPair(NamedTuple):
    """One file of both runs at one tick, and how their lines pair up."""

    old: NumberedLines
    new: NumberedLines
    pairing: LinePairing

    @classmethod
    def of(cls, old: NumberedLines, new: NumberedLines) -> "TextPair":
        """Pair the lines of two texts."""
        return cls(old, new, pair_lines(old.lines, new.lines))


class _Word(NamedTuple):
    """A word of a line, and whether the other run has another in its place."""

    text: str
    kind: str
    start: int
    varies: bool


class _Tally(NamedTuple):
    """How many places a mask covers, how many of them have varied, and the most in one text."""

    places: int
    varied: int
    most_in_one_text: int


def count_numbers(lines: Sequence[str]) -> int:
    """Count the values in a text, which are its numbers."""
    return sum(len(re.findall(_KINDS["number"], line)) for line in lines)


def _words_of(line: str, other: str) -> list[_Word] | None:
    """Cut a line into words. It is None unless the other line has the same kinds of word."""
    ours = list(_WORD.finditer(line))
    theirs = list(_WORD.finditer(other))
    if len(ours) != len(theirs):
        return None
    words = []
    for one, twin in zip(ours, theirs, strict=True):
        kind = one.lastgroup or ""
        if {kind, twin.lastgroup} == {"hash", "number"}:
            kind = "hash"
        elif one[0] != twin[0] and (not kind or kind != twin.lastgroup):
            return None
        words.append(_Word(one[0], kind, one.start(), one[0] != twin[0]))
    return words


def _literal(text: str) -> str:
    """Write a pattern for exactly some text, which is fit to print."""
    escaped = _SPECIAL.sub(r"\\\g<0>", text)
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in escaped)


def _pattern_of(words: Sequence[_Word], with_any_numbers: bool) -> str:
    pieces = []
    for word in words:
        is_open = (
            word.varies or word.kind == "clock" or (with_any_numbers and word.kind == "number")
        )
        pieces.append(_MASKED_AS[word.kind] if is_open else _literal(word.text))
    return "".join(pieces)


def _masks_for(words: list[_Word], index: int) -> Iterator[str]:
    """List masks for one word of a line, from the widest to the narrowest."""
    only = f"(?P<{ONLY}>{_MASKED_AS[words[index].kind]})"
    before, after = words[:index], words[index + 1 :]
    yield f"^{_pattern_of(before, True)}{only}"
    yield f"^{_pattern_of(before, False)}{only}"
    yield f"^{_pattern_of(before, True)}{only}{_pattern_of(after, True)}$"
    yield f"^{_pattern_of(before, False)}{only}{_pattern_of(after, False)}$"


class _Variation:
    """The words in one file's texts that have differed at any tick."""

    def __init__(self, pairs: Sequence[TextPair]) -> None:
        self._pairs = pairs
        # For each pair, the words of each changed line of the old text.
        self.words = [
            {
                old: _words_of(pair.old.lines[old], pair.new.lines[new])
                for old, new in pair.pairing.changed
            }
            for pair in pairs
        ]
        self._tallies: dict[str, _Tally] = {}
        # The masks that have been proposed.
        self.masks: list[re.Pattern[str]] = []

    def tally(self, mask: str) -> _Tally:
        """Count the places that a mask covers, and those of them that have varied."""
        if mask not in self._tallies:
            self._tallies[mask] = self._count(re.compile(mask))
        return self._tallies[mask]

    def _count(self, mask: re.Pattern[str]) -> _Tally:
        # A place is known by the words of its line, and by how many such lines come before it.
        seen: set[tuple[str, int]] = set()
        varied: set[tuple[str, int]] = set()
        most = 0
        for pair, changed in zip(self._pairs, self.words, strict=True):
            shapes: Counter[str] = Counter()
            for index, line in enumerate(pair.old.lines):
                for start, end in masked_spans(line, mask):
                    shape = _DIGITS.sub("", line[:start] + line[end:])
                    shapes[shape] += 1
                    seen.add((shape, shapes[shape]))
                    words = changed.get(index) or []
                    if any(word.varies and word.start == start for word in words):
                        varied.add((shape, shapes[shape]))
            most = max(most, shapes.total())
        return _Tally(len(seen), len(varied), most)

    def is_ever_shared(self, line: str) -> bool:
        """Tell whether both runs have a line at one tick."""
        return any(line in pair.old.lines and line in pair.new.lines for pair in self._pairs)


def line_proposals(prefix: str, pairs: Sequence[TextPair]) -> Iterator[Proposal | None]:
    """Propose rules for the lines that differ. None stands for a change that no rule can hide."""
    variation = _Variation(pairs)
    for pair, changed in zip(pairs, variation.words, strict=True):
        whole_lines = [pair.old.lines[index] for run in pair.pairing.removed for index in run]
        whole_lines += [pair.new.lines[index] for run in pair.pairing.added for index in run]
        for old, new in pair.pairing.changed:
            was, now = pair.old.lines[old], pair.new.lines[new]
            words = changed[old]
            if words is None:
                whole_lines += [was, now]
                continue
            covered = {start for mask in variation.masks for start, _ in masked_spans(was, mask)}
            for index, word in enumerate(words):
                if word.varies and word.start not in covered:
                    line_path = f"{prefix}.lines.{pair.old.numbers[old]}".removeprefix(".")
                    example = f"{line_path}: {contrast(readable(was), readable(now))}"
                    yield _word_proposal(words, index, variation, line_path, example)
        for line in whole_lines:
            yield None if variation.is_ever_shared(line) else _line_proposal(line)


def _word_proposal(
    words: list[_Word], index: int, variation: _Variation, line_path: str, example: str
) -> Proposal:
    kind = words[index].kind
    around = [word.text for word in words[max(index - 4, 0) : index + 3] if word.kind == "word"]
    is_usual = kind in ("clock", "uuid") or names_usual_noise(" ".join(around))
    least_share = _LEAST_SHARE_OF_TIMINGS if is_usual else 1
    for mask in _masks_for(words, index):
        tally = variation.tally(mask)
        # A clock reads the same in both runs only by chance.
        if kind == "clock" or tally.varied >= least_share * tally.places:
            variation.masks.append(re.compile(mask))
            return Proposal(f"{MASK}/{mask}/", example, tally.most_in_one_text, is_usual)
    # Other lines read just the same and do not vary, so only its place tells this one.
    return Proposal(line_path, example, 1, is_usual)


def _line_proposal(line: str) -> Proposal:
    words = _words_of(line, line) or []
    rule = f"/^{_pattern_of(words, with_any_numbers=False)}$/"
    example = f"only one run has {brief(readable(line))}"
    return Proposal(rule, example, max(count_numbers([line]), 1))
