"""Repairs to a city's record or its tile, where other fields show which of the two is wrong."""

from civtools.editing import cities, tiles
from civtools.editing.repair import cross_checks
from civtools.model.geometry import Position
from civtools.model.prices import CENTRE
from civtools.model.save import City
from civtools.model.tables import LARGEST_SIZE
from civtools.rules.cities import site_flags
from civtools.save import Save
from civtools.validation.finding import Finding


def _city_of(save: Save, finding: Finding) -> City | None:
    table, key, *_ = finding.address
    if table == "tiles":
        return save.cities.at(Position.parse(str(key)))
    return save.cities[key]


def revive_city(save: Save, finding: Finding) -> None:
    """Mark a free slot as in use. A destroyed city's tile is cleared, so the status is wrong."""
    tile = save.tiles[str(finding.address[1])]
    fitting = [
        city
        for city in save.cities.slots()
        if city.position == tile.position and city.size > 0 and city.owner == tile.occupier_slot
    ]
    if len(fitting) == 1 and not fitting[0].in_use:
        city = fitting[0]
        city.status = 0
        city.river, city.coastal = site_flags(city)


def restore_site(save: Save, finding: Finding) -> None:
    """Restore a city's position or its tile, from the founding site recorded for its name."""
    city = _city_of(save, finding)
    if city is None or not save.has_map:
        return
    site = cross_checks.site_of_name(city)
    if site is None:
        return
    tile = save.tiles[site]
    if site != city.position:
        if tile.city and not save.cities.at(site):
            city.position = site
    elif not tile.is_ocean and (tile.occupier_slot == city.owner or _is_owner_confirmed(city)):
        tile.city = True


def _is_owner_confirmed(city: City) -> bool:
    return cross_checks.votes_for_owner(city)[city.owner] > 0


def restore_owner(save: Save, finding: Finding) -> None:
    """Set a city's owner from its tile's mark, if all evidence supports that civ."""
    city = _city_of(save, finding)
    if not (city and save.has_map and city.position.on_map and city.tile.city):
        return
    votes = cross_checks.votes_for_owner(city)
    marked = city.tile.occupier_slot
    # A foreign unit in the city also marks the tile, so that evidence alone is not enough.
    has_foreign_unit = bool(save.civs[marked].units.at(city.position) and save.civs.get(city.owner))
    if votes[marked] > has_foreign_unit and not votes[city.owner]:
        city.owner = marked


def restore_mark(save: Save, finding: Finding) -> None:
    """Mark a city's tile for its owner, if there is more evidence for the owner than the mark."""
    city = _city_of(save, finding)
    if city is None:
        return
    votes = cross_checks.votes_for_owner(city)
    # Another program marks no tiles at all.
    is_unmarked = finding.cause is not None
    if is_unmarked or votes[city.owner] > votes[city.tile.occupier_slot] or _has_stale_mark(city):
        city.tile.occupier_slot = city.owner


def _has_stale_mark(city: City) -> bool:
    """Return whether the tile's mark is empty or left over, with no evidence for any owner."""
    marked = city.save.civs[city.tile.occupier_slot]
    is_leftover = marked.is_barbarian or bool(marked.units.free_slots_at(city.position))
    return is_leftover and not any(cross_checks.votes_for_owner(city).values())


def explore_city(save: Save, finding: Finding) -> None:
    """Mark a city as explored by its owner, if it was received unseen or only that bit is lost."""
    city = _city_of(save, finding)
    if city is None or city.tile.occupier_slot != city.owner:
        return
    owner = save.civs[city.owner]
    knows_neighbours = all(owner.slot in save.tiles[at].explored for at in city.position.around())
    came_unseen = finding.by_game and cross_checks.logged_owner(city) not in (owner.slot, None)
    if came_unseen:
        tiles.reveal_city(city)
    elif knows_neighbours:
        tiles.set_explored(city.tile, owner, True)


def restore_name(save: Save, finding: Finding) -> None:
    """Separate cities that share a name, using the founding site recorded for each name."""
    shared = save.cities[finding.address[1]].name_id
    sites = list(zip(save.game.city_site_x, save.game.city_site_y, strict=True))
    unused = {*range(len(sites))} - {city.name_id for city in save.cities}
    for city in save.cities.having("name_id", shared):
        given_here = [name_id for name_id in unused if sites[name_id] == city.position]
        if sites[shared] != city.position and len(given_here) == 1:
            city.name_id = given_here[0]


def restore_size(save: Save, finding: Finding) -> None:
    """Recompute an impossible size from the city's citizens, or else from its civ's population."""
    city = save.cities[finding.address[1]]
    size = len(city.workers) - 1 + city.specialist_count
    owner = save.civs.get(city.owner)
    if owner and not 1 <= size <= LARGEST_SIZE:
        size = owner.population - sum(each.size for each in owner.cities if each != city)
    # A city of size 0 crashes the game, so the smallest size is better than none.
    city.size = min(max(size, 1), LARGEST_SIZE)


def place_workers(save: Save, finding: Finding) -> None:
    """Assign a city's workers as the game would, unless the city's size may be the real fault."""
    city = save.cities[finding.address[1]]
    # Another program's population count is not reliable evidence.
    if not save.civs.get(city.owner) or (finding.cause is None and _is_size_suspect(city)):
        return
    city.workers.add(CENTRE)
    idle = max(city.size + 1 - len(city.workers), 0)
    city.specialist_count = min(city.specialist_count, idle)
    if len(city.workers) + city.specialist_count != city.size + 1:
        cities.place_workers(city)


def _is_size_suspect(city: City) -> bool:
    """Return whether the civ's cached population fits the city's workers better than its size."""
    owner = city.save.civs[city.owner]
    unexplained = owner.population - sum(each.size for each in owner.cities)
    surplus = len({*city.workers} - {CENTRE}) + city.specialist_count - city.size
    return abs(unexplained - surplus) < abs(unexplained)
