"""What games hold in memory, as JSON."""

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


class _Writer:
    def __init__(self, convert: Converter | None) -> None:
        self._convert = convert

    def simpler(self, value: Any, path: tuple[str, ...] = ()) -> Any:
        """Take one step toward JSON."""
        match value:
            case _ if dataclasses.is_dataclass(value) and not isinstance(value, type):
                return {each.name: getattr(value, each.name) for each in dataclasses.fields(value)}
            case Enum():
                return value.name or value.value
            case Set():
                return sorted(
                    (self.whole(item, (*path, "*")) for item in value), key=canonical_text
                )
            case bytes() | bytearray() | memoryview():
                return value.hex()
            case Mapping():
                return dict(value)
            case deque() | range():
                return list(value)
            case random.Random() if not isinstance(value, random.SystemRandom):
                return value.getstate()
            case _ if type(value).__module__.startswith("numpy") and hasattr(value, "tolist"):
                return value.tolist()
            case _ if type(value).__module__.startswith("numpy.random"):
                generator: Any = getattr(value, "bit_generator", value)
                return generator.get_state() if hasattr(value, "get_state") else generator.state
        if (
            self._convert
            and (converted := self._convert(value)) is not None
            and converted is not value
        ):
            return converted
        cause = f"a {type(value).__name__} cannot be written; give a function that converts it"
        raise CivError(cause, "bad-format", path=join_path(*path))

    def whole(self, value: Any, path: tuple[str, ...] = (), steps: int = 0) -> Any:
        if len(path) + steps > limits.JSON_DEPTH:
            raise CivError(f"{TOO_DEEP}, or holds itself", "too-large", path=join_path(*path[:8]))
        if isinstance(value, _SCALAR):
            return value
        if isinstance(value, list | tuple):
            return [self.whole(item, (*path, str(index))) for index, item in enumerate(value)]
        if not isinstance(value, dict):
            return self.whole(self.simpler(value, path), path, steps + 1)
        keys = [self.whole(key, path) for key in value]
        names = [key if isinstance(key, str) else canonical_text(key) for key in keys]
        if len({*names}) < len(names):
            raise CivError("two of its keys are written alike", "bad-format", path=join_path(*path))
        return {
            name: self.whole(item, (*path, escape(name)))
            for name, item in zip(names, value.values(), strict=True)
        }


def as_json(value: object, convert: Converter | None = None) -> bytes:
    """Write a game's data as JSON. An error names the path of what cannot be written."""
    writer = _Writer(convert)
    try:
        return json.dumps(value, default=writer.simpler, separators=(",", ":")).encode()
    except (CivError, TypeError, ValueError, RecursionError):
        # Only the slow walk can take odd keys, and knows its path.
        return json.dumps(writer.whole(value), separators=(",", ":")).encode()
