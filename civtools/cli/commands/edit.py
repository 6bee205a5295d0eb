"""`edit`: one command for each row of the table of edits."""

from pathlib import Path

import click

from civtools.cli.editing import edits_a_save
from civtools.cli.shorthand import looks_like_file
from civtools.common.naming import unknown_name
from civtools.common.shells import command_line
from civtools.common.wording import printable
from civtools.editing.commands import EDITS, edit
from civtools.editing.registry import Argument, EditCommand
from civtools.editing.session import Edited

_METAVARS = {"tile": "X,Y", "unit_type": "TYPE", "city_or_civ": "CITY|CIV"}


class _Edits(click.Group):
    """The edits. The save may stand before the verb as well as after it."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Read the command line, with the verb moved to the front."""
        if args and args[0] not in EDITS and looks_like_file(args[0]):
            file, *rest = args
            if not rest or rest[0].startswith("-"):
                editor = printable(command_line("civtools", "open", file))
                raise click.UsageError(f"Name an edit, or open the editor: {editor}", ctx)
            args = [rest[0], file, *rest[1:]]
        if args and args[0] not in EDITS and not (args[0].startswith("-") or ctx.resilient_parsing):
            raise unknown_name("edit", args[0], EDITS)
        return super().parse_args(ctx, args)


@click.group("edit", cls=_Edits)
def command() -> None:
    """Make a larger edit, and keep the save consistent.

    \b
    Example:
      civtools edit give-city DEMO.SVE Sparta Romans
    """


def _command_for(verb: EditCommand) -> click.Command:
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


for each in EDITS.values():
    command.add_command(_command_for(each))
