"""The ignore rules under which two runs of the same game agree."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from civtools.changes.diff import Change
from civtools.common.errors import CivError
from civtools.common.path_syntax import ALL, ROOT, join_path, split_path
from civtools.common.wording import format_percent
from civtools.desync.discover.opening import is_source, open_sources
from civtools.desync.discover.sources import Source
from civtools.desync.formats.document import Document, Keys
from civtools.desync.formats.registry import read_named
from civtools.desync.formats.state import State
from civtools.desync.formats.text_state import TextState
from civtools.desync.noise_lines import TextPair, line_rules
from civtools.desync.options import RULES_HEADER, UNORDERED, CompareOptions
from civtools.output.document import Block, Preformatted
from civtools.output.result import Result, view

_ROUNDS = 5
_MOST_RULES = 1000
# Runs are not the same game if the new rules would hide more than this share of a state.
_LARGEST_SHARE = 0.5

StatePair = tuple[State, State]


@dataclass(frozen=True)
class Noise(Result):
    """Ignore rules, with an example of a change that each hides. The `str` is a rules file.

    ignored: the largest share of a state that they hide, from 0 to 1.
    """

    rules: list[str]
    examples: dict[str, str]
    ignored: float

    def to_json(self) -> dict[str, Any]:
        """Return it as JSON data."""
        return dict(vars(self))


@view
def _rules_file(noise: Noise) -> Iterator[Block]:
    share = format_percent(noise.ignored)
    warning = f"# These rules hide up to {share} of a state. Check that none hides a desync."
    lines = [RULES_HEADER, warning if noise.rules else "# The runs agree without any rules."]
    for rule in noise.rules:
        lines += [f"# {noise.examples[rule]}", rule] if rule in noise.examples else [rule]
    yield Preformatted(lines)


def find_noise(one: Path, other: Path, options: CompareOptions) -> Noise:
    """Return the ignore rules for what differs between two runs, or two states."""
    if not (is_source(one, options) and is_source(other, options)):
        return _noise_in([(read_named(one, options), read_named(other, options))], options)
    with open_sources([one, other], options) as ([first, second, *_], options):
        return _noise_in(list(_differing_states(first, second)), options)


def _differing_states(first: Source, second: Source) -> Iterator[StatePair]:
    for skipped in (*first.skipped, *second.skipped):
        if skipped.is_evidence:
            raise CivError(skipped.reason, "incomplete", file=skipped.file)
    shared = [tick for tick in sorted(first.checksums) if tick in second.checksums]
    if not shared:
        raise CivError("the runs have no tick in common", "bad-source")
    for tick in shared:
        if first.checksums[tick] != second.checksums[tick]:
            old, new = first.state(tick), second.state(tick)
            if old is None or new is None:
                raise CivError(f"the states of tick {tick} are not available", "bad-source")
            yield old, new


def _noise_in(pairs: list[StatePair], given: CompareOptions) -> Noise:
    """Add rules until all pairs agree. One round's rules can reveal further changes."""
    examples: dict[str, str] = {}
    options = given
    differing = pairs
    for _ in range(_ROUNDS):
        differing = [
            (old, new) for old, new in differing if old.checksum(options) != new.checksum(options)
        ]
        if not differing:
            break
        for rule, example in _propose(differing, options):
            examples.setdefault(rule, example)
            if rule == ROOT:
                raise _not_the_same_game("no rule can hide", example)
            if len(examples) > _MOST_RULES:
                raise _not_the_same_game(f"they need over {_MOST_RULES:,} rules, as for", example)
        options = given.with_rules(examples)
    else:
        old, new = differing[0]
        raise _not_the_same_game("no rule can hide", str(old.changes_to(new, options).changes[0]))

    largest = 0.0
    for state in (state for pair in pairs for state in pair):
        share, given_share = state.ignored_share(options), state.ignored_share(given)
        if share - given_share > _LARGEST_SHARE * (1 - given_share):
            how = f"the rules would hide {format_percent(share)} of a state, such as"
            raise _not_the_same_game(how, next(iter(examples.values())))
        largest = max(largest, share)
    return Noise(options.rules, examples, largest)


def _not_the_same_game(how: str, example: str) -> CivError:
    return CivError(f"the runs do not seem to be the same game: {how} {example}", "bad-source")


def _propose(pairs: list[StatePair], options: CompareOptions) -> Iterator[tuple[str, str]]:
    """Yield a rule and an example for each change. One that no rule can hide has the root path."""
    documents: dict[str, list[DocumentPair]] = defaultdict(list)
    texts: dict[str, list[TextPair]] = defaultdict(list)
    for old_state, new_state in pairs:
        twins = {leaf.path: leaf.state for leaf in new_state.leaves(options)}
        has_leaf_changes = False
        for path, old, within in old_state.leaves(options):
            new = twins.get(path, old)
            if type(new) is not type(old) or old.canonical(within) == new.canonical(within):
                continue
            has_leaf_changes = True
            is_plain_text = isinstance(old, TextState) and old.document is None
            changes = [] if is_plain_text else list(old.differences(new, within).leaves())
            roots = {change.path.partition(".")[0] for change in changes}
            if (
                isinstance(old, TextState)
                and isinstance(new, TextState)
                and (is_plain_text or "lines" in roots)
            ):
                texts[path].append(TextPair.of(old, new, within))
            elif old.document and new.document and "bytes" not in roots:
                documents[path].append(DocumentPair(old.document, new.document, changes))
            else:
                # A save's field, or some bytes, are ignored exactly as they changed.
                changes = [change.under(path) if path else change for change in changes]
                yield from ((change.path, change.text) for change in changes)
        if not has_leaf_changes:
            # What remains are whole files, and their frames.
            changes = list(old_state.changes_to(new_state, options).leaves())
            yield from ((change.path, change.text) for change in changes)
    for path, document_pairs in documents.items():
        yield from path_rules(path, document_pairs)
    for path, text_pairs in texts.items():
        yield from line_rules(path, text_pairs)


# One record that varies says nothing of the next.
_FEWEST_TO_WIDEN = 2


class DocumentPair(NamedTuple):
    """One file of both runs at one tick, and the changes between the two."""

    old: Document
    new: Document
    changes: list[Change]

    def places(self, path: str) -> set[Keys]:
        """Return the places that a path matches in either document."""
        return {keys for side in (self.old, self.new) for keys, _ in side.select(path)}


class _Variation:
    """The places in one file's documents that have differed at any tick."""

    def __init__(self, pairs: Sequence[DocumentPair]) -> None:
        self._pairs = pairs
        self._counts: dict[str, int] = {}

    def count_if_all_vary(self, path: str) -> int:
        """Count the places of a path, if each has differed at some tick. Otherwise return 0."""
        if path not in self._counts:
            seen: set[Keys] = set()
            varied: set[Keys] = set()
            for pair in self._pairs:
                old, new = dict(pair.old.select(path)), dict(pair.new.select(path))
                seen.update(old, new)
                varied.update(old.keys() ^ new.keys())
                varied.update(keys for keys in old.keys() & new.keys() if old[keys] != new[keys])
            self._counts[path] = len(seen) if seen == varied else 0
        return self._counts[path]

    def rule_for(self, path: str) -> str:
        """Return a path with `*` for each record, as long as everything it matches has varied."""
        steps = list(split_path(path))
        if self._pairs[0].old.is_loose and not self.count_if_all_vary(path):
            # The path of a lone item also leads to all of its kind, in a state that has several.
            narrower = [[*steps[:at], "0", *steps[at:]] for at in range(1, len(steps) + 1)]
            fitting = (each for each in narrower if self.count_if_all_vary(join_path(*each)))
            steps = next(fitting, steps)
        for index in reversed(range(len(steps))):
            if steps[index].isdecimal() or "=" in steps[index]:
                wider = [*steps[:index], ALL, *steps[index + 1 :]]
                if self.count_if_all_vary(join_path(*wider)) >= _FEWEST_TO_WIDEN:
                    steps = wider
        return join_path(*steps)


def path_rules(prefix: str, pairs: Sequence[DocumentPair]) -> Iterator[tuple[str, str]]:
    """Yield a rule and an example for the changes in one file, whose paths start with `prefix`."""
    variation = _Variation(pairs)
    # The paths of the rules so far.
    paths: list[str] = []
    for pair in pairs:
        covered = {keys for path in paths for keys in pair.places(path)}
        for change in pair.changes:
            places = pair.places(change.path)
            is_of_order = change.kind == "reordered"
            # No rule can ignore only the order of an object's keys.
            is_list = any(isinstance(value, list) for _, value in pair.new.select(change.path))
            if places <= covered or (is_of_order and not is_list):
                continue
            path = variation.rule_for(change.path)
            rule = join_path(prefix, *split_path(path))
            example = change.under(prefix).text if prefix else change.text
            if is_of_order:
                yield UNORDERED + rule, example
                continue
            paths.append(path)
            covered |= places if path == change.path else pair.places(path)
            yield rule, example
