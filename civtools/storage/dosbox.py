"""Advice for DOSBox players about new files."""

from civtools.storage.discovery import zip_around
from civtools.storage.names import is_loadable
from civtools.storage.written import Written

RESCAN = "If DOSBox is running, press Ctrl+F4 or type rescan there, or it will not see new files."


def dosbox_hints(written: Written) -> list[str]:
    """Return the advice to rescan if a write has filled an empty slot. DOSBox caches folders."""
    is_new = written.changed and not written.backups
    if is_new and is_loadable(written.files[0].name) and not zip_around(written.files[0]):
        return [RESCAN]
    return []
