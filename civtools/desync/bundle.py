"""One zip for a bug report: the peers' states around the first divergence, and the diff."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice

from civtools.common.errors import CivError
from civtools.common.jsondata import json_pieces
from civtools.common.wording import printable
from civtools.desync.comparison import Comparison
from civtools.desync.discover.sources import Source
from civtools.desync.options import CompareOptions
from civtools.desync.verdict import compare
from civtools.desync.view import omissions, summary
from civtools.output.text import render_text

VERSION = 1
_MOST_CHANGES = 100_000


def make_bundle(sources: Sequence[Source], options: CompareOptions) -> bytes:
    """Compare the sources, and return the zip. Raise if they are in sync."""
    found = compare(sources, options)
    if not found.diverged:
        raise CivError("the peers are in sync, so there is nothing to bundle", "bad-source")
    # A peer's name is untrusted, so it is never used as a folder's name.
    folders = {f"peer{number}": source for number, source in enumerate(sources, start=1)}
    document = {
        "version": VERSION,
        "peers": {folder: source.name for folder, source in folders.items()},
        "ignore": options.rules,
        **found.to_json(),
    }
    file = io.BytesIO()
    lines = [*render_text([*summary(found), *omissions(found)]).splitlines(), ""]
    ticks = {"last-agreed": found.last_agreed, "first-divergent": found.first_divergence}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for folder, source in folders.items():
            lines.append(f"{folder}/ is {source.name}")
            for label, tick in ticks.items():
                if tick in source.checksums and (state := source.state(tick)):
                    for suffix, data in state.files.items():
                        archive.writestr(f"{folder}/{label}-{tick}{suffix}", data)
                else:
                    lines.append(f"  Its {label} state is not available.")
        lines += _details(found, sources)
        archive.writestr("diff.json", "".join(json_pieces(document)))
        archive.writestr("diff.txt", "".join(f"{printable(line)}\n" for line in lines))
    return file.getvalue()


def _details(found: Comparison, sources: Sequence[Source]) -> Iterator[str]:
    """Yield each change with the groups opened, and then the players' notes."""
    for old, new, diff in found.diffs:
        yield from ("", f"{old} -> {new}")
        yield from (f"  {change}" for change in islice(diff.leaves(), _MOST_CHANGES))
        if diff.size > _MOST_CHANGES:
            yield f"  ... and {diff.size - _MOST_CHANGES:,} more"
        yield from map(str, diff.hints)
    notes = {note for source in sources if source.journal for note in source.journal.notes}
    for note in sorted(notes, key=lambda note: note.tick):
        yield f"Note at tick {note.tick} from {note.peer}: {note.text}"
