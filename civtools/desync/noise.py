"""The ignore rules under which two runs of the same game agree."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from civtools.common.errors import CivError
from civtools.common.path_syntax import ROOT
from civtools.common.results import as_text
from civtools.common.wording import share_text
from civtools.desync.discover.opening import is_source, open_sources
from civtools.desync.discover.sources import Source
from civtools.desync.formats.registry import read_named
from civtools.desync.formats.state import State
from civtools.desync.formats.text_state import TextState
from civtools.desync.noise_lines import TextPair, line_rules
from civtools.desync.noise_paths import DocumentPair, path_rules
from civtools.desync.options import RULES_HEADER, CompareOptions

_ROUNDS = 5
_MOST_RULES = 1000
# Runs are not the same game if the new rules would hide more than this share of a state.
_LARGEST_SHARE = 0.5

StatePair = tuple[State, State]


class Noise(NamedTuple):
    """Ignore rules, with an example of a change that each hides. The `str` is a rules file.

    ignored: the largest share of a state that they hide, from 0 to 1.
    """

    rules: list[str]
    examples: dict[str, str]
    ignored: float

    def to_json(self) -> dict[str, Any]:
        """Return it as JSON data."""
        return self._asdict()

    def __str__(self) -> str:
        if not self.rules:
            return as_text(RULES_HEADER, "# The runs agree as they are.")
        share = share_text(self.ignored)
        lines = [f"# These hide up to {share} of a state. Read them, as that could be a desync."]
        for rule in self.rules:
            lines += [f"# {self.examples[rule]}", rule] if rule in self.examples else [rule]
        return as_text(RULES_HEADER, *lines)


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
            how = f"the rules would hide {share_text(share)} of a state, such as"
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
