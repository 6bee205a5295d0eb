"""What a player of js-dos, which runs the game in a browser, has to know about its zips.

js-dos never changes a bundle. It keeps the player's saves in a zip of changes, which it lays
over the bundle.
"""

from pathlib import Path

from civtools.storage.zip_index import archive_at

WHERE_THE_SAVES_ARE = (
    "js-dos keeps the games that you save apart from its bundle: download your changes on its "
    "start screen, and open that file, which is called changes.bin"
)
_AFTER_EDITING_A_BUNDLE = (
    "js-dos lays the games that you have saved over its bundle, so a slot that you have used will "
    "not change. To edit such a game, download your changes on its start screen, and open "
    "that file."
)
_AFTER_EDITING_CHANGES = (
    "To play it in js-dos, delete the stored changes on its start screen, and then upload this "
    "file there. It offers Upload only once they are deleted."
)


def is_bundle(archive: Path) -> bool:
    """Tell whether a zip is a js-dos bundle, by the folder that each one has."""
    return any(steps[0] == ".jsdos" for steps in archive_at(archive).members)


def steps_after_editing(archive: Path) -> str | None:
    """Say how a save that was written into a zip gets into js-dos, if the zip is one of js-dos."""
    if archive.name.lower().startswith("changes") or archive.suffix.lower() == ".changes":
        return _AFTER_EDITING_CHANGES
    if is_bundle(archive):
        return _AFTER_EDITING_A_BUNDLE
    return None
