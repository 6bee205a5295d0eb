"""Reducing each save of a game to what its timeline shows, so that the saves need not be kept."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from pathlib import Path
from typing import Any, NamedTuple

from civtools.analysis.audit.audit import AuditedSave
from civtools.analysis.history.news import news_between
from civtools.analysis.identity import Identity
from civtools.analysis.timeline.frames import Frame, frame_of_save
from civtools.common.errors import CivError, MissingMapError, UnknownNameError
from civtools.common.path_syntax import split_path
from civtools.common.processes import Tracker, map_saves
from civtools.model.paths.groups import is_plural
from civtools.model.paths.tree import Root, value_at
from civtools.save import Save, load_quietly

# A save that is open already, or its file.
Source = Save | Path


class Snapshot(NamedTuple):
    """One save, compared with the previous one.

    values: for each path, its values by column, or the error that says why it has none.
    continued: the columns that refer to the same civ, city or unit as in the previous save.
    renewed_civs: the slots whose civ has been destroyed or replaced since then.
    """

    file: str
    year: int
    human: int
    human_title: str
    has_map: bool
    frame: Frame
    values: dict[str, dict[str, Any] | CivError]
    continued: frozenset[str]
    renewed_civs: frozenset[int]


def open_source(source: Source) -> Save:
    """Return a source's save."""
    return load_quietly(source) if isinstance(source, Path) else source


def snapshots_of(
    sources: Mapping[str, Source],
    paths: Sequence[str],
    processes: int = 1,
    track: Tracker | None = None,
) -> Iterator[Snapshot]:
    """Return an iterator over the snapshots of a game's saves, given in order by file name."""
    files = list(sources.items())
    steps = list(zip([files[0], *files], files, strict=False))
    return map_saves(_Reader(paths), steps, processes, track)


class _Reader:
    """Compares each save with the one before. It keeps the last, so that each is opened once."""

    def __init__(self, paths: Sequence[str]) -> None:
        self._paths = paths
        self._last: tuple[str, AuditedSave] | None = None

    def _open(self, file: str, source: Source) -> AuditedSave:
        if self._last is None or self._last[0] != file:
            self._last = file, AuditedSave(open_source(source))
        return self._last[1]

    def __call__(self, step: tuple[tuple[str, Source], tuple[str, Source]]) -> Snapshot:
        old, new = (self._open(*each) for each in step)
        save, identity = new.save, Identity(old.save, new.save)
        values = {path: _values_at(save, path) for path in self._paths}
        columns = [name for each in values.values() if isinstance(each, dict) for name in each]
        roots = Root(old.save), Root(save)
        return Snapshot(
            file=step[1][0],
            year=save.game.year,
            human=save.game.human,
            human_title=save.civs.title_of(save.game.human),
            has_map=save.has_map,
            frame=frame_of_save(save, [] if old is new else _events(old, new, identity)),
            values=values,
            continued=frozenset(each for each in columns if _is_same_record(each, roots, identity)),
            renewed_civs=frozenset() if old is new else identity.renewed_civs,
        )


def _events(old: AuditedSave, new: AuditedSave, identity: Identity) -> list[str]:
    """Return the major events in order. Within a turn, the end of a civ comes last."""
    events = news_between(old.save, new.save, identity)
    events.sort(key=lambda event: (event.turn, event.kind == "civ_destroyed"))
    impossible = (f"Impossible in play: {each.message}" for each in new.impossible_since(old))
    return [*map(str, events), *impossible]


def _values_at(save: Save, path: str) -> dict[str, Any] | CivError:
    """Read a path. One with `*` gives a column for each match."""
    try:
        value = value_at(save, path)
    except (UnknownNameError, MissingMapError) as error:
        # The traceback would keep the save in memory.
        return copy(error)
    return dict(value) if is_plural(split_path(path)) else {path: value}


def _is_same_record(path: str, roots: tuple[Root, Root], identity: Identity) -> bool:
    try:
        old, new = (root.select(split_path(path))[0].address for root in roots)
    except (UnknownNameError, MissingMapError, IndexError):
        return False
    return old == new and identity.is_same_record(old)
