"""`import`: a save from its export."""

from civtools.common.errors import FileName
from civtools.editing.importing import import_export, import_file
from civtools.model.save import Save


def import_json(export: bytes | FileName) -> Save:
    """Make a save of an export, which is given as its text or as the name of its file."""
    if isinstance(export, bytes):
        return import_export(export)
    if isinstance(export, str) and not export.lower().endswith(".json"):
        return import_export(export.encode())
    return import_file(export)
