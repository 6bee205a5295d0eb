"""The `check` function: running the verifiers on one save, or on folders of saves."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from civtools.analysis.check import traces
from civtools.analysis.check.findings import CheckedSave, Findings
from civtools.analysis.inspect.inspect import Inspection
from civtools.common.errors import CivError
from civtools.common.name_match import normalize_name, unknown_name
from civtools.common.path_syntax import ROOT
from civtools.common.processes import Tracker, map_saves
from civtools.model.geometry import Position, rectangle
from civtools.save import Save, SaveLike, load_quietly, opened
from civtools.storage.discovery import holds_saves, no_saves_in, saves_in_argument, why_not_opened
from civtools.storage.names import suffix_of
from civtools.validation.codes import CODES, MISALIGNED_CODES, SEVERITIES
from civtools.validation.finding import Finding
from civtools.validation.verify import find_faults

# These report only notes.
_OBSERVERS = (traces.verify_origins, traces.verify_counters)
_GARBLES_THE_GAME = (*MISALIGNED_CODES, "library-overflow")


def check(
    *saves: SaveLike,
    strict: bool = False,
    ignore: Sequence[str] = (),
    progress: Callable[[Findings, int], None] | None = None,
    processes: int = 1,
) -> Findings:
    """Look for damage and hazards in saves. Folders and zips are searched for saves.

    An unreadable file is a finding, but raises `CivError` if it is the only argument. `progress`
    is called with each save's findings and the total number of saves. Many files are checked in
    parallel, in at most `processes` processes.

    With `strict`, the result is not `ok` if it has a warning. Findings whose codes are in `ignore`
    are moved to its `ignored`.
    """
    findings = Findings(strict=strict)
    results, total = check_each(saves, ignore, processes)
    for result in results:
        findings.include(result)
        if progress:
            progress(result, total)
    return findings


def check_each(
    arguments: Sequence[SaveLike],
    ignore: Sequence[str],
    processes: int,
    track: Tracker | None = None,
) -> tuple[Iterator[Findings], int]:
    """Return an iterator over the result for each save, and the number of saves."""
    codes = {_ignorable_code(word) for each in ignore for word in each.split(",")}
    places = [_as_place(argument) for argument in arguments]
    if not places:
        raise CivError(
            "nothing to check", "bad-argument", hint="give at least one save, folder or zip"
        )
    saves = [save for place in places for save in _saves_in(place, is_alone=len(places) == 1)]
    if not saves:
        raise no_saves_in(Path(str(places[0])))
    is_one_file = len(places) == 1 and isinstance(places[0], Path) and not holds_saves(places[0])
    results = map_saves(partial(_check_one, is_one_file=is_one_file), saves, processes, track)
    return (result.ignoring(codes) for result in results), len(saves)


def _ignorable_code(word: str) -> str:
    code = next((each for each in CODES if normalize_name(each) == normalize_name(word)), None)
    if code is None:
        raise unknown_name("finding code", word, CODES)
    if code == "unreadable":
        raise CivError(
            "an unreadable file cannot be ignored: nothing in it is checked", "bad-value"
        )
    return code


def _as_place(argument: SaveLike) -> Save | Path:
    if isinstance(argument, str | os.PathLike):
        return Path(argument)
    # This raises the library's usual error for an argument of the wrong type.
    with opened(argument) as save:
        return save


def _saves_in(place: Save | Path, is_alone: bool) -> Sequence[Save | Path]:
    return [place] if isinstance(place, Save) else saves_in_argument(place, is_alone)


def _check_one(save: Save | Path, is_one_file: bool) -> Findings:
    if isinstance(save, Save):
        return check_save(save)
    try:
        return check_save(load_quietly(save))
    except CivError as error:
        if is_one_file:
            raise
        return Findings([_unreadable(save, error)], [CheckedSave(str(save), "not read")])


def _unreadable(path: Path, error: CivError) -> Finding:
    if error.code != "io-error" and (reason := why_not_opened(path)):
        code, message = "not-opened", reason
    elif error.code == "no-such-file" and suffix_of(path.name) == "map":
        code, message = "lone-map", "This MAP has no matching SVE"
    else:
        code, message = "unreadable", str(error).removeprefix(f"{path}: ")
    return Finding(code, (ROOT,), message[:1].upper() + message[1:], str(path))


def check_save(save: Save) -> Findings:
    """Return all findings in one save, the most severe first."""
    file = str(save.path) if save.path else None
    found = list(find_faults(save))
    # Notes about a corrupted game would only describe the garbage.
    if not any(finding.code in _GARBLES_THE_GAME for finding in found):
        found += [finding for observe in _OBSERVERS for finding in observe(save)]
    found.sort(key=lambda finding: SEVERITIES.index(finding.severity))
    located = (finding._replace(file=file, places=_places(save, finding)) for finding in found)
    game = Inspection(save).game
    facts = f"{game.human}, {game.date}, turn {game.turn}, {game.difficulty}"
    return Findings(located, [CheckedSave(file, f"{facts}, {game.edition.title()} edition")])


def _places(save: Save, finding: Finding) -> tuple[Position, ...]:
    """Return the tiles that a finding is about."""
    match finding.address:
        case ("tiles", str(area), *_):
            corners = [Position.parse(corner) for corner in area.split(":")]
            places = rectangle(corners[0], corners[-1])
        case ("cities", int(slot), *_):
            places = [save.cities[slot].position]
        case ("civs", int(civ), "units", int(slot), *_):
            places = [save.civs[civ].units[slot].position]
        case _:
            places = []
    return tuple(place for place in places if place.on_map)
