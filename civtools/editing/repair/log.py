"""Finding the true length of the event log."""

from civformats.history import ENTRIES, Entry, Kind, read_entries, readable_length
from civtools.model import tables
from civtools.rules.discovery import first_to_learn
from civtools.save import Save
from civtools.validation.finding import Finding


def mend_length(save: Save, _: Finding) -> None:
    """Set the log's length to the end of its entries, unless the entries are what was damaged."""
    log, length = bytes(save.game.history), save.game.history_length
    entries, end = list(read_entries(log)), readable_length(log)
    if log[end:].strip(b"\0") or not _is_chronological(entries, save):
        return
    shortest_entry = min(entry.size for entry in ENTRIES.values())
    may_have_lost_entries = end + shortest_entry <= length < len(log)
    if not may_have_lost_entries or _tells_the_whole_game(entries, save):
        save.game.history_length = end


def _is_chronological(entries: list[Entry], save: Save) -> bool:
    turns = [entry.turn for entry in entries]
    return turns == sorted(turns) and max(turns, default=0) <= save.game.turn


def _tells_the_whole_game(entries: list[Entry], save: Save) -> bool:
    """Tell whether each city, wonder and discovery of the save has its entry."""

    def logged(kind: Kind, field: str) -> set[int]:
        return {entry.fields()[field] for entry in entries if entry.kind is kind}

    names = {city.name_id for city in save.cities}
    wonders = {wonder for wonder in tables.WONDERS if save.wonders[wonder] != tables.NONE}
    advances = {advance for advance in tables.ADVANCES if first_to_learn(save, advance)}
    return (
        names <= logged(Kind.CITY_FOUNDED, "name_id")
        and wonders <= logged(Kind.WONDER, "wonder")
        and advances <= logged(Kind.ADVANCE, "advance")
    )
