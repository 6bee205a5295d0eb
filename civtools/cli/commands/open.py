"""The `open` command."""

import threading
import webbrowser
from pathlib import Path

import click

from civtools.cli.options import FILE
from civtools.web.server import open_editor


@click.command("open")
@click.argument("place", type=FILE, default=".")
@click.option(
    "--port",
    type=click.IntRange(0, 0xFFFF),
    help="The port to listen on. By default, each PLACE always gets the same one.",
)
@click.option("--no-browser", is_flag=True, help="Print the address without opening a browser.")
def command(place: Path, port: int | None, no_browser: bool) -> None:
    """Edit the saves in a folder or zip in your browser.

    \b
    Example:
      civtools open .
    """

    def announce(address: str) -> None:
        click.echo(f"{address}\nThe editor is running at this address. Press Ctrl-C to stop it.")
        if not no_browser:
            # A text-mode browser blocks until it is closed, and the server would not start.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    open_editor(place, announce, port)
