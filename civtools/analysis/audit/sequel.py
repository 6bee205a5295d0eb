"""The facts of two saves of one game, and whether the later was played on from the earlier."""

from collections.abc import Iterator
from functools import cached_property

from civformats.history import Kind
from civtools.analysis.audit.evidence import Evidence, known_advances
from civtools.analysis.audit.log import LogEntry
from civtools.analysis.audit.rule import Need
from civtools.common.errors import CivError
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Wonder
from civtools.model.save import City
from civtools.save import Save


class Sequel:
    """A save, with an earlier one of the same game. It refuses one of another game."""

    def __init__(self, earlier: Evidence, later: Evidence) -> None:
        self.earlier, self.later = earlier, later
        self.old, self.new = earlier.save, later.save
        old, new = earlier.game, later.game
        if old.map_seed != new.map_seed and old.continent_size != new.continent_size:
            raise CivError(
                "the earlier save is of another game", "bad-argument", file=self.old.path
            )
        # How often the cities have had their turn. An autosave comes before that of its own turn.
        self.turns = new.turn - old.turn
        if old.turn % 50 == 0:
            self.turns += 1

    @cached_property
    def parting(self) -> str | None:
        """What shows that the saves lie on different lines of play, if anything does."""
        return next(self._partings(), None)

    @property
    def descends(self) -> bool | None:
        """Whether the save can have been played on from the earlier. None with another human."""
        if self.old.game.human != self.new.game.human:
            return None
        return self.parting is None

    @cached_property
    def met_needs(self) -> set[Need]:
        """What the two have of the things that rules can need."""
        met = {Need.EARLIER, *self.later.met_needs}
        if Need.MAP not in self.earlier.met_needs:
            met.discard(Need.MAP)
        if self.descends:
            met.add(Need.DESCENT)
        return met

    def _partings(self) -> Iterator[str]:
        old, new = self.old, self.new
        if new.game.turn < old.game.turn:
            yield f"it is at turn {new.game.turn}, and the earlier save at turn {old.game.turn}"
        if not new.history_bytes.startswith(old.history_bytes):
            yield "their logs tell different stories"
        drawn = range(min(old.game.turn // 4, len(old.game.power_graph)))
        if any(old.game.power_graph[row] != new.game.power_graph[row] for row in drawn):
            yield "their power graphs differ"
        if any(_newly_marked(new, old, slot) for slot in (tables.BARBARIANS, new.game.human)):
            yield "tiles that were explored or worked on are not any more"
        has_kept_advances = all(map(new.human.knows, known_advances(old.human)))
        if not has_kept_advances and not self.later.hit_library_bug:
            yield "the human has lost an advance"
        losses = zip(old.human.units_lost, new.human.units_lost, strict=True)
        if any(now < was for was, now in losses):
            yield "the human has lost fewer units than before"
        if self.turns == 0:
            yield from self._partings_within_a_turn()

    def _partings_within_a_turn(self) -> Iterator[str]:
        for was, now in self.same_cities():
            if was.owner == self.old.game.human and was.building_sold and not now.building_sold:
                yield f"{was.title} sold a building in the earlier save only"
        if self.old.history_bytes != self.new.history_bytes:
            return
        for civ in self.new.civs.nations:
            for unit in civ.units:
                was_there = self.old.civs[civ.slot].units[unit.slot]
                is_same = (was_there.type, was_there.position) == (unit.type, unit.position)
                if not is_same and not civ.is_human:
                    yield f"the {civ.title} have made other moves"

    def same_cities(self) -> Iterator[tuple[City, City]]:
        """Pair the cities that have the same slot, tile and name in both saves."""
        for now in self.new.cities:
            was = self.old.cities.get(now.slot)
            if was and (was.position, was.name_id) == (now.position, now.name_id):
                yield was, now

    def new_by_human(self, kind: Kind) -> list[LogEntry]:
        """List the human's entries of a kind that the earlier log lacks."""
        first = len(self.earlier.log.entries)
        return [entry for entry in self.later.log.by_human(kind) if entry.number >= first]

    @cached_property
    def own_cities(self) -> int:
        """How many cities the human has had at any time between the saves."""
        gained = self.new_by_human(Kind.CITY_FOUNDED) + self.new_by_human(Kind.CITY_CAPTURED)
        return len(self.old.human.cities) + len(gained)

    @cached_property
    def huts(self) -> int:
        """How many huts can have been entered between the saves."""
        seed = self.new.game.map_seed
        return sum(
            4 * (x % 4) + y % 4 == (13 * (x // 4) + 11 * (y // 4) + seed + 8) % 32
            for x, y in _newly_marked(self.old, self.new, tables.BARBARIANS)
        )

    @cached_property
    def researched(self) -> int:
        """How many of the human's new advances can have come from nothing but research."""
        human = self.new.human
        own_sources = (tables.OWN_RESEARCH, human.slot, tables.NO_SOURCE)
        found = [
            advance
            for advance in known_advances(human)
            if not self.old.human.knows(advance) and human.advance_source[advance] in own_sources
        ]
        gifts = self.huts
        new_wonders = self.later.log.of_kind[Kind.WONDER][
            len(self.earlier.log.of_kind[Kind.WONDER]) :
        ]
        if any(entry.fields.wonder == Wonder.DARWINS_VOYAGE for entry in new_wonders):
            gifts += 2
        return len(found) - gifts


def _newly_marked(old: Save, new: Save, slot: int) -> set[Position]:
    """Find the tiles that have a slot's bit of `explored` in the new save alone."""
    was, now = (save.tiles.where("explored", lambda civs: civs >> slot & 1) for save in (old, new))
    return set(now) - set(was)
