"""The base of every result, and the registry of the views that present them."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar, get_type_hints

from civtools.output.document import Document
from civtools.output.text import render_text

View = TypeVar("View", bound=Callable[[Any], Document])
_VIEWS: dict[type, Callable[[Any], Document]] = {}


def view(function: View) -> View:
    """Register a function as the view of the result type that its parameter is annotated with."""
    result_type, *_ = get_type_hints(function).values()
    _VIEWS[result_type] = function
    return function


class Result:
    """What a public function returns: data, which its view presents.

    The view is either in the result's own module, or in `view.py` of the same package. That module
    is imported on first use, so a program that only reads the data never loads it.
    """

    def to_json(self) -> dict[str, Any]:
        """Return what the command prints with `--json`."""
        raise NotImplementedError

    def to_document(self) -> Document:
        """Return the blocks that every renderer shows."""
        kind = type(self)
        if kind not in _VIEWS:
            import_module(f"{kind.__module__.rpartition('.')[0]}.view")
        return _VIEWS[kind](self)

    def __str__(self) -> str:
        return render_text(self.to_document())


def to_markdown(result: Result) -> str:
    """Return a result as Markdown, for a bug tracker or a forum."""
    from civtools.output.markdown import render_markdown

    return render_markdown(result.to_document())
