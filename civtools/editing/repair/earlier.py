"""Restoring the fields that cannot have changed since a save from an earlier turn."""

from civformats.declare import Record
from civformats.history import Kind, read_entries, readable_length
from civformats.sve import CITY, HISTORY_SIZE, UNIT
from civtools.editing.repair.conflicts import is_from_lost_sector
from civtools.model import tables
from civtools.model.geometry import Position, all_positions, clusters
from civtools.model.ids import Terrain, Wonder
from civtools.model.save import Civ
from civtools.rules.log import is_city_loss, is_full
from civtools.rules.survey import bare_terrain
from civtools.rules.turn.settlers import CHANGEABLE_TERRAIN
from civtools.save import Save
from civtools.validation.codes import MISALIGNED_CODES
from civtools.validation.finding import Finding
from civtools.validation.offsets import runs_of, suspect_offsets
from civtools.validation.sectors import (
    find_lost_sectors,
    lost_offsets,
    sector_finding,
    sectors_of,
)
from civtools.validation.terrain import compare_continents, invalid_tiles

_TERRAIN_CODES = {"tile-range", "terrain-overwritten", "continent-numbers", "city-at-sea"}
# Stray bytes can equal the ones that they replace, as zeros do in small numbers.
_WIDEST_GAP = 8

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
        """Return whether some bytes have changed in a way that play cannot explain."""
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
        """Add all city names except those that the player may have typed since."""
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
        """Add the free slots after an untouched one. The game always fills the lowest free slot."""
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


def restore_damaged_fields(
    save: Save, earlier: Save, findings: list[Finding], earlier_findings: list[Finding]
) -> None:
    """Restore what the findings show to be damaged outside lost sectors, if it cannot have changed.

    A difference that no finding touches may be a mod or an edit, and is kept.
    """
    codes = {finding.code for finding in findings}
    if codes & MISALIGNED_CODES:
        return
    lost = lost_offsets(save, findings)
    original = bytes(save.sve)
    _restore_runs(save, UnchangedBytes(save, earlier, earlier_findings, lost), findings)
    if save.has_map and "map-mismatch" not in codes:
        _restore_sites(save, earlier)
        has_good_terrain = _TERRAIN_CODES.isdisjoint(each.code for each in earlier_findings)
        if codes & _TERRAIN_CODES and earlier.has_map and has_good_terrain:
            _restore_terrain(save, earlier)
    # Lost sectors are restored last, so that they are still found until then.
    for offset in lost:
        save.sve[offset] = original[offset]


def _restore_runs(save: Save, unchanged: UnchangedBytes, findings: list[Finding]) -> None:
    """Restore each run of differing bytes that touches an error, unless that shortens the log."""
    damaged: set[int] = set()
    for finding in findings:
        if finding.severity == "error" and not is_from_lost_sector(finding):
            damaged.update(_offsets_to_restore(save, finding))
    usable = unchanged.certain | (unchanged.likely & damaged)
    differing = (offset for offset in usable if save.sve[offset] != unchanged.sve[offset])
    restored = save.copy()
    for run in runs_of(differing, _WIDEST_GAP):
        if not damaged.isdisjoint(run):
            for offset in usable.intersection(run):
                restored.sve[offset] = unchanged.sve[offset]
    if readable_length(restored.history_bytes) >= readable_length(save.history_bytes):
        save.sve[:] = restored.sve


def _offsets_to_restore(save: Save, finding: Finding) -> range:
    """Return the suspect bytes, widened to the fields that are usually damaged along with them."""
    members = save.edition.layout.members
    match finding.address:
        case ("civs", _, "leader" | "name" | "adjective"):
            return range(members["leader"].offset, members["treasury"].offset)
        case ("game", "turn" | "human"):
            return range(members["leader"].offset)
        case _:
            return suspect_offsets(save, finding)


def restore_lost_sectors(
    save: Save,
    earlier: Save,
    findings: list[Finding],
    earlier_findings: list[Finding],
    is_copy: bool,
) -> dict[Finding, set[int]]:
    """Restore the unchanged fields in lost sectors. A copy of the save restores whole sectors.

    Return each lost sector's finding, with the offsets that stay lost.
    """
    if any(finding.code in MISALIGNED_CODES for finding in findings):
        return {}
    sectors = {finding: sector for sector, finding in find_lost_sectors(save, findings)}
    # Zeros or noise can be normal in a sector, so only the earlier save shows that it was lost.
    suspects = [
        sector
        for sector in sectors_of(save)
        if (sector.is_blank or sector.is_noise) and sector not in sectors.values()
    ]
    offsets = {offset for sector in (*sectors.values(), *suspects) for offset in sector.offsets}
    unchanged = UnchangedBytes(save, earlier, earlier_findings, offsets)
    for sector in suspects:
        if unchanged.contradicts(sector.offsets):
            finding = sector_finding(sector, "sector-overwritten", "contradict the earlier save")
            sectors[finding] = sector

    source = earlier.sve if is_copy else unchanged.sve
    certain = offsets if is_copy else unchanged.certain
    still_lost = {}
    for finding, sector in sectors.items():
        for offset in (certain | unchanged.likely).intersection(sector.offsets):
            save.sve[offset] = source[offset]
        still_lost[finding] = set(sector.offsets) - certain
    return still_lost


def _restore_terrain(save: Save, earlier: Save) -> None:
    """Restore damaged terrain. A change that no finding touches may be intentional, and is kept."""
    suspects, _ = compare_continents(save)
    suspects.update(invalid_tiles(save, "terrain"))
    layers = zip(
        all_positions(), *(each.tiles.layer("terrain") for each in (earlier, save)), strict=True
    )
    impossible = [
        place for place, old, new in layers if old != new and {old, new} - CHANGEABLE_TERRAIN
    ]
    is_surveyed_alike = save.tiles.layer("continent") == earlier.tiles.layer("continent")
    for cluster in clusters(impossible):
        moves_coast = any(save.tiles[at].is_ocean != earlier.tiles[at].is_ocean for at in cluster)
        if suspects.intersection(cluster) or (moves_coast and is_surveyed_alike):
            for place in cluster:
                save.tiles[place].terrain = earlier.tiles[place].terrain
    if _sea_of(save) == _sea_of(earlier):
        save.tiles.set_layer("continent", earlier.tiles.layer("continent"))
        save.game.continent_size = list(earlier.game.continent_size)
        save.game.ocean_size = list(earlier.game.ocean_size)


def _sea_of(save: Save) -> list[bool]:
    return [terrain == Terrain.OCEAN for terrain in bare_terrain(save)]


def _restore_sites(save: Save, earlier: Save) -> None:
    """Move a misplaced city back to its position in the earlier save, if the map agrees."""
    for city in save.cities:
        was = earlier.cities.get(city.slot)
        if was is None or was.name_id != city.name_id or _is_city_tile(save, city.position):
            continue
        if _is_city_tile(save, was.position) and not save.cities.at(was.position):
            city.position = was.position


def _is_city_tile(save: Save, place: Position) -> bool:
    return place.on_map and save.tiles[place].city
