"""Which bytes of an earlier save play cannot have changed since."""

from civformats.declare import Record
from civformats.history import Kind, read_entries
from civformats.sve import CITY, HISTORY_SIZE, UNIT
from civtools.model import tables
from civtools.model.ids import Wonder
from civtools.model.save import Civ
from civtools.rules.log import is_city_loss, is_full
from civtools.save import Save
from civtools.validation.finding import Finding
from civtools.validation.offsets import suspect_offsets
from civtools.validation.sectors import lost_offsets

# The settings, and what the game derives from the map when it starts.
_CONSTANT_FIELDS = (
    *("human", "human_mask", "map_seed", "difficulty", "opponents", "rule_flags", "unit_types"),
    *("continent_size", "ocean_size", "continent_sites", "land_paths"),
)
_GRAPHS = ("power_graph", "war_graph")
_SPACESHIP_FIELDS = (
    *("spaceship", "spaceship_arrival", "spaceship_launch", "spaceship_population"),
    *("spaceship_success_human", "spaceship_success_ai"),
)


class UnchangedBytes:
    """The offsets at which a save must have had the same byte as an earlier save of its game.

    `sve` has the bytes, and `certain` has those offsets. `likely` has the ones where the byte is a
    good substitute, but may be out of date. Nothing is concluded from the save's `lost` offsets.
    """

    def __init__(
        self, save: Save, earlier: Save, earlier_findings: list[Finding], lost: set[int]
    ) -> None:
        self._save, self._earlier, self._lost = save, earlier, lost
        self._members = save.edition.layout.members
        self.sve = bytearray(earlier.sve)
        self.certain: set[int] = set()
        self.likely: set[int] = set()
        for field in _CONSTANT_FIELDS:
            self.certain.update(self._offsets(field))
        self._add_civs()
        self._add_city_names()
        # After a reload, the earlier save can belong to a game that went differently.
        if self._graphs_agree():
            self._add_history()
            self._add_free_slots()
            self._add_wonders()
            self._add_logged_facts()
            self.likely.update(self._offsets("explored"))
        self._remove_damage_in_earlier(earlier_findings)

    def contradicts(self, offsets: range) -> bool:
        """Return whether the save has changed in some bytes as play cannot change it."""
        sve, human = self._save.sve, self._earlier.game.human_mask.bits
        if any(sve[offset] != self.sve[offset] for offset in self.certain.intersection(offsets)):
            return True
        explored = self.likely.intersection(offsets, self._offsets("explored"))
        return any(self.sve[offset] & human and not sve[offset] & human for offset in explored)

    def _offsets(self, field: str, first: int | None = None, stop: int | None = None) -> range:
        """Return the offsets of a field, of its item `first`, or of the items up to `stop`."""
        start, declared, _ = self._members[field]
        if first is None:
            return range(start, start + declared.size)
        stop = first + 1 if stop is None else min(stop, declared.count)
        return range(start + first * declared.item.size, start + stop * declared.item.size)

    def _is_intact(self, field: str) -> bool:
        return self._lost.isdisjoint(self._offsets(field))

    def _finished_rows(self, graph: str) -> range:
        rows = max(self._earlier.game.turn, 0) // tables.TURNS_PER_GRAPH_ROW
        return self._offsets(graph, 0, rows)

    def _graphs_agree(self) -> bool:
        kept = (at for at in self._finished_rows("power_graph") if at not in self._lost)
        return all(self._save.sve[at] == self._earlier.sve[at] for at in kept)

    def _add_history(self) -> None:
        """Add the graphs and the log up to the earlier save, and their parts that are unused."""
        game = self._save.game
        for graph in _GRAPHS:
            self.certain.update(self._finished_rows(graph))
            if self._is_intact("turn") and game.turn >= self._earlier.game.turn:
                rows = self._members[graph].field.count
                self.certain.update(
                    self._offsets(graph, game.turn // tables.TURNS_PER_GRAPH_ROW + 1, rows)
                )
        earlier_length = len(self._earlier.history_bytes)
        self.certain.update(self._offsets("history", 0, earlier_length))
        if self._is_intact("history_length") and game.history_length >= earlier_length:
            self.certain.update(self._offsets("history", game.history_length, HISTORY_SIZE))

    def _has_survived(self, civ: Civ) -> bool:
        """Return whether a civ still owns a city that it had, so that its slot was not reused."""
        had = {city.name_id for city in self._earlier.civs[civ.slot].cities}
        return civ.is_barbarian or any(
            city.name_id in had and self._lost.isdisjoint(self._offsets("cities", city.slot))
            for city in civ.cities
        )

    def _add_civs(self) -> None:
        for civ in filter(self._has_survived, self._save.civs):
            for field in (*tables.CIV_NAME_FIELDS, "tribe"):
                self.certain.update(self._offsets(field, civ.slot))
            # An advance keeps its source, and one that is still unknown has none.
            was = self._earlier.civs[civ.slot]
            start = self._offsets("advance_source", civ.slot).start
            for advance in range(len(civ.advance_source)):
                is_unknown = self._is_intact("advances") and advance not in civ.advances
                if advance in was.advances or is_unknown:
                    self.certain.add(start + advance)

    def _add_city_names(self) -> None:
        """Add all city names but those that the player can have typed since."""
        players = {
            city.name_id for city in self._save.cities.having("owner", self._earlier.game.human)
        }
        for name_id in range(len(self._save.city_names)):
            target = self.likely if name_id in players else self.certain
            target.update(self._offsets("city_names", name_id))
        # Some versions of the game replace a name's padding with zeros when they first use it.
        used = (self._offsets("city_names", city.name_id) for city in self._earlier.cities)
        if len(self._earlier.cities) and not any(
            b" \0" in self.sve[name.start : name.stop] for name in used
        ):
            for city in self._save.cities:
                name = self._offsets("city_names", city.name_id)
                text = self.sve[name.start : name.stop].rstrip(b" \0")
                self.sve[name.start : name.stop] = text.ljust(len(name), b"\0")

    def _add_free_slots(self) -> None:
        """Add the city and unit slots that the game has not reached since."""
        self._add_slots_above_an_unused_one(self._offsets("cities"), CITY, "status")
        for civ in filter(self._has_survived, self._save.civs):
            self._add_slots_above_an_unused_one(self._offsets("units", civ.slot), UNIT, "type")

    def _add_slots_above_an_unused_one(self, table: range, record: Record, marker: str) -> None:
        """The game fills the lowest free slot, so it used none above one that it never touched."""
        marker_offset = record.members[marker].offset
        old, new = self._earlier.sve, self._save.sve
        is_above = False
        for start in table[:: record.size]:
            offsets = range(start, start + record.size)
            is_free = old[start + marker_offset] == tables.FREE_CITY
            if self._lost.isdisjoint(offsets):
                is_untouched = is_free and old[start : offsets.stop] == new[start : offsets.stop]
                is_above = is_above or is_untouched
            elif is_above and is_free:
                self.certain.update(offsets)

    def _add_wonders(self) -> None:
        """Add destroyed wonders, those whose city still stands, and unbuilt spaceships."""
        self.certain.update(self._offsets("wonders", 0))
        for wonder in tables.WONDERS:
            site = self._earlier.wonders[wonder]
            was, now = self._earlier.cities.get(site), self._save.cities.get(site)
            if site == tables.WONDER_DESTROYED or (was and now and was.name_id == now.name_id):
                self.certain.update(self._offsets("wonders", wonder))
        if self._is_intact("wonders") and self._save.wonders[Wonder.APOLLO_PROGRAM] == tables.NONE:
            for field in _SPACESHIP_FIELDS:
                self.certain.update(self._offsets(field))

    def _add_logged_facts(self) -> None:
        """Add what only changes with a log entry, where the log has no such entry since."""
        save, start = self._save, len(self._earlier.history_bytes)
        new_part = self._offsets("history", start, save.game.history_length)
        if is_full(save) or not (
            self._is_intact("history_length") and self._lost.isdisjoint(new_part)
        ):
            return
        entries = list(read_entries(save.history_bytes[start:]))
        if sum(len(entry.data) for entry in entries) != len(new_part):
            return

        def logged(kind: Kind, field: str) -> set[int]:
            return {entry.fields()[field] for entry in entries if entry.kind is kind}

        wonders = (each for each in tables.WONDERS if self._earlier.wonders[each] == tables.NONE)
        for wonder in set(wonders) - logged(Kind.WONDER, "wonder"):
            self.certain.update(self._offsets("wonders", wonder))
        # An entry of `discoverer` also records whether the unit type of its index has been built.
        changed = logged(Kind.ADVANCE, "advance") | logged(Kind.FIRST_UNIT, "unit_type")
        for advance in set(tables.ADVANCES) - changed:
            self.certain.update(self._offsets("discoverer", advance))
        for name_id in set(range(len(save.city_names))) - logged(Kind.CITY_FOUNDED, "name_id"):
            for field in ("city_site_x", "city_site_y"):
                self.certain.update(self._offsets(field, name_id))
        if not any(map(is_city_loss, entries)):
            self.certain.update(self._offsets("tribe_mask"))

    def _remove_damage_in_earlier(self, findings: list[Finding]) -> None:
        errors = [finding for finding in findings if finding.severity == "error"]
        damaged = lost_offsets(self._earlier, errors)
        for error in errors:
            damaged.update(suspect_offsets(self._earlier, error))
        self.certain -= damaged
        self.likely -= damaged
