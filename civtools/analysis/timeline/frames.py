"""Who held which city, moment by moment."""

from collections import Counter
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from civtools.analysis.history.history import Happening, Teller, told_with_wars
from civtools.analysis.history.tribes import People
from civtools.analysis.history.wars import PastWar, past_wars
from civtools.analysis.identity import Identity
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
    """One moment. `civs`, `letters` and `lives` go by the slots that hold a city.

    `civs` has their names. `lives` counts the peoples that a slot has had before the present one.
    Only a save tells what was `explored`, and the log does not.
    """

    turn: int
    date: str
    towns: list[FrameCity]
    civs: dict[int, str]
    events: list[str]
    letters: dict[int, str]
    lives: dict[int, int]
    explored: bytes | None = None


def frames_of_saves(saves: list[Save], events: list[list[str]]) -> list[Frame]:
    """Make a frame of each save, with the events that led up to it."""
    lives: Counter[int] = Counter()
    frames = []
    previous = None
    for save, events_before in zip(saves, events, strict=True):
        if previous is not None:
            lives.update(Identity(previous, save).renewed_civs)
        frames.append(_frame_of_save(save, events_before, lives))
        previous = save
    return frames


def frames_of_log(save: Save) -> list[Frame]:
    """Play the foundings and captures of a save's log, and end with the save itself."""
    playback = _LogPlayback(save)
    frames = []
    for _turn, events in groupby(told_with_wars(save), key=lambda event: event.turn):
        shown = []
        for event in events:
            if playback.apply(event):
                shown.append(event)
        if shown:
            frames.append(playback.frame(shown))
    frames.append(_frame_of_save(save, [], playback.lives))
    return frames


class _LogPlayback:
    """The cities of the world, as far as a save's log has been played."""

    def __init__(self, save: Save) -> None:
        self.lives: Counter[int] = Counter()
        self._save = save
        self._teller = Teller(save)
        self._wars = iter(sorted(past_wars(save), key=lambda war: war.entry))
        self._cities: dict[Position, FrameCity] = {}
        self._entries_played = 0

    def apply(self, event: Happening) -> bool:
        """Play the next event, and tell whether it concerns a city or ends a civ."""
        if event.war:
            # A civil war is inferred, and has no entry in the log.
            self._apply_war(next(self._wars))
            return True
        entry = self._teller.log[self._entries_played]
        self._entries_played += 1
        if event.position is not None:
            if event.civs and event.position.on_map:
                name = self._save.city_names[entry.fields().name_id]
                self._cities[event.position] = FrameCity(event.position, event.civs[0], name)
            else:
                self._cities.pop(event.position, None)
            return True
        if event.kind == "civ_destroyed":
            if event.civs:
                destroyed = event.civs[0]
                self.lives[destroyed] += 1
            return True
        return False

    def _apply_war(self, war: PastWar) -> None:
        for place, name in war.gone.items():
            self._cities[place] = FrameCity(place, war.rebels, name)
        self.lives[war.rebels] += 1

    def frame(self, events: list[Happening]) -> Frame:
        """Make the frame of the turn whose events were just played."""
        return _frame(
            turn=events[0].turn,
            year=events[0].year,
            cities=list(self._cities.values()),
            events=[event.text for event in events],
            lives=self.lives,
            people_in=lambda slot: self._teller.people(slot, self._entries_played),
        )


def _frame_of_save(save: Save, events: list[str], lives: Counter[int]) -> Frame:
    cities = [
        FrameCity(city.position, city.owner, city.title, city.size, city.has_palace)
        for city in save.cities
        if city.position.on_map
    ]
    teller = Teller(save)
    frame = _frame(
        turn=save.game.turn,
        year=save.game.year,
        cities=cities,
        events=events,
        lives=lives,
        people_in=lambda slot: teller.people(slot, len(teller.log)),
    )
    return frame._replace(explored=save.tiles.layer("explored"))


def _frame(
    *,
    turn: int,
    year: int,
    cities: list[FrameCity],
    events: list[str],
    lives: Counter[int],
    people_in: Callable[[int], People],
) -> Frame:
    owners = sorted({city.owner for city in cities})
    return Frame(
        turn=turn,
        date=year_text(year),
        towns=cities,
        civs={slot: people_in(slot).name for slot in owners},
        events=events,
        letters={slot: people_in(slot).letter for slot in owners},
        lives={slot: lives[slot] for slot in owners},
    )
