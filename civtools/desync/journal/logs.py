"""Checksum logs: `tick checksum` lines, which any program can write."""

import re
from collections.abc import Iterable, Iterator, Mapping

from civtools.common.errors import CivError, concerning
from civtools.desync.journal.journal import Note, require_tick

_LINE = re.compile(r"([0-9]{1,20})[ \t]+([\w+/=:.-]{1,200})", re.ASCII)
_HEX = re.compile(r"[0-9a-fA-F]+")


def log_lines(checksums: Mapping[int, str], notes: Iterable[Note] = ()) -> Iterator[str]:
    """Write a checksum log, with each note as a comment at its tick."""
    lines = [(tick, f"{tick} {checksum}") for tick, checksum in checksums.items()]
    lines += [(note.tick, f"# {note.tick} {note.peer}: {note.text}") for note in notes]
    return (line for _, line in sorted(lines, key=lambda line: line[0]))


def parse_log(text: str) -> dict[int, str]:
    checksums: dict[int, str] = {}
    for number, line in enumerate(text.splitlines(), start=1):
        if not (content := line.partition("#")[0].strip()):
            continue
        with concerning(detail=f"line {number}"):
            if not (match := _LINE.fullmatch(content)):
                raise CivError(
                    f"a checksum log has a tick and a checksum on each line, not {content[:60]!r}",
                    "bad-format",
                )
            tick = require_tick(int(match[1]))
            checksum = match[2].lower() if _HEX.fullmatch(match[2]) else match[2]
            if checksums.setdefault(tick, checksum) != checksum:
                raise CivError(
                    f"tick {tick} already has another checksum; keep the one that counts",
                    "bad-format",
                )
    return checksums
