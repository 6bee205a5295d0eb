"""The output options that commands share, and printing a result in the chosen format."""

import os
import shutil
import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from itertools import chain
from typing import Any

import click

from civtools.common.jsondata import json_pieces
from civtools.common.wording import join_some
from civtools.output.document import Document, Paragraph, Span, abridge
from civtools.output.result import Result
from civtools.output.text import Layout, Line, LiveDocument, text_of

_FORMATS = {
    "json": "Print one JSON document.",
    "markdown": "Print Markdown, for a bug tracker or chat.",
    "bbcode": "Print BBCode, for a forum.",
    "html": "Print a web page.",
    "csv": "Print the table as CSV, for a spreadsheet.",
}
_TONE_STYLES = {
    "strong": "bold",
    "muted": "dim",
    "good": "green",
    "warning": "yellow",
    "error": "red",
}
CIV_STYLES = ("red", "default", "green", "bright_blue", "yellow", "cyan", "magenta", "bright_black")
_NARROWEST = 40
# A collapsed section of a diff can have millions of lines, which no forum accepts.
_COLLAPSED_LINES = 200


class Printer:
    """Prints results in one `format`: a name from `_FORMATS`, or "terminal".

    show_all: whether `--all` was given, so that collapsed sections are shown.
    """

    def __init__(self, format: str = "terminal", show_all: bool = False) -> None:
        self.format = format
        self.show_all = show_all

    def show(self, *results: Result) -> None:
        """Print some results as one document, or as one JSON object with the keys of all."""
        if self.format == "json":
            print_json({key: value for each in results for key, value in each.to_json().items()})
        else:
            self.print(chain.from_iterable(result.to_document() for result in results))

    def print(self, document: Document) -> None:
        """Print a document in the chosen format."""
        if self.format == "terminal":
            self.print_live(document)
            return
        if not self.show_all:
            document = abridge(document, _COLLAPSED_LINES)
        renderer = import_module(f"civtools.output.{self.format}")
        text = getattr(renderer, f"render_{self.format}")(document)
        print_utf8(with_byte_order_mark(text) if self.format == "csv" else text)

    def print_live(self, document: LiveDocument) -> None:
        """Print a document as plain lines, each as soon as it is built."""
        width = max(shutil.get_terminal_size().columns, _NARROWEST)
        print_line = _line_printer()
        layout = Layout(expand=self.show_all)
        for line in layout.lines(document, width):
            print_line(line)
        if titles := [title[:1].lower() + title[1:] for title in dict.fromkeys(layout.hidden)]:
            hint = Paragraph(f"Add --all to show: {join_some(titles, 4)}.", "muted")
            for line in [[], *layout.lines([hint], width)]:
                print_line(line)


def _line_printer() -> Callable[[Line], None]:
    """Return a function that prints a line. rich is loaded only where there is color to show."""
    if os.environ.get("NO_COLOR") or not (sys.stdout.isatty() or os.environ.get("FORCE_COLOR")):
        return lambda line: print(text_of(line), flush=True)
    from rich.console import Console
    from rich.text import Text

    class PipeConsole(Console):
        def on_broken_pipe(self) -> None:
            # rich would exit with status 1, which means "different".
            raise BrokenPipeError

    console = PipeConsole(soft_wrap=True)
    return lambda line: console.print(Text.assemble(*((s.text, _style_of(s)) for s in line)))


def _style_of(span: Span) -> str:
    if span.colors:
        return " on ".join(span.colors)
    color = CIV_STYLES[span.civ] if span.civ is not None and 0 <= span.civ < len(CIV_STYLES) else ""
    return f"{color} {_TONE_STYLES.get(span.tone, '')}".strip()


def with_byte_order_mark(text: str) -> str:
    """Return CSV text for Excel, which reads anything but ASCII as UTF-8 only after the mark."""
    return text if text.isascii() else f"\ufeff{text}"


def print_json(document: object) -> None:
    """Print JSON piece by piece, so that a long diff is never whole in memory."""
    sys.stdout.writelines(json_pieces(document))
    print(flush=True)


def print_utf8(text: str) -> None:
    """Print text that is meant for a file or a program, whatever the system's code page."""
    click.echo(text if sys.stdout.isatty() else text.encode(errors="backslashreplace"), nl=False)


def reporting(csv: bool = False) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add the format options and `--all` to a command, which receives them as `printer`."""
    formats = [name for name in _FORMATS if csv or name != "csv"]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def with_printer(show_all: bool, **parameters: Any) -> None:
            chosen = [name for name in formats if parameters.pop(f"as_{name}")]
            writes_csv = str(parameters.get("output")).lower().endswith(".csv")
            if len(chosen) > 1 and "csv" in chosen and writes_csv:
                # The table goes to the file, and the other format reports that.
                chosen.remove("csv")
            if len(chosen) > 1:
                raise click.UsageError(f"Give --{chosen[0]} or --{chosen[1]}, not both.")
            command(printer=Printer(chosen[0] if chosen else "terminal", show_all), **parameters)

        for name in reversed(formats):
            click.option(f"--{name}", f"as_{name}", is_flag=True, help=_FORMATS[name])(with_printer)
        return click.option("--all", "show_all", is_flag=True, help="Show every detail.")(
            with_printer
        )

    return decorate
