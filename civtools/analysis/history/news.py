"""The major events between two saves of a game."""

from civformats.history import Kind
from civtools.analysis.history.history import HistoryEvent, Narrator
from civtools.analysis.history.tribes import CivName
from civtools.analysis.history.wars import CityLoss, PastWar, reconstruct
from civtools.analysis.identity import Identity
from civtools.rules.log import shared_entries
from civtools.save import Save

# In order of importance. The log records a destroyed city as one that nobody founded.
_MAJOR_KINDS = ("civil_war", "civ_destroyed", "city_captured", "city_founded")


def news_between(old: Save, new: Save, identity: Identity | None = None) -> list[HistoryEvent]:
    """Return the civil wars, then the destroyed civs, then the captured and destroyed cities."""
    old_owners = [city.owner for city in old.cities]
    new_owners = [city.owner for city in new.cities]
    is_quiet = old.history_bytes == new.history_bytes and old_owners == new_owners
    if is_quiet or old.game.map_seed != new.game.map_seed or old.game.turn > new.game.turn:
        return []
    narrator = PairNarrator(identity or Identity(old, new))
    events = [narrator.war(war) for war in narrator.found.wars]
    events += filter(_is_major, narrator.entries(narrator.first_entry))
    return sorted(events, key=lambda event: _MAJOR_KINDS.index(event.kind))


def _is_major(event: HistoryEvent) -> bool:
    return event.kind in _MAJOR_KINDS and not (event.kind == "city_founded" and event.civs)


class PairNarrator(Narrator):
    """Describes the time between two saves. The earlier one has names that the log has lost."""

    def __init__(self, identity: Identity) -> None:
        super().__init__(identity.new)
        self.old, self._identity = identity.old, identity
        self.found = reconstruct(identity)
        self.first_entry = shared_entries(identity.old, identity.new)

    @property
    def has_new_civ(self) -> bool:
        """Whether a civ has appeared between the saves."""
        return any(self.save.civs[slot].active for slot in self._identity.renewed_civs)

    def civ_name(self, slot: int, index: int) -> CivName:
        """Return the names of the civ in a slot at an entry."""
        was = self.old.civs.get(slot)
        if was is None:
            return super().civ_name(slot, index)
        changes = self.changes_of_civ(slot)
        if was.in_play and not changes:
            # The player may have renamed it since, and knows it by its new name.
            return CivName.of(self.save.civs[slot])
        if was.in_play and index <= changes[0]:
            return CivName.of(was)
        if changes and index > changes[-1] and self.save.civs[slot].active:
            return CivName.of(self.save.civs[slot])
        return super().civ_name(slot, index)

    def changes_of_civ(self, slot: int) -> list[int]:
        """Return the entries at which a slot's civ was destroyed, or replaced by rebels."""
        wars = [war.entry for war in self.found.wars if war.rebels == slot]
        return sorted([*self._endings(slot), *wars])

    def _endings(self, slot: int) -> list[int]:
        return [
            index
            for index in range(self.first_entry, len(self.log))
            if self.log[index].kind is Kind.CIV_DESTROYED and self.log[index].fields().civ == slot
        ]

    def index_of(self, loss: CityLoss) -> int:
        """Return the entry of a loss, or the end of the log if it has none."""
        return len(self.log) if loss.entry is None else loss.entry

    def rebel_name(self, war: PastWar) -> str:
        """Return the name under which a war's rebels played on."""
        if any(ending > war.entry for ending in self._endings(war.rebels)):
            return self.civ_name(war.rebels, war.entry + 1).name
        return super().rebel_name(war)
