"""Several files as one state: the members of a zip, or the files of one tick."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

from civtools.common.changes import Change, Diff
from civtools.common.errors import UnknownNameError
from civtools.common.jsondata import canonical_text
from civtools.common.path_syntax import ROOT, escape, join_path, split_path
from civtools.common.wording import listed
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.document_paths import ANY_DEPTH, step_fits
from civtools.desync.formats.state import State


def _steps_of(name: str) -> list[str]:
    return [part for part in re.split(r"[./]", name) if part]


def _remainders(steps: Sequence[str], parts: Sequence[str]) -> Iterator[Sequence[str]]:
    """Give what is left of a path once it has matched a member's name."""
    if not (steps and parts):
        yield steps
    elif steps[0] == ANY_DEPTH:
        yield from _remainders(steps, parts[1:])
        yield from _remainders(steps[1:], parts)
    elif step_fits(steps[0], parts[0]):
        yield from _remainders(steps[1:], parts[1:])


def _within(name: str, paths: Iterable[str]) -> tuple[str, ...]:
    """A name may be given without its suffix."""
    parts, found = _steps_of(name), []
    for steps in map(split_path, paths):
        whole = list(_remainders(steps, parts))
        found += whole or ([*_remainders(steps, parts[:-1])] if "." in name and parts[1:] else [])
    return tuple(dict.fromkeys(join_path(*steps) for steps in found))


def _lens_for(name: str, compare_options: CompareOptions) -> CompareOptions:
    keys = tuple(
        (inner, field) for path, field in compare_options.keys for inner in _within(name, [path])
    )
    return compare_options._replace(
        ignore=_within(name, compare_options.ignore),
        unordered=_within(name, compare_options.unordered),
        keys=keys,
    )


class GroupState(State):
    """A path starts with a member's name, as in `units.json.3.hp`."""

    kind = "files"
    suffixes = (".zip",)

    def __init__(self, files: dict[str, bytes], members: dict[str, State]) -> None:
        super().__init__(files)
        self.members = members

    def _visible(self, compare_options: CompareOptions) -> dict[str, tuple[State, CompareOptions]]:
        lenses = (
            (name, state, _lens_for(name, compare_options)) for name, state in self.members.items()
        )
        return {
            name: (state, own)
            for name, state, own in lenses
            if not {ROOT, ANY_DEPTH} & {*own.ignore}
        }

    def canonical(self, compare_options: CompareOptions) -> bytes:
        checksums = {
            name: state.checksum(own)
            for name, (state, own) in self._visible(compare_options).items()
        }
        return b"files " + canonical_text(checksums).encode()

    def differences(self, new: Self, compare_options: CompareOptions) -> Diff:
        olds, news, changes = self._visible(compare_options), new._visible(compare_options), []
        for name in sorted(olds | news):
            path = join_path(*map(escape, _steps_of(name)))
            if name not in olds:
                changes.append(Change(path, "added", None, name, f"{path}: this file is added"))
            elif name not in news:
                changes.append(Change(path, "removed", name, None, f"{path}: this file is removed"))
            else:
                inner = olds[name][0].changes_to(*news[name])
                changes += [change.under(path) for change in inner.changes]
        return Diff(changes)

    def matches(self, compare_options: CompareOptions) -> bool:
        visible = self._visible(compare_options)
        return len(visible) < len(self.members) or any(
            state.matches(own) for state, own in visible.values()
        )

    def get(self, path: str) -> Any:
        for name, state in self.members.items():
            for inner in _within(name, [path]):
                return state.get(inner)
        raise UnknownNameError(
            f"a path starts with one of {listed(list(self.members)[:20])}", path=path
        )
