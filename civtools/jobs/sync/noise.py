"""`sync noise`: the rules under which two runs of the same game agree."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any, NamedTuple

from civtools.common.changes import Change
from civtools.common.errors import CivError, FileName
from civtools.common.files import paths_of
from civtools.common.path_syntax import ALL, ROOT, join_path, split_path
from civtools.common.results import as_text
from civtools.desync.compare_options import UNORDERED, CompareOptions, Ignored
from civtools.desync.divergence import compare
from civtools.desync.formats.registry import read_named
from civtools.desync.formats.state import State
from civtools.desync.sources import is_source, open_sources

_ROUNDS = 5
_MOST_RULES = 1000


class Noise(NamedTuple):
    """Rules, with one change for each that it hides. The `str` is a file of rules."""

    rules: list[str]
    examples: dict[str, str]

    def to_json(self) -> dict[str, Any]:
        return self._asdict()

    def __str__(self) -> str:
        lines = ["# Read these first: whatever they leave out can hide a real desync."]
        for rule in self.rules:
            lines += [f"# {self.examples[rule]}"] if rule in self.examples else []
            lines.append(rule)
        return as_text(*lines if self.rules else ["# The runs agree as they are."])


def sync_noise(a: FileName, b: FileName, ignore: Ignored = (), **options: Any) -> Noise:
    """Find what differs between two runs that should agree, or two states, as ignore rules."""
    paths, compare_options, examples = (
        paths_of([a, b]),
        CompareOptions.of(ignore, **options),
        dict[str, str](),
    )
    with ExitStack() as stack:
        pairs: Iterator[tuple[State | None, State | None]]
        if all(map(is_source, paths)):
            (first, second, *_), compare_options = stack.enter_context(
                open_sources(paths, compare_options)
            )
            compare([first, second], compare_options)
            ticks = (
                t for t, each in first.checksums.items() if second.checksums.get(t, each) != each
            )
            pairs = ((first.state(tick), second.state(tick)) for tick in ticks)
        else:
            pairs = iter(
                [(read_named(paths[0], compare_options), read_named(paths[1], compare_options))]
            )
        for old, new in pairs:
            if old is None or new is None:
                raise CivError("this needs the states, and one is not at hand", "bad-source")
            compare_options = _widened(compare_options, old, new, examples)
    return Noise(compare_options.rules, examples)


def _widened(
    compare_options: CompareOptions, old: State, new: State, examples: dict[str, str]
) -> CompareOptions:
    for _ in range(_ROUNDS):
        changes = old.changes_to(new, compare_options).changes
        if not changes:
            return compare_options
        found = {
            rule: change.text
            for change in reversed(changes)
            for rule in _rules_for(change, compare_options)
        }
        if ROOT in found or len(found) + len(examples) > _MOST_RULES:
            break
        examples |= found
        compare_options = compare_options.with_rules(found)
    raise CivError(f"the runs differ by more than noise, as in {changes[0].text}", "bad-source")


def _rules_for(change: Change, compare_options: CompareOptions) -> Iterator[str]:
    steps = split_path(change.path)
    if change.address or steps[-2:-1] == ("bytes",):
        yield change.path
    elif steps[-2:-1] == ("lines",) and {type(change.old), type(change.new)} <= {str, type(None)}:
        for line in (each for each in (change.old, change.new) if each is not None):
            pieces = map(re.escape, re.split(r"\d+", line))
            yield "/^" + r"\d+".join(pieces) + "$/"
    else:
        # Noise in one record is as likely in the next.
        path = join_path(*(ALL if step.isdecimal() or "=" in step else step for step in steps))
        is_order = change.kind == "reordered" and path not in compare_options.unordered
        yield UNORDERED + path if is_order else path
