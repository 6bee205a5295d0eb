"""The frames of an animation: the cities and their owners at each moment."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from civtools.analysis.history.history import Narrator
from civtools.analysis.history.ownership import Ownership, OwnershipLog
from civtools.analysis.history.wars import PastWar, past_wars
from civtools.model.calendar import year_text
from civtools.model.geometry import Position
from civtools.save import Save


class FrameCity(NamedTuple):
    """A city at one moment. Its `size` is 0 if it is known from the log, which has no sizes."""

    position: Position
    owner: int
    name: str
    size: int = 0
    is_capital: bool = False


class Frame(NamedTuple):
    """One moment. `civs`, `letters` and `lives` have a key for each civ slot that holds a city.

    `civs` has their names. `lives` counts the civs that a slot has had before the present one.
    `explored` is None for a frame that comes from the log, which does not record it.
    """

    turn: int
    date: str
    towns: list[FrameCity]
    civs: dict[int, str]
    events: list[str]
    letters: dict[int, str]
    lives: dict[int, int]
    explored: bytes | None = None


def frames_of_log(save: Save) -> list[Frame]:
    """Return a frame for each turn in which the log changes a city or a civ, then the save."""
    narrator, log = Narrator(save), OwnershipLog(save)
    ownership, events = Ownership(log), {event.entry: event for event in log.events}
    lives: Counter[int] = Counter()
    frames, next_entry = [], 0
    for turn, items in groupby(narrator.with_wars(past_wars(save)), lambda item: item[1].turn):
        shown = []
        for source, item in items:
            if isinstance(source, PastWar):
                moved = [
                    c for c in ownership.owners if log.cities[c].position in source.cities_taken
                ]
                ownership.owners.update(dict.fromkeys(moved, source.rebels))
                lives[source.rebels] += 1
                shown.append(item)
                continue
            next_entry = source + 1
            if event := events.get(source):
                ownership.apply(event)
                if event.kind == "ended" and event.civ is not None:
                    lives[event.civ] += 1
                shown.append(item)
        if shown:
            frame = Frame(
                turn,
                year_text(shown[0].year),
                _cities(ownership),
                {},
                [each.text for each in shown],
                {},
                {},
            )
            frames.append(with_lives(_with_civs(frame, narrator, next_entry), lives))
    return [*frames, with_lives(frame_of_save(save, []), lives)]


def _cities(ownership: Ownership) -> list[FrameCity]:
    # An edit removes a city without a log entry, so a later one can be founded on its tile.
    by_tile = {}
    for index, owner in ownership.owners.items():
        city = ownership.cities[index]
        if city.position.on_map:
            by_tile[city.position] = FrameCity(city.position, owner, city.name)
    return list(by_tile.values())


def frame_of_save(save: Save, events: list[str]) -> Frame:
    """Return the frame of a save, with the events that led up to it, but without `lives`."""
    cities = [
        FrameCity(city.position, city.owner, city.title, city.size, city.has_palace)
        for city in save.cities
        if city.position.on_map
    ]
    date, explored = year_text(save.game.year), save.tiles.layer("explored")
    frame = Frame(save.game.turn, date, cities, {}, events, {}, {}, explored)
    return _with_civs(frame, Narrator(save), len(save.history))


def _with_civs(frame: Frame, narrator: Narrator, entry: int) -> Frame:
    """Return a frame with the civs that own its cities, as they were at an entry of the log."""
    owners = sorted({city.owner for city in frame.towns})
    names = {slot: narrator.civ_name(slot, entry) for slot in owners}
    return frame._replace(
        civs={slot: civ.name for slot, civ in names.items()},
        letters={slot: civ.letter for slot, civ in names.items()},
    )


def with_lives(frame: Frame, lives: Counter[int]) -> Frame:
    """Return a frame with the number of earlier civs in each slot that it shows."""
    return frame._replace(lives={slot: lives[slot] for slot in frame.civs})
