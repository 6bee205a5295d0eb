"""`export`: a save as JSON."""

from civtools.analysis.export.export import export_text
from civtools.model.loading import SaveLike, opened


def export_json(save: SaveLike) -> str:
    """Write a whole pair as readable JSON, from which `import_json` makes the same bytes."""
    with opened(save) as own:
        return export_text(own)
