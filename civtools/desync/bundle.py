"""One zip for a bug report: the peers' states around the first divergence, and the diff."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice

from civtools.common.errors import CivError
from civtools.common.jsondata import json_pieces
from civtools.common.wording import printable
from civtools.desync.comparison import Comparison, PairDiff
from civtools.desync.discover.sources import Source
from civtools.desync.formats.state import State
from civtools.desync.options import CompareOptions
from civtools.desync.verdict import compare

VERSION = 1
BUNDLED_STATE = re.compile(r"(last-agreed|first-divergent)-\d+\.")
_MOST_CHANGES = 100_000


def make_bundle(sources: Sequence[Source], options: CompareOptions) -> bytes:
    """Compare the sources, and return the zip. It is an error if they are in sync."""
    found = compare(sources, options)
    if not found.diverged:
        raise CivError("the peers are in sync, so there is nothing to bundle", "bad-source")
    # A peer's name is a stranger's text, so it never becomes a folder's.
    folders = {f"peer{number}": source for number, source in enumerate(sources, start=1)}
    document = {
        "version": VERSION,
        "peers": {folder: source.name for folder, source in folders.items()},
        "ignore": options.rules,
        **found.to_json(),
    }
    lines = [*found.verdict(), *found.aftermath(), *found.omissions(), ""]
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for folder, source in folders.items():
            lines += _add_states(archive, folder, source, found)
        for pair in found.diffs:
            lines += _diff_lines(pair)
        lines += _note_lines(sources)
        archive.writestr("diff.json", "".join(json_pieces(document)))
        archive.writestr("diff.txt", "".join(f"{printable(line)}\n" for line in lines))
    return file.getvalue()


def _state_at(source: Source, tick: int | None) -> State | None:
    if tick is None or tick not in source.checksums:
        return None
    return source.state(tick)


def _add_states(
    archive: zipfile.ZipFile, folder: str, source: Source, found: Comparison
) -> list[str]:
    """Write one peer's two states into its folder, and return the lines that tell of them."""
    lines = [f"{folder}/ is {source.name}"]
    ticks = {"last-agreed": found.last_agreed, "first-divergent": found.first_divergence}
    for label, tick in ticks.items():
        state = _state_at(source, tick)
        if state is None:
            lines.append(f"  Its {label} state is not at hand.")
            continue
        for suffix, data in state.files.items():
            archive.writestr(f"{folder}/{label}-{tick}{suffix}", data)
    return lines


def _diff_lines(pair: PairDiff) -> Iterator[str]:
    yield ""
    yield f"{pair.old} -> {pair.new}"
    for change in islice(pair.diff.leaves(), _MOST_CHANGES):
        yield f"  {change.text}"
    if pair.diff.size > _MOST_CHANGES:
        yield f"  ... and {pair.diff.size - _MOST_CHANGES:,} more"
    for hint in pair.diff.hints:
        yield f"Hint: {hint.text}"


def _note_lines(sources: Sequence[Source]) -> Iterator[str]:
    notes = {note for source in sources if source.journal for note in source.journal.notes}
    for note in sorted(notes, key=lambda note: note.tick):
        yield f"Note at tick {note.tick} from {note.peer}: {note.text}"
