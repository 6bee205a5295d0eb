"""What happens if the player loads a save, and ends the turn without doing anything."""

import re

from civtools.model.save import Save
from civtools.rules.turn.city_turn import take_turn
from civtools.rules.turn.closing import close_turn, let_units_act
from civtools.rules.turn.resuming import cut_treasury, resume
from civtools.rules.turn.risks import Risk, accidents, disasters
from civtools.rules.turn.turn import Turn

_AUTOSAVE_NAME = re.compile("CIVIL[4-9]", re.IGNORECASE)


def is_autosave(save: Save) -> bool:
    """Tell whether the game loads a save as an autosave. It goes by the file's name alone."""
    return save.path is not None and bool(_AUTOSAVE_NAME.fullmatch(save.path.stem))


def play_next_turn(saved: Save) -> tuple[Turn, list[Risk]]:
    """Play a copy of a save until the human's cities have had their next turn."""
    turn = resume(saved)
    let_units_act(turn, is_autosave(saved))
    risks = [risk for city in turn.human.cities for risk in disasters(city)]
    close_turn(turn)
    for city in turn.human.cities:
        if economy := take_turn(turn, city):
            risks += accidents(economy)
    cut_treasury(turn.human)
    return turn, risks
