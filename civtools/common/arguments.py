"""Checking the arguments of a public function against its type annotations.

The check is more lenient than a type checker. A near match is converted to the annotated type, so
that a function only sees what it declares: a numpy integer becomes an `int`, and a generator or a
single string becomes a list. typeguard and beartype convert nothing, and accept a bool as an int.
"""

import inspect
import operator
import os
import reprlib
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, wraps
from numbers import Real
from pathlib import Path
from types import FrameType, NoneType, SimpleNamespace, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    ParamSpec,
    Protocol,
    TypeVar,
    Union,
    Unpack,
    get_args,
    get_origin,
    get_type_hints,
    runtime_checkable,
)

from civtools.common.errors import CivError
from civtools.common.name_match import unknown_name
from civtools.common.wording import join_and

P = ParamSpec("P")
R = TypeVar("R")


@runtime_checkable
class BinaryFile(Protocol):
    """A file object that is open for reading in binary mode."""

    def read(self, size: int, /) -> bytes:
        """Return at most `size` bytes."""


BytesLike = bytes | bytearray | memoryview
_DESCRIPTIONS: dict[object, str] = {
    NoneType: "None",
    bool: "True or False",
    int: "an integer",
    float: "a number",
    str: "a string",
    bytes: "bytes",
    bytearray: "bytes",
    memoryview: "bytes",
    BinaryFile: "a binary file object",
    os.PathLike: "a path",
    Path: "a path",
    Callable: "a function",
    Mapping: "a dict",
}


class _MismatchError(Exception):
    """A value does not match an annotation."""


def checked(function: Callable[P, R]) -> Callable[P, R]:
    """Return a wrapper that raises `CivError` for an argument of the wrong type.

    An annotated class can accept other types by defining the class method `from_argument`, which
    returns an instance or None. It can describe itself in messages with `argument_description`.
    """

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        bound = _bind(function, args, kwargs)
        return function(*bound.args, **bound.kwargs)

    return call


def calling_frame() -> FrameType:
    """Return the frame that called the current function, skipping the wrapper of `checked`."""
    frame = sys._getframe(2)
    if frame.f_globals is globals() and frame.f_back:
        return frame.f_back
    return frame


def convert_argument(value: object, annotation: object, subject: str) -> Any:
    """Return a value as the annotated type, or raise an error that starts with `subject`."""
    try:
        return _convert(value, annotation)
    except _MismatchError:
        expected = join_and(dict.fromkeys(map(_describe, _alternatives(annotation))), "or")
        raise wrong_type(subject, expected, value) from None


def wrong_type(subject: str, expected: str, value: object) -> CivError:
    """Return the error for a value of the wrong type."""
    return CivError(f"{subject} must be {expected}, not {describe_value(value)}", "bad-argument")


def describe_value(value: object) -> str:
    """Return a short description of any value, for an error message."""
    if type(value) in (NoneType, bool, int, float, str, list, tuple, dict, set):
        # Python refuses to print an integer with thousands of digits.
        with suppress(ValueError):
            return reprlib.repr(value)
    if isinstance(value, type):
        return f"the class {value.__name__}"
    return f"a value of type {type(value).__name__}"


def _bind(
    function: Callable[..., object], args: tuple[object, ...], kwargs: dict[str, object]
) -> inspect.BoundArguments:
    signature = signature_of(function)
    title = f"{function.__qualname__.removesuffix('.__init__')}()"
    try:
        bound = signature.bind(*args, **kwargs)
    except TypeError as error:
        cause = _binding_failure(signature, kwargs) or error
        raise CivError(f"{title}: {cause}", "bad-argument") from None
    for name, value in bound.arguments.items():
        parameter = signature.parameters[name]
        annotation = parameter.annotation
        if parameter.kind is parameter.VAR_POSITIONAL:
            subject = f"{title}: each of '{name}'"
            value = tuple(convert_argument(item, annotation, subject) for item in value)
        elif parameter.kind is parameter.VAR_KEYWORD:
            types = _keyword_types(annotation)
            value = {
                key: convert_argument(item, types.get(key, Any), f"{title}: '{key}'")
                for key, item in value.items()
            }
        else:
            value = convert_argument(value, annotation, f"{title}: '{name}'")
        bound.arguments[name] = value
    return bound


def _binding_failure(signature: inspect.Signature, keywords: Iterable[str]) -> str | None:
    """Return a message with suggestions if a keyword is unknown."""
    if any(each.kind is each.VAR_KEYWORD for each in signature.parameters.values()):
        return None
    known = [name for name in signature.parameters if name not in ("self", "cls")]
    unknown = [keyword for keyword in keywords if keyword not in known]
    return unknown_name("argument", unknown[0], known).cause if unknown else None


@cache
def signature_of(function: Callable[..., object]) -> inspect.Signature:
    """Return a function's signature with its annotations evaluated."""
    signature = inspect.signature(function)
    namespace = inspect.unwrap(function).__globals__
    parameters = [
        parameter.replace(annotation=_evaluate(parameter.annotation, namespace))
        for parameter in signature.parameters.values()
    ]
    return signature.replace(parameters=parameters)


def _evaluate(annotation: object, namespace: dict[str, Any]) -> object:
    if annotation is inspect.Parameter.empty:
        return Any
    try:
        return get_type_hints(SimpleNamespace(__annotations__={"": annotation}), namespace)[""]
    except NameError:
        # The name is imported only for the type checker. A test rules this out for the exports.
        return Any


@cache
def _keyword_types(annotation: object) -> dict[str, Any]:
    if get_origin(annotation) is Unpack:
        return get_type_hints(get_args(annotation)[0])
    return {}


def _alternatives(annotation: object) -> list[Any]:
    """Return the members of a union. A literal stands for its type: the function checks it."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _alternatives(arguments[0])
    if origin is Literal:
        return [type(each) for each in arguments]
    if origin in (Union, UnionType):
        return [each for member in arguments for each in _alternatives(member)]
    return [annotation]


def _is_collection(annotation: object) -> bool:
    origin = get_origin(annotation)
    return isinstance(origin, type) and issubclass(origin, Iterable)


def _convert(value: object, annotation: object) -> object:
    alternatives = _alternatives(annotation)
    for each in alternatives:
        if not _is_collection(each):
            with suppress(_MismatchError):
                return _convert_single(value, each)
    for each in filter(_is_collection, alternatives):
        # An iterator can be read only once, but may be tried against several alternatives.
        if isinstance(value, Iterator):
            value = list(value)
        with suppress(_MismatchError):
            return _convert_collection(value, get_origin(each), get_args(each))
    raise _MismatchError


def _convert_single(value: Any, annotation: Any) -> object:
    kind = get_origin(annotation) or annotation
    if kind is Any or not isinstance(kind, type):
        return value
    if kind in (bool, int, float):
        return _convert_number(value, kind)
    if kind is bytes and isinstance(value, BytesLike):
        return bytes(value)
    if kind is Path and isinstance(value, str | os.PathLike):
        return Path(value)
    if kind is type and isinstance(value, type):
        bases = tuple(base for base in get_args(annotation) if base is not Any)
        if bases and not issubclass(value, bases):
            raise _MismatchError
    try:
        if isinstance(value, kind):
            return value
    except TypeError:
        # A TypedDict or a plain Protocol cannot be checked at run time.
        return value
    if hasattr(kind, "from_argument") and (converted := kind.from_argument(value)) is not None:
        return converted
    raise _MismatchError


def _convert_number(value: Any, kind: type) -> object:
    # numpy's bool is not a subclass of Python's.
    is_bool = type(value).__name__ in ("bool", "bool_")
    if kind is bool:
        if is_bool or _convert_number(value, int) in (0, 1):
            return bool(value)
    elif not is_bool:
        if isinstance(value, kind):
            return value
        with suppress(TypeError):
            return operator.index(value)
        if kind is float and isinstance(value, Real):
            return float(value)
    raise _MismatchError


def _convert_collection(value: Any, kind: type, types: tuple[Any, ...]) -> object:
    if issubclass(kind, Mapping) != isinstance(value, Mapping):
        raise _MismatchError
    if isinstance(value, Mapping):
        return {_convert(key, types[0]): _convert(item, types[1]) for key, item in value.items()}
    if isinstance(value, str) and kind is not tuple and str in _alternatives(types[0]):
        return [value]
    if isinstance(value, str | BytesLike) or not isinstance(value, Iterable):
        raise _MismatchError
    items = list(value)
    if kind is tuple and types[-1] is not ...:
        if len(items) != len(types) or isinstance(value, set | frozenset):
            raise _MismatchError
        converted = list(map(_convert, items, types))
    else:
        converted = [_convert(item, types[0]) for item in items]
    if isinstance(value, kind) and all(map(operator.is_, items, converted)):
        return value
    return tuple(converted) if kind is tuple else converted


def _describe(annotation: Any) -> str:
    kind, types = get_origin(annotation) or annotation, get_args(annotation)
    if kind in _DESCRIPTIONS:
        return _DESCRIPTIONS[kind]
    if kind is type:
        return "a class" if types[0] is Any else f"a subclass of {types[0].__name__}"
    if kind is tuple and types[-1] is not ...:
        return f"a tuple ({', '.join(getattr(each, '__name__', 'value') for each in types)})"
    if _is_collection(annotation):
        items = _alternatives(types[0])
        return "a list of strings" if items[0] is str else "a list"
    name = kind.__name__
    article = "an" if name[0] in "AEIOU" else "a"
    return str(getattr(kind, "argument_description", f"{article} {name}"))
