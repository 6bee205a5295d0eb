"""Filling and thinning a journal without a network."""

from collections.abc import Sequence
from pathlib import Path

from civtools.errors import CivError
from civtools.states.state import Rules, normal_rules, read_state
from civtools.sync.backlog import OWN
from civtools.sync.folders import index_states
from civtools.sync.journal import Entry, Journal, is_checksum, require_name
from civtools.sync.sources import open_sources


def record_files(
    path: Path,
    states: Sequence[Path],
    *,
    tick: int | None = None,
    name: str | None = None,
    ignore: Rules = (),
    reloaded: bool = False,
) -> list[Entry]:
    """All of them or none. Without `ignore`, the journal's own rules hold."""
    rules = normal_rules(ignore)
    if name is not None:
        require_name(name)
    if not rules and path.exists():
        with Journal(path, create=True) as journal:
            rules = journal.rules
    files = index_states(states, rules, tick)
    with Journal(path, create=True) as journal, journal.db.transaction():
        if name:
            journal.rename(name)
        journal.use_rules(rules)
        entries = []
        for at, file in files.items():
            if not reloaded and journal.at(at).get(OWN, file.checksum) != file.checksum:
                raise CivError(
                    f"{file.path}: {path} has another state for tick {at}. If the game was loaded "
                    "again, add --reloaded, which withdraws that tick and all later ones"
                )
            entries.append(journal.record(at, read_state(file.path))[0])
        return entries


def prune(path: Path, others: Sequence[Path]) -> tuple[int, int]:
    """Drop the states that all the others agree on. Returns how many it had, and has."""
    with open_sources([path, *others], ()) as (sources, _):
        reports = {source.name: source.checksums for source in sources[1:]}
    with Journal(path) as journal:
        before, era = len(journal.backlog), journal.era
        with journal.db.transaction():
            for name in reports:
                journal.admit(name)
            for name, checksums in reports.items():
                if not all(map(is_checksum, checksums.values())):
                    raise CivError(f"{name}: its checksums are not SHA-256")
                journal.receive(name, (Entry(*pair, era) for pair in sorted(checksums.items())))
        journal.db.run("VACUUM")
        return before, len(journal.backlog)
