"""The arguments and options that commands share."""

from __future__ import annotations

import glob
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

FILE = click.Path(path_type=Path, readable=False)
# The exit status for "different", "diverged" and "damaged".
DIFFERENT = 1

save_argument = click.argument("file", metavar="SAVE", type=FILE)
format_option = click.option(
    "--format",
    metavar="NAME",
    help="json, xml, yaml, ini, sqlite, msgpack, text or bytes. By default it is detected.",
)
edition_option = click.option(
    "--edition", metavar="NAME", help="english, french, russian or windows."
)
force_option = click.option("--force", is_flag=True, help="Replace an existing file.")


def output_option(metavar: str, purpose: str, required: bool = False) -> Callable[[F], F]:
    """Return the `-o` option, with `purpose` as its help."""
    return click.option(
        "-o", "--output", metavar=metavar, type=FILE, help=purpose, required=required
    )


def expand_wildcards(_context: object, _parameter: object, paths: Sequence[Path]) -> list[Path]:
    """Expand `*.SVE` as a click callback, since the shells of Windows leave that to programs."""
    expanded = []
    for path in paths:
        expanded += _matching_files(path) or [path]
    return expanded


def _matching_files(path: Path) -> list[Path]:
    has_wildcard = "*" in str(path) or "?" in str(path)
    if not has_wildcard or os.path.lexists(path):
        return []
    # A bracket is part of the name, and opens no set of characters.
    pattern = str(path).replace("[", "[[]")
    return sorted(Path(name) for name in glob.glob(pattern))
