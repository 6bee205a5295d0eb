"""The list of state formats, and reading a file or a value as one of them."""

import io
import os
import re
from pathlib import Path, PurePosixPath

from civtools.common import limits
from civtools.common.errors import CivError, error_context
from civtools.common.files import require_within
from civtools.common.name_match import normalize_name, unknown_name
from civtools.desync.formats.bytes_state import BytesState
from civtools.desync.formats.decoding import decode
from civtools.desync.formats.group_state import GroupState
from civtools.desync.formats.ini_state import IniState
from civtools.desync.formats.json_state import JsonState
from civtools.desync.formats.msgpack_state import GuessedMessagePackState, MessagePackState
from civtools.desync.formats.sqlite_state import MAGIC, SqliteState, merge_logs, read_database
from civtools.desync.formats.state import NativeState, State
from civtools.desync.formats.text_reading import is_text
from civtools.desync.formats.text_state import TextState
from civtools.desync.formats.values import Converter, as_json
from civtools.desync.formats.wrappers import (
    COMPRESSION_SUFFIXES,
    WRAPPER_SUFFIXES,
    Unpacker,
    is_zip,
    member_names,
    read_path,
)
from civtools.desync.formats.xml_state import XmlState
from civtools.desync.formats.yaml_state import YamlState
from civtools.desync.options import DEFAULT_OPTIONS, CompareOptions

# Tried in this order. The last accepts anything.
FORMATS: list[type[State]] = [
    JsonState,
    XmlState,
    YamlState,
    SqliteState,
    MessagePackState,
    IniState,
    TextState,
    GuessedMessagePackState,
    BytesState,
]

# In a journal, `.bin` marks raw bytes. A file with that suffix is stored as `.bin.file`.
RAW_BYTES = ".bin"
ANY_FILE = ".file"
_SUFFIX = re.compile(r"\.[a-z0-9]{1,12}(?=\.|$)")
_SHORTEST_ARCHIVE = 10


def register_format(state_format: type[State]) -> None:
    """Add a game's own format, unless it is registered. It is tried before the general ones."""
    if state_format not in FORMATS:
        FORMATS.insert(0, state_format)


def _native_formats() -> list[type[NativeState]]:
    return [state_format for state_format in FORMATS if issubclass(state_format, NativeState)]


def native_format(
    path: Path, options: CompareOptions = DEFAULT_OPTIONS
) -> type[NativeState] | None:
    """Return the native format of a file, unless the options say how to read it."""
    if options.decode or options.format:
        return None
    return next((native for native in _native_formats() if native.claims(path)), None)


def _format_named(name: str) -> type[State]:
    general = [each for each in FORMATS if not issubclass(each, NativeState)]
    for state_format in general:
        if normalize_name(name) in map(normalize_name, (state_format.kind, *state_format.suffixes)):
            return state_format
    kinds = dict.fromkeys(each.kind for each in general)
    raise CivError(unknown_name("format", name, kinds).cause, "bad-argument")


class _Reader:
    """Reads one state. All of its files count toward the same limits."""

    def __init__(self, format_name: str | None) -> None:
        self._format_name = format_name
        self._unpacker = Unpacker()
        self._bytes_parsed = 0

    def read(self, name: str, data: bytes, depth: int = 0) -> State:
        """Remove all wrappers, and read the content."""
        if self._format_name and normalize_name(self._format_name) == BytesState.kind:
            return BytesState.of_data(data)
        if depth > limits.WRAPPERS:
            cause = f"it is packed more than the limit of {limits.WRAPPERS} times"
            raise CivError(cause, "too-large")
        # The x keeps a bare suffix from looking like the name of a hidden file.
        suffix = PurePosixPath(f"x{name}").suffix.lower()
        if unpacked := self._unpacker.unwrap(data):
            inner_name = name[: -len(suffix)] if suffix in WRAPPER_SUFFIXES else name
            state = self.read(inner_name, unpacked.content, depth + 1)
            for key, part in (("header", unpacked.header), ("trailer", unpacked.trailer)):
                state.add_to_frame(key, part.hex(), share=len(part) / len(data))
            return state
        if is_zip(data):
            return self._read_zip(data, depth + 1)
        if suffix in (*COMPRESSION_SUFFIXES, ".zip") and len(data) < _SHORTEST_ARCHIVE:
            raise CivError("it is cut short", "bad-format")
        return self._parse(suffix, data)

    def _parse(self, suffix: str, data: bytes) -> State:
        if self._bytes_parsed + len(data) > limits.STATE_BYTES:
            if self._format_name or not _is_plain_binary(suffix, data):
                require_within(self._bytes_parsed + len(data), limits.STATE_BYTES)
            return BytesState.of_data(data)
        if self._format_name:
            state = _format_named(self._format_name).of_data(data)
        else:
            state = next(filter(None, (each.recognise(suffix, data) for each in FORMATS)))
        if isinstance(state, BytesState):
            return state
        self._bytes_parsed += len(data)
        # An empty file must look empty, even in a format that reads it as a document.
        return state if data else TextState.of_data(data)

    def _read_zip(self, data: bytes, depth: int) -> State:
        with self._unpacker.open_zip(data) as archive:
            contents = dict(self._unpacker.read_members(archive, member_names(archive)))
        members = {}
        for name, content in merge_logs(contents).items():
            with error_context(detail=name):
                members[name] = self.read(name, content, depth)
        if len(members) != 1:
            return GroupState({".zip": data}, members)
        # Paths are shorter without the name of a lone member.
        ((name, only),) = members.items()
        only.add_to_frame("member", name)
        return only


def _is_plain_binary(suffix: str, data: bytes) -> bool:
    """Return whether neither a file's name nor its start suggests a format that is parsed."""
    if suffix == RAW_BYTES:
        return True
    is_named = any(suffix in state_format.suffixes for state_format in FORMATS)
    return not (is_named or data.startswith(MAGIC) or is_text(data[: limits.MIB]))


def recognise(name: str, data: bytes, options: CompareOptions = DEFAULT_OPTIONS) -> State:
    """Read a state from a file's content. Only the last two suffixes of its name matter."""
    suffixes = "".join(_SUFFIX.findall(name.lower())[-2:]).removesuffix(ANY_FILE)
    state = _Reader(options.format).read(suffixes, data)
    is_raw_bytes = type(state) is BytesState and state.data is data
    if not is_raw_bytes:
        state.files = {suffixes + ANY_FILE if suffixes in ("", RAW_BYTES) else suffixes: data}
    return state


def content_of(path: Path, options: CompareOptions) -> bytes:
    """Read a file, through the user's decoding command if there is one."""
    with error_context(path):
        if options.decode:
            return decode(options.decode, path)
        data = read_path(path)
        return read_database(path, data) if data.startswith(MAGIC) else data


def read_state(path: Path, options: CompareOptions = DEFAULT_OPTIONS) -> State:
    """Read the state that a file belongs to."""
    if native := native_format(path, options):
        return native.read(path)
    with error_context(path):
        # A decoded file is no longer in the format that its name says.
        return recognise("" if options.decode else path.name, content_of(path, options), options)


def states_named(path: Path) -> list[Path]:
    """Return the states that a path stands for. Usually that is just the file itself."""
    return next(filter(None, (native.named_by(path) for native in _native_formats())), [path])


def is_zip_of_saves(path: Path) -> bool:
    """Return whether a file is a zip that holds saves in a game's own format."""
    return path.is_file() and states_named(path) != [path]


def read_named(path: Path, options: CompareOptions = DEFAULT_OPTIONS) -> State:
    """Read the one state that a path stands for."""
    paths = [path] if options.decode or options.format else states_named(path)
    if len(paths) > 1:
        cause = f"it holds {len(paths)} states"
        raise CivError(cause, "bad-name", file=path, hint=f"name one, as in {paths[0]}")
    return read_state(paths[0], options)


def state_from_files(files: dict[str, bytes], options: CompareOptions = DEFAULT_OPTIONS) -> State:
    """Restore a state from its `files`."""
    for native in _native_formats():
        if native.consists_of(tuple(files)):
            return native(files)
    if len(files) != 1:
        raise CivError("a packed state is damaged", "bad-format")
    ((suffix, data),) = files.items()
    return BytesState(files) if suffix == RAW_BYTES else recognise(suffix, data, options)


def as_state(
    value: object, options: CompareOptions = DEFAULT_OPTIONS, convert: Converter | None = None
) -> State:
    """Return the state of a value, or of the file at a path."""
    if isinstance(value, State):
        return value
    if isinstance(value, os.PathLike):
        return read_named(Path(value), options)
    if isinstance(value, bytes | bytearray):
        require_within(len(value), limits.BINARY_STATE_BYTES)
        return BytesState.of_data(bytes(value))
    for native in _native_formats():
        if state := native.from_value(value):
            return state
    data = as_json(value, convert)
    require_within(len(data), limits.STATE_BYTES)
    return JsonState.of_data(data)


def name_or_value_as_state(given: object, options: CompareOptions) -> State:
    """Return a state as `as_state` does, but treat a string as a file name, and read open files."""
    if isinstance(given, io.TextIOBase):
        raise CivError("the file is open in text mode", "bad-argument", hint="use mode 'rb'")
    if isinstance(given, io.BufferedIOBase | io.RawIOBase):
        data = bytearray()
        # An unbuffered pipe can return fewer bytes than were requested.
        while piece := given.read(limits.MIB):
            data += piece
            require_within(len(data), limits.BINARY_STATE_BYTES)
        return recognise("", bytes(data), options)
    return as_state(Path(given) if isinstance(given, str) else given, options)
