"""The big things that happened between two saves of a game."""

from civformats.history import Kind
from civtools.jobs.history.history import Happening, told_with_wars
from civtools.jobs.history.wars import past_wars
from civtools.model.save import Save
from civtools.rules.log import shared_entries

_BIG = ("civil_war", Kind.CIV_DESTROYED.name.lower(), Kind.CITY_CAPTURED.name.lower())


def is_big(event: Happening) -> bool:
    return event.kind in _BIG or (event.kind == Kind.CITY_FOUNDED.name.lower() and not event.civs)


def news_between(old: Save, new: Save) -> list[Happening]:
    """List the civil wars, then the civs' ends, then the cities taken and destroyed."""
    owners = ([city.owner for city in save.cities] for save in (old, new))
    is_quiet = old.history_bytes == new.history_bytes and next(owners) == next(owners)
    if is_quiet or old.game.map_seed != new.game.map_seed or old.game.turn > new.game.turn:
        return []
    events = list(filter(is_big, told_with_wars(new, shared_entries(old, new))))
    if any(event.war for event in events):
        ended = slots_that_changed_hands([event for event in events if not event.war])
        known = {(war.rebels, old.civs[war.rebels].tribe) for war in past_wars(old)}
        events = [
            event
            for event in events
            if not event.war
            or event.war.rebels in ended
            or (event.war.rebels, new.civs[event.war.rebels].tribe) not in known
        ]
    return sorted(events, key=lambda event: (*_BIG, event.kind).index(event.kind))


def slots_that_changed_hands(news: list[Happening]) -> set[int]:
    """Find the civ slots whose tribe has ended, or that rebels have taken."""
    return {slot for event in news if event.kind in _BIG[:2] for slot in event.civs[:1]}
