"""The hint that follows an error: what to type next."""

from civtools.common.errors import CivError, Code

_ADVICE: dict[Code, str] = {
    "changed": "Run the command again to apply it to the current file.",
    "cut-off": "To restore the previous save, run: civtools undo SAVE",
    "damaged-save": "To see the damage, run: civtools check SAVE",
    "exists": "Add --force to replace it.",
    "foreign-city": "To capture a city, use civtools replay.",
    "ignores-differ": "Specify the rules with --ignore, or start a new journal.",
    "incomplete": "Fix the cause, or select the state files with --files.",
    "is-backup": "Write a new file with -o.",
    "needs-secret": "Set CIVTOOLS_SECRET, or give --secret.",
    "no-tick": "Give --tick, --tick-pattern or --tick-field.",
    "one-state": "Give its folder instead, or compare two states with civtools diff.",
    "several-games": "Choose one with --game.",
    "stale-counters": "Update the counters first: civtools recount SAVE --in-place",
    "tick-recorded": "If the game was reloaded, add --reloaded. That withdraws this tick "
    "and all later ones.",
    "which-backup": "Choose a backup with --from.",
    "which-tick": "Name the tick with --tick-field, or with --tick-pattern as in 'T(\\d+)'.\n"
    "A pattern can name its groups: hex, countdown, or year, month and day.\n"
    "If only some of the files are states, select them with --files.",
    "would-damage": "To set only this field anyway, use civtools patch with --raw.",
}
_ADVICE_BY_SUBCODE = {
    "contradicted-order": "If the names rotate, use --tick-field.\n"
    "If they are right, confirm them with --tick-pattern, as in 'T(\\d+)'.",
    "no-world": "Add --random, --map FILE or --civ TRIBE@X,Y.",
    "missing-ticks": "To compare only the remaining ticks, add --no-strict.",
}


def advice_for(error: CivError) -> str | None:
    """Return the sentence that says how to fix an error, if there is one."""
    return _ADVICE_BY_SUBCODE.get(error.subcode) or _ADVICE.get(error.code)
