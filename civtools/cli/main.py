"""The `civtools` program: finding commands, and turning failures into exit statuses."""

import errno
import io
import keyword
import os
import sys
import warnings
from functools import partial
from importlib import import_module
from typing import Any

import click

from civtools.cli.advice import with_advice
from civtools.common.errors import CivError
from civtools.common.wording import printable

FAILED, INTERRUPTED, PIPE_CLOSED = 2, 130, 141

# A command's module is loaded only when it runs.
_COMMANDS = (
    "open",
    "list",
    "inspect",
    "city",
    "get",
    "patch",
    "edit",
    "new",
    "undo",
    "diff",
    "replay",
    "explain",
    "forecast",
    "odds",
    "recount",
    "check",
    "repair",
    "history",
    "timeline",
    "hex",
    "export",
    "import",
    "textconv",
    "map",
    "report",
    "sync",
    "samples",
    "standalone",
    "completion",
)


def _complain(message: object) -> None:
    click.echo(f"civtools: {printable(str(message))}", err=True)


def _is_closed_pipe(error: Exception) -> bool:
    """Windows reports one as an invalid argument."""
    invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (invalid and os.name == "nt")


def _taking_each_option_once(command: click.Command) -> click.Command:
    """Left to click, the last of a repeated option would win, and the others be dropped."""
    for inner in command.commands.values() if isinstance(command, click.Group) else ():
        _taking_each_option_once(inner)
    parse = partial(type(command).parse_args, command)

    def parse_args(ctx: click.Context, args: list[str]) -> list[str]:
        given = command.make_parser(ctx).parse_args(list(args))[2]
        for option in given if not ctx.resilient_parsing else ():
            is_single = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
            if is_single and given.count(option) > 1:
                raise click.UsageError(f"{option.opts[-1]} was given more than once.", ctx)
        return parse(ctx, args)

    command.parse_args = parse_args  # type: ignore[method-assign]
    return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = import_module(
            f"civtools.cli.commands.{cmd_name}{'_' * keyword.iskeyword(cmd_name)}"
        )
        command: click.Command = module.command
        return _taking_each_option_once(command)

    def invoke(self, ctx: click.Context) -> Any:
        """Left to click, each of these would end with status 1, which here means "different"."""
        try:
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("default", UserWarning)
                    warnings.showwarning = lambda message, *_, **__: _complain(f"{message}.")
                    return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except (CivError, OSError) as error:
            if not _is_closed_pipe(error):
                _complain(with_advice(error) if isinstance(error, CivError) else error)
                ctx.exit(FAILED)
            # Python flushes once more on its way out, and would complain then.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(PIPE_CLOSED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="civtools", prog_name="civtools")
def civtools() -> None:
    """Inspect, patch, diff and replay saved games of Sid Meier's Civilization (1991).

    Exit status: 0 done, same or clean; 1 different, diverged or damaged; 2 could not do it.

    \b
    Example:
      civtools samples demo
      civtools replay demo/DEMO.SVE --city Athens
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        # On Windows, click would expand the `*` of a path as a file name.
        civtools(prog_name="civtools", windows_expand_args=False)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except MemoryError:
        _complain("out of memory")
        sys.exit(FAILED)
    except Exception as error:
        if os.environ.get("CIVTOOLS_TRACEBACK"):
            raise
        _complain(f"internal error: {error!r}. CIVTOOLS_TRACEBACK=1 shows where; please report it")
        sys.exit(FAILED)
