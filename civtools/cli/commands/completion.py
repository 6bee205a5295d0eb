import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(("bash", "zsh", "fish")))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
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
