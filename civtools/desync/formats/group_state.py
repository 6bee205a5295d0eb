"""Several files as one state: the members of a zip, or the files of one tick."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

from civtools.changes.diff import Change, Diff
from civtools.changes.ignored import IgnoredKind
from civtools.common.errors import UnknownNameError
from civtools.common.jsondata import canonical_text
from civtools.common.path_syntax import ROOT, escape, join_path, split_path
from civtools.common.wording import join_and
from civtools.desync.formats.document import ANY_DEPTH, step_fits
from civtools.desync.formats.state import Leaf, State
from civtools.desync.options import CompareOptions


def _parts_of(name: str) -> list[str]:
    return [part for part in re.split(r"[./]", name) if part]


def _path_of(name: str) -> str:
    return join_path(*map(escape, _parts_of(name)))


def _remainders(steps: Sequence[str], parts: Sequence[str]) -> Iterator[Sequence[str]]:
    """Yield what is left of a path once it has matched the parts of a member's name."""
    if not (steps and parts):
        yield steps
    elif steps[0] == ANY_DEPTH:
        yield from _remainders(steps, parts[1:])
        yield from _remainders(steps[1:], parts)
    elif step_fits(steps[0], parts[0]):
        yield from _remainders(steps[1:], parts[1:])


def _paths_within(name: str, paths: Iterable[str]) -> tuple[str, ...]:
    """Return the group's paths relative to one member. A path may omit the member's suffix."""
    parts = _parts_of(name)
    has_suffix = "." in name and len(parts) > 1
    found = []
    for path in paths:
        steps = split_path(path)
        remainders = list(_remainders(steps, parts))
        if not remainders and has_suffix:
            remainders = list(_remainders(steps, parts[:-1]))
        found += [join_path(*remainder) for remainder in remainders]
    return tuple(dict.fromkeys(found))


def _options_within(name: str, options: CompareOptions) -> CompareOptions:
    keys = []
    for path, field in options.keys:
        keys += [(inner, field) for inner in _paths_within(name, [path])]
    return options._replace(
        ignore=_paths_within(name, options.ignore),
        unordered=_paths_within(name, options.unordered),
        keys=tuple(keys),
    )


class GroupState(State):
    """A state of several files. A path starts with a file's name, as in `units.json.3.hp`."""

    kind = "files"
    suffixes = (".zip",)

    def __init__(self, files: dict[str, bytes], members: dict[str, State]) -> None:
        super().__init__(files)
        self.members = members

    def _visible(self, options: CompareOptions) -> dict[str, Leaf]:
        """Return the members that are not ignored as a whole."""
        visible = {}
        for name, state in self.members.items():
            within = _options_within(name, options)
            if ROOT not in within.ignore and ANY_DEPTH not in within.ignore:
                visible[name] = Leaf(_path_of(name), state, within)
        return visible

    def canonical(self, options: CompareOptions) -> bytes:
        """Return the members' checksums by their names."""
        checksums = {
            name: member.state.checksum(member.options)
            for name, member in self._visible(options).items()
        }
        return b"files " + canonical_text(checksums).encode()

    def differences(self, new: Self, options: CompareOptions) -> Diff:
        """Return the added and removed files, and the changes within the others."""
        before = self._visible(options)
        after = new._visible(options)
        changes = []
        for name in sorted(before | after):
            path = _path_of(name)
            if name not in before:
                changes.append(Change(path, "added", None, name, f"{path}: this file is added"))
            elif name not in after:
                changes.append(Change(path, "removed", name, None, f"{path}: this file is removed"))
            else:
                inner = before[name].state.changes_to(after[name].state, after[name].options)
                changes += [change.under(path) for change in inner.changes]
        return Diff(changes=changes)

    def leaves(self, options: CompareOptions) -> Iterator[Leaf]:
        """Yield the files that are not ignored as a whole, also those in inner zips."""
        for member in self._visible(options).values():
            for leaf in member.state.leaves(member.options):
                yield leaf._replace(path=join_path(member.path, leaf.path))

    def hidden_share(self, options: CompareOptions) -> float:
        """Return how much the rules hide, with each file weighed by its size."""
        visible = self._visible(options)
        hidden = whole = 0.0
        for name, state in self.members.items():
            size = len(state.data) + sum(map(len, state.frame.values())) // 2
            hidden += size * (state.ignored_share(visible[name].options) if name in visible else 1)
            whole += size
        return hidden / whole if whole else 0.0

    def format_discounts(self, new: Self, options: CompareOptions) -> set[IgnoredKind]:
        """Return what did not count in each file. If nothing did, the zips differ themselves."""
        found: set[IgnoredKind] = set()
        for name, state in self.members.items():
            found |= state.discounts(new.members[name], options.without_rules())
        return found or {"packing"}

    def matches(self, options: CompareOptions) -> bool:
        """Return whether a rule matches a member, or something within one."""
        visible = self._visible(options)
        if len(visible) < len(self.members):
            return True
        return any(member.state.uses(member.options) for member in visible.values())

    def get(self, path: str) -> Any:
        """Return the value at a path, from the first member whose name it starts with."""
        for name, state in self.members.items():
            if inner := _paths_within(name, [path]):
                return state.get(inner[0])
        names = join_and(list(self.members)[:20])
        raise UnknownNameError(f"a path starts with one of {names}", path=path)
