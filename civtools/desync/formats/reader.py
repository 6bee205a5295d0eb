"""Reading a file's content into a state: taking off its wrappers, and asking each format."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from civtools.common import limits
from civtools.common.errors import CivError, concerning
from civtools.common.naming import fold, unknown_name
from civtools.desync.formats.bytes_state import BytesState
from civtools.desync.formats.group_state import GroupState
from civtools.desync.formats.state import NativeState, State
from civtools.desync.formats.wrappers import (
    COMPRESSION_SUFFIXES,
    WRAPPER_SUFFIXES,
    Unpacked,
    Unpacker,
    is_zip,
)

_SHORTEST_ARCHIVE = 10


class StateReader:
    """Reads one state, by asking some `formats` in turn, or as the format that the user `named`."""

    def __init__(self, formats: Sequence[type[State]], named: str | None) -> None:
        self._formats = formats
        self._named = named
        self.unpacker = Unpacker()

    def read(self, name: str, data: bytes, depth: int = 0) -> State:
        """Take off all wrappers, and read what is inside."""
        if self._named and fold(self._named) == BytesState.kind:
            return BytesState.of_data(data)
        if depth > limits.WRAPPERS:
            cause = f"it is packed more than the limit of {limits.WRAPPERS} times"
            raise CivError(cause, "too-large")
        # The x keeps a bare suffix from passing for the name of a hidden file.
        suffix = PurePosixPath(f"x{name}").suffix.lower()
        if unpacked := self.unwrap(data):
            if suffix in WRAPPER_SUFFIXES:
                name = name[: -len(suffix)]
            state = self.read(name, unpacked.content, depth + 1)
            self.add_to_frame(state, "header", unpacked.header.hex())
            self.add_to_frame(state, "trailer", unpacked.trailer.hex())
            return state
        if is_zip(data):
            return self._read_zip(data, depth + 1)
        if suffix in (*COMPRESSION_SUFFIXES, ".zip") and len(data) < _SHORTEST_ARCHIVE:
            raise CivError("it is cut short", "bad-format")
        if self._named:
            return self._format_named(self._named).of_data(data)
        for state_format in self._formats:
            if recognised := state_format.recognise(suffix, data):
                return recognised
        raise AssertionError("the last format takes anything")

    def unwrap(self, data: bytes) -> Unpacked | None:
        """Take off one wrapper that is no zip."""
        return self.unpacker.unwrap(data)

    def add_to_frame(self, state: State, key: str, value: str) -> None:
        """Keep what a wrapper held beside the state, so that it counts too."""
        if key in state.frame:
            value = f"{value} > {state.frame[key]}"
        if value:
            state.frame[key] = value

    def _read_zip(self, data: bytes, depth: int) -> State:
        members = {}
        for name, content in self.unpacker.members(data).items():
            with concerning(detail=name):
                members[name] = self.read(name, content, depth)
        if len(members) != 1:
            return GroupState({".zip": data}, members)
        # Paths are shorter without the name of a lone member.
        ((name, only),) = members.items()
        self.add_to_frame(only, "member", name)
        return only

    def _format_named(self, name: str) -> type[State]:
        general = [each for each in self._formats if not issubclass(each, NativeState)]
        for state_format in general:
            if fold(name) in map(fold, (state_format.kind, *state_format.suffixes)):
                return state_format
        kinds = dict.fromkeys(each.kind for each in general)
        raise CivError(unknown_name("format", name, kinds).cause, "bad-argument")
