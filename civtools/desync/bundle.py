"""One zip for a bug report."""

import io
import re
import zipfile
from collections.abc import Sequence
from itertools import islice

from civtools.common.errors import CivError
from civtools.common.jsondata import json_pieces
from civtools.common.wording import printable
from civtools.desync.compare_options import CompareOptions
from civtools.desync.divergence import compare
from civtools.desync.sources import Source

VERSION = 1
_LINES = 100_000
BUNDLED_STATE = re.compile(r"(last-agreed|first-divergent)-\d+\.")


def make_bundle(sources: Sequence[Source], compare_options: CompareOptions) -> bytes:
    found = compare(sources, compare_options)
    if not found.diverged:
        raise CivError("the peers are in sync, so there is nothing to bundle", "bad-source")
    moments = {"last-agreed": found.last_agreed, "first-divergent": found.first_divergence}
    lines = [*found.verdict(), *found.aftermath(), *found.omissions(), ""]
    # A peer's name is a stranger's text, so it never becomes a folder's.
    folders = {f"peer{number}": source for number, source in enumerate(sources, start=1)}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for folder, source in folders.items():
            lines.append(f"{folder}/ is {source.name}")
            for moment, tick in moments.items():
                state = (
                    source.state(tick) if tick is not None and tick in source.checksums else None
                )
                if state is None:
                    lines.append(f"  Its {moment} state is not at hand.")
                for suffix, data in state.files.items() if state else ():
                    archive.writestr(f"{folder}/{moment}-{tick}{suffix}", data)
        for old, new, diff in found.diffs:
            lines += [
                "",
                f"{old} -> {new}",
                *(f"  {each.text}" for each in islice(diff.leaves(), _LINES)),
            ]
            lines += [f"  ... and {diff.size - _LINES:,} more"] * (diff.size > _LINES)
            lines += [f"Hint: {hint.text}" for hint in diff.hints]
        notes = sorted(
            {note for source in sources for note in source.notes}, key=lambda note: note.tick
        )
        lines += [f"Note at tick {note.tick} from {note.peer}: {note.text}" for note in notes]
        names = {folder: source.name for folder, source in folders.items()}
        document = {
            "version": VERSION,
            "peers": names,
            "ignore": compare_options.rules,
            **found.to_json(),
        }
        archive.writestr("diff.json", "".join(json_pieces(document)))
        archive.writestr("diff.txt", "".join(f"{printable(line)}\n" for line in lines))
    return file.getvalue()
