"""`import`: a save from its export."""

from pathlib import Path

from civtools.common import limits
from civtools.common.errors import FileName, concerning
from civtools.common.files import read_file
from civtools.editing.importing import import_export
from civtools.model.save import Save


def import_json(export: bytes | FileName) -> Save:
    """Make a save of an export, which is given as its text or as the name of its file."""
    if isinstance(export, bytes):
        return import_export(export)
    if isinstance(export, str) and not export.lower().endswith(".json"):
        return import_export(export.encode())
    with concerning(export):
        return import_export(read_file(Path(export), limits.EXPORT_BYTES))
