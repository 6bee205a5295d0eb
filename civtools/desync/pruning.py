"""Dropping the states of a journal that other sources agree on."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError, FileName
from civtools.common.wording import counted
from civtools.desync.compare_options import CompareOptions
from civtools.desync.journal.journal import Journal
from civtools.desync.journal.records import JournalEntry, is_checksum
from civtools.desync.opening import open_sources
from civtools.desync.sources import Source


class Pruned(NamedTuple):
    """How many states a journal has let go, and how many it still has."""

    dropped: int
    kept: int

    def to_json(self) -> dict[str, Any]:
        """Give it as JSON data."""
        return self._asdict()

    def __str__(self) -> str:
        return f"Dropped {counted(self.dropped, 'state')}, and kept {self.kept:,}."


def prune_journal(file: FileName, paths: Sequence[Path], options: CompareOptions) -> Pruned:
    """Drop a journal's states that all the sources agree on, but for the last few."""
    with Journal(file) as journal:
        if options.checksum_rules and options.checksum_rules != journal.options.checksum_rules:
            raise CivError("a journal is pruned by its own ignore rules", "bad-argument", file=file)
        own_name = journal.name
        own_folders = journal.folders()
    with open_sources([Path(file), *paths], options) as opened:
        # The journal itself comes first, and superseded sources last.
        own, *peers = opened.sources[: len(paths) + 1]
    for path, peer in zip(paths, peers, strict=True):
        if _is_own_game(path, peer.name, own_name, own_folders):
            cause = f"this is {own_name}'s own game, whose agreement with itself proves nothing"
            raise CivError(cause, "bad-source", file=path)
    with Journal(file) as journal:
        if journal.options.legacy:
            peers = [_in_journals_form(peer, own, journal) for peer in peers]
        before = len(journal.backlog)
        _receive_checksums(journal, peers)
        journal.db.run("VACUUM")
        kept = len(journal.backlog)
    return Pruned(before - kept, kept)


def _in_journals_form(peer: Source, own: Source, journal: Journal) -> Source:
    """Give a peer the checksums of an older journal where the two agree, and no others.

    The comparison may have made them anew, in a form that this journal cannot hold.
    """
    agreeing = {
        tick: stored
        for tick, stored in journal.checksums().items()
        if tick in own.checksums and peer.checksums.get(tick) == own.checksums[tick]
    }
    return peer._replace(checksums=agreeing)


def _is_own_game(path: Path, name: str, own_name: str, own_folders: list[str]) -> bool:
    if str(path.resolve()) in own_folders:
        return True
    if own_folders and path.is_dir():
        return False
    # With nothing better to go by, the name tells.
    return own_name in (name, path.resolve().stem)


def _receive_checksums(journal: Journal, peers: list[Source]) -> None:
    with journal.db.transaction():
        journal.make_live(limits.TICK)
        # All are added first, or the first peer's word alone would drop a state.
        for peer in peers:
            journal.add_peer(peer.name)
        for peer in peers:
            if not all(is_checksum(checksum) for checksum in peer.checksums.values()):
                raise CivError(f"{peer.name}: its checksums are not SHA-256", "bad-source")
            entries = [JournalEntry(tick, checksum) for tick, checksum in peer.checksums.items()]
            journal.receive(peer.name, sorted(entries))
