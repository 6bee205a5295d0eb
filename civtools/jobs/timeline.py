"""`timeline`: one game through all its saves."""

from pathlib import Path

from civtools.analysis.timeline.timeline import Timeline, follow_game
from civtools.common.errors import FileName


def timeline(place: FileName | list[Path], *paths: str, game: str | int | None = None) -> Timeline:
    """Follow one game through the saves in a folder, a zip or a list, with the values at paths.

    Where there are several games, `game` names one as `list_saves` does.
    """
    if isinstance(place, list):
        return follow_game(place, paths, game)
    return follow_game([place], paths, game)
