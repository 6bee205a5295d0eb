"""Size-limited reads and atomic writes."""

import errno
import json
import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from civtools.common.errors import CivError, Code, FileName, error_context
from civtools.common.wording import join_and

FileNames = FileName | Iterable[FileName]

# This file exists in a save's folder while civtools is writing there.
LOCK_FILE = ".civtools.lock"
_TEMPORARY = re.compile(r"\.(?P<target>.+)\.[0-9a-f]{8}\.tmp", re.S)


@contextmanager
def os_errors(path: Path | None, action: str) -> Iterator[None]:
    """Convert an `OSError` to a `CivError` about a file. `action` completes "could not ..."."""
    try:
        yield
    except OSError as error:
        code: Code = "no-such-file" if isinstance(error, FileNotFoundError) else "io-error"
        raise CivError(f"could not {action}: {error.strerror or error}", code, file=path) from error


def require_within(size: int, limit: int) -> None:
    """Raise an error if a size in bytes exceeds a limit."""
    if size > limit:
        raise CivError(f"too large: {size:,} bytes (the limit is {limit:,})", "too-large")


def read_file(path: Path, limit: int) -> bytes:
    """Read a whole file, unless it is larger than the limit."""
    with error_context(path), os_errors(path, "read it"):
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise CivError("this is not a regular file", "bad-name")
        require_within(status.st_size, limit)
        return path.read_bytes()


def read_text(path: Path, limit: int) -> str:
    """Read UTF-8, or the encoding of the byte-order mark: PowerShell's `>` writes UTF-16."""
    with error_context(path):
        return decode_text(read_file(path, limit))


def decode_text(data: bytes) -> str:
    """Decode the bytes of a text file, as `read_text` does."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeError:
        raise CivError("this is not UTF-8 text", "bad-format", hint="save it as UTF-8") from None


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
    """Return a random hidden name next to `target`, in the form that `sweep` recognizes."""
    return target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")


def sweep(folder: Path, is_ours: Callable[[str], bool]) -> None:
    """Remove the temporary files of killed runs, for the targets that `is_ours` selects."""
    with suppress(OSError):
        for name in os.listdir(folder):
            match = _TEMPORARY.fullmatch(name)
            if match and is_ours(match["target"]):
                discard(folder / name)


def stage(target: Path, data: bytes) -> Path:
    """Write `data` under a temporary name next to `target`, ready to be renamed."""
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
    """Remove files, ignoring any that are missing or cannot be removed."""
    for path in paths:
        with suppress(OSError):
            path.unlink()


def require_overwritable(path: Path, force: bool, target: Path) -> None:
    """Raise an error unless the existing `path`, which resolves to `target`, may be replaced."""
    if target.is_dir():
        raise CivError("this is a folder, not a file", "bad-name", file=path)
    if not force:
        raise CivError("this file already exists", "exists", file=path)
    if target.exists() and not target.is_file():
        raise CivError("this is not a regular file", "bad-name", file=path)
    # A rename would succeed, but a file is marked read-only to protect it.
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, f"{target.name} is read-only")


@contextmanager
def staged_file(path: Path, data: bytes, *, force: bool = False) -> Iterator[Path]:
    """Write a file that appears only if the block succeeds. The block gets its temporary name."""
    target = Path(os.path.realpath(path))
    with os_errors(path, "write it"):
        if os.path.lexists(path):
            require_overwritable(path, force, target)
        sweep(target.parent, lambda name: name == target.name)
        staged = stage(target, data)
    try:
        yield staged
        with os_errors(path, "write it"):
            staged.replace(target)
    finally:
        discard(staged)


def require_suffix(path: Path, *suffixes: str) -> Path:
    """Reject a name with another suffix, or a link to one, so that no save is overwritten."""
    if path.suffix.lower() not in suffixes:
        raise CivError(f"the name must end in {join_and(suffixes, 'or')}", "bad-name", file=path)
    target = Path(os.path.realpath(path))
    if target.suffix.lower() not in suffixes:
        cause = f"this is a link to {target.name}, which is not a {suffixes[0]} file"
        raise CivError(cause, "bad-name", file=path)
    return path


def paths_of(files: FileNames) -> list[Path]:
    """Return one or several file names as a list of paths."""
    if isinstance(files, str | os.PathLike):
        return [Path(files)]
    return [Path(file) for file in files]
