"""Running the verifiers, on one save or on folders of them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import get_args

from civtools.common.errors import CivError
from civtools.common.path_syntax import ROOT
from civtools.jobs.check import hazards, ranges, rings, traces, world
from civtools.jobs.check.findings import Finding, Severity
from civtools.model.loading import load
from civtools.model.save import Save
from civtools.storage import pair

VERIFIERS = (
    ranges.verify_game,
    ranges.verify_civs,
    ranges.verify_cities,
    ranges.verify_units,
    ranges.verify_history,
    rings.verify_rings,
    world.verify_tiles,
    world.verify_map,
    hazards.verify_masks,
    hazards.verify_library,
    hazards.verify_room,
    hazards.verify_pollution,
    traces.verify_origins,
    traces.verify_counters,
)


def check(save: Save) -> list[Finding]:
    """Errors first."""
    findings = (finding for verify in VERIFIERS for finding in verify(save))
    return sorted(findings, key=lambda finding: get_args(Severity).index(finding.severity))


def find_saves(paths: Iterable[Path]) -> Iterator[Path]:
    """The files named, and one file of each save in the folders. Backups are passed over."""
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        closed: list[OSError] = []
        for folder, folders, names in os.walk(path, onerror=closed.append):
            folders.sort()
            known = {name.casefold() for name in names}
            for file in (Path(folder, name) for name in sorted(names)):
                suffix = None if pair.is_backup(file) else pair.suffix_of(file)
                if suffix == "sve" or (
                    suffix and pair.partner_name(file).name.casefold() not in known
                ):
                    yield file
        yield from (Path(error.filename) for error in closed)


def check_file(path: Path) -> list[Finding]:
    """A file that cannot be read is a finding here, so that it stops no others."""
    try:
        if pair.suffix_of(path) == "map" and not pair.find_any_case(pair.partner_name(path)):
            return [Finding("lone-map", (ROOT,), "There is no SVE beside this MAP")]
        return check(load(path))
    except (CivError, OSError) as error:
        return [Finding("unreadable", (ROOT,), str(error).removeprefix(f"{path}: "))]
