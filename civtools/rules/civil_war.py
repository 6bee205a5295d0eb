"""The civil war that can split a civ when its capital is captured.

Numbers in brackets are the steps of the forum write-up; see docs/reference/civil-war-rules.md.
"""

from collections import Counter
from collections.abc import Mapping

from civformats.sve import CONTINENTS
from civtools.common.errors import CivError, OutOfRangeError
from civtools.common.wording import pluralize
from civtools.model import tables
from civtools.model.save import City, Civ, SaveData
from civtools.rules import events
from civtools.rules.arithmetic import divide, word
from civtools.rules.cities import central_city, make_capital, transfer_city
from civtools.rules.defection import divide_units
from civtools.rules.events import CityRef, CivRef, Condition, Split
from civtools.rules.simulation import Simulation
from civtools.rules.spawn import OTHER_TRIBE, spawn, write_tribe_names

SAFE_CITY_COUNT = 4
# The rebels' last audience with the player is set to this many turns before the civil war.
AUDIENCE_AGE = 8


def trigger(city: City) -> events.Trigger:
    """Test the conditions of a civil war [1].

    The game uses the stored counters, and compares with the player's rank whoever the attacker is.
    """
    owner, human = city.save.civs[city.owner], city.save.human
    return events.Trigger(
        [
            _is_computer_civ(owner),
            _is_capital(city),
            _has_enough_cities(owner),
            _outranks(owner, human),
        ]
    )


def _is_computer_civ(owner: Civ) -> Condition:
    if owner.is_human:
        return Condition("computer", False, "your own civ never splits")
    return Condition("computer", True, f"the {owner.title} are a computer civ")


def _is_capital(city: City) -> Condition:
    if city.has_palace:
        return Condition("palace", True, f"their Palace is in {city.title}")
    return Condition("palace", False, f"{city.title} has no Palace, so it is not their capital")


def _has_enough_cities(owner: Civ) -> Condition:
    needed, owned = SAFE_CITY_COUNT + 1, len(owner.cities)
    is_met = owner.city_count >= needed
    if owner.city_count != owned:
        text = f"their stored city count is {owner.city_count} ({needed} needed; they own {owned})"
    elif is_met:
        text = f"they have {pluralize(owned, 'city')} ({needed} needed)"
    else:
        text = f"they have only {pluralize(owned, 'city')} ({needed} needed)"
    return Condition("cities", is_met, text)


def _outranks(owner: Civ, human: Civ) -> Condition:
    ranks = f"rank {owner.rank} to your {human.rank}"
    if owner.rank > human.rank:
        return Condition("rank", True, f"they outrank you ({ranks})")
    return Condition("rank", False, f"they do not outrank you ({ranks})")


def civil_war(simulation: Simulation, loyalists: Civ, attacker: Civ) -> Split:
    """Split a civ whose capital is being captured, and return how it was split."""
    rebels = _take_rebel_slot(simulation, attacker)
    if rebels is None:
        return "failed"
    capital = _find_capital(loyalists)
    sums = _sum_continents(simulation, loyalists, capital)
    simulation.begin("Fresh start", 5)
    if not _clear_slot(simulation, rebels):
        return "failed"
    simulation.begin("Tribe", 5, 6, 7)
    _choose_tribe(simulation, rebels)
    simulation.begin("Gold", 8, 9)
    _share_gold(simulation, loyalists, rebels)
    simulation.begin("Knowledge", 10, 11, 12)
    _copy_knowledge(simulation, loyalists, rebels)
    simulation.begin("Vendetta", 13, 14, 15)
    _declare_war(simulation, loyalists, rebels)
    split = _divide_cities(simulation, loyalists, rebels, capital, sums)
    loyalists.add("population", -rebels.population)
    simulation.begin("Units", 19)
    divide_units(simulation, loyalists, rebels)
    simulation.begin("Capital", 20)
    _found_capital(simulation, rebels)
    simulation.begin("Capital", 21)
    _found_capital(simulation, loyalists, excluding=capital)
    return split


def rebel_slot(save: SaveData) -> events.RebelSlot:
    """Return the slot that the rebels would take [2].

    Settlers and Nuclear units are not counted, so a living civ's slot can appear to be free.
    """
    skipped: list[events.SlotCounters] = []
    for civ in save.civs.nations:
        if civ.unit_count == 0 and civ.city_count == 0:
            fails = civ.is_human and save.is_windows
            return events.RebelSlot(
                CivRef.of(civ), skipped, civ.active, civ.is_human, bool(civ.cities), fails
            )
        skipped.append(events.SlotCounters(CivRef.of(civ), civ.city_count, civ.unit_count))
    return events.RebelSlot(None, skipped)


def _take_rebel_slot(simulation: Simulation, attacker: Civ) -> Civ | None:
    slot = rebel_slot(simulation.save)
    simulation.emit(slot)
    if slot.civ is None:
        return None
    if slot.civ.slot == attacker.slot and not attacker.is_human:
        raise CivError(
            f"the attacking {attacker.title} would become the rebels, because their stored "
            "counters are 0. This cannot happen in the game, which updates a computer civ's "
            "counters before it moves",
            "stale-counters",
        )
    return simulation.save.civs[slot.civ.slot]


def _find_capital(civ: Civ) -> City:
    first, *later = civ.capitals
    return next((city for city in reversed(later) if city.x == civ.start_x), first)


def _sum_continents(simulation: Simulation, civ: Civ, capital: City) -> events.ContinentSums:
    """Add up the civ's city sizes on each continent [3, 4]."""
    sizes: Counter[int] = Counter()
    for city in civ.cities:
        if city.tile.continent >= CONTINENTS:
            raise OutOfRangeError(f"{city.title} has an invalid continent ({city.tile.continent})")
        sizes[city.tile.continent] += city.size
    population = dict(sorted(sizes.items()))
    sums = events.ContinentSums(CityRef.of(capital), capital.tile.continent, population)
    simulation.emit(sums)
    return sums


def _clear_slot(simulation: Simulation, rebels: Civ) -> bool:
    """Reset the rebels' slot, and return whether that succeeded [5].

    The write-up omits that the game clears the active bit first.
    """
    active = simulation.save.game.active_mask
    if simulation.ruleset == "game":
        active.discard(rebels.slot)
    if not spawn(simulation, rebels, for_rebels=True):
        return False
    active.add(rebels.slot)
    return True


def _reason_for_random_tribe(rebels: Civ) -> str | None:
    opponents = rebels.save.game.opponents
    if rebels.slot > word(opponents + 1):
        return f"slot {rebels.slot} was never used in this game of {opponents + 1} civs"
    if rebels.tribe % 2 and rebels.slot != 7:
        return f"the slot's last tribe has an odd number ({rebels.tribe})"
    if rebels.tribe > 15:
        return f"the slot's last tribe has a number above 15 ({rebels.tribe})"
    return None


def _choose_tribe(simulation: Simulation, rebels: Civ) -> None:
    """Set the rebels' tribe and its names [5-7]."""
    if reason := _reason_for_random_tribe(rebels):
        options = [rebels.slot, rebels.slot + OTHER_TRIBE]
        if simulation.draws_first_tribe(rebels):
            rebels.tribe = rebels.slot
        else:
            rebels.tribe = rebels.slot + OTHER_TRIBE
            simulation.save.game.tribe_mask.add(rebels.slot)
    else:
        reason = f"the slot last held the {rebels.title}"
        rebels.tribe ^= OTHER_TRIBE
        options = [rebels.tribe]
    write_tribe_names(rebels)
    names = [tables.TRIBES[tribe].name for tribe in options]
    simulation.emit(events.TribeChosen(CivRef.of(rebels), rebels.leader, names, reason))


def _share_gold(simulation: Simulation, loyalists: Civ, rebels: Civ) -> None:
    """Credit the rebels with half of the gold and of the military power [8, 9]."""
    treasury = loyalists.treasury
    rebels.treasury = divide(treasury, 2)
    loyalists.treasury -= rebels.treasury
    rebels.military_power = divide(loyalists.military_power, 2)
    sides = CivRef.of(loyalists), CivRef.of(rebels)
    simulation.emit(events.GoldShared(*sides, treasury, rebels.treasury, rebels.military_power))


def _copy_knowledge(simulation: Simulation, loyalists: Civ, rebels: Civ) -> None:
    """Copy research, government and advances [10-12].

    The advances' sources are not copied, which is how `check` later recognizes a rebel civ.
    """
    rebels.bulbs = loyalists.bulbs
    rebels.advance_count = loyalists.advance_count
    rebels.government = loyalists.government
    rebels.advances.bits = loyalists.advances.bits
    known = len(list(rebels.advances))
    simulation.emit(events.Inherited(CivRef.of(rebels), known, rebels.bulbs, rebels.government))


def _declare_war(simulation: Simulation, loyalists: Civ, rebels: Civ) -> None:
    """Set the two sides at war, with a vendetta [13-15]."""
    rebels.last_audience = word(simulation.save.game.turn - AUDIENCE_AGE)
    loyalists.diplomacy[rebels.slot].contact = rebels.diplomacy[loyalists.slot].contact = True
    holder, target = (rebels, loyalists) if simulation.ruleset == "game" else (loyalists, rebels)
    holder.diplomacy[target.slot].vendetta = True
    simulation.emit(events.Vendetta(CivRef.of(holder), CivRef.of(target)))


def plan_continent_split(sizes: Mapping[int, int], home: int) -> events.ContinentsWeighed:
    """Return which continents would go to the rebels, and each side's population [16]."""
    going, staying = [], [home]
    loyal, rebel = sizes[home], 0
    for continent, population in sorted(sizes.items()):
        if continent == home or not population:
            continue
        if rebel > loyal:
            staying.append(continent)
            loyal += population
        else:
            going.append(continent)
            rebel += population
    return events.ContinentsWeighed(going, staying, loyal, rebel)


def _divide_cities(
    simulation: Simulation, loyalists: Civ, rebels: Civ, capital: City, sums: events.ContinentSums
) -> Split:
    """Transfer cities to the rebels, by continent if possible and otherwise by distance [16-18]."""
    plan = plan_continent_split(sums.population, sums.home_continent)
    simulation.emit(plan)
    split: Split = "continents" if plan.taken else "distance"
    simulation.begin("Cities", 16, 18 if plan.taken else 17)
    if plan.taken:
        picks = [city for city in loyalists.cities if city.tile.continent in plan.going]
    else:
        picks = _pick_farthest(simulation, loyalists, capital)
    for city in picks:
        transfer_city(city, rebels)
        rebels.add("population", city.size)
    cities = list(dict.fromkeys(map(CityRef.of, picks)))
    moved, repeats = sum(city.size for city in picks), len(picks) - len(cities)
    simulation.emit(
        events.CitiesHandedOver(
            split, CivRef.of(rebels), cities, loyalists.population, moved, repeats
        )
    )
    return split


def _pick_farthest(simulation: Simulation, civ: Civ, capital: City) -> list[City]:
    """Return the farthest cities that together hold a third of the population [17].

    If there are too few distant cities, the game counts the last one repeatedly.
    """
    far = [city for city in civ.cities if capital.position.distance(city.position) > 1]
    far.sort(key=lambda city: -capital.position.distance(city.position))
    picks: list[City] = []
    moved = 0
    while word(3 * moved) < civ.population:
        if not far:
            situation = f"No city is more than 1 tile from {capital.title}"
            in_game = (
                "an arbitrary city of any civ goes to the rebels, most often the one in slot 0, "
                "and the game may hang"
            )
            simulation.emit(
                events.Undefined("no-far-city", situation, "no city changes sides", in_game)
            )
            break
        city = far[min(len(picks), len(far) - 1)]
        if len(picks) >= len(far) and (city.size < 1 or len(picks) > 0xFFFF):
            raise OutOfRangeError(f"the game would loop forever while transferring {city.title}")
        picks.append(city)
        moved += city.size
    return picks


def _found_capital(simulation: Simulation, civ: Civ, excluding: City | None = None) -> None:
    """Add a Palace to a side's most central city [20, 21]."""
    if city := central_city(civ, excluding):
        make_capital(city)
        simulation.emit(events.NewCapital(CivRef.of(civ), CityRef.of(city), excluding is None))
        return
    situation = f"The {civ.title} have no city to make their capital"
    in_game = "they get no Palace, and their start_x becomes 0"
    simulation.emit(events.Undefined("no-capital", situation, "start_x is unchanged", in_game))
