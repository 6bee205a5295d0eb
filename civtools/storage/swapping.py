"""Replacing files on disk that another program may write at any moment.

The game takes no lock. It opens a file and writes into it, so each old file is held under a second
name while it is replaced: what the game writes meanwhile lands there, and is noticed and put back.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import CivError, Code
from civtools.common.files import discard, stage, temporary_name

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


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def swap_files(swaps: Sequence[Swap]) -> None:
    """Make all of the swaps or none, in their order."""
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
            _put_in(swap, staged.get(swap.target))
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
    if _content(path) != expected:
        raise ChangedError


def _hold(target: Path, old: bytes) -> Path:
    """Give a file a second, temporary name, and return that."""
    second_name = temporary_name(target)
    try:
        os.link(target, second_name)
    except _NO_LINKS:
        # A copy can be put back too, but sees no later write.
        return stage(target, old)
    return second_name


def _put_in(swap: Swap, staged: Path | None) -> None:
    if staged and swap.old is None:
        # Unlike a rename, this never replaces a file that has just appeared.
        with suppress(*_NO_LINKS):
            os.link(staged, swap.target)
            return
    _require_content(swap.target, swap.old)
    if staged:
        staged.replace(swap.target)
    else:
        swap.target.unlink()


def _take_back(swap: Swap, held: Path | None) -> None:
    """Undo a swap. A file with other bytes than ours is the old one, or the game's newer one."""
    if _content(swap.target) != swap.new:
        return
    if held:
        held.replace(swap.target)
    else:
        swap.target.unlink()
