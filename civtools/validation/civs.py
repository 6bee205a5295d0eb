"""Whether a civ's rates, tribe, lives and spaceship make sense."""

from collections.abc import Iterator

from civformats.history import Entry, slots_in
from civtools.model import tables
from civtools.model.ids import Government
from civtools.model.save import Civ, SaveData
from civtools.model.spaceship import Spaceship
from civtools.rules.log import endings_by_slot
from civtools.rules.spawn import OTHER_TRIBE
from civtools.validation.finding import Finding


def verify_nations(save: SaveData) -> Iterator[Finding]:
    """Find civs whose rates, tribe, endings or spaceship make no sense."""
    endings = endings_by_slot(save)
    for civ in save.civs.nations:
        yield from _verify_lives(civ, endings[civ.slot])
        if civ.active:
            yield from _verify_living(civ)
            yield from _verify_spaceship(civ)


def _verify_living(civ: Civ) -> Iterator[Finding]:
    if min(civ.tax_rate, civ.science_rate, civ.luxury_rate) < 0 and not _has_just_reset_tax(civ):
        rates = f"tax {civ.tax_rate} and science {civ.science_rate}"
        message = f"The {civ.title} have {rates}, and there are 10 tenths to share"
        yield Finding("civ-rates", ("civs", civ.slot, "tax_rate"), message)
    if civ.population == -1:
        message = f"The {civ.possessive} population is -1: taking a city of theirs crashes the game"
        yield Finding("fatal-population", ("civs", civ.slot, "population"), message)


def _has_just_reset_tax(civ: Civ) -> bool:
    """Every 8 turns the computer resets its tax alone. It sets both rates anew a turn later."""
    is_early_government = civ.government in (Government.ANARCHY, Government.DESPOTISM)
    return not civ.is_human and is_early_government and (civ.tax_rate, civ.science_rate) == (4, 7)


def _verify_lives(civ: Civ, endings: list[Entry]) -> Iterator[Finding]:
    is_second = (civ.tribe > OTHER_TRIBE) != (civ.slot in civ.save.game.tribe_mask)
    # Rebels change a slot's tribe with no entry in the log, and leave the mask as it falls.
    is_first_life = civ.active and not endings and civ.tribe in (civ.slot, civ.slot + OTHER_TRIBE)
    if is_first_life and is_second and not civ.inherited_advances:
        first = tables.TRIBES[civ.tribe ^ OTHER_TRIBE].name
        message = f"The {civ.title} hold slot {civ.slot}, but tribe_mask gives it to the {first}"
        yield Finding("tribe-mask", ("game", "tribe_mask", civ.slot), message)
    # A slot is reborn with no entry. If it loses its Settlers, the barbarians get the credit.
    if len(endings) > 1 and endings[-1].fields().destroyer != tables.BARBARIANS:
        earlier, last = endings[-2:]
        is_unexplained = earlier.turn == last.turn or len(endings) > 1 + (civ.active or is_second)
        between = (entry for entry in civ.save.history if earlier.end <= entry.offset < last.offset)
        if is_unexplained and not any(civ.slot in slots_in(entry) for entry in between):
            turns = f"in turn {earlier.turn} and again in turn {last.turn}"
            message = f"The log has the {civ.title} destroyed {turns}, with no life in between"
            address = ("history", civ.save.history.index(last))
            yield Finding("destroyed-twice", address, message)


def _verify_spaceship(civ: Civ) -> Iterator[Finding]:
    if f"launched_{civ.slot}" not in civ.save.game.spaceship_flags:
        return
    if not Spaceship.of(civ).has_parts:
        message = f"The {civ.title} have launched a spaceship that has no parts"
        yield Finding("spaceship-empty", ("civs", civ.slot, "spaceship"), message)
