"""The tax, science and luxury rates. The save stores the first two, and luxuries get the rest."""

from collections.abc import Collection

from civtools.common.errors import CivError
from civtools.model.save import Civ
from civtools.rules.arithmetic import clamp

RATE_TOTAL = 10


def set_luxury_rate(civ: Civ, luxuries: int, given: Collection[str]) -> None:
    """Set the luxury rate by adjusting science first, unless that is among the `given` fields."""
    if not 0 <= luxuries <= RATE_TOTAL:
        raise CivError(f"{luxuries} is out of range: expected 0..{RATE_TOTAL}", "bad-value")
    rest = RATE_TOTAL - luxuries
    if "tax_rate" not in given:
        tax = min(civ.tax_rate, rest)
        if "science_rate" in given:
            tax = rest - civ.science_rate
        civ.tax_rate = max(tax, 0)
    if "science_rate" not in given:
        civ.science_rate = max(rest - civ.tax_rate, 0)
    if civ.luxury_rate != luxuries:
        total = civ.tax_rate + civ.science_rate + luxuries
        raise CivError(
            f"the {civ.possessive} three rates add up to {total}, not {RATE_TOTAL}", "bad-value"
        )


def require_rates_fit(civ: Civ, was: Civ) -> None:
    """Refuse tax and science rates that an edit has raised above 100% in total."""
    total = civ.tax_rate + civ.science_rate
    if total > max(RATE_TOTAL, was.tax_rate + was.science_rate):
        fix = f"science_rate={10 * (RATE_TOTAL - civ.tax_rate)}%"
        if civ.tax_rate == was.tax_rate:
            fix = f"tax_rate={10 * (RATE_TOTAL - civ.science_rate)}%"
        cause = (
            f"the {civ.possessive} tax_rate and science_rate add up to {10 * total}%, "
            f"above {10 * RATE_TOTAL}%; also set civs.{civ.slot}.{fix}"
        )
        raise CivError(cause, "bad-value", path=f"civs.{civ.slot}.tax_rate")


def rates_with(civ: Civ, name: str, tenths: int) -> dict[str, int]:
    """Return the tax and science rates after setting one rate. Luxuries are adjusted first."""
    rest = RATE_TOTAL - tenths
    if name == "tax_rate":
        return {"tax_rate": tenths, "science_rate": clamp(civ.science_rate, 0, rest)}
    if name == "science_rate":
        return {"tax_rate": clamp(civ.tax_rate, 0, rest), "science_rate": tenths}
    tax = clamp(civ.tax_rate, 0, rest)
    return {"tax_rate": tax, "science_rate": rest - tax}
