"""The split of a civ whose capital falls. Numbers in brackets are the write-up's steps."""

from collections import Counter
from collections.abc import Mapping

from civformats.sve import CONTINENTS
from civtools.common.errors import CivError, OutOfRangeError
from civtools.common.wording import pluralize
from civtools.model import tables
from civtools.model.save import City, Civ, SaveData
from civtools.rules import events
from civtools.rules.arithmetic import divide, word
from civtools.rules.cities import central_city, hand_over, make_capital
from civtools.rules.defection import sort_units
from civtools.rules.events import CityRef, CivRef, Condition, Split
from civtools.rules.simulation import Simulation
from civtools.rules.spawn import OTHER_TRIBE, spawn, write_tribe_names

SAFE_CITY_COUNT = 4
# A civil war dates the rebels' last audience with the human this many turns back.
AUDIENCE_AGE = 8


def trigger(city: City) -> events.Trigger:
    """Test the conditions of a civil war [1].

    It reads the cached counters, and the human's rank whoever attacks.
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
    return Condition("computer", True, f"the computer plays the {owner.title}")


def _is_capital(city: City) -> Condition:
    if city.has_palace:
        return Condition("palace", True, f"their Palace is in {city.title}")
    return Condition("palace", False, f"{city.title} has no Palace, so it is not their capital")


def _has_enough_cities(owner: Civ) -> Condition:
    needed, owned = SAFE_CITY_COUNT + 1, len(owner.cities)
    is_met = owner.city_count >= needed
    if owner.city_count != owned:
        text = (
            f"their stored city count is {owner.city_count} (it takes {needed}; they own {owned})"
        )
    elif is_met:
        text = f"they have {pluralize(owned, 'city')} ({needed} are enough)"
    else:
        text = f"they have only {pluralize(owned, 'city')} (it takes {needed})"
    return Condition("cities", is_met, text)


def _outranks(owner: Civ, human: Civ) -> Condition:
    ranks = f"stored rank {owner.rank} against {human.rank}"
    if owner.rank > human.rank:
        return Condition("rank", True, f"they outrank you ({ranks})")
    return Condition("rank", False, f"they do not outrank you ({ranks})")


def civil_war(simulation: Simulation, loyalists: Civ, attacker: Civ) -> Split:
    """Split a civ whose capital is falling, and return along what line."""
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
    _pass_on_knowledge(simulation, loyalists, rebels)
    simulation.begin("Vendetta", 13, 14, 15)
    _declare_war(simulation, loyalists, rebels)
    split = _divide_cities(simulation, loyalists, rebels, capital, sums)
    loyalists.add("population", -rebels.population)
    simulation.begin("Units", 19)
    sort_units(simulation, loyalists, rebels)
    simulation.begin("Capital", 20)
    _found_capital(simulation, rebels)
    simulation.begin("Capital", 21)
    _found_capital(simulation, loyalists, leaving_out=capital)
    return split


def rebel_slot(save: SaveData) -> events.RebelSlot:
    """Find the rebels' slot [2].

    Settlers and nukes are not counted, so a living civ can pass for a free slot.
    """
    passed_over: list[events.SlotCounters] = []
    for civ in save.civs.nations:
        if civ.unit_count == 0 and civ.city_count == 0:
            return events.RebelSlot(
                CivRef.of(civ), passed_over, civ.active, civ.is_human, bool(civ.cities)
            )
        passed_over.append(events.SlotCounters(CivRef.of(civ), civ.city_count, civ.unit_count))
    return events.RebelSlot(None, passed_over)


def _take_rebel_slot(simulation: Simulation, attacker: Civ) -> Civ | None:
    slot = rebel_slot(simulation.save)
    simulation.emit(slot)
    if slot.civ is None:
        return None
    if slot.civ.slot == attacker.slot and not attacker.is_human:
        raise CivError(
            f"the attacking {attacker.title} would be the rebel slot themselves, as their cached "
            "counters are 0. The game refreshes those before a computer civ moves",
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
            raise OutOfRangeError(f"{city.title} stands on continent {city.tile.continent}")
        sizes[city.tile.continent] += city.size
    population = dict(sorted(sizes.items()))
    sums = events.ContinentSums(CityRef.of(capital), capital.tile.continent, population)
    simulation.emit(sums)
    return sums


def _clear_slot(simulation: Simulation, rebels: Civ) -> bool:
    """Start the rebels' slot afresh [5].

    The write-up misses that the active bit is cleared first.
    """
    active = simulation.save.game.active_mask
    if simulation.account == "game":
        active.discard(rebels.slot)
    if not spawn(simulation, rebels, for_rebels=True):
        return False
    active.add(rebels.slot)
    return True


def _reason_to_draw_tribe(rebels: Civ) -> str | None:
    opponents = rebels.save.game.opponents
    if rebels.slot > word(opponents + 1):
        return f"slot {rebels.slot} was never in this game of {opponents + 1} civs"
    if rebels.tribe % 2 and rebels.slot != 7:
        return f"the slot's last tribe has an odd number ({rebels.tribe})"
    if rebels.tribe > 15:
        return f"the slot's last tribe has a number above 15 ({rebels.tribe})"
    return None


def _choose_tribe(simulation: Simulation, rebels: Civ) -> None:
    """Give the rebels their tribe and its names [5-7]."""
    if reason := _reason_to_draw_tribe(rebels):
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
    """Give the rebels half of the gold and of the military power [8, 9]."""
    treasury = loyalists.treasury
    rebels.treasury = divide(treasury, 2)
    loyalists.treasury -= rebels.treasury
    rebels.military_power = divide(loyalists.military_power, 2)
    sides = CivRef.of(loyalists), CivRef.of(rebels)
    simulation.emit(events.GoldShared(*sides, treasury, rebels.treasury, rebels.military_power))


def _pass_on_knowledge(simulation: Simulation, loyalists: Civ, rebels: Civ) -> None:
    """Copy research, government and advances [10-12].

    Sources are not copied, which is how `check` later tells a rebel.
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
    holder, target = (rebels, loyalists) if simulation.account == "game" else (loyalists, rebels)
    holder.diplomacy[target.slot].vendetta = True
    simulation.emit(events.Vendetta(CivRef.of(holder), CivRef.of(target)))


def weigh_continents(people: Mapping[int, int], home: int) -> events.ContinentsWeighed:
    """Work out which continents would go, and how many people each side would have [16]."""
    going, staying = [], [home]
    loyal, rebel = people[home], 0
    for continent, population in sorted(people.items()):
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
    """Hand the rebels their cities, by continents or else by distance [16-18]."""
    weighed = weigh_continents(sums.population, sums.home_continent)
    simulation.emit(weighed)
    split: Split = "continents" if weighed.taken else "distance"
    simulation.begin("Cities", 16, 18 if weighed.taken else 17)
    if weighed.taken:
        picks = [city for city in loyalists.cities if city.tile.continent in weighed.going]
    else:
        picks = _pick_farthest(simulation, loyalists, capital)
    for city in picks:
        hand_over(city, rebels)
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
    """Pick the farthest cities, up to a third of the people [17].

    Once the far cities run out, the game counts the last one again and again.
    """
    far = [city for city in civ.cities if capital.position.distance(city.position) > 1]
    far.sort(key=lambda city: -capital.position.distance(city.position))
    picks: list[City] = []
    moved = 0
    while word(3 * moved) < civ.population:
        if not far:
            situation = f"No city lies more than 1 tile from {capital.title}"
            in_game = (
                "an arbitrary city of any civ goes to the rebels, most often the one in slot 0, "
                "and the game may hang"
            )
            simulation.emit(
                events.Undefined("no-far-city", situation, "no city is handed over", in_game)
            )
            break
        city = far[min(len(picks), len(far) - 1)]
        if len(picks) >= len(far) and (city.size < 1 or len(picks) > 0xFFFF):
            raise OutOfRangeError(f"the game would hand {city.title} over without end")
        picks.append(city)
        moved += city.size
    return picks


def _found_capital(simulation: Simulation, civ: Civ, leaving_out: City | None = None) -> None:
    """Give a side's most central city a Palace [20, 21]."""
    if city := central_city(civ, leaving_out):
        make_capital(city)
        simulation.emit(events.NewCapital(CivRef.of(civ), CityRef.of(city), leaving_out is None))
        return
    situation = f"The {civ.title} have no city to make their capital"
    in_game = "they get no Palace, and their start_x becomes 0"
    simulation.emit(events.Undefined("no-capital", situation, "start_x is kept", in_game))
