"""Working out anew what follows from other fields, where those are shown to be sound."""

from civformats.history import Kind
from civtools.jobs.check.finding import Finding
from civtools.jobs.edit import cities, tiles
from civtools.jobs.history.tribes import tribe_that_named
from civtools.model import tables
from civtools.model.calendar import turn_of
from civtools.model.prices import CENTRE
from civtools.model.save import Save
from civtools.rules import survey
from civtools.rules.endings import civs_in_flight, has_ended
from civtools.rules.land_paths import write_land_paths
from civtools.rules.opening import open_first_turn
from civtools.rules.spawn import OTHER_TRIBE


def place_workers(save: Save, finding: Finding) -> None:
    """Place them as the game would, unless the civ's population says that the size is wrong."""
    city = save.cities[finding.address[1]]
    if not (owner := save.civs.get(city.owner)):
        return
    unexplained = owner.population - sum(each.size for each in owner.cities)
    missing = len({*city.workers} - {CENTRE}) + city.specialist_count - city.size
    if abs(unexplained - missing) >= abs(unexplained):
        city.workers.add(CENTRE)
        city.specialist_count = min(
            city.specialist_count, max(city.size + 1 - len(city.workers), 0)
        )
        if len(city.workers) + city.specialist_count != city.size + 1:
            cities.place_workers(city)


def restore_name(save: Save, finding: Finding) -> None:
    """The game notes where each name was given, which tells whose it is."""
    shared = save.cities[finding.address[1]].name_id
    sites = list(zip(save.game.city_site_x, save.game.city_site_y, strict=True))
    unused = {*range(len(sites))} - {city.name_id for city in save.cities}
    for city in (city for city in save.cities if city.name_id == shared):
        given_here = [name_id for name_id in unused if sites[name_id] == city.position]
        if sites[shared] != city.position and len(given_here) == 1:
            city.name_id = given_here[0]


def explore_city(save: Save, finding: Finding) -> None:
    _, place, _, slot = finding.address
    if (tile := save.tiles[str(place)]).occupier_slot == slot:
        tiles.set_explored(tile, save.civs[slot], True)


def match_tribe_mask(save: Save, finding: Finding) -> None:
    """Follow the tribe, where its name or the names of its cities bear it out."""
    civ = save.civs[finding.address[-1]]
    foundings = (entry.fields() for entry in save.history if entry.kind is Kind.CITY_FOUNDED)
    namers = {tribe_that_named(each.name_id) for each in foundings if each.civ == civ.slot}
    is_borne_out = civ.name == tables.TRIBES[civ.tribe].name or civ.tribe in namers
    if is_borne_out and civ.tribe ^ OTHER_TRIBE not in namers:
        mask = save.game.tribe_mask
        (mask.add if civ.tribe > OTHER_TRIBE else mask.discard)(civ.slot)


def count_population(save: Save, finding: Finding) -> None:
    civ = save.civs[finding.address[1]]
    civ.population = sum(max(city.size, 0) for city in civ.cities)


def renumber(save: Save, _: Finding) -> None:
    """Number the continents, where the stored sizes show that the coasts are right."""
    fresh = save.copy()
    survey.number_continents(fresh)
    if fresh.sve == save.sve:
        save.tiles.set_layer("continent", fresh.tiles.layer("continent"))


def clear_work(save: Save, finding: Finding) -> None:
    _, place, _, work = finding.address
    tiles.set_work(save.tiles[str(place)], str(work), False)


def restore_turn(save: Save, _: Finding) -> None:
    """Open a scenario that was never played, or take a played game's turn from its year."""
    last_logged = max((entry.turn for entry in save.history), default=0)
    was_played = last_logged > 0 or any(map(any, save.game.power_graph))
    if not was_played:
        open_first_turn(save)
        if save.has_map and not any(map(any, save.game.land_paths)):
            write_land_paths(save)
        return
    turn = turn_of(save.game.year)
    # Once a spaceship is launched, the calendar depends on when that was.
    if turn and turn >= last_logged and not civs_in_flight(save) and not has_ended(save):
        save.game.turn = turn


def mark_alive(save: Save, finding: Finding) -> None:
    """Set a civ's bit in `active_mask`, where it has something to live on."""
    if finding.address[1] == "active_mask":
        save.civs[finding.address[-1]].active = True
