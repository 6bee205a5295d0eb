"""Repairs to the fields of the game, its event log and its civs."""

from civformats.editions import ENGLISH, WINDOWS
from civformats.history import ENTRIES, Entry, Kind, read_entries, readable_length
from civtools.editing.repair import cross_checks
from civtools.model import tables
from civtools.model.calendar import turn_of, year_of
from civtools.rules.advances import first_to_learn
from civtools.rules.arithmetic import word
from civtools.rules.counters import recount_civ
from civtools.rules.endings import civs_in_flight, has_ended
from civtools.rules.first_turn import advance_to_first_turn
from civtools.rules.founding import tribe_that_named
from civtools.rules.great_library import prevent_overflow
from civtools.rules.land_paths import write_land_paths
from civtools.rules.spawn import OTHER_TRIBE, write_tribe_names
from civtools.save import Save
from civtools.validation.cross_checks import recorded_advances, swap_bytes
from civtools.validation.finding import Finding

# The game logs a summary at least this often, in turns.
_LONGEST_LOG_GAP = 50
# The advances that a civ starts with are not counted.
_MOST_UNCOUNTED_ADVANCES = 8


def restore_turn(save: Save, _: Finding) -> None:
    """Start a scenario that was never played, or derive a played game's turn from its year."""
    last_logged = _last_logged_turn(save)
    was_played = last_logged > 0 or any(map(any, save.game.power_graph))
    if not was_played:
        advance_to_first_turn(save)
        if save.has_map and not any(map(any, save.game.land_paths)):
            write_land_paths(save)
        return
    turn = turn_of(save.game.year)
    # Once a spaceship is launched, the calendar depends on when that was.
    if turn and turn >= last_logged and not civs_in_flight(save) and not has_ended(save):
        save.game.turn = turn


def restore_calendar(save: Save, finding: Finding) -> None:
    """Set the turn from the year, or the year from the turn, whichever the log confirms."""
    # Once a spaceship is launched, the calendar depends on when that was.
    if finding.severity != "error" or civs_in_flight(save) or has_ended(save):
        return
    last_logged = _last_logged_turn(save)
    possible_turns = range(max(last_logged, 1), last_logged + _LONGEST_LOG_GAP + 1)
    turn = turn_of(save.game.year)
    if turn is not None and turn in possible_turns:
        save.game.turn = turn
    elif save.game.turn in possible_turns:
        save.game.year = year_of(save.game.turn)


def _last_logged_turn(save: Save) -> int:
    return max((entry.turn for entry in save.history), default=0)


def restore_advances(save: Save, finding: Finding) -> None:
    """Restore a civ's advances from their sources, if its count confirms that all have one."""
    civ = save.civs[finding.address[1]]
    advances = recorded_advances(civ) | set(civ.advances)
    count = civ.advance_count - 1 - (save.game.future_techs if civ.is_human else 0)
    if finding.address[-1] == "advances" and 0 <= len(advances) - count <= _MOST_UNCOUNTED_ADVANCES:
        civ.advances.become(advances)


def restore_names(save: Save, finding: Finding) -> None:
    """Restore an AI civ's names from its tribe. Only the English ones are known."""
    if finding.address[0] != "civs" or save.edition not in (ENGLISH, WINDOWS):
        return
    civ = save.civs[finding.address[1]]
    if not civ.is_human and civ.tribe in (civ.slot, civ.slot + OTHER_TRIBE) and civ.slot:
        kept = {field: getattr(civ, field) for field in tables.CIV_NAME_FIELDS}
        write_tribe_names(civ)
        for field, name in kept.items():
            setattr(civ, field, name or getattr(civ, field))


def swap_treasuries(save: Save, _: Finding) -> None:
    """Swap the two bytes of every treasury back, if that gives no negative amount."""
    amounts = [word(swap_bytes(civ.treasury)) for civ in save.civs]
    if min(amounts) >= 0:
        for civ, amount in zip(save.civs, amounts, strict=True):
            civ.treasury = amount


def recount(save: Save, _: Finding) -> None:
    """Count the cities and units of every living civ, as the game does each turn."""
    for civ in save.civs:
        if civ.active:
            recount_civ(civ)


def unbuild_library(save: Save, _: Finding) -> None:
    """Mark a destroyed Great Library as not built."""
    prevent_overflow(save)


def restore_human(save: Save, _: Finding) -> None:
    """Restore the player's civ slot from `human_mask`."""
    if (civ := cross_checks.civ_of_human_mask(save)) and civ.active:
        save.game.human = civ.slot


def restore_human_mask(save: Save, _: Finding) -> None:
    """Set `human_mask` from `human`, unless the civ that it names may be the player's."""
    rival = cross_checks.civ_of_human_mask(save)
    if rival and rival.active:
        # The values of the Windows game's minimap are unknown.
        if not save.has_map or save.is_windows:
            return
        if cross_checks.fit_to_minimap(rival) >= cross_checks.fit_to_minimap(save.human):
            return
    save.game.human_mask.become([save.game.human])


def mark_alive(save: Save, finding: Finding) -> None:
    """Set a civ's bit in `active_mask`."""
    if finding.address[1] == "active_mask":
        save.civs[finding.address[-1]].active = True


def restore_tribe(save: Save, finding: Finding) -> None:
    """Set a slot's tribe from its names. A slot that was never used has no tribe."""
    civ = save.civs[finding.address[1]]
    if civ.is_barbarian or not (civ.in_play or civ.name):
        civ.tribe = tables.NONE
    elif len(tribes := cross_checks.tribes_by_names(civ)) == 1:
        civ.tribe = tribes.pop()


def restore_tribe_mask(save: Save, finding: Finding) -> None:
    """Set `tribe_mask` from the tribe, if the civ's name or its cities' names confirm the tribe."""
    civ = save.civs[finding.address[-1]]
    foundings = (entry.fields() for entry in save.history if entry.kind is Kind.CITY_FOUNDED)
    namers = {tribe_that_named(each.name_id) for each in foundings if each.civ == civ.slot}
    is_confirmed = civ.name == tables.TRIBES[civ.tribe].name or civ.tribe in namers
    if is_confirmed and civ.tribe ^ OTHER_TRIBE not in namers:
        save.game.tribe_mask.set_to(civ.slot, civ.tribe > OTHER_TRIBE)


def count_population(save: Save, finding: Finding) -> None:
    """Recount a civ's population."""
    civ = save.civs[finding.address[1]]
    civ.population = sum(max(city.size, 0) for city in civ.cities)


def restore_log_length(save: Save, _: Finding) -> None:
    """Set the log's length to the end of its entries, unless the entries themselves are damaged."""
    log, length = bytes(save.game.history), save.game.history_length
    entries, end = list(read_entries(log)), readable_length(log)
    if log[end:].strip(b"\0") or not _is_chronological(entries, save):
        return
    shortest_entry = min(entry.size for entry in ENTRIES.values())
    may_have_lost_entries = end + shortest_entry <= length < len(log)
    if not may_have_lost_entries or _covers_whole_game(entries, save):
        save.game.history_length = end


def _is_chronological(entries: list[Entry], save: Save) -> bool:
    turns = [entry.turn for entry in entries]
    return turns == sorted(turns) and max(turns, default=0) <= save.game.turn


def _covers_whole_game(entries: list[Entry], save: Save) -> bool:
    """Return whether every city, wonder and discovery in the save has a log entry."""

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
