"""The files that were dropped on the editor's page, or chosen in its dialogs."""

import os
import re
from contextlib import suppress
from pathlib import Path, PurePosixPath

from civtools.analysis.listing import sorted_by_game
from civtools.common.errors import CivError
from civtools.common.files import os_errors
from civtools.save import Save
from civtools.storage.discovery import find_saves, holds_saves, no_saves_in, zip_around
from civtools.storage.names import possible_partners, suffix_of
from civtools.validation.verify import find_faults

# A browser names a second download `changes (1).bin` or `changes(1).bin`.
_COPY_NUMBER = re.compile(r" ?\(\d+\)")


class Drops:
    """Stores each drop in a numbered folder of `root`. A later drop has a higher number."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def _folders(self) -> list[Path]:
        """Return the folder of each drop, newest first."""
        return sorted(self.root.iterdir(), key=lambda folder: -int(folder.name))

    def saves(self) -> list[Path]:
        """Return the saves of all drops, newest first."""
        return [file for folder in self._folders() for file in find_saves(folder)]

    def add(self, files: dict[str, bytes], number: int | None = None) -> list[Path]:
        """Store a drop, and return its saves. A `number` that is already stored is not replaced.

        An SVE or MAP goes into the folder of its other half, if that was dropped alone earlier.
        """
        with os_errors(self.root, "store the dropped files"):
            if number is None:
                number = max(map(int, os.listdir(self.root)), default=0) + 1
            folder = self.root / str(int(number))
            if not folder.exists():
                folder = self._folder_with_partner(files) or folder
                folder.mkdir(exist_ok=True)
                for name, data in files.items():
                    target = folder / safe_path(name)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with target.open("xb") as file:
                        file.write(data)
        if saves := list(find_saves(folder)):
            return saves
        raise _nothing_to_open(folder)

    def _folder_with_partner(self, files: dict[str, bytes]) -> Path | None:
        """Return the latest drop that consists only of the other half of a single file."""
        name = next(iter(files), "")
        if len(files) != 1 or not suffix_of(name) or "/" in name:
            return None
        partners = [partner.casefold() for partner in possible_partners(name)]
        for folder in self._folders():
            match list(folder.iterdir()):
                case [other] if other.name.casefold() in partners and other.is_file():
                    halves = {
                        suffix_of(name): files[name],
                        suffix_of(other.name): other.read_bytes(),
                    }
                    if _belong_together(halves["sve"], halves["map"]):
                        return folder
        return None

    def newest_copy(self, file: Path) -> Path:
        """Return a save's place in the last drop of the file, zip or folder that it came in.

        Two of those are copies of each other if they have the same name and share a game.
        """
        number, name, *rest = file.relative_to(self.root).parts
        own = self.root / number / name
        for folder in self._folders():
            if folder.name == number:
                break
            for other in folder.iterdir():
                if _plain_name(other.name) == _plain_name(name) and _share_a_game(own, other):
                    return other.joinpath(*rest)
        return file

    def contains(self, file: Path) -> bool:
        """Return whether a file was dropped, so that writing it would not reach the user."""
        return file.is_relative_to(self.root)

    def is_in_folder(self, file: Path) -> bool:
        """Return whether a save came with its whole folder or zip, so its neighbors are known."""
        return file.parent.parent != self.root

    def last_named(self, name: str) -> Path | None:
        """Return the last dropped save with a name, unless it is in a zip."""
        named = (file for file in self.saves() if file.name.casefold() == name.casefold())
        return next((file for file in named if not zip_around(file)), None)


def _belong_together(sve: bytes, map_data: bytes) -> bool:
    """Return False if a MAP is from another game or turn than an SVE."""
    with suppress(CivError):
        faults = find_faults(Save.from_bytes(sve, map_data))
        return not any(fault.code == "map-mismatch" for fault in faults)
    return True


def _plain_name(name: str) -> str:
    return _COPY_NUMBER.sub("", name).casefold()


def _share_a_game(first: Path, second: Path) -> bool:
    with suppress(CivError):
        rows = [row for row, _ in sorted_by_game([*find_saves(first), *find_saves(second)])]
        games = [
            {row.game for row in rows if row.game and Path(row.file).is_relative_to(place)}
            for place in (first, second)
        ]
        return not games[0].isdisjoint(games[1])
    return False


def _nothing_to_open(folder: Path) -> CivError:
    cause = "no save was found in those files. Drop an SVE with its MAP, a SAV, a zip or a bundle"
    for file in folder.iterdir():
        if file.is_file() and holds_saves(file):
            cause = f"{file.name}: {no_saves_in(file).cause}"
    return CivError(cause, "no-such-file")


def safe_path(name: str) -> Path:
    """Return a dropped file's name as a relative path that cannot escape its folder."""
    path = Path()
    for part in PurePosixPath(name).parts:
        if part.strip("./"):
            path /= part.replace("\\", "_").replace(":", "_")
    return path
