"""The options that say how states are looked at."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from civtools.cli.options import FILE
from civtools.desync.compare_options import CompareOptions


def _keys(_: object, __: object, given: tuple[str, ...]) -> list[tuple[str, str]]:
    if not all("=" in each for each in given):
        raise click.BadParameter("write PATH=FIELD")
    return [(path or ".", field) for path, _, field in (each.rpartition("=") for each in given)]


def _many(*names: str, metavar: str, purpose: str, **more: Any) -> Any:
    return click.option(*names, metavar=metavar, multiple=True, help=purpose, **more)


_OF_STATES = {
    "ignore": _many(
        "--ignore",
        metavar="PATH",
        purpose="Leave this out. * is any key or part of one, ** any depth.",
    ),
    "ignore_lines": _many(
        "--ignore-line",
        "ignore_lines",
        metavar="REGEX",
        purpose="Leave out the lines that have this.",
    ),
    "ignore_from": _many(
        "--ignore-from",
        metavar="FILE",
        purpose="Read rules, as `sync noise` writes them.",
        type=FILE,
    ),
    "unordered": _many(
        "--unordered", metavar="PATH", purpose="The order of this list does not count."
    ),
    "keys": _many(
        "--key",
        "keys",
        metavar="PATH=FIELD",
        purpose="Pair this list's records by a field.",
        callback=_keys,
    ),
    "key_order": click.option("--key-order", is_flag=True, help="The order of keys counts."),
    "format": click.option(
        "--format", metavar="json|xml|yaml|ini|text|bytes", help="Else told by the content."
    ),
    "decode": click.option(
        "--decode", metavar="COMMAND", help="Turns the file {} into JSON or text first."
    ),
}
_OF_FOLDERS = {
    "files": _many("--files", metavar="GLOB", purpose="Which files of a folder are states."),
    "tick_pattern": click.option(
        "--tick-pattern", metavar="REGEX", help="Where the tick is in a name, as in 'T(\\d+)'."
    ),
    "tick_field": click.option(
        "--tick-field", metavar="PATH", help="Where the tick is in a state."
    ),
}


def _adding(options: dict[str, Any]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def with_lens(**parameters: Any) -> None:
            compare_options = CompareOptions.of(**{name: parameters.pop(name) for name in options})
            command(compare_options=compare_options, **parameters)

        for option in reversed(options.values()):
            option(with_lens)
        return with_lens

    return decorate


# With either, the command gets them all as `lens`.
state_options = _adding(_OF_STATES)
source_options = _adding(_OF_STATES | _OF_FOLDERS)
