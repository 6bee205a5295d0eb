"""Checksum logs: `tick checksum` lines, which any program can write."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from civtools.common.errors import CivError, FileName, concerning
from civtools.common.results import as_text, plain
from civtools.desync.journal.journal import Journal
from civtools.desync.journal.records import JournalEntry, Note, require_tick

_LINE = re.compile(r"(?P<tick>[0-9]{1,20})[ \t]+(?P<checksum>[\w+/=:.-]{1,200})", re.ASCII)
_HEX = re.compile(r"[0-9a-fA-F]+")


class SyncLog(NamedTuple):
    """A journal's own checksums, and the players' notes. Its `str` is a checksum log."""

    name: str
    checksums: dict[int, str]
    notes: list[Note]
    shows_notes: bool

    def to_json(self) -> dict[str, Any]:
        """Give it as JSON data, always with the notes."""
        rows = checksum_rows(self.checksums)
        return {"name": self.name, "checksums": rows, "notes": plain(self.notes)}

    def __str__(self) -> str:
        by_tick = {tick: [f"{tick} {checksum}"] for tick, checksum in self.checksums.items()}
        if self.shows_notes:
            for note in self.notes:
                by_tick.setdefault(note.tick, []).append(f"# {note.tick} {note.peer}: {note.text}")
        lines = []
        for tick in sorted(by_tick):
            lines += by_tick[tick]
        return as_text(*lines)


def checksum_rows(checksums: Mapping[int, str]) -> list[dict[str, Any]]:
    """Give checksums by tick as JSON data."""
    return [{"tick": tick, "checksum": checksum} for tick, checksum in checksums.items()]


def log_of(file: FileName, shows_notes: bool) -> SyncLog:
    """Read a journal's checksums and notes."""
    with Journal(file) as journal:
        journal.verify()
        return SyncLog(journal.name, journal.checksums(), journal.notes, shows_notes)


def _parse_line(line: str) -> JournalEntry:
    match = _LINE.fullmatch(line)
    if not match:
        cause = f"a checksum log has a tick and a checksum on each line, not {line[:60]!r}"
        raise CivError(cause, "bad-format")
    checksum = match["checksum"]
    if _HEX.fullmatch(checksum):
        checksum = checksum.lower()
    return JournalEntry(require_tick(int(match["tick"])), checksum)


def parse_log(text: str) -> dict[int, str]:
    """Read a checksum log into checksums by tick."""
    checksums: dict[int, str] = {}
    for number, line in enumerate(text.splitlines(), start=1):
        before_comment, _, _ = line.partition("#")
        content = before_comment.strip()
        if not content:
            continue
        with concerning(detail=f"line {number}"):
            tick, checksum = _parse_line(content)
            if checksums.get(tick, checksum) != checksum:
                cause = f"tick {tick} already has another checksum; keep the one that counts"
                raise CivError(cause, "bad-format")
            checksums[tick] = checksum
    return checksums
