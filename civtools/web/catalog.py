"""The saves that the editor can reach: those in its place, and those that were dropped on it."""

import os
from pathlib import Path, PurePosixPath

from civtools.common.errors import CivError
from civtools.common.files import os_errors
from civtools.storage.finding import find_saves, holds_saves, locate
from civtools.storage.names import suffix_of
from civtools.storage.pair import Pair

_DROPPED = "dropped"


class SaveCatalog:
    """Requests name a save by a key of `files`, and so can never spell a path of their own."""

    def __init__(self, place: Path | None, scratch: Path) -> None:
        self._place, self._scratch = place, scratch
        self._bounds = [] if place is None else _bounds(place)

    def files(self) -> dict[str, Path]:
        """List the saves by their keys. A link that leads out of the place is left out."""
        own = [file for file in self._own_files() if self._holds(file)]
        root = self._place if self._place and holds_saves(self._place) else None
        keyed = {f"./{file.relative_to(root or file.parent).as_posix()}": file for file in own}
        for file in find_saves(self._scratch):
            keyed[f"{_DROPPED}/{file.relative_to(self._scratch).as_posix()}"] = file
        return keyed

    def _own_files(self) -> list[Path]:
        if self._place is None:
            return []
        return (
            [*find_saves(self._place)] if holds_saves(self._place) else [locate(self._place).path]
        )

    def _holds(self, file: Path) -> bool:
        try:
            return (
                self.is_inside(locate(file))
                if suffix_of(file.name) == "sve"
                else self._within(file)
            )
        except CivError:
            return self._within(file)

    def _within(self, file: Path) -> bool:
        return any(map(Path(os.path.realpath(file)).is_relative_to, self._bounds))

    def is_inside(self, pair: Pair) -> bool:
        """Tell whether both files of a pair lie in the place, or would."""
        return all(self._within(pair.place.on_disk(name)) for name in (pair.sve, pair.map))

    def path(self, key: str) -> Path:
        if (file := self.files().get(key)) is None:
            raise CivError(f"{title_of(key)} is no longer there", "no-such-file")
        return file

    def key_of(self, file: Path) -> str:
        return next(key for key, each in self.files().items() if each == file)

    def add(self, files: dict[str, bytes]) -> list[str]:
        """Keep dropped files, apart from those dropped before. Return the keys of their saves."""
        folder = self._scratch / str(len(os.listdir(self._scratch)) + 1)
        with os_errors(folder, "keep the files"):
            folder.mkdir()
            for name, data in files.items():
                steps = [step for step in PurePosixPath(name).parts if step.strip("./")]
                target = folder.joinpath(
                    *(step.replace("\\", "_").replace(":", "_") for step in steps)
                )
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("xb") as file:
                    file.write(data)
        return [key for key, file in self.files().items() if file.is_relative_to(folder)]


def _bounds(place: Path) -> list[Path]:
    if holds_saves(place):
        outer = next(each for each in (place, *place.parents) if each.exists())
        return [outer.resolve()]
    pair = locate(place)
    return [pair.place.on_disk(name) for name in (pair.sve, pair.map)]


def is_dropped(key: str) -> bool:
    return key.startswith(_DROPPED)


def title_of(key: str) -> str:
    return key.split("/", 2 if is_dropped(key) else 1)[-1]
