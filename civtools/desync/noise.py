"""Finding the ignore rules under which two runs of the same game agree."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from civtools.common.changes import Change
from civtools.common.errors import CivError
from civtools.common.path_syntax import ALL, ROOT, join_path, split_path
from civtools.common.results import as_text
from civtools.desync.compare_options import UNORDERED, CompareOptions
from civtools.desync.divergence import compare
from civtools.desync.formats.registry import read_named
from civtools.desync.formats.state import State
from civtools.desync.opening import is_source, open_sources
from civtools.desync.sources import Source

_ROUNDS = 5
_MOST_RULES = 1000


class Noise(NamedTuple):
    """Ignore rules, with an example of a change that each hides. The `str` is a file of rules."""

    rules: list[str]
    examples: dict[str, str]

    def to_json(self) -> dict[str, Any]:
        """Give it as JSON data."""
        return self._asdict()

    def __str__(self) -> str:
        if not self.rules:
            return "# The runs agree as they are."
        lines = ["# Read these first: whatever they leave out can hide a real desync."]
        for rule in self.rules:
            if rule in self.examples:
                lines.append(f"# {self.examples[rule]}")
            lines.append(rule)
        return as_text(*lines)


def find_noise(one: Path, other: Path, options: CompareOptions) -> Noise:
    """Find what differs between two runs that should agree, or two states, as ignore rules."""
    if is_source(one) and is_source(other):
        with open_sources([one, other], options) as opened:
            first, second, *_superseded = opened.sources
            return _noise_between_runs(first, second, opened.options)
    finder = _RuleFinder(options)
    finder.add_rules_for(read_named(one, options), read_named(other, options))
    return finder.noise()


def _noise_between_runs(first: Source, second: Source, options: CompareOptions) -> Noise:
    # Only for its errors, such as for runs with no tick in common.
    compare([first, second], options)
    finder = _RuleFinder(options)
    for tick, checksum in first.checksums.items():
        if tick not in second.checksums or second.checksums[tick] == checksum:
            continue
        old = first.state(tick)
        new = second.state(tick)
        if old is None or new is None:
            raise CivError("this needs the states, and one is not at hand", "bad-source")
        finder.add_rules_for(old, new)
    return finder.noise()


class _RuleFinder:
    """Gathers rules, pair of states by pair of states."""

    def __init__(self, options: CompareOptions) -> None:
        self._options = options
        self._examples: dict[str, str] = {}

    def noise(self) -> Noise:
        return Noise(self._options.rules, self._examples)

    def add_rules_for(self, old: State, new: State) -> None:
        """Add rules until two states agree. One round's rules can bring out further changes."""
        for _ in range(_ROUNDS):
            changes = old.changes_to(new, self._options).changes
            if not changes:
                return
            examples = {}
            # Backwards, so that a rule's first change is its example.
            for change in reversed(changes):
                for rule in _rules_for(change, self._options):
                    examples[rule] = change.text
            if ROOT in examples or len(examples) + len(self._examples) > _MOST_RULES:
                break
            self._examples.update(examples)
            self._options = self._options.with_rules(examples)
        raise CivError(f"the runs differ by more than noise, as in {changes[0].text}", "bad-source")


def _rules_for(change: Change, options: CompareOptions) -> Iterator[str]:
    steps = split_path(change.path)
    parent = steps[-2] if len(steps) > 1 else None
    values = [value for value in (change.old, change.new) if value is not None]
    if change.address or parent == "bytes":
        yield change.path
    elif parent == "lines" and all(isinstance(value, str) for value in values):
        for line in values:
            yield _line_rule(line)
    else:
        # Noise in one record is as likely in the next.
        path = join_path(*map(_for_any_item, steps))
        if change.kind == "reordered" and path not in options.unordered:
            yield UNORDERED + path
        else:
            yield path


def _line_rule(line: str) -> str:
    """Write the rule for a line, with any numbers in place of its own."""
    pieces = [re.escape(piece) for piece in re.split(r"\d+", line)]
    pattern = r"\d+".join(pieces)
    return f"/^{pattern}$/"


def _for_any_item(step: str) -> str:
    if step.isdecimal() or "=" in step:
        return ALL
    return step
