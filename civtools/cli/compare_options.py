"""The command-line options that say how states are found and read, and what is ignored."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from civtools.cli.options import FILE, format_option

Command = Callable[..., None]
_OTHER_GAMES = "Options for other games' formats"


def _parse_keys(_: object, __: object, given: tuple[str, ...]) -> list[tuple[str, str]]:
    keys = []
    for text in given:
        path, equals, field = text.rpartition("=")
        if not equals:
            raise click.BadParameter("write PATH=FIELD")
        keys.append((path or ".", field))
    return keys


# By the keyword argument of the library call.
_STATE_OPTIONS = {
    "ignore": click.option(
        "--ignore",
        metavar="PATH",
        multiple=True,
        help="Ignore this path. * matches any key or part of one, and ** any depth.",
    ),
    "ignore_lines": click.option(
        "--ignore-line",
        "ignore_lines",
        metavar="REGEX",
        multiple=True,
        help="Ignore the lines that match.",
    ),
    "masks": click.option(
        "--mask",
        "masks",
        metavar="REGEX",
        multiple=True,
        help="Ignore the part of a line that matches.",
    ),
    "ignore_from": click.option(
        "--ignore-from",
        metavar="FILE",
        type=FILE,
        multiple=True,
        help="Read ignore rules from a file, such as `sync noise` writes.",
    ),
    "unordered": click.option(
        "--unordered", metavar="PATH", multiple=True, help="Ignore the order of this list."
    ),
    "keys": click.option(
        "--key",
        "keys",
        metavar="PATH=FIELD",
        multiple=True,
        callback=_parse_keys,
        help="Pair this list's records by a field.",
    ),
    "key_order": click.option("--key-order", is_flag=True, help="Compare the order of keys too."),
    "format": format_option,
    "decode": click.option(
        "--decode", metavar="COMMAND", help="First convert the file {} to JSON or text."
    ),
}
_FOLDER_OPTIONS = {
    "files": click.option(
        "--files", metavar="GLOB", multiple=True, help="Treat only these files as states."
    ),
    "tick_pattern": click.option(
        "--tick-pattern", metavar="REGEX", help="Find the tick in each file name, as in 'T(\\d+)'."
    ),
    "tick_field": click.option(
        "--tick-field", metavar="PATH", help="Read the tick from this field of each state."
    ),
    "tick_line": click.option(
        "--tick-line", metavar="REGEX", help="Split a log at these lines, as in 'Turn (\\d+)'."
    ),
    "peer_pattern": click.option(
        "--peer-pattern",
        metavar="REGEX",
        help="Find the peer in each file name of a shared folder.",
    ),
    "strict": click.option(
        "--strict/--no-strict",
        default=True,
        show_default=True,
        help="Whether a tick that cannot be compared makes the result inconclusive.",
    ),
}


class GroupedCommand(click.Command):
    """A command whose help lists the options for other games' states in a group of their own."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the options in two groups."""
        for_other_games = _STATE_OPTIONS.keys() - {"ignore", "ignore_from"}
        groups: dict[str, list[tuple[str, str]]] = {"Options": [], _OTHER_GAMES: []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(ctx)):
                groups[_OTHER_GAMES if parameter.name in for_other_games else "Options"].append(row)
        for title, rows in groups.items():
            with formatter.section(title):
                formatter.write_dl(rows)


def _with_options(command: Command, options: dict[str, Any]) -> Command:
    @wraps(command)
    def call_command(**parameters: Any) -> None:
        keywords = {name: parameters.pop(name) for name in options}
        command(keywords=keywords, **parameters)

    for add_option in reversed(options.values()):
        add_option(call_command)
    return call_command


def state_options(command: Command) -> Command:
    """Add the options for reading states. The command receives them as a dict, `keywords`."""
    return _with_options(command, _STATE_OPTIONS)


def source_options(command: Command) -> Command:
    """Add the options of `state_options`, and those for finding the states in a folder."""
    return _with_options(command, _STATE_OPTIONS | _FOLDER_OPTIONS)
