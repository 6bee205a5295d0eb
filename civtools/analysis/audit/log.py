"""What the game's own log says of a game."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from civformats.history import NOBODY, Kind
from civtools.model.geometry import Position
from civtools.save import Save

# From this length on, the log may have dropped an entry.
_FULL = 4090
_LAST_OPENING_TURN = 10


class LogEntry(NamedTuple):
    """One entry: its `number` in the log, and how many cities the human held just before it."""

    number: int
    kind: Kind
    turn: int
    fields: Any
    humans_cities: int


@dataclass
class LoggedCity:
    """A city as the log has it, with the entries in which it was founded and captured."""

    founding: LogEntry
    captures: list[LogEntry] = field(default_factory=list)

    @property
    def holder(self) -> int:
        """The civ that last founded or captured it."""
        return int([self.founding, *self.captures][-1].fields.civ)

    def holder_at(self, entry: LogEntry) -> int:
        """Find the civ that held it when an entry was written."""
        earlier = [capture for capture in self.captures if capture.number < entry.number]
        return int([self.founding, *earlier][-1].fields.civ)


class Log:
    """A save's log, played through from its first entry."""

    def __init__(self, save: Save) -> None:
        self._save = save
        self.entries: list[LogEntry] = []
        self.of_kind: dict[Kind, list[LogEntry]] = defaultdict(list)
        self.cities: dict[Position, LoggedCity] = {}
        self.has_fall = False
        self._humans_cities = 0
        for number, stored in enumerate(save.history):
            entry = LogEntry(number, stored.kind, stored.turn, stored.fields(), self._humans_cities)
            self.entries.append(entry)
            self.of_kind[entry.kind].append(entry)
            if entry.kind in (Kind.CITY_FOUNDED, Kind.CITY_CAPTURED):
                self._follow_city(entry)

    def _follow_city(self, entry: LogEntry) -> None:
        place = Position(entry.fields.x, entry.fields.y)
        if entry.kind is Kind.CITY_CAPTURED:
            self.has_fall = True
            if place in self.cities:
                self.cities[place].captures.append(entry)
        elif entry.fields.civ == NOBODY:
            self.has_fall = True
            self.cities.pop(place, None)
        else:
            self.cities[place] = LoggedCity(entry)
        human = self._save.game.human
        self._humans_cities = sum(city.holder == human for city in self.cities.values())

    def by_human(self, kind: Kind) -> list[LogEntry]:
        """List the entries of a kind that name the human's civ."""
        return [entry for entry in self.of_kind[kind] if entry.fields.civ == self._save.game.human]

    @property
    def is_whole(self) -> bool:
        """Whether it has had room for every entry."""
        return self._save.game.history_length < _FULL

    @property
    def is_calm(self) -> bool:
        """Whether it shows that no city has fallen, and no civ has ended."""
        return self.is_whole and not self.has_fall and not self.of_kind[Kind.CIV_DESTROYED]

    @property
    def is_steady(self) -> bool:
        """Whether it shows that the human was never made the rebels of a civil war.

        Only a civ with no city can become the rebels, and nothing of that is logged.
        """
        if not self.has_fall:
            return self.is_whole
        holdings = [(entry.turn, entry.humans_cities) for entry in self.entries]
        holdings.append((self._save.game.turn, self._humans_cities))
        was_homeless = any(turn > _LAST_OPENING_TURN and not cities for turn, cities in holdings)
        return self.is_whole and not was_homeless
