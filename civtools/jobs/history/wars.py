"""Past civil wars. The log has no entry for one, so each is inferred from what it left behind."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from civformats.history import NOBODY, Entry, Kind
from civtools.common.wording import counted
from civtools.jobs.history.entries import slots_in
from civtools.model.geometry import Position
from civtools.model.save import Civ, Save
from civtools.rules.founding import tribe_that_named
from civtools.rules.log import endings_by_slot, is_fall, is_full

# A civil war dates the rebels' last audience with the human this many turns back.
_AUDIENCE_AGE = 8


class Deed(NamedTuple):
    """An entry in which a city changes hands. `loser` is who had it, as far as the log says."""

    entry: int
    turn: int
    name_id: int
    position: Position
    owner: int
    loser: int | None


class PastWar(NamedTuple):
    """`turn` and `fall` are None where several captures fit, or none. It is told before `entry`."""

    rebels: int
    loyalists: int
    entry: int
    turn: int | None
    fall: Deed | None
    gone: dict[Position, str]
    signs: list[str]


def past_wars(save: Save) -> list[PastWar]:
    """Find the civil wars whose rebels are still alive."""
    ledger = _Ledger(save)
    return [war for civ in save.civs.nations if civ.active and (war := _trace(civ, ledger))]


class _Ledger:
    def __init__(self, save: Save) -> None:
        self.entries, self.is_full = save.history, is_full(save)
        self.endings = endings_by_slot(save)
        self.latest: dict[Position, Deed] = {}
        self.deeds = list(self._read(self.entries))
        self.falls = [deed for deed in self.deeds if is_fall(self.entries[deed.entry])]

    def _read(self, entries: list[Entry]) -> Iterator[Deed]:
        for index, entry in enumerate(entries):
            if entry.kind in (Kind.CITY_FOUNDED, Kind.CITY_CAPTURED):
                fields = entry.fields()
                place = Position(fields.x, fields.y)
                owner = self.owner_at(place) if is_fall(entry) else None
                self.latest[place] = Deed(
                    index, entry.turn, fields.name_id, place, fields.civ, owner
                )
                yield self.latest[place]

    def owner_at(self, place: Position) -> int | None:
        deed = self.latest.get(place)
        return deed.owner if deed and deed.owner != NOBODY else None

    def start_of_life(self, slot: int) -> int:
        return self.entries.index(self.endings[slot][-1]) + 1 if self.endings[slot] else 0

    def first_city(self, slot: int) -> Position | None:
        own = (deed for deed in self.deeds if deed.owner == slot)
        return next((deed.position for deed in own if deed.entry >= self.start_of_life(slot)), None)


def _trace(rebels: Civ, ledger: _Ledger) -> PastWar | None:
    inherited, born = rebels.inherited_advances, ledger.start_of_life(rebels.slot)
    falls = [fall for fall in ledger.falls if fall.entry >= born and fall.loser != rebels.slot]
    dated = [fall for fall in falls if fall.turn - _AUDIENCE_AGE == rebels.last_audience != -1]
    if not (inherited or dated):
        return None
    unearned = [city for city in rebels.cities if ledger.owner_at(city.position) != rebels.slot]
    namers = [tribe_that_named(city.name_id) for city in unearned]

    def signs_of(civ: Civ) -> dict[str, int]:
        """Strongest first."""
        held = sum(ledger.owner_at(city.position) == civ.slot for city in unearned)
        sides = rebels.diplomacy[civ.slot], civ.diplomacy[rebels.slot]
        knows_all = bool(inherited) and inherited <= set(civ.advances)
        return {
            f"they hold {counted(held, 'city')} of that civ, with no capture in the log": held,
            "a vendetta lies between the two": any(side.vendetta for side in sides),
            "their cities bear that civ's names": namers.count(civ.tribe),
            "that civ knows all the advances that they have from no source": knows_all,
        }

    others = [civ for civ in rebels.save.civs if civ is not rebels and not civ.is_human]
    parent = max(others, key=lambda civ: _weigh(signs_of(civ), civ, dated))
    held, vendetta, named, _ = signs_of(parent).values()
    falls, dated = ([f for f in some if f.loser in (parent.slot, None)] for some in (falls, dated))
    if not ((held or vendetta or named or dated) if inherited else dated and vendetta and unearned):
        return None
    signs = [f"they know {counted(len(inherited), 'advance')} with no source"] * bool(inherited)
    signs += [sign for sign, count in signs_of(parent).items() if count]
    signs += ["their last audience dates it"] * bool(dated)
    return _date(rebels, parent, dated or ([] if ledger.is_full else falls), ledger, signs)


def _weigh(signs: dict[str, int], civ: Civ, dated: list[Deed]) -> tuple[int, ...]:
    held, vendetta, named, knows_all = signs.values()
    return vendetta and knows_all, held, any(f.loser == civ.slot for f in dated), vendetta, named


def _date(
    rebels: Civ, parent: Civ, falls: list[Deed], ledger: _Ledger, signs: list[str]
) -> PastWar:
    save, born = rebels.save, ledger.start_of_life(rebels.slot)
    entries = list(enumerate(ledger.entries))[born:]
    mentions = [index for index, entry in entries if rebels.slot in slots_in(entry)]
    unearned = [city for city in rebels.cities if ledger.owner_at(city.position) != rebels.slot]
    settled = [deed.entry for city in unearned if (deed := ledger.latest.get(city.position))]
    clues: tuple[Callable[[Deed], bool], ...] = (
        lambda fall: fall.entry > max(settled, default=-1),
        lambda fall: not mentions or fall.turn <= ledger.entries[mentions[0]].turn,
        lambda fall: fall.position == ledger.first_city(parent.slot),
        lambda fall: fall.loser == parent.slot,
    )
    for clue in clues:
        falls = list(filter(clue, falls)) or falls
    turn = falls[0].turn if len({fall.turn for fall in falls}) == 1 else None
    if turn is None:
        entry = min(mentions, default=len(ledger.entries))
    else:
        entry = min([falls[0].entry, *(i for i in mentions if ledger.entries[i].turn == turn)])
    gone = {} if ledger.is_full else {city.position: city.title for city in unearned}
    # Nobody captures a city of their own, so the rebels must have had it.
    retaken = (f for f in ledger.falls if f.owner == f.loser == parent.slot and f.entry > entry)
    gone |= {fall.position: save.city_names[fall.name_id] for fall in retaken}
    fall = falls[0] if len(falls) == 1 else None
    return PastWar(rebels.slot, parent.slot, entry, turn, fall, gone, signs)
