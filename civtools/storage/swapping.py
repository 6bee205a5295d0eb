"""Replacing files on disk that another program may write at any moment.

The game takes no lock. It opens a file and writes into it, so each old file is held under a second
name while it is replaced: what the game writes meanwhile lands there, and is noticed and put back.
A drive with no links, such as FAT, cannot give a file two names, so there the old one is moved.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import CivError, Code
from civtools.common.files import discard, stage, temporary_name
from civtools.common.limits import MIB

# FAT drives refuse links, and Python in a browser has no function for them.
_NO_LINKS = (OSError, AttributeError)


class ChangedError(CivError):
    """Something else wrote to a save between the loading and the writing."""

    code: Code = "changed"

    def __init__(self) -> None:
        super().__init__("it has changed since it was loaded, so it was not replaced")


class Swap(NamedTuple):
    """A file, what it must hold now, and what it is to hold. None stands for no file."""

    target: Path
    old: bytes | None
    new: bytes | None


def _holds(path: Path, expected: bytes | None) -> bool:
    """Return whether a file has some content. It is read in pieces, as a zip can be large."""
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
    """Make all of the swaps or none, in their order.

    Only files that `are_backed_up` may be missing for a moment, as a kill could leave them so.
    """
    changing = [swap for swap in swaps if swap.new != swap.old]
    staged: dict[Path, Path] = {}
    held: dict[Path, Path] = {}
    try:
        # All that needs disk space comes before the first rename.
        for target, old, new in changing:
            if new is not None:
                staged[target] = stage(target, new)
            if old is not None:
                held[target] = _hold(target, old)
        for swap in swaps:
            _require_content(swap.target, swap.old)
        for swap in changing:
            _put_in(swap, staged.get(swap.target), held.get(swap.target), are_backed_up)
        # What the game wrote meanwhile is in a held file, or in one that was left alone.
        for swap in swaps:
            if swap.target in held:
                _require_content(held[swap.target], swap.old)
            elif swap not in changing:
                _require_content(swap.target, swap.old)
    except BaseException:
        for swap in reversed(changing):
            _take_back(swap, held.get(swap.target))
        raise
    finally:
        discard(*staged.values(), *held.values())


def _require_content(path: Path, expected: bytes | None) -> None:
    if not _holds(path, expected):
        raise ChangedError


def _hold(target: Path, old: bytes) -> Path:
    """Give a file a second, temporary name, and return that."""
    second_name = temporary_name(target)
    try:
        os.link(target, second_name)
    except _NO_LINKS:
        # A copy can be put back too. It sees no later write, so the file itself may take its place.
        return stage(target, old)
    return second_name


def _put_in(swap: Swap, staged: Path | None, held: Path | None, is_backed_up: bool) -> None:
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
    """Give a staged file its name, on a drive with no links, unless another has just taken that."""
    data = staged.read_bytes()
    mode = staged.stat().st_mode
    # That leaves room on the disk for the same bytes.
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


def _take_back(swap: Swap, held: Path | None) -> None:
    """Undo a swap. A file with other bytes than ours is the old one, or the game's newer one."""
    if not (_holds(swap.target, swap.new) or _holds(swap.target, None)):
        return
    if held:
        held.replace(swap.target)
    else:
        swap.target.unlink(missing_ok=True)
