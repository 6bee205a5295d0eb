"""Journals, folders and checksum logs, made to look alike."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError, concerning
from civtools.common.files import os_errors, read_text
from civtools.common.wording import counted
from civtools.desync.compare_options import CompareOptions
from civtools.desync.folders import Skipped, index_states
from civtools.desync.formats.registry import native_format, states_named
from civtools.desync.formats.state import State
from civtools.desync.formats.wrappers import is_packed
from civtools.desync.journal.backlog import OWN
from civtools.desync.journal.database import MAGIC
from civtools.desync.journal.journal import Journal, Note
from civtools.desync.journal.logs import parse_log


class Source(NamedTuple):
    """One peer. `state` gives None for a state that is not at hand."""

    name: str
    checksums: dict[int, str]
    state: Callable[[int], State | None] = lambda tick: None
    notes: Sequence[Note] = ()
    skipped: Sequence[Skipped] = ()
    files: Mapping[int, Path] = {}
    journal: Journal | None = None
    # It is what a peer had before it wrote a tick again, so it lacks no other tick.
    is_past: bool = False


def journal_source(journal: Journal, peer: str = OWN, live: bool = False) -> Source:
    checksums = dict(journal.live_entries(peer)) if live else journal.checksums(peer)
    return _held(journal, peer or journal.name, checksums)


def _held(
    journal: Journal,
    name: str,
    checksums: dict[int, str],
    compare_options: CompareOptions | None = None,
) -> Source:
    def state(tick: int) -> State | None:
        return journal.backlog.state(
            tick, checksums.get(tick, ""), compare_options or journal.compare_options
        )

    return Source(name, checksums, state, journal.notes, journal=journal)


def _pasts(journal: Journal, only_own: bool) -> list[Source]:
    pasts: dict[str, dict[int, str]] = {}
    for each in journal.rewrites:
        if not (each.settled or (only_own and each.peer != OWN)):
            name = f"{each.peer or journal.name} at first"
            pasts.setdefault(name, {}).setdefault(each.tick, each.checksum)
    return [_held(journal, *past)._replace(is_past=True) for past in pasts.items()]


def journal_sources(journal: Journal, live: bool = False) -> list[Source]:
    """List everyone that one journal has heard from."""
    sources = [journal_source(journal, peer, live) for peer in journal.voices]
    # By name, so that every peer prints the same report.
    return sorted(
        (each for each in sources + _pasts(journal, False) if each.checksums),
        key=lambda each: each.name,
    )


def _start_of(path: Path) -> bytes:
    with os_errors(path, "read it"):
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            return file.read(len(MAGIC))


def is_source(path: Path) -> bool:
    """Tell whether a path holds a run of states: a folder, a zip of saves or a journal."""
    return path.is_dir() or bool(states_named(path)[1:]) or _start_of(path) == MAGIC


def folder_source(path: Path, compare_options: CompareOptions) -> Source:
    moments, checksums, skipped = index_states([path], compare_options)
    files = {tick: moment.path for tick, moment in moments.items()}
    return Source(
        path.resolve().name,
        checksums,
        lambda tick: moments[tick].read(compare_options) if tick in moments else None,
        (),
        skipped,
        files,
    )


def _plain_source(path: Path, compare_options: CompareOptions) -> Source:
    if path.is_dir() or (path.is_file() and states_named(path) != [path]):
        return folder_source(path, compare_options)
    if native_format(path) or path.suffix.lower() == ".json" or is_packed(_start_of(path)):
        raise CivError("this is one state, not a game's run of them", "one-state", file=path)
    text = read_text(path, limits.CHECKSUM_LOG_BYTES)
    with concerning(path):
        return Source(path.stem, parse_log(text))


def _through(sources: list[Source], compare_options: CompareOptions) -> list[Source]:
    """Make the checksums of journals anew, where they were made under other rules."""
    renewed = []
    for source in sources:
        if (journal := source.journal) and not journal.compare_options.checksums_like(
            compare_options
        ):
            source = source._replace(
                state=_held(journal, "", source.checksums, compare_options).state
            )
            states = ((tick, source.state(tick)) for tick in source.checksums)
            source = source._replace(
                checksums={t: state.checksum(compare_options) for t, state in states if state}
            )
        renewed.append(source)
    for index, (old, new) in enumerate(zip(sources, renewed, strict=True)):
        gone = (tick for tick in old.checksums if tick not in new.checksums)
        if lost := [
            tick for tick in gone if not _carry_over(tick, old, sources, renewed, compare_options)
        ]:
            ticks = f"{counted(len(lost), 'tick')}, first {lost[0]}"
            reason = (
                f"{old.name}'s state is gone at {ticks}, so other rules cannot be applied to it"
            )
            renewed[index] = new._replace(
                skipped=[Skipped(str(old.journal and old.journal.path), reason, True)]
            )
    return renewed


def _carry_over(
    tick: int,
    source: Source,
    olds: list[Source],
    news: list[Source],
    compare_options: CompareOptions,
) -> bool:
    """Peers that agreed under some rules still agree where more is left out."""
    assert source.journal is not None
    was = source.journal.compare_options
    if not (
        {*was.rules} <= {*compare_options.rules}
        and (was.key_order, was.format) == (compare_options.key_order, compare_options.format)
    ):
        return False
    present = [(old, new) for old, new in zip(olds, news, strict=True) if tick in old.checksums]
    for old, new in present:
        is_alike = old.journal and old.journal.compare_options.checksums_like(was)
        state = None if is_alike else new.state(tick)
        if (state.checksum(was) if state else old.checksums[tick]) != source.checksums[tick]:
            return False
    agreed = next(
        (new.checksums[tick] for _, new in present if tick in new.checksums), source.checksums[tick]
    )
    for _, new in present:
        new.checksums[tick] = agreed
    return True


@contextmanager
def open_sources(
    paths: Sequence[Path], given: CompareOptions
) -> Iterator[tuple[list[Source], CompareOptions]]:
    """Open the peers to compare, and find the rules to go by: those given, else the journals'.

    A lone journal brings its peers.
    """
    if len({path.resolve() for path in paths}) < len(paths):
        raise CivError("the same source is named twice", "bad-source")
    with ExitStack() as stack:
        journals = {
            path: stack.enter_context(Journal(path)) for path in paths if _start_of(path) == MAGIC
        }
        for journal in journals.values():
            journal.verify()
        if (
            len({tuple(each.compare_options.terms) for each in journals.values()}) > 1
            and not given.terms
        ):
            names = " and ".join(map(str, journals))
            raise CivError(f"{names} were made with different ignore rules", "ignores-differ")
        oldest = min(journals.values(), key=lambda each: each.db.version, default=None)
        compare_options = given.resuming(oldest.compare_options) if oldest else given
        if paths[1:] or not oldest:
            sources = [
                journal_source(journals[p]) if p in journals else _plain_source(p, compare_options)
                for p in paths
            ]
            counts = Counter(source.name for source in sources)
            sources = [
                s._replace(name=str(p)) if counts[s.name] > 1 else s
                for s, p in zip(sources, paths, strict=True)
            ]
            sources += [past for journal in journals.values() for past in _pasts(journal, True)]
        else:
            sources = journal_sources(oldest)
        if len(sources) < 2:
            raise CivError(
                "it speaks for one peer only; name another source", "bad-source", file=paths[0]
            )
        yield _through(sources, compare_options), compare_options
