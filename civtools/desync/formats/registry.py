"""The list of state formats, and reading a file or a value as one of them."""

import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

from civtools.common import limits
from civtools.common.errors import CivError, concerning
from civtools.common.files import os_errors, read_file, require_within
from civtools.desync.formats.bytes_state import BytesState
from civtools.desync.formats.ini_state import IniState
from civtools.desync.formats.json_state import JsonState
from civtools.desync.formats.msgpack_state import GuessedMessagePackState, MessagePackState
from civtools.desync.formats.reader import StateReader
from civtools.desync.formats.sqlite_state import SqliteState
from civtools.desync.formats.state import NativeState, State
from civtools.desync.formats.text_state import TextState
from civtools.desync.formats.values import Converter, as_json
from civtools.desync.formats.xml_state import XmlState
from civtools.desync.formats.yaml_state import YamlState
from civtools.desync.options import DEFAULT_OPTIONS, CompareOptions

# In the order of asking. The last takes anything.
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

_SUFFIX = re.compile(r"\.[a-z0-9]{1,12}(?=\.|$)")
# In a journal, `.bin` stands for bytes as they are. So a file of that name is kept as `.bin.file`.
RAW_BYTES = ".bin"
ANY_FILE = ".file"


def register_format(state_format: type[State]) -> None:
    """Add a game's own format, unless it is there. It is asked before the general ones."""
    if state_format not in FORMATS:
        FORMATS.insert(0, state_format)


def _native_formats() -> list[type[NativeState]]:
    return [state_format for state_format in FORMATS if issubclass(state_format, NativeState)]


def native_format(
    path: Path, options: CompareOptions = DEFAULT_OPTIONS
) -> type[NativeState] | None:
    """Find the game's own format that a file is of, unless it is to be read in another way."""
    if options.decode or options.format:
        return None
    for native in _native_formats():
        if native.claims(path):
            return native
    return None


def recognise(name: str, data: bytes, options: CompareOptions = DEFAULT_OPTIONS) -> State:
    """Read a state from a file's content. Of its name, only the last two suffixes count."""
    suffixes = "".join(_SUFFIX.findall(name.lower())[-2:]) or ANY_FILE
    state = StateReader(FORMATS, options.format).read(suffixes.removesuffix(ANY_FILE), data)
    is_raw_bytes = type(state) is BytesState and state.data is data
    if not is_raw_bytes:
        if suffixes == RAW_BYTES:
            suffixes += ANY_FILE
        state.files = {suffixes: data}
    return state


def content_of(path: Path, options: CompareOptions) -> bytes:
    """Read a file, through the user's decoding command if there is one."""
    if not options.decode:
        return read_file(path, limits.STATE_BYTES)
    with concerning(path), os_errors(path, "read it"):
        return decode(options.decode, path)


def read_state(path: Path, options: CompareOptions = DEFAULT_OPTIONS) -> State:
    """Read the state that a file belongs to."""
    if native := native_format(path, options):
        return native.read(path)
    # A decoded file is no longer what its name says.
    name = "" if options.decode else path.name
    with concerning(path):
        return recognise(name, content_of(path, options), options)


def states_named(path: Path) -> list[Path]:
    """Find the states that a user means by a name. As a rule, that is the file itself."""
    for native in _native_formats():
        if paths := native.named_by(path):
            return paths
    return [path]


def read_named(path: Path, options: CompareOptions = DEFAULT_OPTIONS) -> State:
    """Read the one state that a user means by a name."""
    if options.decode or options.format:
        return read_state(path, options)
    paths = states_named(path)
    if len(paths) > 1:
        cause = f"it holds {len(paths)} states; name one, as in {paths[0]}"
        raise CivError(cause, "bad-name", file=path)
    return read_state(paths[0], options)


def state_from_files(files: dict[str, bytes], options: CompareOptions = DEFAULT_OPTIONS) -> State:
    """Restore a state from its `files`."""
    for native in _native_formats():
        # The later files of a native state may be missing.
        if files and tuple(files) == native.suffixes[: len(files)]:
            return native(files)
    if len(files) != 1:
        raise CivError("a packed state is damaged", "bad-format")
    ((suffix, data),) = files.items()
    return BytesState(files) if suffix == RAW_BYTES else recognise(suffix, data, options)


def _state_of_value(value: object, convert: Converter | None) -> State:
    for state_format in FORMATS:
        if state := state_format.from_value(value):
            return state
    return JsonState.of_data(as_json(value, convert))


def as_state(
    value: object, options: CompareOptions = DEFAULT_OPTIONS, convert: Converter | None = None
) -> State:
    """Make a state of a path to a file, or of a value."""
    if isinstance(value, State):
        return value
    if isinstance(value, os.PathLike):
        return read_named(Path(value), options)
    state = _state_of_value(value, convert)
    require_within(sum(len(data) for data in state.files.values()), limits.STATE_BYTES)
    return state


def name_or_value_as_state(given: object, options: CompareOptions) -> State:
    """Make a state as `as_state` does, but take any text for the name of a file."""
    if isinstance(given, str):
        given = Path(given)
    return as_state(given, options)


def _split_command(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if os.name == "nt":
        # There, a backslash is part of a path.
        lexer.escape = ""
    try:
        return list(lexer) or [""]
    except ValueError as error:
        raise CivError(f"the decoding command cannot be read: {error}", "bad-argument") from None


def decode(command: str, path: Path) -> bytes:
    """Run the command, with no shell. The file is its input, and `{}` the file's path."""
    words = [word.replace("{}", str(path.absolute())) for word in _split_command(command)]
    with tempfile.TemporaryFile() as output, path.open("rb") as source:
        try:
            done = subprocess.run(
                words,
                stdin=source,
                stdout=output,
                stderr=subprocess.PIPE,
                timeout=limits.DECODING_SECONDS,
            )
        except subprocess.TimeoutExpired:
            cause = f"decoding it took more than {limits.DECODING_SECONDS} seconds"
            raise CivError(cause, "too-large") from None
        except OSError as error:
            cause = f"{words[0]!r} cannot be run: {error.strerror}"
            raise CivError(cause, "bad-argument") from None
        size = os.fstat(output.fileno()).st_size
        # Two files that both decode to nothing would pass for equal.
        if done.returncode != 0 or size == 0:
            said = done.stderr.decode(errors="replace").strip()[-300:] or "it printed nothing"
            raise CivError(f"decoding it ended with status {done.returncode}: {said}", "bad-format")
        require_within(size, limits.STATE_BYTES)
        output.seek(0)
        return output.read()
