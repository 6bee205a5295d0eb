"""Mending the fields of the whole game and of its civs."""

from civformats.history import Kind
from civtools.analysis.check.finding import Finding
from civtools.editing.repair import witnesses
from civtools.model import tables
from civtools.model.calendar import turn_of
from civtools.model.save import Save
from civtools.rules.endings import civs_in_flight, has_ended
from civtools.rules.founding import tribe_that_named
from civtools.rules.land_paths import write_land_paths
from civtools.rules.opening import open_first_turn
from civtools.rules.spawn import OTHER_TRIBE


def restore_turn(save: Save, _: Finding) -> None:
    """Open a scenario that was never played, or take a played game's turn from its year."""
    last_logged = max((entry.turn for entry in save.history), default=0)
    was_played = last_logged > 0 or any(map(any, save.game.power_graph))
    if not was_played:
        open_first_turn(save)
        if save.has_map and not any(map(any, save.game.land_paths)):
            write_land_paths(save)
        return
    turn = turn_of(save.game.year)
    # Once a spaceship is launched, the calendar depends on when that was.
    if turn and turn >= last_logged and not civs_in_flight(save) and not has_ended(save):
        save.game.turn = turn


def restore_human(save: Save, _: Finding) -> None:
    """Take the human's slot from `human_mask`."""
    if (civ := witnesses.civ_of_human_mask(save)) and civ.active:
        save.game.human = civ.slot


def restore_human_mask(save: Save, _: Finding) -> None:
    """Let `human_mask` follow `human`, unless the civ that it names may be the human's."""
    rival = witnesses.civ_of_human_mask(save)
    if rival and rival.active:
        if not save.has_map:
            return
        if witnesses.fit_to_minimap(rival) >= witnesses.fit_to_minimap(save.human):
            return
    save.game.human_mask.become([save.game.human])


def mark_alive(save: Save, finding: Finding) -> None:
    """Set a civ's bit in `active_mask`."""
    if finding.address[1] == "active_mask":
        save.civs[finding.address[-1]].active = True


def restore_tribe(save: Save, finding: Finding) -> None:
    """Give a slot the tribe that its names stand for. A slot that was never used has none."""
    civ = save.civs[finding.address[1]]
    if civ.is_barbarian or not (civ.in_play or civ.name):
        civ.tribe = tables.NONE
    elif len(tribes := witnesses.tribes_by_names(civ)) == 1:
        civ.tribe = tribes.pop()


def restore_tribe_mask(save: Save, finding: Finding) -> None:
    """Let `tribe_mask` follow the tribe, where its name or the names of its cities bear it out."""
    civ = save.civs[finding.address[-1]]
    foundings = (entry.fields() for entry in save.history if entry.kind is Kind.CITY_FOUNDED)
    namers = {tribe_that_named(each.name_id) for each in foundings if each.civ == civ.slot}
    is_borne_out = civ.name == tables.TRIBES[civ.tribe].name or civ.tribe in namers
    if is_borne_out and civ.tribe ^ OTHER_TRIBE not in namers:
        save.game.tribe_mask.set_to(civ.slot, civ.tribe > OTHER_TRIBE)


def count_population(save: Save, finding: Finding) -> None:
    """Count a civ's population afresh."""
    civ = save.civs[finding.address[1]]
    civ.population = sum(max(city.size, 0) for city in civ.cities)
