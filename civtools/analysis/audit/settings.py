"""The rules on what is chosen before a game starts."""

from civtools.analysis.audit.evidence import Evidence
from civtools.analysis.audit.rule import Objections, Rules
from civtools.common.wording import join_and
from civtools.model.ids import UnitId
from civtools.model.stock_units import STOCK_UNITS

RULES = Rules[Evidence]()
_RULE_FLAGS = 15


@RULES.impossible()
def start_setting(evidence: Evidence) -> Objections:
    """Find settings that the game's menus do not offer."""
    game = evidence.game
    if game.rule_flags != _RULE_FLAGS:
        yield (
            "game.rule_flags",
            f"The rule flags are {game.rule_flags}, and the game always sets {_RULE_FLAGS}.",
        )
    civs = game.opponents + 1
    if not 3 <= civs <= 7:
        yield "game.opponents", f"It is a game of {civs} civs, and the game offers 3 to 7."
    if not 1 <= game.human <= civs:
        yield (
            "game.human",
            f"The human plays the {evidence.human.title}, in slot {game.human}, "
            f"but a game of {civs} civs offers only slots 1 to {civs}.",
        )


@RULES.impossible()
def unit_table(evidence: Evidence) -> Objections:
    """Find unit types whose numbers are not the game's."""
    for unit_type in evidence.save.unit_types:
        stock = STOCK_UNITS[unit_type.slot]._asdict()
        changes = [
            f"{field} {int(getattr(unit_type, field))} in place of {number}"
            for field, number in stock.items()
            if getattr(unit_type, field) != number
        ]
        if changes:
            yield (
                f"unit_types.{unit_type.slot}",
                f"The unit type {UnitId(unit_type.slot).title} has {join_and(changes)}. "
                "Play never changes that, but a modded game has it so too.",
            )
