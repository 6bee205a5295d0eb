"""Printing. Every text passes through `printable` and none is read as markup."""

import textwrap
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text

from civtools.common.wording import printable

CIV_STYLES = (
    "red",
    "default",
    "green",
    "bright_blue",
    "yellow",
    "cyan",
    "magenta",
    "bright_black",
)

Cell = str | int | Text


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def styled(text: object, style: str = "") -> Text:
    return Text(printable(str(text)), style=style)


def civ_text(name: str, slot: int) -> Text:
    return styled(name, CIV_STYLES[slot] if 0 <= slot < len(CIV_STYLES) else "")


class Screen:
    def __init__(self, stderr: bool = False) -> None:
        self.console = _Console(stderr=stderr, markup=False, highlight=False, emoji=False)
        if self.console.no_color:
            self.console = _Console(stderr=stderr, color_system=None)

    def say(
        self, text: str = "", style: str = "", indent: int = 0, hang: int = 0, lead: int = 0
    ) -> None:
        """Print a line, wrapped to the terminal.

        The first `lead` characters are bold. Lines break at spaces only, to keep paths whole.
        """
        text = " " * indent + printable(text)
        if len(text) > self.console.width:
            wrapper = textwrap.TextWrapper(
                max(self.console.width, 40),
                subsequent_indent=" " * (indent + hang),
                break_long_words=False,
                break_on_hyphens=False,
            )
            text = wrapper.fill(text)
        if self.console.is_terminal:
            line = Text(text, style=style)
            line.stylize("bold", 0, lead)
            self.console.print(line, soft_wrap=True)
        else:
            # Ten times as fast, which counts where a pipe takes thousands of lines.
            print(text, file=self.console.file)

    def say_all(self, lines: Iterable[str], style: str = "", indent: int = 0) -> None:
        for line in lines:
            self.say(line, style, indent, hang=2 if indent else 0)

    def heading(self, text: str) -> None:
        self.say()
        self.say(text, "bold")

    def table(self, headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
        """Columns that hold numbers are set to the right."""
        from rich.table import Table

        rows = list(rows)
        table = Table(box=None, pad_edge=False, padding=(0, 1), header_style="bold")
        for column, header in enumerate(headers):
            numeric = any(isinstance(row[column], int) for row in rows)
            table.add_column(
                styled(header), justify="right" if numeric else "left", overflow="fold"
            )
        for row in rows:
            table.add_row(*(cell if isinstance(cell, Text) else styled(cell) for cell in row))
        self.console.print(table)
