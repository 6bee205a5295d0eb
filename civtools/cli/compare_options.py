"""The command-line options that say how states are found and read, and what is left out."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from civtools.cli.options import FILE, format_option
from civtools.desync.options import CompareOptions

Command = Callable[..., None]


def _parse_keys(_: object, __: object, given: tuple[str, ...]) -> list[tuple[str, str]]:
    keys = []
    for text in given:
        path, equals, field = text.rpartition("=")
        if not equals:
            raise click.BadParameter("write PATH=FIELD")
        keys.append((path or ".", field))
    return keys


# Each option stands under its keyword in `CompareOptions.of`.
_STATE_OPTIONS = {
    "ignore": click.option(
        "--ignore",
        metavar="PATH",
        multiple=True,
        help="Leave this out. * is any key or part of one, ** any depth.",
    ),
    "ignore_lines": click.option(
        "--ignore-line",
        "ignore_lines",
        metavar="REGEX",
        multiple=True,
        help="Leave out the lines that have this.",
    ),
    "masks": click.option(
        "--mask",
        "masks",
        metavar="REGEX",
        multiple=True,
        help="Leave out the part of a line that matches.",
    ),
    "ignore_from": click.option(
        "--ignore-from",
        metavar="FILE",
        type=FILE,
        multiple=True,
        help="Read rules, as `sync noise` writes them.",
    ),
    "unordered": click.option(
        "--unordered", metavar="PATH", multiple=True, help="The order of this list does not count."
    ),
    "keys": click.option(
        "--key",
        "keys",
        metavar="PATH=FIELD",
        multiple=True,
        callback=_parse_keys,
        help="Pair this list's records by a field.",
    ),
    "key_order": click.option("--key-order", is_flag=True, help="The order of keys counts."),
    "format": format_option,
    "decode": click.option(
        "--decode", metavar="COMMAND", help="Turns the file {} into JSON or text first."
    ),
}
_FOLDER_OPTIONS = {
    "files": click.option(
        "--files", metavar="GLOB", multiple=True, help="Which files of a folder are states."
    ),
    "tick_pattern": click.option(
        "--tick-pattern", metavar="REGEX", help="Where the tick is in a name, as in 'T(\\d+)'."
    ),
    "tick_field": click.option(
        "--tick-field", metavar="PATH", help="Where the tick is in a state, or in JSON Lines."
    ),
    "tick_line": click.option(
        "--tick-line", metavar="REGEX", help="The line that starts a tick in a log: 'Turn (\\d+)'."
    ),
    "peer_pattern": click.option(
        "--peer-pattern", metavar="REGEX", help="Where the peer is in a name, in a shared folder."
    ),
    "strict": click.option(
        "--strict/--no-strict",
        default=True,
        show_default=True,
        help="Whether a tick that cannot be compared makes the result inconclusive.",
    ),
}


def _with_options(command: Command, options: dict[str, Any]) -> Command:
    @wraps(command)
    def call_command(**parameters: Any) -> None:
        keywords = {name: parameters.pop(name) for name in options}
        command(compare_options=CompareOptions.of(**keywords), **parameters)

    for add_option in reversed(options.values()):
        add_option(call_command)
    return call_command


def state_options(command: Command) -> Command:
    """Give a command the options for reading states. It gets them as one `compare_options`."""
    return _with_options(command, _STATE_OPTIONS)


def source_options(command: Command) -> Command:
    """Do as `state_options` does, and add the options for finding the states of a folder."""
    return _with_options(command, _STATE_OPTIONS | _FOLDER_OPTIONS)
