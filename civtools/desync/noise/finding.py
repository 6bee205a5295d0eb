"""Finding what differs between two sound runs, and refusing runs that are not the same game."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from civtools.common.changes import Change
from civtools.common.errors import CivError
from civtools.common.path_syntax import ROOT, split_path
from civtools.common.results import as_text
from civtools.common.wording import share_text
from civtools.desync.diff.hints import GENERATOR
from civtools.desync.discover.opening import is_source, open_sources
from civtools.desync.discover.sources import Source
from civtools.desync.formats.registry import read_named
from civtools.desync.formats.state import Leaf, State
from civtools.desync.formats.text_state import TextState
from civtools.desync.noise.line_rules import TextPair, count_numbers, line_proposals
from civtools.desync.noise.path_rules import DocumentPair, count_values, path_proposals
from civtools.desync.noise.proposal import Proposal
from civtools.desync.options import RULES_HEADER, CompareOptions

_ROUNDS = 5
_MOST_RULES = 1000
# Beyond what looks like clocks and addresses, sound runs differ in no more ways than this.
_MOST_UNUSUAL_RULES = 8
# Nor do they differ so in more than a few values, if those are this share of all.
_FEW_VALUES = 5
_LARGEST_SHARE_OF_VALUES = 0.2

StatePair = tuple[State, State]


class Noise(NamedTuple):
    """Ignore rules, with an example of a change that each hides. The `str` is a file of rules.

    ignored: the largest share of a state that they hide, from 0 to 1.
    """

    rules: list[str]
    examples: dict[str, str]
    ignored: float

    def to_json(self) -> dict[str, Any]:
        """Give it as JSON data."""
        return self._asdict()

    def __str__(self) -> str:
        if not self.rules:
            return as_text(RULES_HEADER, "# The runs agree as they are.")
        share = share_text(self.ignored)
        lines = [
            RULES_HEADER,
            f"# These hide up to {share} of a state. Read them, as that could be a desync.",
        ]
        for rule in self.rules:
            if rule in self.examples:
                lines.append(f"# {self.examples[rule]}")
            lines.append(rule)
        return as_text(*lines)


def find_noise(one: Path, other: Path, options: CompareOptions) -> Noise:
    """Find what differs between two runs that should agree, or two states, as ignore rules."""
    if not (is_source(one, options) and is_source(other, options)):
        return _noise_in([(read_named(one, options), read_named(other, options))], options)
    with open_sources([one, other], options) as opened:
        first, second, *_superseded = opened.sources
        return _noise_in(_differing_states(first, second), opened.options)


def _differing_states(first: Source, second: Source) -> list[StatePair]:
    for skipped in (*first.skipped, *second.skipped):
        if skipped.is_evidence:
            raise CivError(skipped.reason, "incomplete", file=skipped.file)
    shared = [tick for tick in first.checksums if tick in second.checksums]
    if not shared:
        raise CivError("the runs have no tick in common", "bad-source")
    pairs = []
    for tick in shared:
        if first.checksums[tick] == second.checksums[tick]:
            continue
        old = first.state(tick)
        new = second.state(tick)
        if old is None or new is None:
            raise CivError("this needs the states, and one is not at hand", "bad-source")
        pairs.append((old, new))
    return pairs


def _noise_in(pairs: list[StatePair], options: CompareOptions) -> Noise:
    """Add rules until all pairs agree. One round's rules can bring out further changes."""
    proposals: dict[str, Proposal] = {}
    differing = pairs
    for _ in range(_ROUNDS):
        differing = [
            pair for pair in differing if len({each.checksum(options) for each in pair}) > 1
        ]
        if not differing:
            examples = {rule: proposal.example for rule, proposal in proposals.items()}
            shares = [old.ignored_share(options) for old, _ in pairs]
            return Noise(options.rules, examples, max(shares, default=0.0))
        for proposal in _proposals(differing, options):
            if proposal is None or proposal.rule == ROOT or len(proposals) > _MOST_RULES:
                raise _not_the_same_game(_first_change(differing, options))
            proposals.setdefault(proposal.rule, proposal)
            _require_few_ways(list(proposals.values()))
        _require_same_game(list(proposals.values()), pairs)
        options = options.with_rules(proposals)
    raise _not_the_same_game(_first_change(differing, options))


def _first_change(pairs: list[StatePair], options: CompareOptions) -> str:
    old, new = pairs[0]
    changes = old.changes_to(new, options).changes
    return changes[0].text if changes else "their order"


def _not_the_same_game(example: str, how: str = "by more than noise") -> CivError:
    cause = f"the runs do not seem to be the same game: they differ {how}, as in {example}"
    return CivError(cause, "bad-source")


def _require_few_ways(proposals: list[Proposal]) -> None:
    unusual = [proposal for proposal in proposals if not proposal.is_usual]
    if len(unusual) > _MOST_UNUSUAL_RULES:
        raise _not_the_same_game(unusual[0].example, f"in more than {_MOST_UNUSUAL_RULES} ways")


def _require_same_game(proposals: list[Proposal], pairs: list[StatePair]) -> None:
    """Refuse rules that would hide what a game is made of: its dice, or much of its values."""
    unusual = [proposal for proposal in proposals if not proposal.is_usual]
    for proposal in unusual:
        steps = proposal.rule.split(".")
        if any(GENERATOR.fullmatch(step) or step.lower().endswith("seed") for step in steps):
            raise _not_the_same_game(proposal.example, "in their random numbers")
    if not unusual:
        return
    hidden = sum(proposal.values for proposal in unusual)
    share = hidden / max(max(_count_values_in(old) for old, _ in pairs), 1)
    is_much = len(unusual) > 1 and hidden > _FEW_VALUES and share > _LARGEST_SHARE_OF_VALUES
    if is_much or (hidden > 1 and share > 0.5):
        how = f"in {share_text(min(share, 1))} of their values"
        raise _not_the_same_game(unusual[0].example, how)


def _count_values_in(state: State) -> int:
    count = 0
    for leaf in state.leaves(CompareOptions()):
        if document := leaf.state.document:
            count += count_values(document.value)
        elif isinstance(leaf.state, TextState):
            count += count_numbers(leaf.state.text.split("\n"))
        else:
            count += len(leaf.state.data)
    return count


def _proposals(pairs: list[StatePair], options: CompareOptions) -> Iterator[Proposal | None]:
    """Propose rules for all changes. None stands for one that no rule can hide."""
    documents: dict[str, list[DocumentPair]] = defaultdict(list)
    texts: dict[str, list[TextPair]] = defaultdict(list)
    for old, new in pairs:
        twins = {leaf.path: leaf.state for leaf in new.leaves(options)}
        has_leaf_changes = False
        for leaf in old.leaves(options):
            twin = twins.get(leaf.path)
            if twin is None or type(twin) is not type(leaf.state):
                continue
            if leaf.state.canonical(leaf.options) == twin.canonical(leaf.options):
                continue
            has_leaf_changes = True
            is_plain_text = isinstance(leaf.state, TextState) and leaf.state.document is None
            changes = []
            if not is_plain_text:
                changes = list(leaf.state.differences(twin, leaf.options).leaves())
            if text_pair := _as_text_pair(leaf, twin, changes):
                texts[leaf.path].append(text_pair)
            elif leaf.state.document and twin.document and not _are_of_bytes(changes):
                documents[leaf.path].append(
                    DocumentPair(leaf.state.document, twin.document, changes)
                )
            else:
                yield from (_as_it_is(change, leaf.path) for change in changes)
        if not has_leaf_changes:
            # What is left are whole files, and their frames.
            yield from (_as_it_is(change) for change in old.changes_to(new, options).changes)
    for path, document_pairs in documents.items():
        yield from path_proposals(path, document_pairs)
    for path, text_pairs in texts.items():
        yield from line_proposals(path, text_pairs)


def _as_text_pair(leaf: Leaf, twin: State, changes: list[Change]) -> TextPair | None:
    """Pair the lines of two texts, if their changes are told by lines."""
    state = leaf.state
    if not (isinstance(state, TextState) and isinstance(twin, TextState)):
        return None
    if state.document and not any(change.path.startswith("lines.") for change in changes):
        return None
    # A mask goes by the whole line, so those that are there already are not applied.
    unmasked = leaf.options._replace(masks=())
    before, after = state.visible(unmasked), twin.visible(unmasked)
    masked_before, masked_after = state.visible(leaf.options), twin.visible(leaf.options)
    pair = TextPair.of(masked_before, masked_after)
    return pair._replace(old=before, new=after)


def _are_of_bytes(changes: list[Change]) -> bool:
    return any(split_path(change.path)[:1] == ("bytes",) for change in changes)


def _as_it_is(change: Change, prefix: str = "") -> Proposal:
    """Propose to leave out exactly what has changed: a save's field, some bytes, or a file."""
    size = 1
    if change.path.startswith("bytes."):
        size = len(change.old or change.new) // 2
    if prefix:
        change = change.under(prefix)
    return Proposal(change.path, change.text, size)
