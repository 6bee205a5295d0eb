"""All that is needed only for journals of format version 1.

Such a journal may have let its states go, so its checksums cannot be made anew. It therefore stays
of version 1, and whatever is compared with it is read as its own states were: by `Version1Reading`,
which travels in `CompareOptions.legacy`. Its checksums also have no CRC to show damage.
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

from civtools.common.jsondata import parse_json
from civtools.common.path_syntax import ALL, split_path
from civtools.desync.discover.ticks import NumberInName, Series, decimal_numbers
from civtools.desync.formats.bytes_state import BytesState
from civtools.desync.formats.json_state import JsonState
from civtools.desync.formats.state import State
from civtools.desync.formats.trimming import Trimmed
from civtools.desync.legacy.version2 import was_scratch
from civtools.desync.options import CompareOptions

VERSION = 1
_SHA256 = re.compile(r"[0-9a-f]{64}")
# Two SHA-256 of different states differ in about 128 bits, and never in as few as this.
_FEW_BITS = 32


class _Version1JsonState(JsonState):
    """JSON in which a number too large for a float is infinity."""

    def parse(self) -> Any:
        return parse_json(self.data, parse_float=float)

    def trimmed(self, options: CompareOptions) -> Trimmed:
        """Under a journal's first rules, take out each path from what the one before has left."""
        if not (isinstance(options.legacy, Version1Reading) and options.legacy.ignores_in_turn):
            return super().trimmed(options)
        trimmed = Trimmed(self.value, [])
        for path in options.ignore:
            steps = [_without_wildcards(step) for step in split_path(path)]
            trimmed = Trimmed(trimmed.value, [steps])
        return trimmed


@dataclass(frozen=True)
class Version1Reading:
    """How version 1 read states. It `ignores_in_turn` while a journal has its first rules."""

    ignores_in_turn: bool
    joins_files = False
    overlooks_differences = False

    def for_new_rules(self) -> "Version1Reading":
        """Give the reading for other rules, which are applied as they are today."""
        return Version1Reading(ignores_in_turn=False)

    def recognise(self, suffixes: str, data: bytes, options: CompareOptions) -> State:
        """Read a `.json` file as JSON, and any other as bytes."""
        if suffixes.endswith(".json"):
            return _Version1JsonState.of_data(data)
        return BytesState.of_data(data)

    def is_passed_over(self, name: str) -> bool:
        """Tell whether a file is hidden, temporary, a backup or a database."""
        return was_scratch(name)

    def series_among(self, files: Mapping[str, Path]) -> list[Series]:
        """Take the JSON files if there are any, else all, each by the last number of its name."""
        ticks = {}
        for name, path in files.items():
            if not path.is_file():
                continue
            in_stem = re.finditer("[0-9]+", path.stem)
            numbers = [NumberInName(name, *run.span(), int(run.group())) for run in in_stem]
            if numbers := numbers or decimal_numbers(name):
                ticks[name] = numbers[-1]
        of_json = {name: tick for name, tick in ticks.items() if name.lower().endswith(".json")}
        return [of_json or ticks]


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
