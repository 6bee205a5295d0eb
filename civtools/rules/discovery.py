"""Who was first to learn an advance."""

from civtools.model.save import SaveData

_DISCOVERER_SLOT = 7


def first_to_learn(save: SaveData, advance: int) -> int:
    return save.game.discoverer[advance] & _DISCOVERER_SLOT
