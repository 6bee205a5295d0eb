"""Who held which city, moment by moment."""

from collections import Counter
from itertools import groupby, pairwise
from typing import NamedTuple

from civtools.analysis.history.history import Teller, told_with_wars
from civtools.analysis.history.wars import past_wars
from civtools.analysis.identity import Identity
from civtools.model.calendar import year_text
from civtools.model.geometry import Position
from civtools.model.save import Save


class FrameCity(NamedTuple):
    """`size` is 0 where only the log speaks, which has no sizes."""

    position: Position
    owner: int
    name: str
    size: int = 0


class Frame(NamedTuple):
    """One moment. `civs`, `letters` and `lives` go by the slots that hold a city.

    `civs` has their names. `lives` counts the peoples that a slot has had before the present one.
    """

    turn: int
    date: str
    towns: list[FrameCity]
    civs: dict[int, str]
    events: list[str]
    letters: dict[int, str]
    lives: dict[int, int]


def frames_of_saves(saves: list[Save], events: list[list[str]]) -> list[Frame]:
    """Make a frame of each save, with the events that led up to it."""
    lives: Counter[int] = Counter()
    frames = [_frame_of(saves[0], events[0], lives)]
    for (old, new), told in zip(pairwise(saves), events[1:], strict=True):
        lives.update(Identity(old, new).renewed_civs)
        frames.append(_frame_of(new, told, lives))
    return frames


def _frame_of(save: Save, events: list[str], lives: Counter[int]) -> Frame:
    cities = (city for city in save.cities if city.position.on_map)
    towns = [FrameCity(city.position, city.owner, city.title, city.size) for city in cities]
    teller = Teller(save)
    return _frame(save.game.turn, save.game.year, towns, events, lives, teller, len(teller.log))


def _frame(
    turn: int,
    year: int,
    towns: list[FrameCity],
    events: list[str],
    lives: Counter[int],
    teller: Teller,
    entry: int,
) -> Frame:
    owners = sorted({town.owner for town in towns})
    peoples = {slot: teller.people(slot, entry) for slot in owners}
    return Frame(
        turn=turn,
        date=year_text(year),
        towns=towns,
        civs={slot: people.name for slot, people in peoples.items()},
        events=events,
        letters={slot: people.letter for slot, people in peoples.items()},
        lives={slot: lives[slot] for slot in owners},
    )


def frames_of_log(save: Save) -> list[Frame]:
    """Play the foundings and captures of a save's log, and end with the save itself."""
    teller, frames, index = Teller(save), [], -1
    wars = iter(sorted(past_wars(save), key=lambda war: war.entry))
    towns: dict[Position, FrameCity] = {}
    lives: Counter[int] = Counter()
    for turn, events in groupby(told_with_wars(save), key=lambda event: event.turn):
        told = []
        for event in events:
            index += not event.war
            if event.war:
                lost = next(wars).gone.items()
                towns |= {place: FrameCity(place, event.war.rebels, name) for place, name in lost}
                lives[event.war.rebels] += 1
            elif event.position and event.civs and event.position.on_map:
                name = save.city_names[teller.log[index].fields().name_id]
                towns[event.position] = FrameCity(event.position, event.civs[0], name)
            elif event.position:
                towns.pop(event.position, None)
            elif event.kind == "civ_destroyed":
                lives.update(event.civs[:1])
            else:
                continue
            told.append(event)
        if told:
            texts = [event.text for event in told]
            standing = list(towns.values())
            frames.append(_frame(turn, told[0].year, standing, texts, lives, teller, index + 1))
    return [*frames, _frame_of(save, [], lives)]
