from pathlib import Path

import click

from civformats.history import readable_length
from civtools.cli.options import json_option, print_json, save_argument
from civtools.cli.views.screen import Screen
from civtools.jobs.history import history
from civtools.model.loading import load


@click.command("history")
@save_argument
@json_option
def history_command(file: Path, as_json: bool) -> None:
    """Tell the game's event log in words.

    \b
    Example:
      civtools history DEMO.SVE
    """
    save = load(file)
    events = history(save)
    complete = readable_length(save.history_bytes) == save.game.history_length
    if as_json:
        print_json({"events": [event._asdict() for event in events], "complete": complete})
        return
    screen = Screen()
    for event in events:
        screen.say(str(event), hang=2)
    if not complete:
        screen.say("The log is damaged from here on; see `civtools check`.", "yellow")
    elif not events:
        screen.say("The log is empty.")
