"""Running the verifiers, on one save or on folders of them."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from civtools.analysis.check import traces
from civtools.analysis.check.findings import Findings
from civtools.analysis.inspect.inspect import Inspection
from civtools.common.errors import CivError
from civtools.common.path_syntax import ROOT
from civtools.common.processes import parallel_map
from civtools.save import Save, SaveLike, load_quietly
from civtools.storage.discovery import holds_saves, no_saves_in, saves_in_argument, why_not_opened
from civtools.storage.names import suffix_of
from civtools.validation.codes import MISALIGNED_CODES, SEVERITIES
from civtools.validation.finding import Finding
from civtools.validation.verify import find_faults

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
    with parallel_map(processes) as map_over:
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
