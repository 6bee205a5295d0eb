"""`sync compare`, `bundle`, `noise` and `checksum`: comparing the states of finished games."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

from civtools.analysis.diff.save_state import SaveState
from civtools.analysis.explain.explain import explain_saves
from civtools.analysis.explain.explanation import Explanation
from civtools.common.errors import CivError, FileName
from civtools.common.files import FileNames, paths_of, require_suffix
from civtools.desync.bundle import make_bundle
from civtools.desync.comparison import Comparison, Explained
from civtools.desync.discover.file_source import Progress
from civtools.desync.discover.opening import open_sources
from civtools.desync.discover.sources import Source
from civtools.desync.discover.ticks import BUNDLED_STATE
from civtools.desync.formats.registry import name_or_value_as_state
from civtools.desync.formats.state import State
from civtools.desync.noise import Noise as Noise
from civtools.desync.noise import find_noise
from civtools.desync.options import CompareKeywords, CompareOptions, Ignored
from civtools.desync.verdict import compare
from civtools.output.document import Document, Preformatted
from civtools.output.result import Result, view
from civtools.storage.discovery import find_saves, holds_saves
from civtools.storage.written import Written, write_file


def sync_compare(
    sources: FileNames,
    ignore: Ignored = (),
    *,
    progress: Progress | None = None,
    **keywords: Unpack[CompareKeywords],
) -> Comparison:
    """Return the first tick at which journals, folders or logs differ, and diff it.

    `progress` receives a source's name, how many of its files are read, and how many it has.
    """
    options = CompareOptions.of_call(sync_compare, ignore, keywords)
    with open_sources(paths_of(sources), options, progress) as (peers, options):
        found = compare(peers, options)
        return replace(found, explanations=_explain_divergence(found, peers))


def _explain_divergence(found: Comparison, sources: list[Source]) -> list[Explained]:
    """Explain one peer's save from the other's, or else each from the last agreed tick."""
    if found.first_divergence is None or not found.diffs:
        return []
    one, other, _ = found.diffs[0]
    agreed = f"tick {found.last_agreed}"
    states: dict[str, State | None] = {}
    for source in sources:
        if source.name in (one, other):
            states[source.name] = source.state(found.first_divergence)
            if not isinstance(states[source.name], SaveState):
                return []
            if found.last_agreed is not None:
                states[agreed] = states.get(agreed) or source.state(found.last_agreed)
    for pairs in ([(one, other), (other, one)], [(agreed, one), (agreed, other)]):
        steps = [(old, new, _explain_capture(states.get(old), states[new])) for old, new in pairs]
        if explained := [Explained(old, new, step) for old, new, step in steps if step is not None]:
            return explained
    return []


def _explain_capture(old: State | None, new: State | None) -> Explanation | None:
    """Explain the step from one save to another, if a city was captured in it."""
    if not (isinstance(old, SaveState) and isinstance(new, SaveState)):
        return None
    try:
        explanation = explain_saves(old.save, new.save)
    except CivError:
        return None
    if any(capture.turn is not None for capture in explanation.captures):
        return explanation
    return None


def sync_bundle(
    sources: FileNames,
    output: FileName,
    ignore: Ignored = (),
    *,
    force: bool = False,
    **keywords: Unpack[CompareKeywords],
) -> Written:
    """Write a zip for a bug report: the last agreed and first divergent states, and the diff."""
    target = require_suffix(Path(output), ".zip")
    _require_no_game_in(target)
    options = CompareOptions.of_call(sync_bundle, ignore, keywords)
    with open_sources(paths_of(sources), options) as (peers, options):
        return write_file(target, make_bundle(peers, options), force=force)


def _require_no_game_in(target: Path) -> None:
    """Refuse to replace a zip that holds other saves than an earlier bundle's."""
    if target.is_file() and holds_saves(target):
        for save in find_saves(target):
            if not BUNDLED_STATE.match(save.name):
                cause = f"it holds {save.name}, which would be lost"
                raise CivError(cause, "bad-name", file=target)


def sync_noise(
    a: FileName, b: FileName, ignore: Ignored = (), **keywords: Unpack[CompareKeywords]
) -> Noise:
    """Return what differs between two runs that should agree, or two states, as ignore rules."""
    options = CompareOptions.of_call(sync_noise, ignore, keywords)
    return find_noise(Path(a), Path(b), options)


@dataclass(frozen=True)
class Checksum(Result):
    """The SHA-256 of a state's canonical form, in hex."""

    checksum: str

    def to_json(self) -> dict[str, Any]:
        """Return it as JSON data."""
        return {"checksum": self.checksum}


@view
def _checksum(result: Checksum) -> Document:
    yield Preformatted([result.checksum])


def sync_checksum(
    state: object, ignore: Ignored = (), **keywords: Unpack[CompareKeywords]
) -> Checksum:
    """Return the checksum of a file, of an open binary file, or of a value."""
    options = CompareOptions.of_call(sync_checksum, ignore, keywords)
    return Checksum(name_or_value_as_state(state, options).checksum(options))
