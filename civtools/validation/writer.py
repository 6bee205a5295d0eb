"""Whether another program than the DOS game wrote a save."""

from collections.abc import Iterator

from civtools.model.save import SaveData
from civtools.validation.finding import Finding

# The findings that come of the fields which such a program does not keep.
CODES_OF_OTHER_WRITERS = frozenset(
    {
        "civ-tribe",
        "tribe-mask",
        "missing-flag",
        "city-mark",
        "city-workers",
        "city-specialists",
        "continent-numbers",
    }
)


def lacks_starting_fields(save: SaveData) -> bool:
    """Tell whether two fields are empty that the game fills as it starts."""
    return not save.game.rule_flags and not any(any(civ.advance_source) for civ in save.civs)


def is_by_another_program(save: SaveData) -> bool:
    """Tell whether a save lacks its starting fields, and not because sectors were lost."""
    if not lacks_starting_fields(save):
        return False
    # Two blank sectors empty the same fields, and the science rates too, but leave the graph.
    has_rates = any(civ.science_rate for civ in save.civs)
    return has_rates or not any(map(any, save.game.power_graph))


def verify_writer(save: SaveData) -> Iterator[Finding]:
    """Note a save that another program wrote."""
    if is_by_another_program(save):
        message = (
            "Another program wrote this save, most likely the remake CivOne: "
            "it has left fields empty that the DOS game keeps"
        )
        yield Finding("other-writer", ("game", "rule_flags"), message)
