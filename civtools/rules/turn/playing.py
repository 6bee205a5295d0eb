"""What happens if the player loads a save, and ends the turn without doing anything."""

from civtools.model.save import SaveData
from civtools.rules.great_library import will_overflow
from civtools.rules.turn.city_turn import take_turn
from civtools.rules.turn.closing import close_turn, let_units_act, report_units_in_danger
from civtools.rules.turn.resuming import cut_treasury, resume
from civtools.rules.turn.risks import Risk, accidents, disasters
from civtools.rules.turn.turn import Turn
from civtools.storage.names import is_autosave


def play_next_turn(saved: SaveData) -> tuple[Turn, list[Risk]]:
    """Play a copy of a save until the human's cities have had their next turn."""
    turn = resume(saved)
    # The game goes by the file's name alone.
    loads_as_autosave = saved.path is not None and is_autosave(saved.path.name)
    let_units_act(turn, loads_as_autosave)
    report_units_in_danger(turn, loads_as_autosave)
    risks = [risk for city in turn.human.cities for risk in disasters(city)]
    close_turn(turn)
    for city in turn.human.cities:
        if economy := take_turn(turn, city):
            risks += accidents(economy)
    cut_treasury(turn.human)
    if will_overflow(saved) or will_overflow(turn.save):
        turn.emit("library_bug")
    return turn, risks
