"""The command `civtools open`."""

import threading
import webbrowser
from pathlib import Path

import click

from civtools.cli.options import FILE
from civtools.web.server import open_editor


@click.command("open")
@click.argument("place", type=FILE, default=".")
@click.option("--port", type=click.IntRange(0, 0xFFFF), help="Else the same one each time.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(place: Path, port: int | None, no_browser: bool) -> None:
    """Edit the saves of a folder or a zip in the browser.

    \b
    Example:
      civtools open .
    """

    def announce(address: str) -> None:
        click.echo(f"{address}\nThe editor is at that address, until you press Ctrl-C.")
        if not no_browser:
            # A text browser would block until it is closed, and nothing would answer it.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    open_editor(place, announce, port)
