"""What every panel returns, and the helpers that panels share."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from markupsafe import Markup

from civtools.common.errors import CivError
from civtools.common.wording import pluralize, printable
from civtools.maps.viewer.types import Split, World
from civtools.model.geometry import Position
from civtools.web.open_game import OpenGame
from civtools.web.page import render, show_error
from civtools.web.protocol import Address, PanelView

T = TypeVar("T")


class Panel(NamedTuple):
    """A panel's HTML, and what the map shows next to it.

    highlighted: the tiles to highlight.
    layer: the map layer that suits the panel.
    world: a world to show instead of the game's own.
    split: a civil war to mark on the map.
    address: replaces the address that was requested.
    picks: the parameter of the address that a click on the map sets.
    problem: why this is not the panel that was requested.
    """

    title: str
    html: Markup
    highlighted: Sequence[Position] = ()
    layer: str = ""
    world: World | None = None
    wide: bool = False
    split: Split | None = None
    address: Address | None = None
    picks: str | None = None
    problem: str = ""

    def view(self) -> PanelView:
        """Return the panel as a reply contains it. Its world is sent separately."""
        return {
            "title": printable(self.title),
            "html": self.html,
            "highlighted": self.highlighted,
            "layer": self.layer,
            "wide": self.wide,
            "split": self.split,
            "address": self.address,
            "picks": self.picks,
            "problem": printable(self.problem),
        }


def render_game(game: OpenGame, template: str, /, **values: object) -> Markup:
    """Render a template that also gets `game`, `save` and `slow`."""
    return render(template, game=game, save=game.save, slow=partial(slow_part, game), **values)


def slow_part(game: OpenGame, key: str, caller: Callable[[], str]) -> Markup:
    """Render a part that an edit must not wait for. A template uses `{% call slow(key) %}`.

    Right after an edit it is only a placeholder. The page keeps the old content, and asks again.
    """

    def render_body() -> str:
        try:
            return caller()
        except CivError as error:
            return show_error(error)

    if game.defer_slow_panels and not game.has_cached(key):
        return Markup('<div data-key="{}" data-pending></div>').format(key)
    return Markup('<div data-key="{}">{}</div>').format(key, game.cached(key, render_body))


class Page(NamedTuple):
    """One page of a list of `total` items. Pages are numbered from 0."""

    number: int
    size: int
    total: int
    noun: str

    @classmethod
    def nearest(cls, number: int, size: int, total: int, noun: str) -> "Page":
        """Return the page with a number, or the last page if there are not that many."""
        return cls(min(number, max(total - 1, 0) // size), size, total, noun)

    def of(self, items: Sequence[T]) -> Sequence[T]:
        """Return the items on this page."""
        return items[self.number * self.size :][: self.size]

    @property
    def is_partial(self) -> bool:
        """Whether the list has more than one page."""
        return self.total > self.size

    @property
    def is_last(self) -> bool:
        """Whether no page follows."""
        return (self.number + 1) * self.size >= self.total

    @property
    def summary(self) -> str:
        """The number of items, and which of them are shown."""
        total = pluralize(self.total, self.noun)
        start = self.number * self.size
        if not self.is_partial:
            return total
        return f"{start + 1} to {min(start + self.size, self.total)} of {total}"
