"""Reading and appending to the game's event log."""

from collections import defaultdict
from itertools import takewhile

from civformats.history import ENTRIES, NOBODY, Entry, Kind, build_entry
from civformats.sve import HISTORY_SIZE
from civtools.model.save import City, SaveData


def log(save: SaveData, kind: Kind, **payload: int) -> None:
    """Append an entry to the log, unless it is full."""
    game = save.game
    entry = build_entry(kind, game.turn, **payload)
    if game.history_length + len(entry) < HISTORY_SIZE:
        for index, byte in enumerate(entry, start=game.history_length):
            game.history[index] = byte
        game.history_length += len(entry)


def log_city(kind: Kind, civ: int, city: City) -> None:
    log(city.save, kind, civ=civ, name_id=city.name_id, x=city.x, y=city.y)


def endings_by_slot(save: SaveData) -> defaultdict[int, list[Entry]]:
    """Return, for each slot, the entries that record the destruction of its civ."""
    endings = defaultdict(list)
    for entry in save.history:
        if entry.kind is Kind.CIV_DESTROYED:
            endings[entry.fields().civ].append(entry)
    return endings


def is_full(save: SaveData) -> bool:
    """Return whether the log may have dropped an entry."""
    return save.game.history_length + max(entry.size for entry in ENTRIES.values()) >= HISTORY_SIZE


def is_city_loss(entry: Entry) -> bool:
    """Return whether an entry records a captured or destroyed city."""
    is_razing = entry.kind is Kind.CITY_FOUNDED and entry.fields().civ == NOBODY
    return is_razing or entry.kind is Kind.CITY_CAPTURED


def has_city_loss(save: SaveData) -> bool:
    """Return whether the log records any captured or destroyed city."""
    return any(map(is_city_loss, save.history))


def shared_entries(old: SaveData, new: SaveData) -> int:
    """Return the number of leading entries that two logs have in common."""
    pairs = zip(old.history, new.history, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
