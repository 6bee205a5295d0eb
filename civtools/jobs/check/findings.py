from collections import Counter
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, get_args

from civtools.common.results import as_text
from civtools.common.wording import counted
from civtools.paths.nodes import Key

Severity = Literal["error", "warning", "note"]

# Scripts rely on these codes: never rename one.
CODES: dict[str, tuple[Severity, str]] = {
    "unreadable": ("error", "a file cannot be read as an SVE or a MAP"),
    "game-range": ("error", "the difficulty or the advance being researched does not exist"),
    "human-range": ("error", "the human's slot does not exist"),
    "civ-tribe": ("error", "a slot has a tribe that it cannot have"),
    "civ-range": ("error", "a government, start column or advance source does not exist"),
    "civ-rates": ("error", "a rate is below 0, or the rates come to more than 10 tenths"),
    "unit-type-range": ("error", "a unit type names a domain or an advance that does not exist"),
    "city-owner": ("error", "a city's owner does not exist"),
    "city-position": ("error", "a city is off the map, or shares its tile with another"),
    "city-size": ("error", "a city has a size of 0 or less"),
    "city-production": ("error", "a city builds something that does not exist"),
    "city-garrison": ("error", "a packed defender is of no known type"),
    "city-specialists": ("error", "a city has more specialists than citizens"),
    "city-at-sea": ("error", "a city stands on Ocean"),
    "city-route": ("error", "a trade route leads to no city"),
    "wonder-site": ("error", "a wonder stands in no city"),
    "unit-type": ("error", "a unit is of no known type"),
    "unit-position": ("error", "a unit is off the map, or is ordered to go there"),
    "unit-home": ("error", "a unit's home is no city"),
    "ring-broken": ("error", "the units on a tile do not form one ring"),
    "ring-mixed": ("error", "a ring leads to a unit on another tile"),
    "history-broken": ("error", "the history does not parse to its stated length"),
    "history-range": ("error", "a history entry names a civ, place or thing that does not exist"),
    "tile-range": ("error", "a tile has an unknown terrain or continent number"),
    "terrain-overwritten": ("error", "stray bytes cover a rectangle of the terrain"),
    "city-without-tile": ("error", "a city's tile has no city on the map"),
    "tile-without-city": ("error", "the map shows a city where there is none"),
    "map-mismatch": ("error", "the MAP belongs to another game or turn"),
    "ghost-flag": ("warning", "the map shows a unit where there is none"),
    "missing-flag": ("warning", "the map does not show a unit, or shows it as another civ's"),
    "city-mark": ("warning", "a city's tile is marked for another civ"),
    "unit-adrift": ("warning", "a land unit is at sea with no ship"),
    "continent-numbers": ("warning", "the continents' numbers or sizes do not fit the coasts"),
    "works-terrain": ("warning", "irrigation or a mine lies on terrain that cannot have it"),
    "city-workers": ("warning", "a city's workers do not add up, or leave out its own tile"),
    "city-name": ("warning", "two cities share one entry of `city_names`"),
    "city-unexplored": ("warning", "a civ has not explored the tile of its own city"),
    "tribe-mask": ("warning", "`tribe_mask` does not match the slot's first tribe"),
    "destroyed-twice": ("warning", "the log destroys one civ twice"),
    "fatal-population": ("warning", "a population of -1 would crash the game at a capture"),
    "spaceship-empty": ("warning", "a launched spaceship has no parts"),
    "human-mask": ("warning", "`human_mask` does not match `human`"),
    "active-mask": ("warning", "a civ owns cities and is not marked as alive"),
    "barbarian-library": ("warning", "barbarians hold the Great Library, which can hang the game"),
    "units-full": ("warning", "a civ has no free unit slot"),
    "cities-full": ("warning", "the game has no free city slot"),
    "history-full": ("warning", "the history has no room for more"),
    "endless-pollution": ("warning", "advances x difficulty / 2 has reached 256"),
    "lone-map": ("warning", "a MAP in a folder has no SVE beside it"),
    "not-opened": ("warning", "a file may hold a game, but is a Windows save or a zip in a zip"),
    "stale-counters": ("note", "cached counters differ from a fresh count, as is normal"),
    "idle-civ": ("note", "a civ is alive, with no city and no unit"),
    "spaceship-arriving": ("note", "a spaceship arrives within 10 years"),
    "pollution-near": ("note", "advances x difficulty / 2 has reached 224, on its way to 256"),
    "past-civil-war": ("note", "a civ knows advances with no source, so it was born a rebel"),
    "no-map": ("note", "the MAP is missing, so the checks that need it were left out"),
}


class Finding(NamedTuple):
    """One thing that is wrong with a save, or worth knowing about it."""

    code: str
    address: tuple[Key, ...]
    message: str
    file: str | None = None

    @property
    def severity(self) -> Severity:
        return CODES[self.code][0]

    @property
    def path(self) -> str:
        """Where it lies, by slot numbers, as names cannot be trusted in a damaged save."""
        return ".".join(map(str, self.address))

    def to_json(self) -> dict[str, Any]:
        kind = {"file": self.file, "code": self.code, "severity": self.severity}
        return {**kind, "path": self.path, "message": self.message}

    def __str__(self) -> str:
        return as_text(f"{self.severity} {self.code} at {self.path}: {self.message}")


class Findings(list[Finding]):
    """What was found in one or more saves. Each save's errors come first."""

    def __init__(self, findings: Iterable[Finding] = ()) -> None:
        super().__init__(findings)
        # Each save that was looked at, with a line on its game where it could be read.
        self.checked: list[tuple[str | None, str]] = []

    @property
    def files(self) -> int:
        return len(self.checked)

    @property
    def notable(self) -> list[Finding]:
        """All but the stale counters, which nearly every save has."""
        return [finding for finding in self if finding.code != "stale-counters"]

    def counted_as(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self)

    @property
    def damaged(self) -> int:
        """The number of saves that have an error."""
        return len({finding.file for finding in self if finding.severity == "error"})

    @property
    def summary(self) -> str:
        tally = Counter(finding.severity for finding in self.notable)
        counts = ", ".join(counted(tally[each], each) for each in get_args(Severity))
        line = f"{counted(self.files, 'save')} checked, {self.damaged} damaged: {counts}."
        if tally["error"] or tally["warning"] or any(each.code == "no-map" for each in self):
            return line
        return f"{line} {'It is' if self.files == 1 else 'All are'} sound."

    def to_json(self) -> dict[str, Any]:
        counts = {f"{each}s": self.counted_as(each) for each in get_args(Severity)}
        summary = {"files": self.files, "damaged": self.damaged, **counts}
        return {"findings": [finding.to_json() for finding in self], "summary": summary}

    def __str__(self) -> str:
        lines = (f"{each.file}: {each}" if self.files > 1 else each for each in self.notable)
        return as_text(*lines, self.summary)
