"""What the next advance costs, which are on offer, and making a discovery."""

from civtools.model import tables
from civtools.model.ids import Advance, Difficulty
from civtools.model.save import Civ, SaveData
from civtools.rules.advances import first_to_learn, grant, open_advances
from civtools.rules.arithmetic import clamp, divide
from civtools.rules.turn.turn import Turn


def era_factor(save: SaveData) -> int:
    """Return the factor for the cost of advances, which doubles from 1 AD on."""
    return 1 if save.game.year < 0 else 2


def research_cost(save: SaveData, surcharge: int = 0) -> int:
    """Return the size of the box in the science report."""
    known = save.human.advance_count
    each = max(6 + 2 * save.game.difficulty + surcharge, 11 - known)
    return era_factor(save) * known * each


def bulbs_needed(save: SaveData, surcharge: int = 0) -> int:
    """Return the bulbs at which the advance is discovered. An exactly full box is not enough."""
    return research_cost(save, surcharge) + era_factor(save)


def surcharge_at(save: SaveData, turn: int) -> int:
    """Return the surcharge that the game sets every 50 turns if the leading civ is far ahead."""
    if save.game.year < 0:
        return 0
    most_advances = max(civ.advance_count for civ in save.civs.nations)
    return clamp(most_advances - divide(turn, 9), 0, 6)


def advances_on_offer(human: Civ) -> list[int]:
    """Return the advances that the science adviser offers. Above Chieftain, some are withheld."""
    candidates = open_advances(human)
    if not candidates:
        return [Advance.FUTURE_TECH]
    if human.save.game.difficulty == Difficulty.CHIEFTAIN:
        return candidates
    further = [each for each in candidates[2:] if (each - human.advance_count) % 3]
    return [*candidates[:2], *further]


def must_start_over(human: Civ) -> bool:
    """Return whether the game will discard the bulbs and ask what to research."""
    researching = human.save.game.researching
    if researching == tables.NONE:
        return human.bulbs != 0
    return human.knows(researching)


def pick_advance(turn: Turn) -> None:
    """Choose what to research. The game asks the player; this takes the first advance offered."""
    choice = advances_on_offer(turn.human)[0]
    turn.save.game.researching = int(choice)
    turn.emit("picks", subject=tables.ADVANCES[choice])


def discover(turn: Turn) -> None:
    """Grant the player the advance being researched, and choose the next one."""
    game, human = turn.save.game, turn.human
    advance = game.researching
    if advance == Advance.FUTURE_TECH:
        game.add("future_techs", 1)
        human.add("advance_count", 1)
        if not first_to_learn(turn.save, advance):
            game.discoverer[advance] |= human.slot
        turn.emit("discovers", subject=advance.title)
    elif advance != tables.NONE and not human.knows(advance):
        grant(turn.simulation, human, advance, tables.OWN_RESEARCH)
        turn.emit("discovers", subject=advance.title)
    pick_advance(turn)
