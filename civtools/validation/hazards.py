"""Hazards: states that the game can load, but that cause trouble later."""

from collections.abc import Iterator

from civformats.sve import CITY_SLOTS, HISTORY_SIZE
from civtools.common.wording import pluralize
from civtools.model import tables
from civtools.model.ids import Difficulty, Wonder
from civtools.model.save import SaveData
from civtools.rules.great_library import OVERFLOW_WARNING, has_overflowed, will_overflow
from civtools.rules.log import has_city_loss, is_full
from civtools.rules.units import free_unit_slot
from civtools.validation.finding import Finding

_ENDLESS_POLLUTION, _NEARLY_ENDLESS = 256, 224


def verify_masks(save: SaveData) -> Iterator[Finding]:
    """Find a `human_mask` or `active_mask` that does not match the civs."""
    human, mask = save.game.human, save.game.human_mask.bits
    if save.civs.get(human) and mask != 1 << human:
        message = f"human_mask is {mask:#x}, but the player is in slot {human}"
        yield Finding("human-mask", ("game", "human_mask"), message)
    for civ in save.civs.nations:
        if not civ.active and civ.cities:
            message = f"The {civ.title} own cities, but are not marked as alive"
            yield Finding("active-mask", ("game", "active_mask", civ.slot), message)


def verify_library(save: SaveData) -> Iterator[Finding]:
    """Find a Great Library that has corrupted the game, or is going to."""
    address = ("wonders", int(Wonder.GREAT_LIBRARY))
    if has_overflowed(save):
        message = (
            "The game's Great Library bug has overwritten advances, advance counts, diplomacy, "
            "kills, spaceship launch dates and the AI's plans"
        )
        yield Finding("library-overflow", ("civs", tables.BARBARIANS, "advance_source"), message)
    if will_overflow(save):
        yield Finding("destroyed-library", address, OVERFLOW_WARNING).by_game_if(
            has_city_loss(save)
        )
    city = save.cities.get(save.wonders[Wonder.GREAT_LIBRARY])
    if city and city.owner == tables.BARBARIANS:
        message = (
            f"Barbarians hold the Great Library in {city.title}, "
            "so the game can hang when it grants an advance"
        )
        yield Finding("barbarian-library", address, message)


def verify_capacity(save: SaveData) -> Iterator[Finding]:
    """Find tables that are full: units, cities and the log."""
    for civ in save.civs:
        if free_unit_slot(civ) is None:
            message = (
                f"The {civ.title} use all {tables.USABLE_UNIT_SLOTS} unit slots, "
                "so new units are lost"
            )
            yield Finding("units-full", ("civs", civ.slot, "units"), message)
    if len(save.cities) == CITY_SLOTS:
        yield Finding("cities-full", ("cities",), f"All {CITY_SLOTS} city slots are in use")
    if is_full(save) and save.game.history_length <= HISTORY_SIZE:
        yield Finding(
            "history-full",
            ("game", "history_length"),
            "The event log is full, so new events are not recorded",
        )


def verify_pollution(save: SaveData) -> Iterator[Finding]:
    """Find civs whose advances make pollution endless, or soon will."""
    if has_overflowed(save):
        return
    difficulty = save.game.difficulty
    for civ in save.civs.nations:
        advances = civ.advance_count
        if civ.is_human:
            # Future Techs have no bits. An editor may have omitted them from the count.
            advances = max(advances, len(list(civ.advances)) + save.game.future_techs)
        pressure = advances * difficulty // 2
        if civ.active and difficulty < len(Difficulty) and pressure >= _NEARLY_ENDLESS:
            figures = f"{advances} advances x difficulty {difficulty:d} / 2 = {pressure}"
            address = ("civs", civ.slot, "advance_count")
            if pressure >= _ENDLESS_POLLUTION:
                message = f"The {civ.title} have reached endless pollution: {figures}"
                yield Finding("endless-pollution", address, message)
            else:
                left = pluralize(-(-2 * _ENDLESS_POLLUTION // difficulty) - advances, "advance")
                message = f"The {civ.title} are {left} from endless pollution: {figures}"
                yield Finding("pollution-near", address, message)
