"""Finding the true length of a damaged event log."""

from civformats.history import ENTRIES, read_entries, readable_length
from civtools.model.save import Save


def mend_length(save: Save) -> None:
    """Set the log's length to the end of its entries, unless that could drop or invent one."""
    log, length = bytes(save.game.history), save.game.history_length
    end = readable_length(log)
    if (not log[end:].strip(b"\0") and _is_chronological(save, log)) or (
        0 <= end < length <= len(log) and not _may_hold_an_entry(log[:length], end)
    ):
        save.game.history_length = end


def _is_chronological(save: Save, log: bytes) -> bool:
    turns = [entry.turn for entry in read_entries(log)]
    return turns == sorted(turns) and max(turns, default=0) <= save.game.turn


def _may_hold_an_entry(log: bytes, end: int) -> bool:
    """One may start before `end` too, where damage has made the entry ahead of it seem longer."""
    longest = max(entry.size for entry in ENTRIES.values())
    for start in range(max(end - longest, 0), len(log)):
        entry = next(read_entries(log[start : start + longest]), None)
        if entry and (start > end or start + entry.end == len(log)):
            return True
    return False
