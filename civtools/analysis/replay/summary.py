"""The sentences that summarize a capture, and the phrases that the forecast shares with them.

Each sentence is derived from an event or from the resulting save.
"""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from civtools.common.wording import join_and, join_some, pluralize
from civtools.model import tables
from civtools.output.document import Span, Text
from civtools.rules import events
from civtools.save import Save

E = TypeVar("E")


def civ_span(civ: events.CivRef) -> Span:
    """Return a civ's name, in its color."""
    return Span(civ.name, civ=civ.slot, path=f"civs.{civ.slot}")


def city_span(city: events.CityRef) -> Span:
    """Return a city's name, linked to its record and its tile."""
    return Span(city.name, places=[city.position], path=f"cities.{city.slot}")


def city_list(cities: Sequence[events.CityRef]) -> Text:
    """Return the names of some cities, separated by commas."""
    parts: list[Text] = [part for city in cities for part in (", ", city_span(city))]
    return parts[1:]


def why_no_city(divided: events.CitiesHandedOver) -> str:
    """Explain why the rebels get none of the loyalists' cities."""
    if divided.cities:
        return f"their only one, {divided.cities[0]}, is the captured city"
    if divided.population <= 0:
        return f"the split uses the loyalists' stored population, which is {divided.population}"
    return "all cities are too close to the capital"


def describe_undefined(event: events.Undefined) -> str:
    """Describe a situation in which the replay differs from the game."""
    return f"{event.situation}. In the game, {event.in_game}. In the replay, {event.outcome}."


def chance_of_winning(duels: Sequence[events.Duel]) -> str:
    """Describe a unit's chance against a city's best defender."""
    first = duels[0]
    defender = f"the defending {first.defender.name}"
    if len(duels) > 1:
        defender = f"the {first.defender.name}, the first of {len(duels)} defenders"
    return f"{first.chance:.0%} chance to beat {defender}"


class Summary:
    """The sentences that summarize one capture."""

    def __init__(self, emitted: Sequence[events.Event], after: Save) -> None:
        self._events = emitted
        self._after = after
        self._staged = next(event for event in emitted if isinstance(event, events.Staged))

    def _first(self, kind: type[E]) -> E | None:
        return next((event for event in self._events if isinstance(event, kind)), None)

    def headline(self) -> Iterator[str]:
        """Yield what happened to the city, to its owner, and to the civ in the rebels' slot."""
        staged = self._staged
        verb = "destroy" if self._first(events.Razed) else "take"
        if bought := self._first(events.Revolt):
            yield f"The {staged.attacker} buy {staged.city} for {bought.price:,} gold, in a revolt."
        else:
            yield f"The {staged.attacker} {verb} {staged.city}."
            yield self._civil_war()
        yield from self.rebel_slot_warnings()
        if destroyed := self._first(events.CivDestroyed):
            yield f"The {destroyed.civ} are destroyed."

    def consequences(self) -> Iterator[str]:
        """Yield what each side gets, and where the game's own behavior is undefined."""
        yield from self._rebels()
        yield from self._loser()
        yield from self._attacker()
        yield from self.undefined_behavior()

    def undefined_behavior(self) -> list[str]:
        """Return the situations in which the replay differs from the game."""
        undefined = (event for event in self._events if isinstance(event, events.Undefined))
        # The same case can occur for many units or advances.
        return list({event.case: describe_undefined(event) for event in undefined}.values())

    def obstacles(self) -> list[str]:
        """Return what prevented a civil war."""
        reasons = ["a revolt never starts one"] if self._staged.is_revolt else []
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

    def rebel_slot_warnings(self) -> Iterator[str]:
        """Yield what happens to a civ whose slot the game treats as free."""
        slot, chosen = self._first(events.RebelSlot), self._first(events.TribeChosen)
        if slot is None or slot.civ is None:
            return
        is_renamed = chosen is not None and chosen.rebels.name != slot.civ.name
        renamed = f" are renamed the {chosen.rebels}, and" if chosen and is_renamed else ""
        if slot.fails:
            yield f"The rebel slot is yours, so the Windows game marks the {slot.civ} as dead."
        elif slot.is_human:
            yield f"You become the rebels: the {slot.civ}{renamed} keep their units."
        elif slot.has_cities:
            yield (
                f"The {slot.civ}{renamed} keep their cities but lose their units, "
                "because the game treats their slot as free."
            )
        elif slot.alive:
            yield f"The {slot.civ} are wiped out, because the game treats their slot as free."

    def _rebels(self) -> Iterator[str]:
        divided, gold = self._first(events.CitiesHandedOver), self._first(events.GoldShared)
        units, vendetta = self._first(events.UnitsSorted), self._first(events.Vendetta)
        if not (divided and gold and units and vendetta):
            return
        # With two Palaces, the captured city itself can go to the rebels just before the capture.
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
            gains += f" and learn {taken.advance}"
        yield f"The {plunder.attacker} {gains}."
