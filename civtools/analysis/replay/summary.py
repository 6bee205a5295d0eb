"""The summary of a capture. Each sentence comes from an event, or from the resulting save."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from civtools.analysis.replay.phrases import describe_undefined, why_no_city
from civtools.common.wording import join_and, join_some, pluralize
from civtools.model import tables
from civtools.rules import events
from civtools.save import Save

E = TypeVar("E")


class Summary:
    """The sentences that summarize one capture."""

    def __init__(self, happenings: Sequence[events.Event], after: Save) -> None:
        self._events = happenings
        self._after = after
        self._staged = next(event for event in happenings if isinstance(event, events.Staged))

    def _first(self, kind: type[E]) -> E | None:
        return next((event for event in self._events if isinstance(event, kind)), None)

    def headline(self) -> Iterator[str]:
        """Yield what happened to the city, to its owner, and to the civ in the rebels' slot."""
        staged = self._staged
        verb = "destroy" if self._first(events.Razed) else "take"
        yield f"The {staged.attacker} {verb} {staged.city}."
        yield self._civil_war()
        yield from self._rebel_slot()
        if destroyed := self._first(events.CivDestroyed):
            yield f"The {destroyed.civ} are destroyed."

    def consequences(self) -> Iterator[str]:
        """Yield what each side gets, and where the game's own behavior is undefined."""
        yield from self._rebels()
        yield from self._loser()
        yield from self._attacker()
        undefined = (event for event in self._events if isinstance(event, events.Undefined))
        # The same case can occur for many units or advances.
        yield from {event.case: describe_undefined(event) for event in undefined}.values()

    def obstacles(self) -> list[str]:
        """Return what prevented a civil war."""
        reasons = []
        for event in self._events:
            if isinstance(event, events.Trigger):
                reasons += [condition.text for condition in event.conditions if not condition.met]
            elif isinstance(event, events.RebelSlot) and event.civ is None:
                reasons.append("no civ slot is free for the rebels")
            elif isinstance(event, events.Spawned) and event.for_rebels and event.failure:
                reasons.append(f"the rebel slot cannot restart: {event.failure}")
        return reasons

    def _civil_war(self) -> str:
        owner, divided = self._staged.owner, self._first(events.CitiesHandedOver)
        if divided is None:
            return f"No civil war for the {owner}: {join_and(self.obstacles())}."
        return f"Civil war: the {divided.rebels} break from the {owner}, split by {divided.split}."

    def _rebel_slot(self) -> Iterator[str]:
        """Yield what happens to a civ whose slot the game takes for a free one."""
        slot, chosen = self._first(events.RebelSlot), self._first(events.TribeChosen)
        if slot is None or slot.civ is None:
            return
        is_renamed = chosen is not None and chosen.rebels.name != slot.civ.name
        renamed = f" are renamed the {chosen.rebels}, and" if chosen and is_renamed else ""
        if slot.is_human:
            yield f"You become the rebels: the {slot.civ}{renamed} keep their units."
        elif slot.has_cities:
            yield (
                f"The {slot.civ}{renamed} keep their cities but lose their units, "
                "because the game takes their slot for a free one."
            )
        elif slot.alive:
            yield f"The {slot.civ} are wiped out, because the game takes their slot for a free one."

    def _rebels(self) -> Iterator[str]:
        divided, gold = self._first(events.CitiesHandedOver), self._first(events.GoldShared)
        units, vendetta = self._first(events.UnitsSorted), self._first(events.Vendetta)
        if not (divided and gold and units and vendetta):
            return
        # With two Palaces, the captured city itself can go to the rebels just before it falls.
        cities = [city for city in divided.cities if city.slot != self._staged.city.slot]
        share = f"{gold.gold:,} gold and {pluralize(len(units.defected), 'unit')}"
        if cities:
            yield f"The {divided.rebels} take {join_some(cities)}, with {share}."
        else:
            yield f"The {divided.rebels} take {share}, but no city: {why_no_city(divided)}."
        yield f"The {vendetta.holder} hold a vendetta against the {vendetta.target}."

    def _loser(self) -> Iterator[str]:
        if self._first(events.CivDestroyed):
            for event in self._events:
                if isinstance(event, events.Spawned) and not event.for_rebels and event.site:
                    yield f"The {event.civ} start in their slot."
            return
        owner = self._staged.owner
        loser = self._after.civs[owner.slot]
        left = f"The {owner} are left with {pluralize(len(loser.cities), 'city')}"
        if loser.capitals:
            yield f"{left}, ruled from {loser.capitals[0].title}."
        else:
            yield f"{left}, and no capital."
        if ordered := self._first(events.PalaceOrdered):
            yield f"{ordered.city} starts to build a Palace."

    def _attacker(self) -> Iterator[str]:
        plunder, taken = self._first(events.Plundered), self._first(events.AdvanceTaken)
        if plunder is None or plunder.attacker.slot == tables.BARBARIANS:
            return
        gains = f"plunder {plunder.gold:,} gold" if plunder.gold else "plunder no gold"
        if taken and taken.advance:
            gains += f", and learn {taken.advance}"
        yield f"The {plunder.attacker} {gains}."
