"""The options of a comparison, and the ignore rules among them."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, Unpack

from civtools.common import limits
from civtools.common.errors import CivError, error_context
from civtools.common.files import FileNames, paths_of, read_text
from civtools.common.name_match import unknown_name
from civtools.common.path_syntax import join_path, split_path

# One or more paths.
Ignored = str | Iterable[str]
RULES_VERSION = 2
RULES_HEADER = f"# civtools rules, version {RULES_VERSION}"
UNORDERED = "unordered "
MASK = "mask "
_HEADER = re.compile(r"# civtools rules, version (\d{1,9})")
_RULE_KINDS = ("ignore", "ignore_lines", "masks", "unordered")
# Paths once included YAML's `!!str` tag, and an XML namespace as `{URI}name`.
_OBSOLETE_SYNTAX = re.compile(r"\.%21%21str$|%7B[^.]*?%3A[^.]*?%7D(?=\w)")
_ANY_NAMESPACE = re.compile(r"%7B[^.]*?%7D(?=\w)")


class CompareKeywords(TypedDict, total=False):
    """The keyword arguments, besides `ignore`, of every call that reads states.

    ignore_lines: regular expressions for the lines of a text to ignore.
    masks: regular expressions for the parts of lines to ignore.
    ignore_from: rules files, such as `sync_noise` produces.
    unordered: the paths of lists whose order is ignored.
    key_order: whether the order of keys counts.
    format: the name of a format, such as json, text or bytes, instead of detecting it.
    keys: the field that pairs a list's records, by the list's path.
    decode: a command that first converts the file `{}` to JSON or text.
    files: glob patterns for the files of a folder that are states.
    tick_pattern: a regular expression that finds the tick in a file's name.
    tick_field: the path of the tick within a state.
    tick_line: a regular expression for the lines that start a tick in a log.
    peer_pattern: a regular expression that finds the peer in a file's name.
    strict: whether a tick that cannot be compared makes the result inconclusive (the default).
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


class CompareOptions(NamedTuple):
    """Validated and normalized options. See `CompareKeywords`.

    `hex_ticks` is set when any peer's file names show that the ticks are hexadecimal.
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
    strict: bool = True
    decode: str | None = None
    hex_ticks: bool = False

    @classmethod
    def of(cls, ignore: Ignored = (), **keywords: Unpack[CompareKeywords]) -> CompareOptions:
        """Build the options from keyword arguments."""
        return cls.of_call(cls.of, ignore, keywords)

    @classmethod
    def of_call(
        cls, call: Callable[..., object], ignore: Ignored, keywords: CompareKeywords
    ) -> CompareOptions:
        """Build the options of a public call, whose own arguments are suggested for a typo."""
        _require_known(keywords, call)
        values: dict[str, Any] = {"ignore": ignore, **keywords}
        rules_files = paths_of(values.pop("ignore_from", ()))
        rules = {kind: _as_tuple(values.pop(kind, ())) for kind in _RULE_KINDS}
        values["files"] = _as_tuple(values.get("files", ()))
        keys = values.get("keys", ())
        values["keys"] = tuple(keys.items() if isinstance(keys, Mapping) else keys)
        options = cls(**values)
        for pattern in filter(
            None, (options.tick_pattern, options.tick_line, options.peer_pattern)
        ):
            _require_pattern(pattern)
        given = [(kind, _normalize(kind, rule)) for kind in rules for rule in rules[kind]]
        return options._adding(given + [rule for file in rules_files for rule in _read_rules(file)])

    @property
    def checksum_settings(self) -> dict[str, Any]:
        """The options that affect checksums, as a journal stores them."""
        return {name: getattr(self, name) for name in (*_RULE_KINDS, "key_order", "format")}

    @property
    def checksum_rules(self) -> list[str]:
        """The options that affect checksums, in words. All peers must have the same."""
        lines = self.rules
        if self.key_order:
            lines.append("(the order of keys counts)")
        if self.format:
            lines.append(f"(read as {self.format})")
        return lines

    @property
    def rules(self) -> list[str]:
        """The ignore rules, as the lines of a rules file."""
        return list(self.each_rule())

    @property
    def has_rules(self) -> bool:
        """Whether anything is ignored."""
        return bool(self.ignore or self.ignore_lines or self.masks or self.unordered)

    def each_rule(self) -> dict[str, CompareOptions]:
        """Return each rule as a line of a rules file, with options that hold only that rule."""
        return {
            **{path: CompareOptions(ignore=(path,)) for path in self.ignore},
            **{f"/{regex}/": CompareOptions(ignore_lines=(regex,)) for regex in self.ignore_lines},
            **{f"{MASK}/{regex}/": CompareOptions(masks=(regex,)) for regex in self.masks},
            **{UNORDERED + path: CompareOptions(unordered=(path,)) for path in self.unordered},
        }

    def without_rules(self) -> CompareOptions:
        """Return the same options with nothing ignored."""
        return self._replace(ignore=(), ignore_lines=(), masks=(), unordered=())

    def with_rules(self, lines: Iterable[str]) -> CompareOptions:
        """Return the options with more rules, given as the lines of a rules file."""
        return self._adding([_parse_rule(line) for line in lines])

    def _adding(self, rules: list[tuple[str, str]]) -> CompareOptions:
        merged: dict[str, Any] = {}
        for kind in _RULE_KINDS:
            added = {rule for rule_kind, rule in rules if rule_kind == kind}
            merged[kind] = tuple(sorted(added.union(getattr(self, kind))))
        return self._replace(**merged)

    def resuming(self, stored: CompareOptions) -> CompareOptions:
        """Return the options with a journal's rules, unless they have rules of their own."""
        return self if self.checksum_rules else self._replace(**stored.checksum_settings)


DEFAULT_OPTIONS = CompareOptions()


def without_namespaces(path: str) -> str:
    """Upgrade a path from release 0.2, which included every XML namespace."""
    return _ANY_NAMESPACE.sub("", path)


def _read_rules(file: Path) -> list[tuple[str, str]]:
    rules = []
    version = 1
    for number, raw_line in enumerate(read_text(file, limits.EDIT_LIST_BYTES).splitlines(), 1):
        line = raw_line.strip()
        with error_context(file, detail=f"line {number}"):
            if header := _HEADER.fullmatch(line):
                version = int(header[1])
            if version > RULES_VERSION:
                cause = f"this civtools reads rules up to version {RULES_VERSION}, not {version}"
                raise CivError(cause, "bad-format")
            if line and not line.startswith("#"):
                is_old_path = version == 1 and not line.endswith("/")
                rules.append(_parse_rule(without_namespaces(line) if is_old_path else line))
    return rules


def _parse_rule(line: str) -> tuple[str, str]:
    """Return the kind and the path or pattern of one line of a rules file."""
    if line.startswith(UNORDERED):
        kind, rule = "unordered", line.removeprefix(UNORDERED)
    elif match := re.fullmatch(f"({MASK})?/(.+)/", line, re.S):
        kind, rule = "masks" if match[1] else "ignore_lines", match[2]
    elif line.startswith(f"{MASK}/"):
        raise CivError("a mask needs a pattern between two slashes", "bad-syntax")
    else:
        kind, rule = "ignore", line
    return kind, _normalize(kind, rule)


def _normalize(kind: str, rule: str) -> str:
    """Validate a rule, and return it in its current, standard spelling."""
    if kind in ("ignore", "unordered"):
        return _OBSOLETE_SYNTAX.sub("", join_path(*split_path(rule)))
    _require_pattern(rule)
    return rule


def _require_pattern(pattern: str) -> None:
    try:
        re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        cause = f"{pattern[:80]!r} is not a valid regular expression: {error}"
        raise CivError(cause, "bad-syntax") from None


def _require_known(names: Iterable[str], call: Callable[..., object]) -> None:
    known = list(CompareKeywords.__annotations__)
    for name in names:
        if name not in known:
            parameters = inspect.signature(call).parameters.values()
            own = [each.name for each in parameters if each.kind != each.VAR_KEYWORD]
            raise CivError(unknown_name("option", name, own + known).cause, "bad-argument")


def _as_tuple(one_or_several: str | Iterable[str]) -> tuple[str, ...]:
    return (one_or_several,) if isinstance(one_or_several, str) else tuple(one_or_several)
