"""Reading with a limit, and writing that never leaves half a file."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from civformats.errors import CivError


@contextmanager
def os_errors(path: Path, doing: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CivError(f"{path}: could not {doing}: {error.strerror or error}") from error


def read_file(path: Path, limit: int) -> bytes:
    with os_errors(path, "read it"):
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise CivError(f"{path}: this is not a file")
        if status.st_size > limit:
            raise CivError(
                f"{path}: too large: {status.st_size:,} bytes, past the limit of {limit:,}"
            )
        return path.read_bytes()


def read_text(path: Path, limit: int) -> str:
    try:
        return read_file(path, limit).decode("utf-8-sig")
    except UnicodeError:
        raise CivError(f"{path}: this is not UTF-8 text; save it as UTF-8") from None


def stage(target: Path, data: bytes) -> Path:
    """Put `data` on disk under a temporary name beside `target`, ready to be renamed."""
    staged = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        with staged.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            # FAT drives and some network shares have no permissions to set.
            with suppress(PermissionError):
                staged.chmod(stat.S_IMODE(target.stat().st_mode))
    except BaseException:
        discard(staged)
        raise
    return staged


def discard(*paths: Path) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def refuse_to_replace(path: Path, force: bool) -> None:
    if not os.path.lexists(path):
        return
    if path.is_dir():
        raise CivError(f"{path}: this is a folder")
    if not force:
        raise CivError(f"{path}: it exists already; add --force to replace it")
    if path.exists() and not path.is_file():
        raise CivError(f"{path}: this is not a file")
    # A rename would go through, but whoever marked the file read-only meant it to stay.
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, f"{path.name} is read-only")


@contextmanager
def staged_file(path: Path, data: bytes, *, force: bool = False) -> Iterator[None]:
    """The file appears only if the block succeeds."""
    target = Path(os.path.realpath(path))
    with os_errors(path, "write it"):
        refuse_to_replace(path, force)
        staged = stage(target, data)
    try:
        yield
        with os_errors(path, "write it"):
            staged.replace(target)
    finally:
        discard(staged)


def write_file(path: Path, data: bytes, *, force: bool = False) -> None:
    with staged_file(path, data, force=force):
        pass


def require_suffix(path: Path, *suffixes: str) -> Path:
    """Besides, this keeps a slip with `--force` from replacing a save with a page."""
    if path.suffix.lower() not in suffixes:
        raise CivError(f"{path}: the name must end in {suffixes[0]}")
    return path
