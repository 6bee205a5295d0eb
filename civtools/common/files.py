"""Reading with a limit, and writing that never leaves half a file."""

import errno
import json
import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from civtools.common.errors import CivError, Code, FileName, error_context

FileNames = FileName | Iterable[FileName]

# It lies in a save's folder while civtools writes there.
LOCK_FILE = ".civtools.lock"
_TEMPORARY = re.compile(r"\.(?P<target>.+)\.[0-9a-f]{8}\.tmp", re.S)


@contextmanager
def os_errors(path: Path | None, doing: str) -> Iterator[None]:
    """Pass on what the system refuses as a `CivError` about a file."""
    try:
        yield
    except OSError as error:
        code: Code = "no-such-file" if isinstance(error, FileNotFoundError) else "io-error"
        raise CivError(f"could not {doing}: {error.strerror or error}", code, file=path) from error


def require_within(size: int, limit: int) -> None:
    """Refuse a size in bytes that is past a limit."""
    if size > limit:
        raise CivError(f"too large: {size:,} bytes, past the limit of {limit:,}", "too-large")


def read_file(path: Path, limit: int) -> bytes:
    """Read a whole file, unless it is larger than the limit."""
    with error_context(path), os_errors(path, "read it"):
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise CivError("this is not a file", "bad-name")
        require_within(status.st_size, limit)
        return path.read_bytes()


def read_text(path: Path, limit: int) -> str:
    """Read UTF-8, or what a byte-order mark announces: PowerShell's `>` writes UTF-16."""
    data = read_file(path, limit)
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeError:
        raise CivError(
            "this is not UTF-8 text; save it as UTF-8", "bad-format", file=path
        ) from None


def walk_files(
    folder: Path, on_error: Callable[[OSError], None] | None = None, *, follow_links: bool = False
) -> Iterator[Path]:
    """Yield the files in and below a folder, in order. `os.walk` fails on a very deep one."""
    pending = [folder]
    visited = set()
    while pending:
        current = pending.pop()
        folders = []
        try:
            # A link can lead back to a folder above it.
            real_path = os.path.realpath(current) if follow_links else current
            if real_path in visited:
                continue
            visited.add(real_path)
            with os.scandir(current) as scan:
                entries = sorted(scan, key=lambda entry: entry.name)
        except OSError as error:
            if on_error:
                on_error(error)
            continue
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                folders.append(current / entry.name)
            elif not (entry.is_symlink() and os.path.isdir(entry)):
                yield current / entry.name
            elif follow_links:
                folders.append(current / entry.name)
        pending += reversed(folders)


def temporary_name(target: Path) -> Path:
    """Make up a hidden name beside `target`, of the kind that `sweep` knows."""
    return target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")


def sweep(folder: Path, is_ours: Callable[[str], bool]) -> None:
    """Remove the temporary files that killed runs left, for the targets that `is_ours` picks."""
    with suppress(OSError):
        for name in os.listdir(folder):
            match = _TEMPORARY.fullmatch(name)
            if match and is_ours(match["target"]):
                discard(folder / name)


def stage(target: Path, data: bytes) -> Path:
    """Put `data` on disk under a temporary name beside `target`, ready to be renamed."""
    staged = temporary_name(target)
    try:
        with staged.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            # FAT drives and some network shares have no permissions to set.
            with suppress(OSError):
                staged.chmod(stat.S_IMODE(target.stat().st_mode))
    except BaseException:
        discard(staged)
        raise
    return staged


def discard(*paths: Path) -> None:
    """Remove files, passing over those that are gone or cannot be removed."""
    for path in paths:
        with suppress(OSError):
            path.unlink()


def refuse_to_replace(path: Path, force: bool, target: Path) -> None:
    """Refuse to replace what exists at `path`, and lies in `target`, unless that may be done."""
    if target.is_dir():
        raise CivError("this is a folder", "bad-name", file=path)
    if not force:
        raise CivError("it exists already", "exists", file=path)
    if target.exists() and not target.is_file():
        raise CivError("this is not a file", "bad-name", file=path)
    # A rename would go through, but whoever marked the file read-only meant it to stay.
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, f"{target.name} is read-only")


@contextmanager
def staged_file(path: Path, data: bytes, *, force: bool = False) -> Iterator[Path]:
    """Write a file that appears only if the block succeeds. The block gets its temporary name."""
    target = Path(os.path.realpath(path))
    with os_errors(path, "write it"):
        if os.path.lexists(path):
            refuse_to_replace(path, force, target)
        sweep(target.parent, lambda name: name == target.name)
        staged = stage(target, data)
    try:
        yield staged
        with os_errors(path, "write it"):
            staged.replace(target)
    finally:
        discard(staged)


def require_suffix(path: Path, *suffixes: str) -> Path:
    """Refuse a name with another suffix, and a link to one: no page may land on a save."""
    if path.suffix.lower() not in suffixes:
        raise CivError(f"the name must end in {suffixes[0]}", "bad-name", file=path)
    target = Path(os.path.realpath(path))
    if target.suffix.lower() not in suffixes:
        cause = f"it is a link to {target.name}, which is no {suffixes[0]} file"
        raise CivError(cause, "bad-name", file=path)
    return path


def paths_of(files: FileNames) -> list[Path]:
    """Make a list of paths from one file name or from several."""
    if isinstance(files, str | os.PathLike):
        return [Path(files)]
    return [Path(file) for file in files]
