"""`map`: the world as a map."""

from civtools.analysis.scene import Layer, Scene, lay_out
from civtools.model.geometry import Where
from civtools.model.loading import SaveLike, opened


def map(
    save: SaveLike,
    layer: Layer = "terrain",
    *,
    civ: str | None = None,
    center: Where | None = None,
) -> Scene:
    """Lay out the world. `civ` is whose exploring to show; `center` is a civ, a city or a tile."""
    with opened(save) as own:
        return lay_out(own, layer, civ=civ, center=center)
