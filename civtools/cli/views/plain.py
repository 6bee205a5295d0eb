"""Results as JSON, or as the text that they give of themselves."""

import sys

import click

from civtools.cli.views.screen import Screen
from civtools.common.jsondata import json_pieces
from civtools.common.results import Result


def print_json(document: object) -> None:
    """Print a JSON document piece by piece, so that a long diff is never whole in memory."""
    sys.stdout.writelines(json_pieces(document))
    print(flush=True)


def print_results(*results: Result) -> None:
    """Print one JSON document with the keys of all the results."""
    document = {}
    for result in results:
        document.update(result.to_json())
    print_json(document)


def show(result: Result, as_json: bool, hang: int = 0) -> None:
    """Print a result that needs no view of its own. With `hang`, long lines are wrapped."""
    if as_json:
        print_results(result)
    elif hang:
        screen = Screen()
        for line in str(result).splitlines():
            screen.say(line, hang=hang)
    elif text := str(result):
        click.echo(text)


def print_utf8(text: str) -> None:
    """Print what is meant for a file or a program, whatever the system's own code page."""
    if sys.stdout.isatty():
        click.echo(text, nl=False)
    else:
        click.echo(text.encode(errors="backslashreplace"), nl=False)
