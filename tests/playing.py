"""A rough simulation of play with replayed captures, and a record of what happened."""

from civtools import CivError, replay
from civtools.editing.cities import found_city
from civtools.model.calendar import year_of
from civtools.rules import events
from civtools.rules.attack_setup import can_capture
from civtools.rules.counters import fresh_counts, refresh_ranks, store


def play_on(save, dice, turns=1, eagerness=0.45):
    """Let each civ move in order, until the player's move `turns` turns later.

    Return the save, and the captures in the form of `played/wars.json`.
    """
    start, human, truth = save, save.game.human, []
    save = save.copy()
    for step in range(8 * turns):
        slot = (human + step) % 8
        if step and slot == 0:
            refresh_ranks(save)
            save.game.turn += 1
            save.game.year = year_of(save.game.turn)
        if step and save.civs[slot].active:
            _run_cities(save.civs[slot], dice)
        while save.civs[slot].active and dice.random() < eagerness:
            save = _attack(save, slot, dice, start, truth)
        if save.civs[slot].active and slot and dice.random() < 0.15:
            _settle(save.civs[slot], dice)
    return save, truth


def _run_cities(civ, dice):
    for city in civ.cities:
        city.size += dice.random() < 0.1
    for counter, value in fresh_counts(civ).items():
        store(civ, counter, value)


def _settle(civ, dice):
    save = civ.save
    tile = save.tiles[dice.randrange(80), dice.randrange(3, 47)]
    if not (tile.is_ocean or tile.city or tile.unit_flag or len(save.cities) > 120) and civ.units:
        try:
            found_city(civ, tile)
        except CivError:
            return


def _attack(save, slot, dice, start, truth):
    targets = [city for city in save.cities if city.owner != slot]
    targets = [city for city in targets if city.owner != save.game.human or save.human.cities[1:]]
    if not targets or not any(map(can_capture, save.civs[slot].units)):
        return save
    weights = [1 + 12 * city.has_palace + 3 * (city.size == 1) for city in targets]
    (city,) = dice.choices(targets, weights)
    try:
        result = replay(save, city.slot, slot, seed=dice.getrandbits(32))
    except CivError:
        return save
    was = start.cities.get(city.slot)
    handed = [each for each in result.events if isinstance(each, events.CitiesHandedOver)]
    truth.append(
        {
            "name": city.title,
            "city": city.slot if was and was.name_id == city.name_id else None,
            "turn": save.game.turn,
            "by": slot,
            "from": city.owner,
            "capital": city.has_palace,
            "razed": not result.after.cities[city.slot].in_use,
            "splits": result.rebels is not None,
            "rebels": result.rebels,
            "went": sorted(each.name for some in handed for each in some.cities),
        }
    )
    return result.after.copy()
