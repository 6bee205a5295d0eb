"""The buttons for the larger edits, which come from the table in `editing/verbs.py`."""

from collections.abc import Mapping, Sequence

from civtools.editing.declaring import ArgumentKind, Subject, Verb
from civtools.editing.verbs import VERBS
from civtools.web.panels import blocks
from civtools.web.protocol_blocks import Block, Step

# What a panel shows, as the arguments of an edit: a unit is `{"civ": 1, "unit": 4}`.
KnownArguments = Mapping[ArgumentKind, str | int]


def edit_buttons(
    subject: Subject, known: KnownArguments, links: Sequence[Block] = ()
) -> list[Block]:
    """Make a button for each edit that is meant for a `subject`, and has a `button` in the table.

    The panel's own `links` follow them. The edit that removes the subject comes last of all.
    """
    buttons: list[Block] = []
    removals: list[Block] = []
    for verb in VERBS.values():
        if verb.meant_for != subject or not verb.button:
            continue
        step = _step(verb, known)
        if verb.name == f"remove-{subject}":
            # The panel that it stands on would have nothing left to show.
            removals.append(blocks.action(verb.button, step, then={"name": "overview"}))
        else:
            buttons.append(blocks.action(verb.button, step))
    return [*buttons, *links, *removals]


def _step(verb: Verb, known: KnownArguments) -> Step:
    """Fill in an edit's arguments. The page asks for a tile, and the rest keep their defaults."""
    unused = dict(known)
    step: list[str | int | None] = [verb.name]
    for argument in verb.arguments:
        if argument.kind in unused:
            step.append(unused.pop(argument.kind))
        elif not argument.required:
            break
        elif argument.kind == "tile":
            step.append(None)
        else:
            raise TypeError(f"{verb.name} can have no button: nothing gives its {argument.name}")
    return step
