"""Writing what games hold in memory as JSON."""

import dataclasses
import json
import random
from collections import deque
from collections.abc import Callable, Mapping, Set
from enum import Enum
from typing import Any

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.jsondata import TOO_DEEP, canonical_text
from civtools.common.path_syntax import escape, join_path

# Turns a value of a game's own class into anything else that can be written.
Converter = Callable[[Any], Any]
_SCALAR = str | int | float | None


def _numpy_generator_state(generator: Any) -> Any:
    if hasattr(generator, "get_state"):
        return generator.get_state()
    return getattr(generator, "bit_generator", generator).state


class _Simplifier:
    """Turns a game's values into what JSON can hold."""

    def __init__(self, convert: Converter | None) -> None:
        self._convert = convert

    def one_step(self, value: Any, path: tuple[str, ...] = ()) -> Any:
        """Turn a value that JSON lacks into a simpler one, whose parts may need more steps."""
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        if isinstance(value, Enum):
            return value.name or value.value
        if isinstance(value, Set):
            items = [self.all_steps(item, (*path, "*")) for item in value]
            return sorted(items, key=canonical_text)
        if isinstance(value, bytes | bytearray | memoryview):
            return value.hex()
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, deque | range):
            return list(value)
        if isinstance(value, random.Random) and not isinstance(value, random.SystemRandom):
            return value.getstate()
        # numpy is known by its name, as it need not be installed.
        module = type(value).__module__
        if module.startswith("numpy") and hasattr(value, "tolist"):
            return value.tolist()
        if module.startswith("numpy.random"):
            return _numpy_generator_state(value)
        if self._convert:
            converted = self._convert(value)
            if converted is not None and converted is not value:
                return converted
        cause = f"a {type(value).__name__} cannot be written; give a function that converts it"
        raise CivError(cause, "bad-format", path=join_path(*path))

    def all_steps(self, value: Any, path: tuple[str, ...] = (), steps_taken: int = 0) -> Any:
        """Turn a value and all its parts into what JSON can hold."""
        if len(path) + steps_taken > limits.JSON_DEPTH:
            raise CivError(f"{TOO_DEEP}, or holds itself", "too-large", path=join_path(*path[:8]))
        if isinstance(value, _SCALAR):
            return value
        if isinstance(value, list | tuple):
            return [self.all_steps(item, (*path, str(index))) for index, item in enumerate(value)]
        if not isinstance(value, dict):
            return self.all_steps(self.one_step(value, path), path, steps_taken + 1)
        names = [key_text(self.all_steps(key, path)) for key in value]
        if len(set(names)) < len(names):
            raise CivError("two of its keys are written alike", "bad-format", path=join_path(*path))
        return {
            name: self.all_steps(item, (*path, escape(name)))
            for name, item in zip(names, value.values(), strict=True)
        }


def key_text(key: Any) -> str:
    """Write a key of any type as a text, which is all that JSON has for keys."""
    if isinstance(key, str):
        return key
    return canonical_text(key)


def as_json(value: object, convert: Converter | None = None) -> bytes:
    """Write a game's data as JSON. An error names the path of what cannot be written."""
    simplifier = _Simplifier(convert)
    try:
        return json.dumps(value, default=simplifier.one_step, separators=(",", ":")).encode()
    except (CivError, TypeError, ValueError, RecursionError):
        # Only the slow walk can take odd keys, and knows its path.
        return json.dumps(simplifier.all_steps(value), separators=(",", ":")).encode()
