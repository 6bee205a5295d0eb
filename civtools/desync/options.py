"""The options of a comparison, and the ignore rules among them."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypedDict, Unpack

from civtools.common import limits
from civtools.common.errors import CivError, FileName, concerning
from civtools.common.files import FileNames, read_text
from civtools.common.naming import unknown_name
from civtools.common.path_syntax import join_path, split_path

# The first line of a file of rules. Version 1 had none, and is read in the same way.
VERSION = 2
HEADER = f"# civtools rules, version {VERSION}"
_ANY_HEADER = re.compile(r"# civtools rules, version (\d{1,9})")
# These start the line of a list whose order does not count, and that of a mask.
UNORDERED = "unordered "
MASK = "mask "


class RuleLists(NamedTuple):
    """The four kinds of rule, while they are gathered."""

    ignore: list[str]
    ignore_lines: list[str]
    masks: list[str]
    unordered: list[str]

    def add_line(self, line: str) -> None:
        """Add a rule, as a file of them has it."""
        if line.startswith(UNORDERED):
            self.unordered.append(normal_path(line.removeprefix(UNORDERED)))
        elif line.startswith(f"{MASK}/"):
            self.masks.append(_pattern_in(line.removeprefix(MASK)))
        elif len(line) > 2 and line.startswith("/") and line.endswith("/"):
            self.ignore_lines.append(_pattern_in(line))
        else:
            self.ignore.append(normal_path(line))

    def add_file(self, file: FileName) -> None:
        """Add the rules of a file."""
        text = read_text(Path(file), limits.EDIT_LIST_BYTES)
        for number, line in enumerate(text.splitlines(), start=1):
            rule = line.strip()
            with concerning(file, detail=f"line {number}"):
                _require_known_version(rule)
                if rule and not rule.startswith("#"):
                    self.add_line(rule)


def _require_known_version(line: str) -> None:
    header = _ANY_HEADER.fullmatch(line)
    if header and int(header[1]) > VERSION:
        cause = f"this civtools reads rules up to version {VERSION}, not {header[1]}"
        raise CivError(cause, "bad-format")


def _pattern_in(text: str) -> str:
    if len(text) <= 2 or not text.endswith("/"):
        raise CivError("a pattern stands between two slashes", "bad-syntax")
    pattern = text[1:-1]
    require_pattern(pattern)
    return pattern


def normal_path(path: str) -> str:
    """Write a path in its one spelling."""
    return join_path(*split_path(path))


def sorted_once(texts: Iterable[str]) -> tuple[str, ...]:
    """Put rules in order, without repeats."""
    return tuple(sorted(set(texts)))


def require_pattern(pattern: str) -> None:
    """Refuse a text that is no regular expression."""
    try:
        re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        cause = f"{pattern[:80]!r} is no regular expression: {error}"
        raise CivError(cause, "bad-syntax") from None


class CompareKeywords(TypedDict, total=False):
    """The keyword arguments, besides `ignore`, of every call that reads states.

    ignore_lines: regular expressions for the lines of a text that are left out.
    masks: regular expressions for the parts of lines that are left out.
    ignore_from: files of rules, such as `sync_noise` finds.
    unordered: the paths of lists whose order does not count.
    key_order: whether the order of keys counts.
    format: the name of a format, such as json, text or bytes, where the content should not tell.
    keys: the field by which a list's records are paired, by the list's path.
    decode: a command that turns the file `{}` into JSON or text first.
    files: glob patterns for the files of a folder that are states.
    tick_pattern: a regular expression that finds the tick in a file's name.
    tick_field: the path of the tick within a state.
    tick_line: a regular expression for the lines that start a tick in a log.
    peer_pattern: a regular expression that finds the peer in a file's name.
    strict: whether a tick that only some peers have is no verdict.
    """

    ignore_lines: str | Iterable[str]
    masks: str | Iterable[str]
    ignore_from: FileNames
    unordered: str | Iterable[str]
    key_order: bool
    format: str | None
    keys: Mapping[str, str] | Iterable[tuple[str, str]]
    decode: str | None
    files: str | Iterable[str]
    tick_pattern: str | None
    tick_field: str | None
    tick_line: str | None
    peer_pattern: str | None
    strict: bool


class LegacyReading(Protocol):
    """The way in which an older journal had its states read. `legacy/` has one for each version."""

    @property
    def joins_files(self) -> bool:
        """Whether several files of one tick make one state."""

    @property
    def overlooks_differences(self) -> bool:
        """Whether it gives one checksum to some states that differ today."""

    def for_new_rules(self) -> LegacyReading:
        """Give the reading that holds once the journal's ignore rules have changed."""

    def recognise(self, suffixes: str, data: bytes, options: CompareOptions) -> Any:
        """Read a file's content into a `State`."""

    def is_passed_over(self, name: str) -> bool:
        """Tell whether a file of some name was never taken for a part of a state."""

    def series_among(self, files: Mapping[str, Path]) -> Any:
        """Sort a folder's files into a list of `Series`."""


class CompareOptions(NamedTuple):
    """The options of a comparison, checked and in one spelling. See `CompareKeywords`.

    hex_ticks: set where the names of any peer's files show that the ticks are in hex.
    legacy: set where a journal of an older version takes part.
    """

    ignore: tuple[str, ...] = ()
    ignore_lines: tuple[str, ...] = ()
    masks: tuple[str, ...] = ()
    unordered: tuple[str, ...] = ()
    key_order: bool = False
    format: str | None = None
    keys: tuple[tuple[str, str], ...] = ()
    files: tuple[str, ...] = ()
    tick_pattern: str | None = None
    tick_field: str | None = None
    tick_line: str | None = None
    peer_pattern: str | None = None
    strict: bool = False
    decode: str | None = None
    hex_ticks: bool = False
    legacy: LegacyReading | None = None

    @classmethod
    def of(cls, ignore: Ignored = (), **keywords: Unpack[CompareKeywords]) -> CompareOptions:
        """Make the options from keyword arguments. Ready options are returned as they are."""
        _require_known(keywords, cls.of)
        if isinstance(ignore, CompareOptions):
            return ignore
        rules = RuleLists(
            ignore=[normal_path(path) for path in _as_list(ignore)],
            ignore_lines=_as_list(keywords.get("ignore_lines", ())),
            masks=_as_list(keywords.get("masks", ())),
            unordered=[normal_path(path) for path in _as_list(keywords.get("unordered", ()))],
        )
        for file in _as_list(keywords.get("ignore_from", ())):
            rules.add_file(file)
        keys = keywords.get("keys", ())
        if isinstance(keys, Mapping):
            keys = keys.items()
        options = cls(
            key_order=keywords.get("key_order", False),
            format=keywords.get("format"),
            keys=tuple(keys),
            files=tuple(_as_list(keywords.get("files", ()))),
            tick_pattern=keywords.get("tick_pattern"),
            tick_field=keywords.get("tick_field"),
            tick_line=keywords.get("tick_line"),
            peer_pattern=keywords.get("peer_pattern"),
            strict=keywords.get("strict", False),
            decode=keywords.get("decode"),
        )._with_lists(rules)
        finders = (options.tick_pattern, options.tick_line, options.peer_pattern)
        for pattern in (*options.ignore_lines, *options.masks, *finders):
            if pattern:
                require_pattern(pattern)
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
            "masks": self.masks,
            "unordered": self.unordered,
            "key_order": self.key_order,
            "format": self.format,
        }

    @property
    def rules(self) -> list[str]:
        """What is left out, as the lines of a file of rules."""
        return list(self.each_rule())

    @property
    def has_rules(self) -> bool:
        """Whether anything is left out."""
        return bool(self.ignore or self.ignore_lines or self.masks or self.unordered)

    def without_rules(self) -> CompareOptions:
        """Give the same options, with nothing left out."""
        return self._with_lists(RuleLists([], [], [], []))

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
        for pattern in self.masks:
            rules[f"{MASK}/{pattern}/"] = CompareOptions(masks=(pattern,))
        for path in self.unordered:
            rules[UNORDERED + path] = CompareOptions(unordered=(path,))
        return rules

    def with_rules(self, lines: Iterable[str]) -> CompareOptions:
        """Add rules, given as the lines of a file of them."""
        rules = RuleLists([*self.ignore], [*self.ignore_lines], [*self.masks], [*self.unordered])
        for line in lines:
            rules.add_line(line)
        return self._with_lists(rules)._replace(legacy=self._legacy_for_new_rules())

    def _with_lists(self, rules: RuleLists) -> CompareOptions:
        return self._replace(
            ignore=sorted_once(rules.ignore),
            ignore_lines=sorted_once(rules.ignore_lines),
            masks=sorted_once(rules.masks),
            unordered=sorted_once(rules.unordered),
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
