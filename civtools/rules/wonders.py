"""Which wonders are in effect, and who owns them."""

from civtools.model import tables
from civtools.model.ids import Wonder
from civtools.model.prices import WONDER_COSTS
from civtools.model.save import City, Civ, SaveData


def working_site(save: SaveData, wonder: Wonder) -> City | None:
    """Return the city that has a wonder, unless the wonder is unbuilt, destroyed or obsolete."""
    slot = save.wonders[wonder]
    if not 0 <= slot < tables.WONDER_DESTROYED or is_obsolete(save, wonder):
        return None
    return save.cities[slot]


def is_obsolete(save: SaveData, wonder: Wonder) -> bool:
    """Return whether some civ knows the advance that ends a wonder's effect."""
    end = WONDER_COSTS[wonder].obsoleted_by
    return end is not None and any(civ.knows(end) for civ in save.civs.nations)


def owns(civ: Civ, wonder: Wonder) -> bool:
    """Return whether a civ has a wonder that is still in effect."""
    site = working_site(civ.save, wonder)
    return site is not None and site.owner == civ.slot
