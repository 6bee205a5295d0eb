"""The `edit` command, with a subcommand for each edit in the registry."""

from difflib import get_close_matches
from itertools import takewhile
from pathlib import Path

import click

from civtools.cli.editing import edits_a_save
from civtools.cli.shorthand import looks_like_file
from civtools.common.shells import command_line
from civtools.common.wording import join_and, printable
from civtools.editing.commands import EDITS, edit
from civtools.editing.registry import EditCommand, Parameter
from civtools.editing.session import Edited

_METAVARS = {"tile": "X,Y", "unit_type": "TYPE", "city_or_civ": "CITY|CIV"}
_LONGEST_NAME = 80


class _Edits(click.Group):
    """A group that accepts the save either before or after the edit's name."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Parse the command line, with the edit's name moved to the front."""
        if args and args[0] not in EDITS and looks_like_file(args[0]):
            file, *rest = args
            if not rest or rest[0].startswith("-"):
                editor = printable(command_line("civtools", "open", file))
                raise click.UsageError(f"No edit given.\nTo open the editor, run: {editor}", ctx)
            args = [rest[0], file, *rest[1:]]
        if args and args[0] not in EDITS and not (args[0].startswith("-") or ctx.resilient_parsing):
            raise click.UsageError(_unknown_edit_message(args[0], args[1:]), ctx)
        return super().parse_args(ctx, args)


def _unknown_edit_message(name: str, rest: list[str]) -> str:
    """Return an error that suggests a similar edit, or else the equivalent `patch` command."""
    typed = name[:_LONGEST_NAME]
    problem = f"Unknown edit {typed!r}."
    similar = [each for each in EDITS if typed.lower() in each.split("-")]
    if similar := similar or get_close_matches(typed.lower(), EDITS, n=2, cutoff=0.75):
        return f"{problem}\nDid you mean {join_and(similar, 'or')}?"
    file = rest.pop(0) if rest and looks_like_file(rest[0]) else "SAVE"
    values = list(takewhile(lambda word: not word.startswith("-"), rest))
    if "=" in name:
        words = [name, *rest]
    elif len(values) == 1:
        words = [f"{name}={values[0]}", *rest[1:]]
    else:
        words = ["PATH=VALUE"]
    fix = printable(command_line("civtools", "patch", file, *words))
    return f"{problem}\nTo set a value, run: {fix}"


@click.group("edit", cls=_Edits)
def command() -> None:
    """Make a larger edit, such as giving away a city.

    Each edit keeps the save consistent. To set a single value, use `patch`.

    \b
    Example:
      civtools edit give-city DEMO.SVE Sparta Romans
    """


def _subcommand(declared: EditCommand) -> click.Command:
    def run(file: Path, **given: object) -> Edited:
        return edit(file, declared.name, [given[argument.name] for argument in declared.arguments])

    example = f"civtools edit {declared.name} DEMO.SVE {declared.example}".strip()
    text = f"{declared.description}\n\n\b\nExample:\n  {example}"
    summary = declared.description.splitlines()[0]
    subcommand = click.command(declared.name, help=text, short_help=summary)(edits_a_save(run))
    # The edit's own parameters come after the save, and before the shared options.
    subcommand.params[1:1] = map(_click_parameter, declared.arguments)
    return subcommand


def _click_parameter(parameter: Parameter) -> click.Parameter:
    option = f"--{parameter.name.replace('_', '-')}"
    if parameter.kind == "flag":
        return click.Option([option], is_flag=True, help=parameter.help)
    value_type = int if parameter.kind in ("number", "unit") else str
    metavar = _METAVARS.get(parameter.kind, parameter.kind.upper())
    if parameter.is_option:
        return click.Option(
            [option],
            type=value_type,
            default=parameter.default,
            show_default=bool(parameter.default),
            metavar=metavar,
            help=parameter.help,
        )
    if parameter.takes_several:
        return click.Argument([parameter.name], metavar=f"{metavar}...", nargs=-1, required=True)
    if parameter.required:
        return click.Argument([parameter.name], type=value_type, metavar=metavar)
    return click.Argument([parameter.name], type=value_type, default=parameter.default)


for each in EDITS.values():
    command.add_command(_subcommand(each))
