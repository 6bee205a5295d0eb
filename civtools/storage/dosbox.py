"""Advice for DOSBox players about new files."""

from civtools.storage.discovery import zip_around
from civtools.storage.names import is_loadable, suffix_of
from civtools.storage.written import Written

RESCAN = "If DOSBox is running, press Ctrl+F4 or type rescan there, or it will not see new files."


def dosbox_hints(written: Written) -> list[str]:
    """Return the advice to rescan if a write has filled an empty slot. DOSBox caches folders."""
    is_new = written.changed and not written.backups
    first = written.files[0]
    is_dos_slot = suffix_of(first.name) == "sve" and is_loadable(first.name)
    if is_new and is_dos_slot and not zip_around(first):
        return [RESCAN]
    return []
