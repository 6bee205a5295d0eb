"""The list of state formats, and finding the one for a file or a value."""

import os
from pathlib import Path
from typing import TypeVar

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.formats.bytes_state import BytesState
from civtools.desync.formats.json_state import JsonState
from civtools.desync.formats.state import State

# In the order of asking. In a folder, the first format that has any states there is the game's.
FORMATS: list[type[State]] = [
    JsonState,
    BytesState,
]

S = TypeVar("S", bound=type[State])


def register(state_format: S) -> S:
    """Add a game's own format from outside. It is asked before the general ones."""
    FORMATS.insert(0, state_format)
    return state_format


def format_of(path: Path) -> type[State]:
    """Find the format of a file."""
    return next(each for each in FORMATS if each.claims(path))


def read_state(path: Path) -> State:
    """Read the state that a file belongs to."""
    return format_of(path).read(path)


def states_named(path: Path) -> list[Path]:
    """Find the states that a user means by a name. As a rule, that is the file itself."""
    return next(filter(None, (each.named_by(path) for each in FORMATS)), [path])


def read_named(path: Path) -> State:
    """Read the one state that a user means by a name."""
    first, *others = states_named(path)
    if others:
        cause = f"it holds {len(others) + 1} states; name one, as in {first}"
        raise CivError(cause, "bad-name", file=path)
    return read_state(first)


def state_from_files(files: dict[str, bytes]) -> State | None:
    """Bring back a state from `State.files`. None if no format has such files."""
    suffixes = tuple(files)
    fitting = (each for each in FORMATS if suffixes and each.suffixes[: len(files)] == suffixes)
    return next((each(files) for each in fitting), None)


def as_state(value: object) -> State:
    """Make a state of a path to a file, or of a value that a format takes."""
    if isinstance(value, State):
        return value
    if isinstance(value, os.PathLike):
        return read_named(Path(value))
    state = next(filter(None, (each.from_value(value) for each in FORMATS)), None)
    if state is None:
        raise CivError(f"a {type(value).__name__} cannot be written as a state", "bad-format")
    if sum(map(len, state.files.values())) > limits.STATE_BYTES:
        cause = f"the state is larger than the limit of {limits.STATE_BYTES:,} bytes"
        raise CivError(cause, "too-large")
    return state
