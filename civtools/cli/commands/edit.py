"""`edit`: one command for each row of the table of edits."""

from pathlib import Path

import click

from civtools.cli.editing import edits_a_save
from civtools.editing.declaring import Argument, Verb
from civtools.editing.session import Edited
from civtools.editing.verbs import VERBS
from civtools.jobs.edit import edit

_METAVARS = {"tile": "X,Y", "unit_type": "TYPE", "city_or_civ": "CITY|CIV"}


@click.group("edit")
def command() -> None:
    """Make a larger edit, and keep the save consistent.

    \b
    Example:
      civtools edit give-city DEMO.SVE Sparta Romans
    """


def _command_for(verb: Verb) -> click.Command:
    def run(file: Path, **given: object) -> Edited:
        return edit(file, verb.name, [given[argument.name] for argument in verb.arguments])

    example = f"civtools edit {verb.name} DEMO.SVE {verb.example}".strip()
    text = f"{verb.summary}\n\n\b\nExample:\n  {example}"
    made = click.command(verb.name, help=text)(edits_a_save(run))
    made.params += [_parameter_for(argument) for argument in verb.arguments]
    return made


def _parameter_for(argument: Argument) -> click.Parameter:
    if argument.kind == "flag":
        return click.Option([f"--{argument.name}"], is_flag=True, help=argument.purpose)
    value_type = int if argument.kind in ("number", "unit") else str
    metavar = _METAVARS.get(argument.kind, argument.kind.upper())
    if argument.is_option:
        return click.Option(
            [f"--{argument.name}"],
            type=value_type,
            default=argument.default,
            show_default=True,
            metavar=metavar,
            help=argument.purpose,
        )
    if argument.required:
        return click.Argument([argument.name], type=value_type, metavar=metavar)
    return click.Argument([argument.name], type=value_type, default=argument.default)


for each in VERBS.values():
    command.add_command(_command_for(each))
