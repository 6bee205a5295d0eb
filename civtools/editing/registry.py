"""The registry of edits.

An edit is declared once, as a decorated function. The `edit` commands, the library's functions and
the editor's steps are all derived from it.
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

Target = Literal["game", "civ", "city", "unit", "tile"]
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


class Argument(NamedTuple):
    """An annotation that gives an argument's kind. With `help`, the argument is an option.

    One that `takes_several` accepts a list as well as a single value.
    """

    kind: ArgumentKind
    help: str = ""
    takes_several: bool = False


CivName = Annotated[Named, Argument("civ")]
CityName = Annotated[Named, Argument("city")]
CityNames = Annotated[Named | Sequence[Named], Argument("city", takes_several=True)]
CityOrCivNames = Annotated[Named | Sequence[Named], Argument("city_or_civ", takes_several=True)]
AdvanceNames = Annotated[str | int | Sequence[str | int], Argument("advance", takes_several=True)]
UnitSlot = Annotated[Named, Argument("unit")]
UnitTypeName = Annotated[Named, Argument("unit_type")]
TribeName = Annotated[str | int, Argument("tribe")]
TilePlace = Annotated[Where, Argument("tile")]


class Parameter(NamedTuple):
    """One parameter of an edit. `default` applies only if it is not `required`."""

    name: str
    kind: ArgumentKind
    help: str
    takes_several: bool
    required: bool
    default: object

    @property
    def is_option(self) -> bool:
        """Whether the command takes it as an option instead of a positional argument."""
        return bool(self.help)


class EditCall(Protocol[P]):
    """An edit as a library function. It does not modify the save that it is given."""

    def __call__(self, save: SaveLike, *args: P.args, **kwargs: P.kwargs) -> Edited: ...


class EditCommand(NamedTuple):
    """A registered edit.

    `example` has arguments that work on the sample save. If it has a `button`, the editor offers it
    on the panel of its `target`.
    """

    name: str
    description: str
    arguments: list[Parameter]
    target: Target
    example: str
    button: str
    call: EditCall[...]

    def run(self, save: SaveLike, values: Sequence[object]) -> Edited:
        """Run the edit. `values` are its arguments, in order."""
        return self.call(save, **{each.name: value for each, value in self._paired(values)})

    def command_words(self, values: Sequence[object]) -> list[str]:
        """Return the command-line words that follow the save for these argument values."""
        words = []
        for argument, value in self._paired(values):
            if not argument.is_option:
                words.append(str(value))
            elif value != argument.default:
                words.append(f"--{argument.name}")
                if argument.kind != "flag":
                    words.append(str(value))
        return words

    def _paired(self, values: Sequence[object]) -> list[tuple[Parameter, object]]:
        fewest = sum(argument.required for argument in self.arguments)
        if not fewest <= len(values) <= len(self.arguments):
            names = ", ".join(argument.name for argument in self.arguments) or "none"
            raise CivError(f"wrong number of arguments: {self.name} takes {names}", "bad-argument")
        return list(zip(self.arguments, values, strict=False))


class EditRegistry(dict[str, EditCommand]):
    """The edits by name, such as `give-city`."""

    def register(
        self, target: Target, example: str = "", button: str = ""
    ) -> Callable[[Callable[Concatenate[Session, P], str]], EditCall[P]]:
        """Return a decorator that registers an edit and turns it into a library function."""

        def decorate(function: Callable[Concatenate[Session, P], str]) -> EditCall[P]:
            name = function.__name__.replace("_", "-")
            description = inspect.getdoc(function) or ""
            call = _as_library_call(function)
            self[name] = EditCommand(
                name, description, _arguments_of(function), target, example, button, call
            )
            return call

        return decorate


def _as_library_call(function: Callable[Concatenate[Session, P], str]) -> EditCall[P]:
    @wraps(function)
    def call(save: SaveLike, *args: P.args, **kwargs: P.kwargs) -> Edited:
        with opened(save) as before:
            session = Session(before)
            session.watch_counters()
            session.summary = function(session, *args, **kwargs)
            return session.finish()

    # Without this, `help()` would show a `session` parameter instead of `save`.
    signature = inspect.signature(function)
    first, *rest = signature.parameters.values()
    parameters = [first.replace(name="save", annotation=SaveLike), *rest]
    vars(call)["__signature__"] = signature.replace(parameters=parameters, return_annotation=Edited)
    return call


def _arguments_of(function: Callable[..., Any]) -> list[Parameter]:
    _, *parameters = inspect.signature(function).parameters.values()
    arguments = []
    for parameter in parameters:
        (argument,) = parameter.annotation.__metadata__
        required = parameter.default is inspect.Parameter.empty
        kind, text, takes_several = argument
        arguments.append(
            Parameter(parameter.name, kind, text, takes_several, required, parameter.default)
        )
    return arguments
