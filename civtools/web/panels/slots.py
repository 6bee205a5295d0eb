"""The places that the Save panel offers, with what each holds."""

from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.model.calendar import year_text
from civtools.save import Save
from civtools.storage.names import is_autosave, is_loadable
from civtools.storage.pair import Contents, SaveFiles
from civtools.web import saving
from civtools.web.catalog import has_own_file, is_dropped
from civtools.web.open_game import OpenGame

# In the list of slots, this stands for the file that the game came from.
OWN_FILE = -1


class Target(NamedTuple):
    """A name to save under. It has no `pair` where the game can only be downloaded."""

    slot: int
    name: str
    pair: SaveFiles | None
    contents: Contents

    @property
    def is_free(self) -> bool:
        """Whether it holds no file, as far as the editor can see."""
        return self.contents == saving.FREE

    @property
    def is_autosave(self) -> bool:
        """Whether the game writes over it as it is played."""
        return is_autosave(self.name)

    @property
    def occupant(self) -> str:
        """What it holds, in a few words."""
        if self.is_free:
            return "free"
        if self.contents.sve is None:
            return "a MAP alone"
        try:
            save = Save.from_bytes(self.contents.sve)
        except CivError:
            return "unreadable"
        return f"{save.civs.title_of(save.game.human)}, {year_text(save.game.year)}"

    @property
    def label(self) -> str:
        """Its entry in the list."""
        if self.slot == OWN_FILE:
            return f"{self.name} (this file)"
        label = Path(self.name).stem
        if self.pair is not None:
            label += f": {self.occupant}"
        if self.is_autosave:
            label += " (autosave)"
        return label


def targets_for(game: OpenGame) -> dict[int, Target]:
    """List the places to save to: the game's own file, and the game's ten slots."""
    targets = {}
    own = saving.own_pair(game)
    if has_own_file(game.file):
        targets[OWN_FILE] = _target(OWN_FILE, Path(game.title).name, own)
    pairs = saving.slots_beside(game)
    for slot in saving.SLOTS:
        if slot in pairs or own is None:
            targets[slot] = _target(slot, saving.slot_name(slot), pairs.get(slot))
    return targets


def _target(slot: int, name: str, pair: SaveFiles | None) -> Target:
    return Target(slot, name, pair, pair.contents() if pair else saving.FREE)


def suggested_slot(game: OpenGame, targets: dict[int, Target]) -> int | None:
    """Suggest a place that the game loads and never writes over, and that holds no other game."""
    for slot, target in targets.items():
        is_spare = slot == OWN_FILE or target.is_free
        if is_spare and is_loadable(target.name) and not target.is_autosave:
            return slot
    is_only_place = list(targets) == [OWN_FILE] and not is_dropped(game.file)
    return OWN_FILE if is_only_place else None
