"""`hex`: a save's bytes, with their fields."""

from civtools.analysis.hex import HexDump, label_bytes
from civtools.model.loading import SaveLike, opened


def hex(save: SaveLike, place: str | int | None = None) -> HexDump:
    """Label bytes with their fields: those at a path or an offset of the SVE, or all of it."""
    with opened(save) as own:
        return label_bytes(own, place)
