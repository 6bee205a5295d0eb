from collections import defaultdict

from civformats.history import Entry, Kind, build_entry
from civformats.sve import HISTORY_SIZE
from civtools.model.save import City, Save


def log(save: Save, kind: Kind, **payload: int) -> None:
    """Append to the history, unless it is full."""
    game = save.game
    entry = build_entry(kind, game.turn, **payload)
    if game.history_length + len(entry) < HISTORY_SIZE:
        for index, byte in enumerate(entry, start=game.history_length):
            game.history[index] = byte
        game.history_length += len(entry)


def log_city(kind: Kind, civ: int, city: City) -> None:
    log(city.save, kind, civ=civ, name_id=city.name_id, x=city.x, y=city.y)


def endings_by_slot(save: Save) -> defaultdict[int, list[Entry]]:
    """List, for each slot, the entries in which its tribe is destroyed."""
    endings = defaultdict(list)
    for entry in save.history:
        if entry.kind is Kind.CIV_DESTROYED:
            endings[entry.fields().civ].append(entry)
    return endings
