"""How states are looked at: which files, read how, and with what left out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError, FileName, concerning
from civtools.common.files import read_text
from civtools.common.path_syntax import ALL, join_path, split_path

UNORDERED = "unordered "
_OF_CHECKSUMS = ("ignore", "ignore_lines", "unordered", "key_order", "format")


class CompareOptions(NamedTuple):
    """The options of a comparison. The first five bear on checksums."""

    ignore: tuple[str, ...] = ()
    ignore_lines: tuple[str, ...] = ()
    unordered: tuple[str, ...] = ()
    key_order: bool = False
    format: str | None = None
    keys: tuple[tuple[str, str], ...] = ()
    files: tuple[str, ...] = ()
    tick_pattern: str | None = None
    tick_field: str | None = None
    decode: str | None = None
    # A journal of version 1 may have let its states go, so its checksums cannot be made anew.
    # Other sources are then read as it was: by suffix, and with each path ignored in turn.
    by_suffix: bool = False
    in_turn: bool = False

    @classmethod
    def of(cls, ignore: Ignored = (), **options: Any) -> CompareOptions:
        """Check the options, and put them in one spelling and order.

        `ignore_from` names files of rules, and `keys` maps the paths of lists to fields.
        """
        if isinstance(ignore, CompareOptions):
            return ignore
        rules = {name: _several(options.pop(name, ())) for name in _OF_CHECKSUMS[1:3]}
        rules["ignore"] = _several(ignore)
        for file in _several(options.pop("ignore_from", ())):
            _read_rules(file, rules)
        keys = options.pop("keys", ())
        compare_options = cls(
            _normal_paths(rules["ignore"]),
            tuple(sorted({*rules["ignore_lines"]})),
            _normal_paths(rules["unordered"]),
            keys=tuple(keys.items() if isinstance(keys, Mapping) else keys),
            files=tuple(_several(options.pop("files", ()))),
            **options,
        )
        for pattern in filter(None, (*compare_options.ignore_lines, compare_options.tick_pattern)):
            _require_pattern(pattern)
        return compare_options

    @property
    def settings(self) -> dict[str, Any]:
        """What bears on checksums, as a journal keeps it."""
        return {name: getattr(self, name) for name in _OF_CHECKSUMS}

    @property
    def rules(self) -> list[str]:
        """What is left out, as the lines of a file of rules."""
        patterns = (f"/{pattern}/" for pattern in self.ignore_lines)
        return [*self.ignore, *patterns, *(UNORDERED + path for path in self.unordered)]

    @property
    def terms(self) -> list[str]:
        """What peers must have in common, in words."""
        formats = [f"(read as {self.format})"] * bool(self.format)
        return [*self.rules, *["(the order of keys counts)"] * self.key_order, *formats]

    def with_rules(self, lines: Iterable[str]) -> CompareOptions:
        """Add rules, given as the lines of a file of them."""
        rules: dict[str, Any] = {name: list(getattr(self, name)) for name in _OF_CHECKSUMS[:3]}
        for line in lines:
            _add_rule(line, rules)
        rules = {name: tuple(sorted({*some})) for name, some in rules.items()}
        return self._replace(**rules, in_turn=False)

    def each_rule(self) -> dict[str, CompareOptions]:
        """Give a lens for each rule by itself."""
        singles = [
            *(CompareOptions(ignore=(path,)) for path in self.ignore),
            *(CompareOptions(ignore_lines=(pattern,)) for pattern in self.ignore_lines),
            *(CompareOptions(unordered=(path,)) for path in self.unordered),
        ]
        return dict(zip(self.rules, singles, strict=True))

    def resuming(self, stored: CompareOptions) -> CompareOptions:
        """Take on a journal's rules, unless others are given, and its way of reading."""
        if self.terms and self.terms != stored.terms:
            return self._replace(by_suffix=stored.by_suffix, in_turn=False)
        return self._replace(**stored.settings, by_suffix=stored.by_suffix, in_turn=stored.in_turn)

    def checksums_like(self, other: CompareOptions) -> bool:
        return (self.settings, self[-2:]) == (other.settings, other[-2:])

    def paths_in_turn(self) -> list[list[str]]:
        """In version 1, `*` stood for all only as a whole step."""
        steps = map(split_path, self.ignore)
        return [[s if s == ALL else s.replace(ALL, "%2A") for s in each] for each in steps]


Ignored = CompareOptions | Iterable[str]


def _several(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | Path) else list(given)


def _normal_paths(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({join_path(*split_path(path)) for path in paths}))


def _require_pattern(pattern: str) -> None:
    try:
        re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        raise CivError(
            f"{pattern[:80]!r} is no regular expression: {error}", "bad-syntax"
        ) from None


def _add_rule(line: str, rules: dict[str, list[str]]) -> None:
    """Sort one line of a file of rules under its option's name."""
    if line.startswith(UNORDERED):
        rules["unordered"] += _normal_paths([line.removeprefix(UNORDERED)])
    elif len(line) > 2 and line[0] == line[-1] == "/":
        _require_pattern(line[1:-1])
        rules["ignore_lines"].append(line[1:-1])
    else:
        rules["ignore"] += _normal_paths([line])


def _read_rules(file: FileName, rules: dict[str, list[str]]) -> None:
    lines = map(str.strip, read_text(Path(file), limits.EDIT_LIST_BYTES).splitlines())
    for number, line in enumerate(lines, start=1):
        if line and not line.startswith("#"):
            with concerning(file, detail=f"line {number}"):
                _add_rule(line, rules)
