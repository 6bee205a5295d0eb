"""Running the verifiers, on one save or on folders of them."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from civformats.corruption import describe_shift, describe_text_mode
from civtools.analysis.check import (
    cities,
    civs,
    cross_checks,
    endings,
    hazards,
    ranges,
    rings,
    terrain,
    traces,
    world,
    writer,
)
from civtools.analysis.check.causes import with_causes
from civtools.analysis.check.codes import MISALIGNED_CODES, SEVERITIES
from civtools.analysis.check.finding import Finding
from civtools.analysis.check.findings import Findings
from civtools.analysis.inspect.inspect import Inspection
from civtools.common.errors import CivError
from civtools.common.path_syntax import ROOT
from civtools.common.processes import mapping_in
from civtools.model.loading import SaveLike, load_quietly
from civtools.model.save import Save
from civtools.storage.finding import holds_saves, no_saves_in, saves_in_argument, why_not_opened
from civtools.storage.names import suffix_of

VERIFIERS = (
    writer.verify_writer,
    ranges.verify_game,
    ranges.verify_unit_types,
    ranges.verify_civs,
    ranges.verify_cities,
    ranges.verify_units,
    ranges.verify_history,
    *cross_checks.VERIFIERS,
    endings.verify_playable,
    endings.verify_rivals,
    endings.verify_date,
    endings.verify_landings,
    rings.verify_rings,
    civs.verify_nations,
    cities.verify_names,
    cities.verify_citizens,
    terrain.verify_terrain,
    world.verify_map,
    hazards.verify_masks,
    hazards.verify_library,
    hazards.verify_room,
    hazards.verify_pollution,
)
# These find only notes.
OBSERVERS = (traces.verify_origins, traces.verify_counters)
_GARBLES_THE_GAME = (*MISALIGNED_CODES, "library-overflow")


# Below this many saves for each, starting a process costs more than it gains.
_SAVES_PER_PROCESS = 16


def check_places(
    places: list[Save | Path], progress: Callable[[Findings, int], None] | None, processes: int
) -> Findings:
    """Check saves, files, and all the saves of folders and zips."""
    saves = [save for place in places for save in _saves_in(place, is_alone=len(places) == 1)]
    if not saves:
        raise no_saves_in(Path(str(places and places[0])))
    is_one_file = len(places) == 1 and not _is_a_collection(places[0])
    processes = min(processes, len(saves) // _SAVES_PER_PROCESS)
    if any(isinstance(save, Save) for save in saves):
        # Only file names can be handed to another process.
        processes = 0
    findings = Findings()
    with mapping_in(processes) as map_over:
        for found in map_over(partial(_check_either, alone=is_one_file), saves):
            findings += found
            findings.checked += found.checked
            if progress:
                progress(found, len(saves))
    return findings


def _is_a_collection(place: Save | Path) -> bool:
    return isinstance(place, Path) and holds_saves(place)


def _saves_in(place: Save | Path, is_alone: bool) -> Sequence[Save | Path]:
    if isinstance(place, Save):
        return [place]
    return saves_in_argument(place, is_alone)


def _check_either(save: Path | Save, alone: bool) -> Findings:
    if isinstance(save, Path):
        return _check_file(save, alone)
    return check_save(save)


def find_faults(save: Save) -> Findings:
    """Look for damage and hazards alone, without the slower search for what is merely of note."""
    if whole_file := _whole_file_damage(save):
        return Findings([whole_file])
    found = [finding for verify in VERIFIERS for finding in verify(save)]
    return Findings(with_causes(save, found))


def _whole_file_damage(save: Save) -> Finding | None:
    """Return damage that makes all other findings meaningless, or None."""
    data, layout = save.sve_bytes(), save.edition.layout
    for code, describe in (("text-mode", describe_text_mode), ("bytes-shifted", describe_shift)):
        if cause := describe(data, layout):
            return Finding(code, ("game",), f"The SVE is corrupted: {cause}")
    return None


def check_save(save: Save) -> Findings:
    """Find all that is wrong with a save or worth a note, the worst first."""
    file = str(save.path) if save.path else None
    found = list(find_faults(save))
    # Notes about a corrupted game would only describe the garbage.
    if not any(finding.code in _GARBLES_THE_GAME for finding in found):
        found += [finding for observe in OBSERVERS for finding in observe(save)]
    found.sort(key=lambda finding: SEVERITIES.index(finding.severity))
    findings = Findings(finding._replace(file=file) for finding in found)
    game = Inspection(save).game
    facts = f"{game.human}, {game.date}, turn {game.turn}, {game.difficulty}"
    findings.checked = [(file, f"{facts}, {game.edition.title()} edition")]
    return findings


def _check_file(path: Path, alone: bool) -> Findings:
    try:
        return check_save(load_quietly(path))
    except CivError as error:
        if alone:
            raise
        code, message = "unreadable", str(error).removeprefix(f"{path}: ")
        if why_not_opened(path):
            code = "not-opened"
        elif error.code == "no-such-file" and suffix_of(path.name) == "map":
            code, message = "lone-map", "There is no SVE beside this MAP"
    findings = Findings([Finding(code, (ROOT,), why_not_opened(path) or message, str(path))])
    findings.checked = [(str(path), "not read")]
    return findings


def check(
    *saves: SaveLike, progress: Callable[[Findings, int], None] | None = None, processes: int = 1
) -> Findings:
    """Look for damage and hazards in saves, and in all the saves of folders.

    A file that cannot be read is a finding, unless it is the only one named. `progress` is given
    each save's findings as they come, and the number of saves. Many files are shared out among up
    to so many `processes`.
    """
    places = [each if isinstance(each, Save) else Path(each) for each in saves]
    return check_places(places, progress, processes)
