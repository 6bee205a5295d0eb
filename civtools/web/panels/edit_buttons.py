"""The buttons for the larger edits, which come from the table in `editing/verbs.py`."""

from collections.abc import Mapping, Sequence

from civtools.editing.commands import EDITS
from civtools.editing.registry import ArgumentKind, EditCommand, Target
from civtools.model.save import Civ
from civtools.web.panels import blocks
from civtools.web.protocol_blocks import Block, Step

# What a panel shows, as the arguments of an edit: a unit is `{"civ": 1, "unit": 4}`.
KnownArguments = Mapping[ArgumentKind, str | int]
_RARE = ("survey",)


def edit_buttons(
    subject: Target, known: KnownArguments, links: Sequence[Block] = ()
) -> list[Block]:
    """Make a button for each edit that is meant for a `subject`, and has a `button` in the table.

    The panel's own `links` follow them. The edit that removes the subject comes last of all.
    """
    buttons: list[Block] = []
    removals: list[Block] = []
    for verb in EDITS.values():
        if verb.target != subject or not verb.button:
            continue
        step = _step(verb, known)
        if verb.name == f"remove-{subject}":
            # The panel that it stands on would have nothing left to show.
            removals.append(blocks.action(verb.button, step, then={"name": "game"}))
        elif verb.name in _RARE:
            buttons.append(blocks.technical(blocks.action(verb.button, step)))
        else:
            buttons.append(blocks.action(verb.button, step))
    return [*buttons, *links, *removals]


def _step(verb: EditCommand, known: KnownArguments) -> Step:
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


def wish_buttons(civ: Civ) -> Block:
    """Make the buttons for the common wishes of whoever plays a civ."""
    whose = "my" if civ.is_human else "their"
    railroad = ["patch", f"civs.{civ.slot}.land.railroad=true"]
    buttons = [
        blocks.action(f"Upgrade all {whose} units", ["upgrade", civ.slot]),
        blocks.action(f"Railroad {whose} land", railroad),
        blocks.action("Clean the pollution", ["clean-pollution"]),
    ]
    # The computer places its own citizens.
    if civ.is_human:
        buttons.append(blocks.action("Calm my cities", ["calm", "human"]))
    return blocks.row(*buttons)
