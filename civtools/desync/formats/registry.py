"""The list of state formats, and finding the one for a file or a value."""

import os
import re
from pathlib import Path, PurePosixPath
from typing import TypeVar

from civtools.common import limits
from civtools.common.errors import CivError, concerning
from civtools.common.files import os_errors, read_file, require_within
from civtools.common.naming import fold, unknown_name
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.bytes_state import BytesState
from civtools.desync.formats.group_state import GroupState
from civtools.desync.formats.json_state import FirstJsonState, JsonState
from civtools.desync.formats.sections_state import SectionsState
from civtools.desync.formats.state import NativeState, State
from civtools.desync.formats.text_state import TextState
from civtools.desync.formats.values import Converter, as_json
from civtools.desync.formats.wrappers import WRAPPER_SUFFIXES, Unpacker, is_zip
from civtools.desync.formats.xml_state import XmlState
from civtools.desync.formats.yaml_state import YamlState

# In the order of asking.
FORMATS: list[type[State]] = [
    JsonState,
    XmlState,
    YamlState,
    SectionsState,
    TextState,
    BytesState,
]

S = TypeVar("S", bound=type[State])
PLAIN = CompareOptions()
# In a journal, the first stands for bytes as they are. So a file of that name gets the second.
_BYTES, _BYTES_FILE = ".bin", ".bin.file"


def register(state_format: S) -> S:
    """Add a game's own format from outside. It is asked before the general ones."""
    FORMATS.insert(0, state_format)
    return state_format


def _natives() -> list[type[NativeState]]:
    return [each for each in FORMATS if issubclass(each, NativeState)]


def native_format(path: Path, compare_options: CompareOptions = PLAIN) -> type[NativeState] | None:
    """Find the game's own format that a file is of, unless it is to be read in another way."""
    claimants = (each for each in _natives() if each.claims(path))
    return None if compare_options.decode or compare_options.format else next(claimants, None)


def recognise(name: str, data: bytes, compare_options: CompareOptions = PLAIN) -> State:
    """Read a state from a file's content. Of its name, only the suffixes count."""
    suffixes = "".join(re.findall(r"\.[a-z0-9]{1,12}(?=\.|$)", name.lower())[-2:]) or ".file"
    if compare_options.by_suffix:
        return (FirstJsonState if suffixes.endswith(".json") else BytesState).of_data(data)
    state = _unwrapped(suffixes.removesuffix(".file"), data, compare_options, Unpacker(), 0)
    if not (type(state) is BytesState and state.data is data):
        state.files = {_BYTES_FILE if suffixes == _BYTES else suffixes: data}
    return state


def _unwrapped(
    name: str, data: bytes, compare_options: CompareOptions, unpacker: Unpacker, depth: int
) -> State:
    suffix = PurePosixPath(f"x{name}").suffix.lower()
    if fold(compare_options.format or "") == BytesState.kind:
        return BytesState.of_data(data)
    if depth > limits.WRAPPERS:
        raise CivError(f"it is packed more than the limit of {limits.WRAPPERS} times", "too-large")
    if (inner := unpacker.unwrap(data)) is not None:
        stem = name[: -len(suffix)] if suffix in WRAPPER_SUFFIXES else name
        return _unwrapped(stem, inner, compare_options, unpacker, depth + 1)
    if is_zip(data):
        members = {}
        for member, content in unpacker.members(data).items():
            with concerning(detail=member):
                members[member] = _unwrapped(member, content, compare_options, unpacker, depth + 1)
        return members.popitem()[1] if len(members) == 1 else GroupState({".zip": data}, members)
    if suffix in (*WRAPPER_SUFFIXES[:3], ".zip") and len(data) < 10:
        raise CivError("it is cut short", "bad-format")
    if compare_options.format:
        return _format_named(compare_options.format).of_data(data)
    return next(filter(None, (each.recognise(suffix, data) for each in FORMATS)))


def _format_named(name: str) -> type[State]:
    general = {each.kind: each for each in FORMATS if not issubclass(each, NativeState)}
    for kind, state_format in general.items():
        if fold(name) in map(fold, (kind, *state_format.suffixes)):
            return state_format
    error = unknown_name("format", name, general)
    raise CivError(error.cause, "bad-argument")


def content_of(path: Path, compare_options: CompareOptions) -> tuple[str, bytes]:
    """Read a file, decoded if need be, with the name by which its format is to be known."""
    if not compare_options.decode:
        return path.name, read_file(path, limits.STATE_BYTES)
    from civtools.desync.formats.decoding import decode

    with concerning(path), os_errors(path, "read it"):
        return "", decode(compare_options.decode, path)


def read_state(path: Path, compare_options: CompareOptions = PLAIN) -> State:
    """Read the state that a file belongs to."""
    if native := native_format(path, compare_options):
        return native.read(path)
    with concerning(path):
        return recognise(*content_of(path, compare_options), compare_options)


def states_named(path: Path) -> list[Path]:
    """Find the states that a user means by a name. As a rule, that is the file itself."""
    return next(filter(None, (each.named_by(path) for each in _natives())), [path])


def read_named(path: Path, compare_options: CompareOptions = PLAIN) -> State:
    """Read the one state that a user means by a name."""
    first, *others = (
        [path] if compare_options.decode or compare_options.format else states_named(path)
    )
    if others:
        cause = f"it holds {len(others) + 1} states; name one, as in {first}"
        raise CivError(cause, "bad-name", file=path)
    return read_state(first, compare_options)


def state_from_files(
    files: dict[str, bytes], compare_options: CompareOptions = PLAIN
) -> State | None:
    """Bring back a state from `State.files`. None if no format has such files."""
    suffixes = tuple(files)
    for native in _natives():
        if suffixes and native.suffixes[: len(files)] == suffixes:
            return native(files)
    if len(files) != 1:
        return None
    return (
        BytesState(files)
        if _BYTES in files
        else recognise(*next(iter(files.items())), compare_options)
    )


def as_state(
    value: object, compare_options: CompareOptions = PLAIN, convert: Converter | None = None
) -> State:
    """Make a state of a path to a file, or of a value."""
    if isinstance(value, State):
        return value
    if isinstance(value, os.PathLike):
        return read_named(Path(value), compare_options)
    state = next(filter(None, (each.from_value(value) for each in FORMATS)), None)
    state = state or JsonState.of_data(as_json(value, convert))
    require_within(sum(map(len, state.files.values())), limits.STATE_BYTES)
    return state
