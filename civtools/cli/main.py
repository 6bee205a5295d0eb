"""The `civtools` program: finding commands, and turning failures into exit statuses."""

import errno
import gc
import io
import keyword
import os
import sys
import warnings
from importlib import import_module
from typing import Any

import click

from civtools.cli.advice import advice_for
from civtools.cli.shorthand import expand_shorthand
from civtools.common.errors import CivError
from civtools.common.name_match import unknown_name
from civtools.common.wording import printable

# Exit statuses.
FAILED = 2
INTERRUPTED = 130
PIPE_CLOSED = 141

_LONGEST_SUMMARY = 120
_ALLOCATIONS_PER_COLLECTION = 10_000

# Grouped by purpose. A command's module is loaded only when it runs.
COMMANDS_BY_PURPOSE = {
    "Start here": ("open", "samples"),
    "Inspect a game": ("inspect", "city", "next", "map", "odds", "list", "get"),
    "Edit or create a game": ("patch", "edit", "new", "convert", "recount", "undo"),
    "Understand a civil war": ("forecast", "replay", "sweep", "explain"),
    "Follow a game through time": ("history", "timeline", "report"),
    "Check or repair a save": ("check", "repair", "audit"),
    "Compare saves and find desyncs": ("diff", "sync"),
    "Study the file format": ("hex", "fields", "schema"),
    "Work with other tools": ("export", "import", "textconv", "standalone", "completion"),
}
_COMMANDS = [name for names in COMMANDS_BY_PURPOSE.values() for name in names]


def _complain(message: object) -> None:
    click.echo(f"civtools: {printable(str(message))}", err=True)


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    _complain(f"{message}.")


def _is_closed_pipe(error: OSError) -> bool:
    if isinstance(error, BrokenPipeError):
        return True
    # Windows reports one as an invalid argument.
    return os.name == "nt" and error.errno == errno.EINVAL and not error.filename


def _refuse_repeated_options(command: click.Command) -> None:
    """Make a command and its subcommands refuse an option that is given twice.

    By default, click would use the last and drop the others.
    """
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            _refuse_repeated_options(subcommand)

    def parse_args(ctx: click.Context, args: list[str]) -> list[str]:
        _values, _rest, given = command.make_parser(ctx).parse_args(list(args))
        # Parsing is resilient while a shell completes a command, which must not fail.
        if not ctx.resilient_parsing:
            for option in given:
                if _takes_one_value(option) and given.count(option) > 1:
                    raise click.UsageError(f"{option.opts[-1]} was given more than once.", ctx)
        return type(command).parse_args(command, ctx, args)

    command.parse_args = parse_args  # type: ignore[method-assign]


def _takes_one_value(option: click.Parameter) -> bool:
    return isinstance(option, click.Option) and not option.multiple and not option.is_flag


class _Commands(click.Group):
    """The group of all commands. It loads each on demand, and reports its failures."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Return the commands, in the order of the help."""
        return list(_COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the commands in the help, grouped by purpose."""
        width = max(map(len, _COMMANDS))
        for purpose, names in COMMANDS_BY_PURPOSE.items():
            rows = []
            for name in names:
                command = self.get_command(ctx, name)
                assert command is not None
                rows.append((name.ljust(width), command.get_short_help_str(_LONGEST_SUMMARY)))
            with formatter.section(purpose):
                formatter.write_dl(rows)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Parse a command line, even if it starts with a save or a synonym of a command."""
        if ctx.resilient_parsing:
            return super().parse_args(ctx, args)
        words = expand_shorthand(args, _COMMANDS)
        if words and not words[0].startswith("-") and words[0] not in _COMMANDS:
            cause = unknown_name("command or file", words[0], _COMMANDS).cause
            raise click.UsageError(printable(cause[0].upper() + cause[1:]), ctx)
        return super().parse_args(ctx, words)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Import a command from the module of its name."""
        if cmd_name not in _COMMANDS:
            return None
        module_name = f"civtools.cli.commands.{cmd_name}"
        if keyword.iskeyword(cmd_name):
            module_name += "_"
        command: click.Command = import_module(module_name).command
        _refuse_repeated_options(command)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """Run a command. On failure, click would exit with 1, which means "different" here."""
        try:
            return self._invoke_and_flush(ctx)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except CivError as error:
            _complain(str(error).removesuffix(f"; {error.hint}"))
            for hint in filter(None, [error.hint, *advice_for(error).splitlines()]):
                click.echo(f"hint: {printable(hint)}", err=True)
            ctx.exit(FAILED)
        except OSError as error:
            if _is_closed_pipe(error):
                # Python flushes once more on its way out, and would complain then.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                ctx.exit(PIPE_CLOSED)
            _complain(error)
            ctx.exit(FAILED)

    def _invoke_and_flush(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("default", UserWarning)
                warnings.showwarning = _show_warning
                return super().invoke(ctx)
        finally:
            sys.stdout.flush()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="civtools", prog_name="civtools")
def civtools() -> None:
    """Inspect, patch, diff and replay saved games of Sid Meier's Civilization (1991).

    Exit status: 0 done, same or clean; 1 different, diverged or damaged; 2 failed or inconclusive.

    \b
    Example:
      civtools samples demo
      civtools demo/DEMO.SVE
      civtools replay demo/DEMO.SVE --city Athens
    """


def main() -> None:
    """Run the program, and show no traceback unless one is asked for."""
    # By default, the collector would run hundreds of times during the imports alone.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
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
        _complain(f"internal error: {error!r}. Please report it, with CIVTOOLS_TRACEBACK=1 set")
        sys.exit(FAILED)
    finally:
        # Otherwise Python would search all modules for garbage before it exits.
        gc.freeze()
