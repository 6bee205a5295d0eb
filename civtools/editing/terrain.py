"""Painting terrain, and surveying the world again afterwards."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from itertools import compress
from operator import and_

from civformats.sve import CONTINENTS
from civtools.common.errors import CivError
from civtools.editing.tiles import IMPROVEMENTS, is_allowed_on, set_improvement, show_change
from civtools.model.geometry import CITY_AREA, Position, all_positions
from civtools.model.ids import Domain, Terrain
from civtools.model.save import City, Civ, Tile, Unit
from civtools.rules import survey
from civtools.rules.cities import site_flags
from civtools.rules.counters import PER_CONTINENT, cached, fresh_counts, store
from civtools.rules.land_paths import write_land_paths
from civtools.save import Save


class Painter:
    """Changes terrain tile by tile, and defers the survey until `finish`."""

    def __init__(self, save: Save) -> None:
        self.save = save
        self.painted: set[Position] = set()
        self._bare = survey.bare_terrain(save)
        self._flags = {city.slot: site_flags(city) for city in save.cities if city.position.on_map}

    @cached_property
    def occupants(self) -> dict[Position, list[City | Unit]]:
        """The cities and units on each tile. Delete this cache when anything moves."""
        found: dict[Position, list[City | Unit]] = defaultdict(list)
        records: list[City | Unit] = [*self.save.cities, *self.save.units]
        for record in records:
            found[record.position].append(record)
        return found

    def paint(self, tile: Tile, terrain: int) -> None:
        """Change a tile's terrain, and remove the improvements that the new terrain forbids."""
        if tile.terrain == terrain:
            return
        swaps_land_and_sea = tile.is_ocean != (terrain == Terrain.OCEAN)
        if swaps_land_and_sea:
            self._require_no_stranded_occupants(tile)
        tile.terrain = terrain
        for improvement in IMPROVEMENTS:
            if swaps_land_and_sea or not is_allowed_on(improvement, tile):
                set_improvement(tile, improvement, False)
        show_change(tile)
        self.painted.add(tile.position)

    def _require_no_stranded_occupants(self, tile: Tile) -> None:
        stranded = Domain.SEA if tile.is_ocean else Domain.LAND
        for each in self.occupants.get(tile.position, ()):
            if isinstance(each, City):
                if tile.is_ocean:
                    return
                raise CivError(f"tile {tile.position} is occupied by {each.title}")
            if each.moves_on(stranded):
                raise CivError(
                    f"the {each.civ.possessive} {each.title} is at {tile.position}",
                    hint="move it first",
                )

    def finish(self, everything: bool = False) -> None:
        """Survey the area affected by painting, or the whole world."""
        save, bare = self.save, survey.bare_terrain(self.save)
        has_new_coast = everything or _land(bare) != _land(self._bare)
        if has_new_coast:
            _renumber(save, _land(self._bare), _land(bare))
            write_land_paths(save)
        reach = {each for place in self.painted for each in place.around(CITY_AREA)}
        if everything:
            reach = set(all_positions())
        _update_claims(save, survey.score_sites(save, reach))
        survey.count_sites(save)
        for city in (city for city in save.cities if city.position.on_map):
            is_beside_paint = not self.painted.isdisjoint(city.position.around())
            if not (is_beside_paint or has_new_coast):
                continue
            flags = site_flags(city)
            if is_beside_paint or flags != self._flags.get(city.slot, flags):
                city.river, city.coastal = flags


def _land(bare: bytes) -> list[bool]:
    ocean = int(Terrain.OCEAN)
    return [terrain != ocean for terrain in bare]


def _update_claims(save: Save, scores: Mapping[Position, int]) -> None:
    near_cities = {place for city in save.cities for place in city.position.spiral(slice(None))}
    for place, score in scores.items():
        tile = save.tiles[place]
        is_claimed = 0 < tile.claim < survey.LOWEST_SCORE
        if is_claimed:
            continue
        if place in near_cities:
            score = min(score, survey.LOWEST_SCORE)
        tile.claim = score


def _renumber(save: Save, was_land: list[bool], is_land: list[bool]) -> None:
    """Renumber the continents, and move each civ's counters to match without refreshing them."""
    old = save.tiles.layer("continent")
    before = save.copy()
    survey.number_continents(save)
    new = save.tiles.layer("continent")
    kept = Counter(compress(zip(old, new, strict=True), map(and_, was_land, is_land)))
    # Smallest overlap first, so that each number is finally mapped to its largest overlap.
    overlaps = [pair for pair, _ in reversed(kept.most_common()) if pair[0] < CONTINENTS]
    new_numbers, old_numbers = dict(overlaps), {number: was for was, number in overlaps}
    for unused in {*range(CONTINENTS)} - {*compress(old, was_land), *compress(new, is_land)}:
        new_numbers[unused] = old_numbers[unused] = unused
    for civ, earlier in zip(save.civs, before.civs, strict=True):
        # Most coast changes leave all of a civ's cities and units on the same continent numbers.
        places = [each.position for each in (*civ.cities, *civ.units) if each.position.on_map]
        is_unmoved = all(old[each.index_in_layer] == new[each.index_in_layer] for each in places)
        if is_unmoved and all(was == now for was, now in new_numbers.items()):
            _clear_continents(civ, {*range(CONTINENTS)} - {*new_numbers})
            continue
        stale = {key: cached(earlier, key) - count for key, count in fresh_counts(earlier).items()}
        fresh, policy = fresh_counts(civ), dict(enumerate(civ.continent_policy))
        for number in range(CONTINENTS):
            civ.continent_policy[number] = policy.get(old_numbers.get(number, -1), 0)
            for table in PER_CONTINENT:
                carried = sum(
                    stale[table, was] for was, now in new_numbers.items() if now == number
                )
                store(civ, (table, number), max(fresh[table, number] + carried, 0))


def _clear_continents(civ: Civ, numbers: set[int]) -> None:
    """Clear a civ's counters for continents that were added or removed."""
    for number in numbers:
        civ.continent_policy[number] = 0
        for table in PER_CONTINENT:
            store(civ, (table, number), 0)
