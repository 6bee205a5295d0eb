"""Shorthand command lines, such as a save without a command, and synonyms of commands."""

import os
from collections.abc import Collection
from pathlib import Path

from civtools.analysis.inspect.sections import SECTIONS

_SYNONYMS = {
    "info": "inspect",
    "show": "inspect",
    "view": "inspect",
    "set": "patch",
    "ls": "list",
    "compare": "diff",
    "fix": "repair",
}
_FILE_SUFFIXES = (".sve", ".map", ".zip", ".jsdos")


def expand_shorthand(words: list[str], commands: Collection[str]) -> list[str]:
    """Return the arguments with a command first, if their meaning is clear."""
    if not words or words[0].startswith("-"):
        return words
    first, *rest = words
    name = first.lower()
    if name == "edit" and rest and looks_like_file(rest[0]) and _is_patch(rest[1:]):
        return ["patch", *rest]
    if name in commands:
        return [name, *rest]
    if name == "help":
        return [*expand_shorthand(rest, commands), "--help"]
    if name in _SYNONYMS:
        return [_SYNONYMS[name], *rest]
    if name in SECTIONS:
        # `inspect` takes its section and its subject in either order.
        return ["inspect", *rest, name] if rest else ["inspect"]
    if looks_like_file(first):
        return _after_file(first, rest, commands)
    return words


def _after_file(file: str, rest: list[str], commands: Collection[str]) -> list[str]:
    """Expand a command line that starts with the save."""
    if rest and rest[0].lower() in (*commands, *_SYNONYMS):
        return expand_shorthand([rest[0], file, *rest[1:]], commands)
    if _is_patch(rest):
        return ["patch", file, *rest]
    return ["inspect", file, *rest]


def _is_patch(words: list[str]) -> bool:
    return bool(words) and "=" in words[0] and not words[0].startswith("-")


def looks_like_file(word: str) -> bool:
    """Return whether a word names a file or a folder, or is meant to name a save."""
    if Path(word).suffix.lower() in _FILE_SUFFIXES:
        return True
    return any(os.path.exists(word + suffix) for suffix in ("", ".SVE", ".sve"))
