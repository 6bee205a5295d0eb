"""The falls and parents from which a people can have come as rebels, by one save."""

from functools import cache
from typing import NamedTuple

from civtools.analysis.history.ledger import Handover, Ledger, Life
from civtools.model.save import Civ
from civtools.rules.civil_war import AUDIENCE_AGE
from civtools.save import Save


class RebelOrigin(NamedTuple):
    """One way in which rebels can have been born: from a parent, at an entry of the log.

    For a war after the log became full, `entry` is the log's end, and `fall` and `turn` are None.
    """

    parent: Life
    entry: int
    turn: int | None
    fall: Handover | None


class Origins:
    """Lists every origin that the log allows. What all of them agree on is known."""

    def __init__(self, save: Save, ledger: Ledger) -> None:
        self._save, self._ledger = save, ledger
        self._may_hold = cache(self._work_out_may_hold)
        living = (civ for civ in save.civs.nations if civ.active and self.may_be_rebels(civ))
        lives = [*ledger.ends, *(ledger.present_lives[civ.slot] for civ in living)]
        # Rebels can split in their turn, so any of these may be a parent that the log hides.
        self._births = {life: self._falls_open_to(life) for life in lives}

    def may_be_rebels(self, civ: Civ) -> bool:
        """Tell whether a living civ has inherited advances, or a last audience set by a war."""
        life = self._ledger.present_lives[civ.slot]
        return bool(civ.inherited_advances) or any(
            is_dated_by_audience(fall.turn, civ)
            for fall in self._ledger.falls
            if fall.entry >= life.start
        )

    def of(self, rebels: Civ, city: Handover | None) -> list[RebelOrigin]:
        """List the origins of a living civ. With a city it never earned, those that give it."""
        ledger, human = self._ledger, self._save.game.human
        life = ledger.present_lives[rebels.slot]
        origins = [
            RebelOrigin(parent, fall.entry, fall.turn, fall)
            for fall in self._births[life]
            for parent in self._possible_owners(fall)
            if city is None or self._could_give(parent, city, fall.entry)
        ]
        if ledger.is_full and not self._had_a_city_as_the_log_filled(life):
            origins += [
                RebelOrigin(parent, len(ledger.entries), None, None)
                for parent in ledger.present_lives[1:]
            ]
        return [each for each in origins if each.parent.slot not in (rebels.slot, human)]

    def _had_a_city_as_the_log_filled(self, life: Life) -> bool:
        entries = self._ledger.entries
        return bool(entries) and self._ledger.had_a_counted_city(
            life, len(entries), entries[-1].turn
        )

    def is_likely(self, origin: RebelOrigin) -> bool:
        """Tell whether the fallen city can have had the parent's Palace, unless that was moved."""
        if origin.fall is None or self._births.get(origin.parent):
            return True
        return self._ledger.may_be_capital(origin.fall, origin.parent)

    def has_other_rebels(self, parent: Life, rebels: Life) -> bool:
        """Tell whether another people can have come from the same parent."""
        return any(
            fall.loser == parent and self._ledger.may_be_capital(fall, parent)
            for life, falls in self._births.items()
            if life != rebels
            for fall in falls
        )

    def _falls_open_to(self, life: Life) -> list[Handover]:
        """List the falls at which a life's slot can have been free for rebels."""
        return [fall for fall in self._ledger.falls if self._may_be_born_at(fall, life)]

    def _may_be_born_at(self, fall: Handover, life: Life) -> bool:
        ledger, civ = self._ledger, self._save.civs[life.slot]
        if not ledger.is_living(life, fall.entry) or fall.loser == life:
            return False
        if fall.winner == life and not civ.is_human:
            return False
        if not ledger.had_a_counted_city(life, fall.entry, fall.turn):
            return True
        # An edit can empty a slot, or its counters, with no entry in the log.
        is_alive = life not in ledger.ends
        return is_alive and bool(civ.inherited_advances) and is_dated_by_audience(fall.turn, civ)

    def _possible_owners(self, fall: Handover) -> list[Life]:
        """List who can have had a city as it fell: its holder by the log, or rebels who got it."""
        lives = dict.fromkeys([fall.loser, *self._births])
        if fall.loser is None:
            # The log never had this city, as in a scenario.
            lives = dict.fromkeys([*self._ledger.present_lives, *self._ledger.ends])
        return [
            life
            for life in lives
            if life and life != fall.winner and self._ledger.is_living(life, fall.entry)
            if self._may_hold(life, fall.loser, fall.previous or 0, fall.entry)
        ]

    def _could_give(self, parent: Life, city: Handover, entry: int) -> bool:
        return city.entry < entry and self._may_hold(parent, city.winner, city.entry, entry)

    def _work_out_may_hold(self, life: Life, holder: Life | None, since: int, entry: int) -> bool:
        """Tell whether a life can hold a city at an entry, which the log gave to `holder`."""
        if holder in (life, None):
            return True
        return any(
            self._may_hold(parent, holder, since, birth.entry)
            for birth in self._births.get(life, ())
            if since < birth.entry < entry
            for parent in self._possible_owners(birth)
            if parent != life
        )


def is_dated_by_audience(turn: int, rebels: Civ) -> bool:
    """Tell whether a civ's last audience is the one that a war in this turn would have set."""
    return turn - AUDIENCE_AGE == rebels.last_audience != -1
