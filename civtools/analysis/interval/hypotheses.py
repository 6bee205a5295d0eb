"""Playing the deeds between two saves with some civil wars put in, to see how well they fit."""

from typing import NamedTuple

from civformats.sve import CIV_SLOTS
from civtools.analysis.interval.candidates import SupposedWar, possible_wars
from civtools.analysis.interval.deeds import Deed
from civtools.analysis.interval.evidence import Evidence
from civtools.analysis.interval.realms import Realms
from civtools.model import tables

# How much each misfit speaks against a hypothesis.
_IMPOSSIBLE = 20
_WRONG_DATE = 10
_WRONG_ADVANCES = 10
_SECOND_WAR_MISSING = 6
_WRONG_PALACE = 2
_WRONG_VENDETTA = 2


class Loss(NamedTuple):
    """Who had a town as it fell, whether it had a Palace, and in which move it fell."""

    owner: int | None
    was_capital: bool
    move: int


class Hypothesis:
    """One telling of what happened: the deeds, with these wars in their order.

    `doubt` is how badly it fits the new save, and `losses` has each fall by its deed's number.
    With `looks_further`, `further_wars` lists those that could follow the last one.
    """

    def __init__(
        self, evidence: Evidence, wars: tuple[SupposedWar, ...], looks_further: bool = False
    ) -> None:
        self.wars = wars
        self.doubt = self.doubt_of_wars = sum(war.doubt for war in wars)
        self.losses: dict[int, Loss] = {}
        self.further_wars: list[SupposedWar] = []
        self._evidence, self._looks_further = evidence, looks_further
        self._realms = Realms(evidence)
        # By slot: the war in which its present people was born.
        self._births: dict[int, SupposedWar] = {}
        for number, deed in enumerate(evidence.deeds):
            self._play(number, deed)
        self._judge_towns()
        for rebels in evidence.rebels:
            self._judge_birth(rebels)

    def _play(self, number: int, deed: Deed) -> None:
        realms = self._realms
        realms.wait_for(number)
        if deed.is_fall:
            owner = realms.owners.get(deed.town)
            self.losses[number] = Loss(owner, deed.town in realms.palaces, realms.move)
            self._let_split(number, deed)
        realms.apply(deed)
        if deed.kind == "captured":
            self._judge_capture(number, deed)
        elif deed.kind == "ended" and deed.civ is not None:
            self._judge_ending(number, deed.civ)
            self._births.pop(deed.civ, None)

    def _let_split(self, number: int, deed: Deed) -> None:
        war = next((war for war in self.wars if war.deed == number), None)
        if war:
            self._realms.split(deed.town, war.rebels, war.division.went)
            self._births[war.rebels] = war
            return
        if any(self._must_repeat(earlier, number) for earlier in self._births.values()):
            self.doubt += _SECOND_WAR_MISSING
        if self._looks_further and all(war.deed < number for war in self.wars):
            self.further_wars += possible_wars(self._evidence, self._realms, number)

    def _must_repeat(self, war: SupposedWar, number: int) -> bool:
        """Tell whether a civ's next capital falls while all that split it once still holds."""
        first, second = self.losses[war.deed], self.losses[number]
        if second.owner is None or second.owner != first.owner or not second.was_capital:
            return False
        if self._evidence.deeds[number].civ in (war.rebels, second.owner):
            return False
        recounted = (self._realms.last_counted[slot] for slot in (second.owner, war.rebels))
        # Ranks change as a turn ends.
        is_same_turn = first.move // CIV_SLOTS == second.move // CIV_SLOTS
        return is_same_turn and max(recounted) <= first.move

    def _judge_capture(self, number: int, deed: Deed) -> None:
        evidence, owner = self._evidence, self.losses[number].owner
        if owner == deed.civ:
            self.doubt += _IMPOSSIBLE
        if owner is None or owner in (tables.BARBARIANS, evidence.human) or evidence.is_log_full:
            return
        following = evidence.deeds[number + 1 : number + 2]
        is_ended = any((each.kind, each.civ) == ("ended", owner) for each in following)
        if not is_ended and not self._realms.towns_of(owner):
            self.doubt += _IMPOSSIBLE

    def _judge_ending(self, number: int, civ: int) -> None:
        self.doubt += _IMPOSSIBLE * len(self._realms.towns_of(civ))
        last_loss = self.losses.get(number - 1)
        has_lost_its_last = (
            self._evidence.deeds[number].town == self._evidence.deeds[number - 1].town
        )
        if last_loss and has_lost_its_last and last_loss.owner != civ:
            self.doubt += _IMPOSSIBLE

    def _judge_towns(self) -> None:
        evidence, realms = self._evidence, self._realms
        for town, owner in evidence.final_owners.items():
            if realms.owners.get(town) != owner:
                self.doubt += _IMPOSSIBLE
            if (town in realms.palaces) != (town in evidence.final_palaces):
                self.doubt += _WRONG_PALACE

    def _judge_birth(self, rebels: int) -> None:
        evidence, war = self._evidence, self._births.get(rebels)
        if war is None:
            self.doubt += _IMPOSSIBLE
            return
        turns = evidence.rebels[rebels], evidence.deeds[war.deed].turn
        if None not in turns and turns[0] != turns[1]:
            self.doubt += _WRONG_DATE
        if not evidence.could_inherit(rebels, self.losses[war.deed].owner):
            self.doubt += _WRONG_ADVANCES
        enemies = evidence.enemies[rebels]
        if enemies and self.losses[war.deed].owner not in enemies:
            self.doubt += _WRONG_VENDETTA
