"""Mending what follows from the terrain, where the terrain is shown to be sound."""

from civformats.layers import LAYERS
from civtools.editing import tiles
from civtools.editing.terrain import Painter
from civtools.rules import survey
from civtools.rules.counters import refresh_counters
from civtools.save import Save
from civtools.validation.finding import Finding


def renumber(save: Save, finding: Finding) -> None:
    """Number the continents, if their stored sizes match the coasts or they have no numbers."""
    if finding.cause and not any(save.tiles.layer("continent")):
        Painter(save).finish(everything=True)
        # A program that keeps no continents has not kept the counters either.
        refresh_counters(save)
        return
    fresh = save.copy()
    survey.number_continents(fresh)
    if fresh.sve == save.sve:
        save.tiles.set_layer("continent", fresh.tiles.layer("continent"))


def clear_work(save: Save, finding: Finding) -> None:
    """Clear irrigation or a mine that cannot lie on its terrain, unless the human saw it there."""
    _, place, layer, work = finding.address
    tile = save.tiles[str(place)]
    if not tile.seen_works & LAYERS[str(layer)].field.parts[work].mask:
        tiles.set_work(tile, str(work), False)
