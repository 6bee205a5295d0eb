"""Who held which city, moment by moment."""

from itertools import groupby
from typing import NamedTuple

from civtools.jobs.history.history import told_with_wars
from civtools.jobs.history.tribes import holders_of
from civtools.jobs.history.wars import past_wars
from civtools.model.calendar import year_text
from civtools.model.geometry import Position
from civtools.model.save import Save


class Town(NamedTuple):
    """`size` is 0 where only the log speaks, which has no sizes."""

    position: Position
    owner: int
    name: str
    size: int = 0


class Frame(NamedTuple):
    """`civs` has the name of each slot that holds a city."""

    turn: int
    date: str
    towns: list[Town]
    civs: dict[int, str]
    events: list[str]


def frame_of(save: Save, events: list[str]) -> Frame:
    cities = (city for city in save.cities if city.position.on_map)
    towns = [Town(city.position, city.owner, city.title, city.size) for city in cities]
    civs = {slot: save.civs.title_of(slot) for slot in sorted({town.owner for town in towns})}
    return Frame(save.game.turn, year_text(save.game.year), towns, civs, events)


def frames_of_log(save: Save) -> list[Frame]:
    """Play the foundings and captures of a save's log, and end with the save itself."""
    entries, frames, index = save.history, [], -1
    holders = {civ.slot: holders_of(civ, entries) for civ in save.civs}
    wars = iter(sorted(past_wars(save), key=lambda war: war.entry))
    towns: dict[Position, Town] = {}
    for turn, events in groupby(told_with_wars(save), key=lambda event: event.turn):
        told = []
        for event in events:
            index += not event.war
            if event.war:
                lost = next(wars).gone.items()
                towns |= {place: Town(place, event.war.rebels, name) for place, name in lost}
            elif event.position and event.civs and event.position.on_map:
                name = save.city_names[entries[index].fields().name_id]
                towns[event.position] = Town(event.position, event.civs[0], name)
            elif event.position:
                towns.pop(event.position, None)
            elif event.kind != "civ_destroyed":
                continue
            told.append(event)
        if told:
            owners = sorted(holders.keys() & {town.owner for town in towns.values()})
            civs = {slot: holders[slot][index].name if entries else "" for slot in owners}
            texts = [event.text for event in told]
            frames.append(Frame(turn, year_text(told[0].year), [*towns.values()], civs, texts))
    return [*frames, frame_of(save, [])]
