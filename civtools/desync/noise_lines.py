"""Rules for the lines of texts: masks for the words that vary, and no others."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from civtools.changes.diff import format_difference, format_value
from civtools.common.path_syntax import ROOT
from civtools.desync.diff.line_pairing import LinePairing, pair_lines
from civtools.desync.diff.lines import NumberedLines, readable
from civtools.desync.formats.text_state import ONLY, TextState, masked_spans
from civtools.desync.options import MASK, CompareOptions

_WORD = r"[^\W\d]+"
# The kinds of token, each with its pattern. A clock is one token, as its minutes can vary too.
_KINDS = {
    "clock": r"(?:\d{4}[-/.]\d\d[-/.]\d\d[T ])?\d\d?:\d\d:\d\d(?:[.,]\d+)?",
    "uuid": r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
    "hex": r"0x[0-9a-fA-F]+",
    "hash": r"(?<![0-9A-Za-z])(?=[a-fA-F]*\d)(?=\d*[a-fA-F])[0-9a-fA-F]{6,}(?![0-9A-Za-z])",
    "number": r"\d+(?:\.\d+)?",
    "words": rf"{_WORD}(?: {_WORD}(?!\w))*",
}
_MASKED_AS = _KINDS | {"hash": r"[0-9a-fA-F]+"}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()) + "|.")
_TIMING = re.compile(r"(?i)time|clock|elapsed|duration|(?<![a-z])(ms|fps|ts)(?![a-z])")
# A mask may cover lines of one kind if this share of them varied. Some timings, and more random
# names, are the same in both runs by chance.
_SHARE_OF_TIMINGS = 0.95
_SHARE_OF_WORDS = 0.75
_SPECIAL = re.compile(r"[\\.^$*+?{}\[\]|()]")


class TextPair(NamedTuple):
    """One file of both runs at one tick, and how their lines pair up."""

    old: NumberedLines
    new: NumberedLines
    pairing: LinePairing

    @classmethod
    def of(cls, old: TextState, new: TextState, options: CompareOptions) -> "TextPair":
        """Pair the masked lines, but keep them unmasked, because a mask matches the whole line."""
        pairing = pair_lines(old.visible(options).lines, new.visible(options).lines)
        unmasked = options._replace(masks=())
        return cls(old.visible(unmasked), new.visible(unmasked), pairing)


class _Token(NamedTuple):
    """A part of a line. If it differs in the other run, `pattern` matches both versions."""

    text: str
    kind: str = ""
    pattern: str = ""


def _tokens(line: str, other: str) -> list[_Token] | None:
    """Split a line into tokens. Return None unless the other line has the same kinds of token."""
    ours, theirs = list(_TOKEN.finditer(line)), list(_TOKEN.finditer(other))
    if len(ours) != len(theirs):
        return None
    tokens = []
    for one, twin in zip(ours, theirs, strict=True):
        kind = one.lastgroup or ""
        if {kind, twin.lastgroup} == {"hash", "number"}:
            kind = "hash"
        elif one[0] != twin[0] and (not kind or kind != twin.lastgroup):
            return None
        if one[0] == twin[0]:
            tokens.append(_Token(one[0], kind))
        elif kind == "words":
            tokens += _phrase_tokens(one[0].split(" "), twin[0].split(" "))
        else:
            tokens.append(_Token(one[0], kind, _MASKED_AS[kind]))
    return tokens


def _phrase_tokens(ours: list[str], theirs: list[str]) -> Iterator[_Token]:
    """Split a phrase into the runs of words that differ, and those that do not."""
    if len(ours) == len(theirs):
        varies = [one != twin for one, twin in zip(ours, theirs, strict=True)]
    else:
        shared = range(min(len(ours), len(theirs)) - 1)
        start = next((index for index in shared if ours[index] != theirs[index]), len(shared))
        varies = [index >= start for index in range(len(ours))]
    runs = groupby(zip(varies, ours, strict=True), key=lambda each: each[0])
    for index, (is_varying, run) in enumerate(runs):
        words = [word for _, word in run]
        pattern = " ".join([_WORD] * len(words)) if len(ours) == len(theirs) else _KINDS["words"]
        if index:
            yield _Token(" ")
        yield _Token(" ".join(words), "words", pattern if is_varying else "")


def _literal(text: str) -> str:
    """Return a printable pattern for exactly some text."""
    escaped = _SPECIAL.sub(r"\\\g<0>", text)
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in escaped)


def _pattern_of(tokens: Sequence[_Token], any_numbers: bool) -> str:
    open_kinds = ("clock", "number") if any_numbers else ("clock",)
    return "".join(
        token.pattern or (_KINDS[token.kind] if token.kind in open_kinds else _literal(token.text))
        for token in tokens
    )


def _masks_for(tokens: list[_Token], index: int) -> Iterator[str]:
    """Yield masks for one token of a line, from the widest to the narrowest."""
    only = f"(?P<{ONLY}>{tokens[index].pattern})"
    before, after = tokens[:index], tokens[index + 1 :]
    yield f"^{_pattern_of(before, True)}{only}"
    yield f"^{_pattern_of(before, False)}{only}"
    yield f"^{_pattern_of(before, True)}{only}{_pattern_of(after, True)}$"
    yield f"^{_pattern_of(before, False)}{only}{_pattern_of(after, False)}$"


def _share_varied(mask: re.Pattern[str], pairs: Sequence[TextPair]) -> float:
    """Return the share of the places that a mask covers which have differed at any tick."""
    # A place is identified by the words of its line, and by how many such lines come before it.
    has_varied: dict[tuple[str, int], bool] = {}
    for pair in pairs:
        twins = dict(pair.pairing.changed)
        shapes: Counter[str] = Counter()
        for index, line in enumerate(pair.old.lines):
            if match := mask.match(line):
                shape = re.sub(r"\d+", "", line[: match.start(ONLY)] + line[match.end(ONLY) :])
                shapes[shape] += 1
                twin = mask.match(pair.new.lines[twins[index]]) if index in twins else None
                place = (shape, shapes[shape])
                has_varied[place] = has_varied.get(place) or bool(
                    twin and twin[ONLY] != match[ONLY]
                )
    return sum(has_varied.values()) / max(len(has_varied), 1)


def line_rules(prefix: str, pairs: Sequence[TextPair]) -> Iterator[tuple[str, str]]:
    """Yield a rule and an example for the lines that differ in one file."""
    whole_lines = []
    varying = []
    for pair in pairs:
        whole_lines += [pair.old.lines[index] for run in pair.pairing.removed for index in run]
        whole_lines += [pair.new.lines[index] for run in pair.pairing.added for index in run]
        for old, new in pair.pairing.changed:
            was, now = pair.old.lines[old], pair.new.lines[new]
            tokens = _tokens(was, now)
            if tokens is None:
                whole_lines += [was, now]
                continue
            path = f"{prefix}.lines.{pair.old.numbers[old]}".removeprefix(".")
            varying += [
                (tokens, at, path, was, now) for at, token in enumerate(tokens) if token.pattern
            ]

    # The mask for a whole name also covers the lines in which only one of its words differs.
    varying.sort(key=lambda each: -_count_words(each[0][each[1]]))
    masks: list[re.Pattern[str]] = []
    shares: dict[str, float] = {}
    for tokens, index, path, was, now in varying:
        start = sum(len(token.text) for token in tokens[:index])
        spans = (span for mask in masks if mask.match(now) for span in masked_spans(was, mask))
        if any(first <= start and start + len(tokens[index].text) <= end for first, end in spans):
            continue
        # If other lines read the same and do not vary, only its number identifies this one.
        rule = path
        for mask in _masks_for(tokens, index):
            if mask not in shares:
                shares[mask] = _share_varied(re.compile(mask), pairs)
            if shares[mask] >= _share_needed(tokens, index):
                masks.append(re.compile(mask))
                rule = f"{MASK}/{mask}/"
                break
        yield rule, f"{path}: {format_difference(readable(was), readable(now))}"

    shared = {line for pair in pairs for line in set(pair.old.lines).intersection(pair.new.lines)}
    for line in whole_lines:
        rule = f"/^{_pattern_of(_tokens(line, line) or [], any_numbers=False)}$/"
        yield (
            ROOT if line in shared else rule,
            f"a line that only one run has: {format_value(readable(line))}",
        )


def _count_words(token: _Token) -> float:
    return float("inf") if token.pattern == _KINDS["words"] else token.pattern.count(_WORD)


def _share_needed(tokens: list[_Token], index: int) -> float:
    kind = tokens[index].kind
    if kind == "clock":
        # A clock reads the same in both runs only by chance.
        return 0
    if kind == "words":
        return _SHARE_OF_WORDS
    nearby = "".join(token.text for token in tokens[max(index - 4, 0) : index + 3])
    return _SHARE_OF_TIMINGS if _TIMING.search(nearby) else 1
