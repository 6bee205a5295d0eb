"""Checksum logs: `tick checksum` lines, which any program can write."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from civtools.common.errors import CivError, FileName, error_context
from civtools.common.results import to_jsonable
from civtools.desync.journal.journal import Journal
from civtools.desync.journal.records import Note, is_checksum, require_tick
from civtools.output.document import Document, Preformatted
from civtools.output.result import Result, view

_LINE = re.compile(r"(?P<tick>[0-9]{1,20})[ \t]+(?P<checksum>[\w+/=:.-]{1,200})", re.ASCII)
_HEX = re.compile(r"(?:0x)?([0-9a-f]+)", re.I)
_OUTDATED = "# not comparable:"


@dataclass(frozen=True)
class SyncLog(Result):
    """A journal's own checksums, and the players' notes. Its `str` is a checksum log.

    `outdated` lists the ticks whose checksums come from an earlier version and are not comparable.
    """

    name: str
    checksums: dict[int, str]
    notes: list[Note]
    shows_notes: bool
    outdated: list[int]

    def to_json(self) -> dict[str, Any]:
        """Return it as JSON data, always with the notes."""
        rows = checksum_rows(self.checksums)
        notes = to_jsonable(self.notes)
        return {"name": self.name, "checksums": rows, "notes": notes, "outdated": self.outdated}


@view
def _checksum_log(log: SyncLog) -> Document:
    by_tick = {tick: [f"{tick} {checksum}"] for tick, checksum in log.checksums.items()}
    for note in log.notes if log.shows_notes else ():
        by_tick.setdefault(note.tick, []).append(f"# {note.tick} {note.peer}: {note.text}")
    lines = [line for tick in sorted(by_tick) for line in by_tick[tick]]
    if log.outdated:
        lines.append(" ".join([_OUTDATED, *map(str, log.outdated)]))
    yield Preformatted(lines)


def checksum_rows(checksums: Mapping[int, str]) -> list[dict[str, Any]]:
    """Return checksums by tick as JSON data."""
    return [{"tick": tick, "checksum": checksum} for tick, checksum in checksums.items()]


def log_of(file: FileName, shows_notes: bool) -> SyncLog:
    """Read a journal's checksums and notes."""
    with Journal(file) as journal:
        journal.db.verify()
        outdated = journal.outdated()
        checksums = dict(sorted((outdated | journal.checksums()).items()))
        return SyncLog(journal.name, checksums, journal.notes, shows_notes, sorted(outdated))


def _parse_line(line: str) -> tuple[int, str]:
    match = _LINE.fullmatch(line)
    if not match:
        cause = f"a checksum log has a tick and a checksum on each line, not {line[:60]!r}"
        raise CivError(cause, "bad-format")
    checksum = match["checksum"]
    if in_hex := _HEX.fullmatch(checksum):
        digits = in_hex[1].lower()
        checksum = digits if is_checksum(digits) else digits.lstrip("0")
    return require_tick(int(match["tick"])), checksum


def parse_log(text: str) -> tuple[dict[int, str], dict[int, str]]:
    """Return a log's current and outdated checksums, each by tick."""
    checksums: dict[int, str] = {}
    outdated_ticks: set[str] = set()
    for number, line in enumerate(text.splitlines(), start=1):
        if line.lower().startswith(_OUTDATED):
            outdated_ticks.update(line.split())
        before_comment, _, _ = line.partition("#")
        content = before_comment.strip()
        if not content:
            continue
        with error_context(detail=f"line {number}"):
            tick, checksum = _parse_line(content)
            if checksums.get(tick, checksum) != checksum:
                cause = f"tick {tick} already has another checksum"
                raise CivError(cause, "bad-format", hint="keep the one that counts")
            checksums[tick] = checksum
    outdated = {
        tick: checksums.pop(tick) for tick in list(checksums) if str(tick) in outdated_ticks
    }
    return checksums, outdated
