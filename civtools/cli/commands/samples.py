import os
from contextlib import ExitStack
from importlib.resources import files
from pathlib import Path

import click
from click.shell_completion import get_completion_class

from civtools.cli.options import FILE, force_option, json_option, print_json
from civtools.common.files import os_errors, staged_file
from civtools.common.wording import listed, printable

_SAMPLES = ("DEMO.SVE", "DEMO.MAP", "lockstep.py")


@click.command("samples")
@click.argument("folder", type=FILE, default="civtools-samples")
@force_option
@json_option
def samples_command(folder: Path, force: bool, as_json: bool) -> None:
    """Copy the sample game and the lockstep demo into a folder.

    \b
    Example:
      civtools samples demo
    """
    with os_errors(folder, "make the folder"):
        folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as all_or_none:
        for name in _SAMPLES:
            data = files("civsamples").joinpath(name).read_bytes()
            all_or_none.enter_context(staged_file(folder / name, data, force=force))
    if as_json:
        print_json({"written": [str(folder / name) for name in _SAMPLES]})
    else:
        click.echo(printable(f"Wrote {listed(_SAMPLES)} to {folder}{os.sep}"))
        click.echo(printable(f"Try: civtools replay {folder / _SAMPLES[0]} --city Athens"))


@click.command("completion")
@click.argument("shell", type=click.Choice(("bash", "zsh", "fish")))
@click.pass_context
def completion_command(context: click.Context, shell: str) -> None:
    """Print a shell's script for tab completion.

    \b
    Example:
      civtools completion bash
    """
    completer = get_completion_class(shell)
    assert completer is not None
    click.echo(
        completer(context.find_root().command, {}, "civtools", "_CIVTOOLS_COMPLETE").source()
    )
