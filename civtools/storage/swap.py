"""Replacing files on disk that another program may write at any moment.

The game does not lock its files; it opens one and writes into it. So each old file is kept under a
second name (a hard link) while it is replaced. Anything that the game writes in the meantime goes
there, where it is detected and restored. On a drive without hard links, such as FAT, the old file
is moved instead.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import CivError, Code
from civtools.common.files import discard, stage, temporary_name
from civtools.common.limits import MIB

# FAT drives do not support links, and Python in a browser has no `os.link`.
_NO_LINKS = (OSError, AttributeError)


class ChangedError(CivError):
    """Another program changed a save after it was loaded."""

    code: Code = "changed"

    def __init__(self) -> None:
        super().__init__("not replaced, because it has changed since it was loaded")


class Swap(NamedTuple):
    """A file, its expected content, and its new content. None means that there is no file."""

    target: Path
    old: bytes | None
    new: bytes | None


def _holds(path: Path, expected: bytes | None) -> bool:
    """Return whether a file has the expected content. It is read in pieces: a zip can be large."""
    try:
        file = path.open("rb")
    except FileNotFoundError:
        return expected is None
    with file:
        if expected is None:
            return False
        starts = range(0, len(expected) + 1, MIB)
        return all(file.read(MIB) == expected[start : start + MIB] for start in starts)


def swap_files(swaps: Sequence[Swap], *, are_backed_up: bool = False) -> None:
    """Perform all of the swaps in order, or none of them.

    A file may be missing for a moment only if `are_backed_up` is set, because the process could be
    killed at that moment.
    """
    changing = [swap for swap in swaps if swap.new != swap.old]
    staged: dict[Path, Path] = {}
    held: dict[Path, Path] = {}
    try:
        # Do everything that needs disk space before the first rename.
        for target, old, new in changing:
            if new is not None:
                staged[target] = stage(target, new)
            if old is not None:
                held[target] = _hold(target, old)
        for swap in swaps:
            _require_content(swap.target, swap.old)
        for swap in changing:
            _apply(swap, staged.get(swap.target), held.get(swap.target), are_backed_up)
        # Anything that the game wrote in the meantime is in a held file, or in an unchanged one.
        for swap in swaps:
            if swap.target in held:
                _require_content(held[swap.target], swap.old)
            elif swap not in changing:
                _require_content(swap.target, swap.old)
    except BaseException:
        for swap in reversed(changing):
            _roll_back(swap, held.get(swap.target))
        raise
    finally:
        discard(*staged.values(), *held.values())


def _require_content(path: Path, expected: bytes | None) -> None:
    if not _holds(path, expected):
        raise ChangedError


def _hold(target: Path, old: bytes) -> Path:
    """Link a file under a second, temporary name, and return that name."""
    second_name = temporary_name(target)
    try:
        os.link(target, second_name)
    except _NO_LINKS:
        # A copy can be restored too. It misses later writes, so the original may be moved over it.
        return stage(target, old)
    return second_name


def _apply(swap: Swap, staged: Path | None, held: Path | None, is_backed_up: bool) -> None:
    if staged and swap.old is None:
        # Unlike a rename, this never replaces a file that has just appeared.
        with suppress(*_NO_LINKS):
            os.link(staged, swap.target)
            return
    _require_content(swap.target, swap.old)
    is_linked = held is not None and held.samefile(swap.target)
    if is_backed_up and not is_linked:
        if held:
            swap.target.replace(held)
        if staged:
            _create(swap.target, staged)
    elif staged:
        staged.replace(swap.target)
    else:
        swap.target.unlink()


def _create(target: Path, staged: Path) -> None:
    """Create the target from a staged file without using links, unless the name was just taken."""
    data = staged.read_bytes()
    mode = staged.stat().st_mode
    # Free the disk space that the same bytes will need.
    staged.unlink()
    try:
        file = target.open("xb")
    except FileExistsError:
        raise ChangedError from None
    try:
        with file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        discard(target)
        raise
    with suppress(OSError):
        target.chmod(mode)


def _roll_back(swap: Swap, held: Path | None) -> None:
    """Undo a swap. A file without our bytes is kept: it is the old one, or the game's newer one."""
    if not (_holds(swap.target, swap.new) or _holds(swap.target, None)):
        return
    if held:
        held.replace(swap.target)
    else:
        swap.target.unlink(missing_ok=True)
