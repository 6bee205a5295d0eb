"""Printing. Every text passes through `printable` and none is read as markup."""

import textwrap
from collections.abc import Iterable, Sequence

from rich.console import Console, JustifyMethod
from rich.table import Table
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

_NARROWEST_LINE = 40

Cell = str | int | Text


class _Console(Console):
    """A console that leaves a closed pipe to its caller, where rich would exit."""

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def styled(text: object, style: str = "") -> Text:
    """Make a text that is safe to print, in one of rich's styles."""
    return Text(printable(str(text)), style=style)


def civ_text(name: str, slot: int) -> Text:
    """Make a text in the colour of a civ's slot."""
    if 0 <= slot < len(CIV_STYLES):
        return styled(name, CIV_STYLES[slot])
    return styled(name)


class Screen:
    """Standard output or standard error, for wrapped lines and tables."""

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
        text = self._wrapped(" " * indent + printable(text), indent + hang)
        if not self.console.is_terminal:
            self._print_unstyled(text)
            return
        line = Text(text, style=style)
        line.stylize("bold", 0, lead)
        self.console.print(line, soft_wrap=True)

    def _wrapped(self, text: str, later_indent: int) -> str:
        if len(text) <= self.console.width:
            return text
        return textwrap.fill(
            text,
            width=max(self.console.width, _NARROWEST_LINE),
            subsequent_indent=" " * later_indent,
            break_long_words=False,
            break_on_hyphens=False,
        )

    def _print_unstyled(self, text: str) -> None:
        """Print without rich: the 4,600 lines of a real diff take 0.1 s so, and 0.5 s with it."""
        print(text, file=self.console.file)

    def say_all(self, lines: Iterable[str], style: str = "", indent: int = 0) -> None:
        """Print some lines. Where indented ones wrap, the rest is indented further."""
        hang = 2 if indent else 0
        for line in lines:
            self.say(line, style, indent, hang)

    def heading(self, text: str) -> None:
        """Print a bold line, after an empty one."""
        self.say()
        self.say(text, "bold")

    def table(self, headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
        """Print a table. Columns that hold numbers are set to the right."""
        rows = list(rows)
        table = Table(box=None, pad_edge=False, padding=(0, 1), header_style="bold")
        for column, header in enumerate(headers):
            justify: JustifyMethod = "left"
            if any(isinstance(row[column], int) for row in rows):
                justify = "right"
            table.add_column(styled(header), justify=justify, overflow="fold")
        for row in rows:
            table.add_row(*map(_as_styled, row))
        self.console.print(table)


def _as_styled(cell: Cell) -> Text:
    if isinstance(cell, Text):
        return cell
    return styled(cell)
