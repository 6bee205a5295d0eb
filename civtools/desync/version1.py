"""All that is needed only for journals of format version 1.

Such a journal may have let its states go, so its checksums cannot be made anew. It therefore stays
of version 1, and whatever is compared with it is read as its own states were: by `Version1Reading`,
which travels in `CompareOptions.legacy`. Its checksums also have no CRC to show damage.
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

from civtools.common.jsondata import parse_json
from civtools.common.path_syntax import ALL, split_path
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.bytes_state import BytesState
from civtools.desync.formats.json_state import JsonState
from civtools.desync.formats.registry import recognise
from civtools.desync.formats.state import NativeState, State
from civtools.desync.formats.trimming import Trimmed
from civtools.desync.ticks import NumberInName, numbers_in

VERSION = 1
_SHA256 = re.compile(r"[0-9a-f]{64}")
# Two SHA-256 of different states differ in about 128 bits, and never in as few as this.
_FEW_BITS = 32


class _Version1JsonState(JsonState):
    """JSON in which a number too large for a float is infinity."""

    def parse(self) -> Any:
        return parse_json(self.data, parse_float=float)


@dataclass(frozen=True)
class Version1Reading:
    """How version 1 read states. It `ignores_in_turn` while a journal has its first rules."""

    ignores_in_turn: bool

    def for_new_rules(self) -> "Version1Reading":
        """Give the reading for other rules, which are applied as they are today."""
        return Version1Reading(ignores_in_turn=False)

    def recognise(self, suffixes: str, data: bytes) -> State:
        """Read a `.json` file as JSON, and any other as bytes."""
        if suffixes.endswith(".json"):
            return _Version1JsonState.of_data(data)
        return BytesState.of_data(data)

    def ticks_in_names(self, files: Mapping[str, Path]) -> dict[str, NumberInName]:
        """Take the JSON files if there are any, else all, each by the last number of its name."""
        ticks = {}
        for name, path in files.items():
            numbers = list(re.finditer("[0-9]+", path.stem)) or numbers_in(name)
            if numbers and path.is_file():
                ticks[name] = numbers[-1]
        of_json = {name: tick for name, tick in ticks.items() if name.lower().endswith(".json")}
        return of_json or ticks

    def without_paths(self, document: Any, paths: Sequence[str]) -> Any:
        """Take out each path from what the one before it has left."""
        for path in paths:
            steps = [_without_wildcards(step) for step in split_path(path)]
            document = Trimmed(document, [steps]).value
        return document


def _without_wildcards(step: str) -> str:
    """Escape a `*` within a step, as it stood for all only as a whole step."""
    if step == ALL:
        return step
    return step.replace(ALL, "%2A")


def has_crcs(version: int) -> bool:
    """Tell whether a journal's checksums have CRCs. In version 1, that column means nothing."""
    return version != VERSION


def stored_options(
    setting: Callable[[str], str | None], read_rules: Callable[[], CompareOptions]
) -> CompareOptions:
    """Read a journal's options: its list of paths, or the `rules` that have since replaced it."""
    if setting("rules") is not None:
        return read_rules()._replace(legacy=Version1Reading(ignores_in_turn=False))
    paths = json.loads(setting("ignore") or "[]")
    return CompareOptions.of(paths)._replace(legacy=Version1Reading(ignores_in_turn=True))


def suggest_damage(checksums: Iterable[str]) -> bool:
    """Tell whether two of some different checksums are all but the same, as after a flipped bit."""
    numbers = [int(checksum, 16) for checksum in checksums if _SHA256.fullmatch(checksum)]
    return any((one ^ other).bit_count() < _FEW_BITS for one, other in combinations(numbers, 2))


def extra_rules(latest: State, stored: CompareOptions, given: CompareOptions) -> list[str]:
    """List what a live peer must add to its rules, so that only peers that read alike can join.

    That is nothing where the journal's latest state has the same checksum when read as today.
    """
    if isinstance(latest, NativeState):
        return []
    name = ".json" if ".json" in latest.files else ""
    if recognise(name, latest.data).checksum(given) == latest.checksum(stored):
        return []
    return ["(as a journal of version 1 reads files)"]
