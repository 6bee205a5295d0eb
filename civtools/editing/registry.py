"""How an edit is declared: one function, with one row above it.

The `edit` commands, the library's calls and the editor's steps are all made from that.
"""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Annotated, Any, Concatenate, Literal, NamedTuple, ParamSpec, Protocol

from civtools.common.errors import CivError
from civtools.editing.session import Edited, Session
from civtools.model.geometry import Where
from civtools.model.names import Named
from civtools.save import SaveLike, opened

P = ParamSpec("P")

Subject = Literal["game", "civ", "city", "unit", "tile"]
ArgumentKind = Literal[
    "civ",
    "city",
    "city_or_civ",
    "unit",
    "tile",
    "unit_type",
    "advance",
    "tribe",
    "number",
    "text",
    "flag",
]


class Takes(NamedTuple):
    """What an argument stands for. With a `purpose`, the command takes it as an option."""

    kind: ArgumentKind
    purpose: str = ""


CivName = Annotated[Named, Takes("civ")]
CityName = Annotated[Named, Takes("city")]
CityOrCivName = Annotated[Named, Takes("city_or_civ")]
AdvanceName = Annotated[str | int, Takes("advance")]
UnitSlot = Annotated[Named, Takes("unit")]
UnitTypeName = Annotated[Named, Takes("unit_type")]
TribeName = Annotated[str | int, Takes("tribe")]
TilePlace = Annotated[Where, Takes("tile")]


class Argument(NamedTuple):
    """One argument of an edit. `default` counts only where it is not `required`."""

    name: str
    kind: ArgumentKind
    purpose: str
    required: bool
    default: object

    @property
    def is_option(self) -> bool:
        return bool(self.purpose)


class EditCall(Protocol[P]):
    """An edit as the library offers it. It leaves the save that it is given as it is."""

    def __call__(self, save: SaveLike, *args: P.args, **kwargs: P.kwargs) -> Edited: ...


class EditCommand(NamedTuple):
    """One row of the table of edits.

    `example` has the arguments of a command that works on the sample. With a `button`, the editor
    offers it on the panel of the thing that it is `meant_for`.
    """

    name: str
    summary: str
    arguments: list[Argument]
    meant_for: Subject
    example: str
    button: str
    call: EditCall[...]

    def run(self, save: SaveLike, values: Sequence[object]) -> Edited:
        """Make the edit, with its arguments' values in their order."""
        return self.call(save, **{each.name: value for each, value in self._paired(values)})

    def command_words(self, values: Sequence[object]) -> list[str]:
        """Write its arguments' values as the words that follow the save in a command."""
        words = []
        for argument, value in self._paired(values):
            if not argument.is_option:
                words.append(str(value))
            elif value != argument.default:
                words.append(f"--{argument.name}")
                if argument.kind != "flag":
                    words.append(str(value))
        return words

    def _paired(self, values: Sequence[object]) -> list[tuple[Argument, object]]:
        fewest = sum(argument.required for argument in self.arguments)
        if not fewest <= len(values) <= len(self.arguments):
            names = ", ".join(argument.name for argument in self.arguments) or "nothing"
            raise CivError(f"{self.name} takes {names}", "bad-argument")
        return list(zip(self.arguments, values, strict=False))


class VerbTable(dict[str, EditCommand]):
    """The edits by their verbs, such as `give-city`."""

    def row(
        self, meant_for: Subject, example: str = "", button: str = ""
    ) -> Callable[[Callable[Concatenate[Session, P], None]], EditCall[P]]:
        """Enter a function that changes a session's save, and turn it into the library's call."""

        def enter(function: Callable[Concatenate[Session, P], None]) -> EditCall[P]:
            name = function.__name__.replace("_", "-")
            summary = inspect.getdoc(function) or ""
            call = _as_library_call(function)
            self[name] = EditCommand(
                name, summary, _arguments_of(function), meant_for, example, button, call
            )
            return call

        return enter


def _as_library_call(function: Callable[Concatenate[Session, P], None]) -> EditCall[P]:
    @wraps(function)
    def call(save: SaveLike, *args: P.args, **kwargs: P.kwargs) -> Edited:
        with opened(save) as before:
            session = Session(before)
            session.watch_counters()
            function(session, *args, **kwargs)
            return session.finish()

    # For `help`, which would show the session in place of the save.
    signature = inspect.signature(function)
    first, *rest = signature.parameters.values()
    parameters = [first.replace(name="save", annotation=SaveLike), *rest]
    vars(call)["__signature__"] = signature.replace(parameters=parameters, return_annotation=Edited)
    return call


def _arguments_of(function: Callable[..., Any]) -> list[Argument]:
    _, *parameters = inspect.signature(function).parameters.values()
    arguments = []
    for parameter in parameters:
        (takes,) = parameter.annotation.__metadata__
        required = parameter.default is inspect.Parameter.empty
        arguments.append(
            Argument(parameter.name, takes.kind, takes.purpose, required, parameter.default)
        )
    return arguments
