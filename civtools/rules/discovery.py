"""Who was first to learn an advance."""

from civtools.model.save import SaveData

_DISCOVERER_SLOT = 7


def first_to_learn(save: SaveData, advance: int) -> int:
    """Return the slot of the civ that first learned an advance, or 0 if none has."""
    return save.game.discoverer[advance] & _DISCOVERER_SLOT
