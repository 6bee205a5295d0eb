"""The hint that follows an error: what to type next."""

from civtools.common.errors import CivError, Code

_ADVICE: dict[Code, str] = {
    "changed": "run the command again to apply it to the current file",
    "cut-off": "to restore the previous save, run: civtools undo SAVE",
    "damaged-save": "to see the damage, run: civtools check SAVE",
    "exists": "add --force to replace it",
    "foreign-city": "to capture a city, use civtools replay",
    "ignores-differ": "specify the rules with --ignore, or start a new journal",
    "incomplete": "fix the cause, or select the state files with --files",
    "is-backup": "write a new file with -o",
    "needs-secret": "set CIVTOOLS_SECRET, or give --secret",
    "no-tick": "give --tick, --tick-pattern or --tick-field",
    "one-state": "give its folder instead, or compare two states with civtools diff",
    "several-games": "choose one with --game",
    "stale-counters": "update the counters first: civtools recount SAVE --in-place",
    "tick-recorded": "if the game was reloaded, add --reloaded. That withdraws this tick "
    "and all later ones",
    "which-backup": "choose a backup with --from",
    "which-tick": "name the tick with --tick-field, or with --tick-pattern as in 'T(\\d+)'\n"
    "a pattern can name its groups: hex, countdown, or year, month and day\n"
    "if only some of the files are states, select them with --files",
    "would-damage": "to set only this field anyway, use civtools patch with --raw",
}
_ADVICE_BY_SUBCODE = {
    "contradicted-order": "if the names rotate, use --tick-field\n"
    "if they are right, confirm them with --tick-pattern, as in 'T(\\d+)'",
    "missing-in-batch": "to skip the edits that do not apply to a save, add --skip-missing",
    "needs-raw": "to apply it, add --raw",
    "no-world": "add --random, --map FILE or --civ TRIBE@X,Y",
    "missing-ticks": "to compare only the remaining ticks, add --no-strict",
}


def advice_for(error: CivError) -> str:
    """Return the lines that say how to fix an error, or an empty string."""
    return _ADVICE_BY_SUBCODE.get(error.subcode) or _ADVICE.get(error.code, "")
