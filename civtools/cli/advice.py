"""What to type next, for each kind of error that the command line has a way out of."""

from civtools.common.errors import CivError, Code

_ADVICE: dict[Code, str] = {
    "changed": "Run the command again, on the game as it is now",
    "cut-off": "`civtools undo` brings back the game as it was before",
    "damaged-save": "Run `civtools check` on it",
    "exists": "Add --force to replace it",
    "foreign-city": "`civtools replay` captures cities",
    "ignores-differ": "Give the --ignore to use, or start a new journal",
    "incomplete": "Fix that, or select the state files with --files",
    "is-backup": "Write a new file with -o",
    "needs-secret": "Set CIVTOOLS_SECRET, or give --secret",
    "no-tick": "Give --tick, --tick-pattern or --tick-field",
    "one-state": "Give its folder, or use `civtools diff`",
    "several-games": "Pick one with --game",
    "stale-counters": "Run `civtools recount` first",
    "tick-recorded": "If the game was loaded again, add --reloaded, which withdraws that tick "
    "and all later ones",
    "which-backup": "Name the one to bring back with --from",
    "which-tick": "Name the tick with --tick-field, or with --tick-pattern as in 'T(\\d+)'.\n"
    "A pattern can name its groups: hex, countdown, or year, month and day.\n"
    "If only some of the files are states, select them with --files",
    "would-damage": "--raw sets the field alone",
}
_ADVICE_BY_SUBCODE = {
    "contradicted-order": "If the names rotate, use --tick-field.\n"
    "If they are right, confirm them with --tick-pattern, as in 'T(\\d+)'",
    "missing-ticks": "To compare only the remaining ticks, add --no-strict",
}


def advice_for(error: CivError) -> str | None:
    """Return the sentence that says how to fix an error, if there is one."""
    advice = _ADVICE_BY_SUBCODE.get(error.subcode) or _ADVICE.get(error.code)
    return advice and f"{advice}."
