"""Finding what an edit removed, by comparing the save before and after it.

Every edit goes through this comparison, so none can remove something silently.
"""

from collections.abc import Iterator, Sequence

from civtools.analysis.identity import Identity
from civtools.common.wording import join_some, pluralize
from civtools.model import tables
from civtools.model.geometry import Position
from civtools.model.ids import Wonder
from civtools.model.save import City
from civtools.model.tile import patterns
from civtools.rules.great_library import OVERFLOW_WARNING, will_overflow
from civtools.rules.wonders import is_obsolete
from civtools.save import Save


def describe_losses(before: Save, after: Save) -> list[str]:
    """Return remarks on the removed civs, cities, Palaces, wonders, advances and huts."""
    identity = Identity(before, after)
    return [
        *_lost_civs(identity),
        *_lost_cities(identity),
        *_lost_palaces(identity),
        *_lost_wonders(before, after),
        *_library_notes(before, after),
        *_lost_advances(identity),
        *_lost_huts(before, after),
    ]


def _lost_civs(identity: Identity) -> Iterator[str]:
    for civ in identity.old.civs.nations:
        is_still_there = identity.is_same_civ(civ.slot) and identity.new.civs[civ.slot].active
        if civ.active and not is_still_there:
            yield f"The {civ.title} are out of the game."


def _lost_cities(identity: Identity) -> Iterator[str]:
    gone = [city.title for city in identity.old.cities if not identity.is_same_city(city.slot)]
    if gone:
        yield describe_lost_cities(gone)


def describe_lost_cities(names: Sequence[str]) -> str:
    """Return the remark that names removed cities."""
    return f"Removed {pluralize(len(names), 'city')}: {join_some(names)}."


def _lost_palaces(identity: Identity) -> Iterator[str]:
    for capital in identity.old.cities:
        if not capital.has_palace or _keeps_its_palace(capital, identity):
            continue
        owner = identity.new.civs.get(capital.owner)
        if owner and owner.capitals:
            outcome = f"The {owner.possessive} capital is now {owner.capitals[0].title}."
        elif owner and owner.cities:
            outcome = f"The {owner.title} have no Palace now."
        else:
            outcome = ""
        if identity.is_same_city(capital.slot):
            yield f"{capital.title} lost its Palace. {outcome}".strip()
        elif outcome:
            yield f"The Palace was lost with {capital.title}. {outcome}"


def _keeps_its_palace(capital: City, identity: Identity) -> bool:
    return identity.is_same_city(capital.slot) and identity.new.cities[capital.slot].has_palace


def _lost_wonders(before: Save, after: Save) -> Iterator[str]:
    gone = [
        name
        for wonder, name in tables.WONDERS.items()
        if before.cities.get(before.wonders[wonder]) and not after.cities.get(after.wonders[wonder])
    ]
    if gone:
        yield f"Removed {pluralize(len(gone), 'wonder')}: {join_some(gone)}."


def _library_notes(before: Save, after: Save) -> Iterator[str]:
    was, now = (save.wonders[Wonder.GREAT_LIBRARY] for save in (before, after))
    if will_overflow(after) and not will_overflow(before):
        yield f"{OVERFLOW_WARNING}."
    elif (
        before.cities.get(was)
        and now == tables.NONE
        and not is_obsolete(after, Wonder.GREAT_LIBRARY)
    ):
        yield (
            "The Great Library is now unbuilt, so it can be built again. It is not marked as "
            "destroyed, because that corrupts the game while nobody knows University."
        )


def _lost_advances(identity: Identity) -> Iterator[str]:
    for was, now in zip(identity.old.civs, identity.new.civs, strict=True):
        if not (now.in_play and identity.is_same_civ(now.slot)):
            continue
        gone = [tables.ADVANCES[each] for each in was.advances if not now.knows(each)]
        # The user has named a single advance, but may not expect others to go with it.
        if len(gone) > 1:
            yield f"The {now.title} lost {pluralize(len(gone), 'advance')}: {join_some(gone)}."


def _lost_huts(before: Save, after: Save) -> Iterator[str]:
    if before.has_map and after.has_map and _hut_layers(before) == _hut_layers(after):
        return
    gone = sorted(_huts(before) - _huts(after))
    if gone:
        yield describe_lost_huts(gone)


def describe_lost_huts(places: Sequence[Position]) -> str:
    """Return the remark that locates removed huts."""
    return f"Removed {pluralize(len(places), 'hut')}, at {join_some(places, most=3)}."


def _hut_layers(save: Save) -> list[object]:
    """Return all the data that determines where huts are."""
    return [save.game.map_seed, *map(save.tiles.layer, ("terrain", "works", "explored"))]


def _huts(save: Save) -> set[Position]:
    if not save.has_map:
        return set()
    _, sites = patterns(save)
    return {place for place in sites if save.tiles[place].hut}
