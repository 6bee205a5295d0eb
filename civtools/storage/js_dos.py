"""Advice for players of js-dos, which runs the game in a browser.

js-dos never changes a bundle. It keeps the player's saves in a separate zip of changes, which
overrides the bundle.
"""

from pathlib import Path

from civtools.storage.zip_index import archive_at

WHERE_THE_SAVES_ARE = (
    "js-dos stores your saved games separately from its bundle: download your changes on its "
    "start screen, and open that file, which is called changes.bin"
)
_AFTER_EDITING_A_BUNDLE = (
    "In js-dos, your saved games override the bundle, so a slot that you have already used will "
    "not change. To edit such a game, download your changes on its start screen, and open "
    "that file."
)
_AFTER_EDITING_CHANGES = (
    "To play it in js-dos, delete the stored changes on its start screen, and then upload this "
    "file there. The Upload button appears only after you delete them."
)


def is_bundle(archive: Path) -> bool:
    """Return whether a zip is a js-dos bundle, which always has a `.jsdos` folder."""
    return any(steps[0] == ".jsdos" for steps in archive_at(archive).members)


def steps_after_editing(archive: Path) -> str | None:
    """Return how to get an edited zip back into js-dos, or None if it is not from js-dos."""
    if archive.name.lower().startswith("changes") or archive.suffix.lower() == ".changes":
        return _AFTER_EDITING_CHANGES
    if is_bundle(archive):
        return _AFTER_EDITING_A_BUNDLE
    return None
