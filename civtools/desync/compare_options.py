"""The options of a comparison: which files are states, how they are read, and what is left out."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypedDict, Unpack

from civtools.common import limits
from civtools.common.errors import CivError, FileName, concerning
from civtools.common.files import FileNames, read_text
from civtools.common.naming import unknown_name
from civtools.common.path_syntax import join_path, split_path

# In a file of rules, this starts the line of a list whose order does not count.
UNORDERED = "unordered "


class CompareKeywords(TypedDict, total=False):
    """The keyword arguments, besides `ignore`, of every call that reads states.

    ignore_lines: regular expressions for the lines of a text that are left out.
    ignore_from: files of rules, such as `sync_noise` finds.
    unordered: the paths of lists whose order does not count.
    key_order: whether the order of keys counts.
    format: json, xml, yaml, ini, text or bytes, where the content should not tell.
    keys: the field by which a list's records are paired, by the list's path.
    decode: a command that turns the file `{}` into JSON or text first.
    files: glob patterns for the files of a folder that are states.
    tick_pattern: a regular expression that finds the tick in a file's name.
    tick_field: the path of the tick within a state.
    """

    ignore_lines: str | Iterable[str]
    ignore_from: FileNames
    unordered: str | Iterable[str]
    key_order: bool
    format: str | None
    keys: Mapping[str, str] | Iterable[tuple[str, str]]
    decode: str | None
    files: str | Iterable[str]
    tick_pattern: str | None
    tick_field: str | None


class LegacyReading(Protocol):
    """The way in which an older journal had its states read. `version1.py` has the only one."""

    @property
    def ignores_in_turn(self) -> bool:
        """Whether `without_paths` takes the place of the usual way to ignore paths."""

    def for_new_rules(self) -> LegacyReading:
        """Give the reading that holds once the journal's ignore rules have changed."""

    def recognise(self, suffixes: str, data: bytes) -> Any:
        """Read a file's content into a `State`."""

    def ticks_in_names(self, files: Mapping[str, Path]) -> dict[str, re.Match[str]]:
        """Choose the states among a folder's files, each with the tick in its name."""

    def without_paths(self, document: Any, paths: Sequence[str]) -> Any:
        """Take ignored paths out of a document."""


class CompareOptions(NamedTuple):
    """The options of a comparison, checked and in one spelling. See `CompareKeywords`."""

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
    legacy: LegacyReading | None = None

    @classmethod
    def of(cls, ignore: Ignored = (), **keywords: Unpack[CompareKeywords]) -> CompareOptions:
        """Make the options from keyword arguments. Ready options are returned as they are."""
        _require_known(keywords, cls.of)
        if isinstance(ignore, CompareOptions):
            return ignore
        rules = _Rules(
            ignore=_as_list(ignore),
            ignore_lines=_as_list(keywords.get("ignore_lines", ())),
            unordered=_as_list(keywords.get("unordered", ())),
        )
        for file in _as_list(keywords.get("ignore_from", ())):
            rules.add_file(file)
        keys = keywords.get("keys", ())
        if isinstance(keys, Mapping):
            keys = keys.items()
        options = cls(
            ignore=_normal_paths(rules.ignore),
            ignore_lines=_sorted_once(rules.ignore_lines),
            unordered=_normal_paths(rules.unordered),
            key_order=keywords.get("key_order", False),
            format=keywords.get("format"),
            keys=tuple(keys),
            files=tuple(_as_list(keywords.get("files", ()))),
            tick_pattern=keywords.get("tick_pattern"),
            tick_field=keywords.get("tick_field"),
            decode=keywords.get("decode"),
        )
        for pattern in (*options.ignore_lines, options.tick_pattern):
            if pattern:
                _require_pattern(pattern)
        return options

    @classmethod
    def of_call(
        cls, call: Callable[..., object], ignore: Ignored, keywords: CompareKeywords
    ) -> CompareOptions:
        """Make the options of a public call. A typo may be of any of that call's arguments."""
        _require_known(keywords, call)
        return cls.of(ignore, **keywords)

    @property
    def checksum_settings(self) -> dict[str, Any]:
        """The options that bear on checksums, as a journal keeps them."""
        return {
            "ignore": self.ignore,
            "ignore_lines": self.ignore_lines,
            "unordered": self.unordered,
            "key_order": self.key_order,
            "format": self.format,
        }

    @property
    def rules(self) -> list[str]:
        """What is left out, as the lines of a file of rules."""
        lines = list(self.ignore)
        lines += [f"/{pattern}/" for pattern in self.ignore_lines]
        lines += [UNORDERED + path for path in self.unordered]
        return lines

    @property
    def checksum_rules(self) -> list[str]:
        """The options that bear on checksums, in words. Peers must have the same."""
        lines = self.rules
        if self.key_order:
            lines.append("(the order of keys counts)")
        if self.format:
            lines.append(f"(read as {self.format})")
        return lines

    def each_rule(self) -> dict[str, CompareOptions]:
        """Give each rule as its line in a file of rules, with options that hold it alone."""
        rules = {}
        for path in self.ignore:
            rules[path] = CompareOptions(ignore=(path,))
        for pattern in self.ignore_lines:
            rules[f"/{pattern}/"] = CompareOptions(ignore_lines=(pattern,))
        for path in self.unordered:
            rules[UNORDERED + path] = CompareOptions(unordered=(path,))
        return rules

    def with_rules(self, lines: Iterable[str]) -> CompareOptions:
        """Add rules, given as the lines of a file of them."""
        rules = _Rules(list(self.ignore), list(self.ignore_lines), list(self.unordered))
        for line in lines:
            rules.add_line(line)
        return self._replace(
            ignore=_sorted_once(rules.ignore),
            ignore_lines=_sorted_once(rules.ignore_lines),
            unordered=_sorted_once(rules.unordered),
            legacy=self._legacy_for_new_rules(),
        )

    def _legacy_for_new_rules(self) -> LegacyReading | None:
        if self.legacy is None:
            return None
        return self.legacy.for_new_rules()

    def reading_like(self, stored: CompareOptions) -> CompareOptions:
        """Keep these rules, but take on the way of reading of a journal's options."""
        if self.checksum_rules == stored.checksum_rules:
            return self._replace(legacy=stored.legacy)
        return self._replace(legacy=stored._legacy_for_new_rules())

    def resuming(self, stored: CompareOptions) -> CompareOptions:
        """Take on a journal's rules, unless others are given, and its way of reading."""
        if self.checksum_rules and self.checksum_rules != stored.checksum_rules:
            return self.reading_like(stored)
        return self._replace(**stored.checksum_settings, legacy=stored.legacy)

    def checksums_like(self, other: CompareOptions) -> bool:
        """Tell whether other options give every state the same checksum as these."""
        return self.checksum_settings == other.checksum_settings and self.legacy == other.legacy


# What an `ignore` argument takes: a path or several. The commands pass all their options in it.
Ignored = CompareOptions | Iterable[str]
DEFAULT_OPTIONS = CompareOptions()


class _Rules(NamedTuple):
    """The three kinds of rule, while they are gathered."""

    ignore: list[str]
    ignore_lines: list[str]
    unordered: list[str]

    def add_line(self, line: str) -> None:
        if line.startswith(UNORDERED):
            self.unordered.append(_normal_path(line.removeprefix(UNORDERED)))
        elif len(line) > 2 and line.startswith("/") and line.endswith("/"):
            pattern = line[1:-1]
            _require_pattern(pattern)
            self.ignore_lines.append(pattern)
        else:
            self.ignore.append(_normal_path(line))

    def add_file(self, file: FileName) -> None:
        text = read_text(Path(file), limits.EDIT_LIST_BYTES)
        for number, line in enumerate(text.splitlines(), start=1):
            rule = line.strip()
            if rule and not rule.startswith("#"):
                with concerning(file, detail=f"line {number}"):
                    self.add_line(rule)


def _require_known(names: Iterable[str], call: Callable[..., object]) -> None:
    known = list(CompareKeywords.__annotations__)
    for name in names:
        if name not in known:
            parameters = inspect.signature(call).parameters.values()
            own = [each.name for each in parameters if each.kind != each.VAR_KEYWORD]
            raise CivError(unknown_name("option", name, own + known).cause, "bad-argument")


def _as_list(one_or_several: Any) -> list[Any]:
    if isinstance(one_or_several, str | Path):
        return [one_or_several]
    return list(one_or_several)


def _sorted_once(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(texts)))


def _normal_path(path: str) -> str:
    return join_path(*split_path(path))


def _normal_paths(paths: Iterable[str]) -> tuple[str, ...]:
    return _sorted_once(_normal_path(path) for path in paths)


def _require_pattern(pattern: str) -> None:
    try:
        re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        cause = f"{pattern[:80]!r} is no regular expression: {error}"
        raise CivError(cause, "bad-syntax") from None
