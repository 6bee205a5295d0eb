"""Results as JSON, or as the text that they give of themselves."""

import sys
from itertools import islice

import click

from civtools.common.jsondata import json_pieces
from civtools.common.results import Result


def print_json(document: object) -> None:
    # In batches: all the pieces of a long diff at once take more memory than the rest together.
    pieces = json_pieces(document)
    while batch := "".join(islice(pieces, 10_000)):
        click.echo(batch, nl=False)
    click.echo()


def print_results(*results: Result) -> None:
    """Print one JSON document with the keys of all the results."""
    print_json({key: value for result in results for key, value in result.to_json().items()})


def show(result: Result, as_json: bool, hang: int = 0) -> None:
    """Print a result that needs no view of its own. With `hang`, long lines are wrapped."""
    if as_json:
        print_results(result)
    elif hang:
        from civtools.cli.views.screen import Screen

        screen = Screen()
        for line in str(result).splitlines():
            screen.say(line, hang=hang)
    elif text := str(result):
        click.echo(text)


def print_utf8(text: str) -> None:
    """Print what is meant for a file or a program, whatever the system's own code page."""
    click.echo(text if sys.stdout.isatty() else text.encode(errors="backslashreplace"), nl=False)
