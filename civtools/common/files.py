"""Reading with a limit, and writing that never leaves half a file."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from civtools.common.errors import CivError, Code
from civtools.common.results import as_text, plain
from civtools.common.wording import listed


class Written(NamedTuple):
    """The files that a write made, and the backups of those that it replaced."""

    files: list[Path]
    backups: list[Path]

    def to_json(self) -> dict[str, Any]:
        return {"written": plain(self.files), "backups": plain(self.backups)}

    def __str__(self) -> str:
        kept = [f"The old game is kept as {listed(self.backups)}."] if self.backups else []
        return as_text(f"Wrote {listed(self.files) or 'nothing'}.", *kept)


@contextmanager
def os_errors(path: Path, doing: str) -> Iterator[None]:
    """Pass on what the system refuses as a `CivError` about a file."""
    try:
        yield
    except OSError as error:
        code: Code = "no-such-file" if isinstance(error, FileNotFoundError) else "io-error"
        raise CivError(f"could not {doing}: {error.strerror or error}", code, file=path) from error


def read_file(path: Path, limit: int) -> bytes:
    with os_errors(path, "read it"):
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise CivError("this is not a file", "bad-name", file=path)
        if status.st_size > limit:
            raise CivError(
                f"too large: {status.st_size:,} bytes, past the limit of {limit:,}",
                "too-large",
                file=path,
            )
        return path.read_bytes()


def read_text(path: Path, limit: int) -> str:
    try:
        return read_file(path, limit).decode("utf-8-sig")
    except UnicodeError:
        raise CivError(
            "this is not UTF-8 text; save it as UTF-8", "bad-format", file=path
        ) from None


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
        raise CivError("this is a folder", "bad-name", file=path)
    if not force:
        raise CivError("it exists already", "exists", file=path)
    if path.exists() and not path.is_file():
        raise CivError("this is not a file", "bad-name", file=path)
    # A rename would go through, but whoever marked the file read-only meant it to stay.
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, f"{path.name} is read-only")


@contextmanager
def staged_file(path: Path, data: bytes, *, force: bool = False) -> Iterator[None]:
    """Write a file that appears only if the block succeeds."""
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


def write_file(path: Path, data: bytes, *, force: bool = False) -> Written:
    """Write one file whole, or not at all."""
    with staged_file(path, data, force=force):
        return Written([path], [])


def require_suffix(path: Path, *suffixes: str) -> Path:
    """Refuse a name with another suffix, which also keeps a page from replacing a save."""
    if path.suffix.lower() not in suffixes:
        raise CivError(f"the name must end in {suffixes[0]}", "bad-name", file=path)
    return path
