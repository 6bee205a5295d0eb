"""Running the verifiers, on one save or on folders of them."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import get_args

from civtools.common.errors import CivError
from civtools.common.path_syntax import ROOT
from civtools.jobs.check import hazards, ranges, rings, traces, world
from civtools.jobs.check.findings import Finding, Findings, Severity
from civtools.model.loading import SaveLike, load_quietly, opened
from civtools.model.save import Save
from civtools.storage.finding import find_saves, holds_saves, locate, why_not_opened
from civtools.storage.names import suffix_of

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


def check(*saves: SaveLike, progress: Callable[[Findings, int], None] | None = None) -> Findings:
    """Look for damage and hazards in saves, and in all the saves of folders.

    A file that cannot be read is a finding, unless it is the only one named. `progress` is given
    each save's findings as they come, and the number of saves.
    """
    places = [each if isinstance(each, Save) else Path(each) for each in saves]
    alone = len(places) == 1 and not (isinstance(places[0], Path) and holds_saves(places[0]))
    queue = [
        one for each in places for one in ([each] if isinstance(each, Save) else find_saves(each))
    ]
    if not queue:
        raise CivError("there are no saves in it", "no-such-file", file=str(saves and saves[0]))
    findings = Findings()
    findings.files = len(queue)
    for save in queue:
        found = _check_file(save, alone) if isinstance(save, Path) else _check_save(save)
        findings += found
        if progress:
            progress(Findings(found), len(queue))
    return findings


def _check_save(save: SaveLike) -> list[Finding]:
    with opened(save) as own:
        file = str(own.path) if own.path else None
        found = [finding._replace(file=file) for verify in VERIFIERS for finding in verify(own)]
    return sorted(found, key=lambda finding: get_args(Severity).index(finding.severity))


def _check_file(path: Path, alone: bool) -> list[Finding]:
    if alone:
        return _check_save(load_quietly(path))
    if suffix_of(path.name) == "map" and not _has_partner(path):
        return [Finding("lone-map", (ROOT,), "There is no SVE beside this MAP", str(path))]
    if reason := why_not_opened(path):
        return [Finding("not-opened", (ROOT,), reason[0].upper() + reason[1:], str(path))]
    try:
        return _check_save(load_quietly(path))
    except (CivError, OSError) as error:
        return [Finding("unreadable", (ROOT,), str(error).removeprefix(f"{path}: "), str(path))]


def _has_partner(path: Path) -> bool:
    with suppress(CivError):
        return bool(locate(path))
    return False
