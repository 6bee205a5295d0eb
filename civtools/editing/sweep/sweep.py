"""Varying fields of a save, and calculating the chance of each result of a capture."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice, product
from math import prod
from typing import Any, NamedTuple

from civtools.analysis.replay.outcomes import branches
from civtools.analysis.replay.replay import require_foreign
from civtools.common import limits
from civtools.common.errors import CivError, damage_errors, error_context
from civtools.common.name_match import as_integer
from civtools.common.processes import Tracker, map_saves
from civtools.common.results import to_jsonable
from civtools.editing.patch.edits import Edit, parse_edit
from civtools.editing.patch.patcher import apply_patch
from civtools.model.lookup import find_target
from civtools.model.names import Named, SlotRecord
from civtools.output.result import Result
from civtools.rules import events
from civtools.rules.attack_setup import remove_defenders
from civtools.rules.capture import split_owner
from civtools.rules.simulation import Ruleset, Simulation, require_ruleset
from civtools.save import Save, SaveLike, opened

SPLITS = ("continents", "distance", "failed", "none")
_RANGE = re.compile(r"(-?[0-9]{1,9})\s*\.\.\s*(-?[0-9]{1,9})(?::([1-9][0-9]{0,8}))?")

Value = int | str


class SweepRow(NamedTuple):
    """The chances for one combination of `values`, which are by path.

    split: the chance of each of `continents`, `distance`, `failed` and `none`.
    tribes: the chance that the rebels are each tribe.
    cities: the chance that each city goes to the rebels. Those that never go are omitted.
    """

    values: dict[str, Value]
    split: dict[str, float]
    tribes: dict[str, float]
    cities: dict[str, float]


@dataclass(frozen=True)
class Sweep(Result):
    """The capture of a `city`, for each combination of values. The last path varies fastest."""

    city: events.CityRef
    rows: list[SweepRow]

    @property
    def paths(self) -> list[str]:
        """The fields that were varied."""
        return list(self.rows[0].values)

    def to_json(self) -> dict[str, Any]:
        """Return the rows as JSON data."""
        return {"city": self.city.slot, "exact": True, "rows": to_jsonable(self.rows)}


def sweep(
    save: SaveLike,
    city: Named,
    vary: Sequence[str] | Mapping[str, Iterable[Value]],
    by: Named = "human",
    *,
    raw: bool = False,
    rules: Ruleset = "game",
    processes: int = 1,
    track: Tracker | None = None,
) -> Sweep:
    """Return the chance of each result of a capture, for each combination of some fields' values.

    `vary` maps paths to values, or has texts such as `Greeks.start_x=0..79` and `Athens.size=2,5`.
    The fields are set as by `patch`. Every random roll that affects the split is enumerated, so the
    chances are exact. `track` can wrap the rows, given their number, in a progress bar.
    """
    with opened(save) as own:
        require_ruleset(rules)
        own.require_map()
        target = events.CityRef.of(find_target(own, city))
        axes = _axes(vary)
        combinations = [dict(zip(axes, each, strict=True)) for each in product(*axes.values())]
        # A `Save` and its records cannot be sent to another process.
        files = own.sve_bytes(), own.map_bytes()
        attacker = by.slot if isinstance(by, SlotRecord) else by
        row_for = partial(_row, files, target.slot, attacker, raw, rules)
        return Sweep(target, list(map_saves(row_for, combinations, processes, track)))


def _axes(vary: Sequence[str] | Mapping[str, Iterable[Value]]) -> dict[str, Sequence[Value]]:
    pairs = vary.items() if isinstance(vary, Mapping) else map(_split_axis, vary)
    axes: dict[str, Sequence[Value]] = {}
    for path, given in pairs:
        with error_context(path=path):
            if path in axes:
                raise CivError("this path is varied twice", "bad-argument")
            values = _parse_values(given) if isinstance(given, str) else given
            axes[path] = list(islice(values, limits.SWEEP_ROWS + 1))
            if not axes[path]:
                raise CivError("there are no values", "bad-value", hint="write 1..12 or a,b,c")
    if not axes:
        raise CivError("nothing is varied", "bad-argument", hint="give a path and its values")
    if prod(map(len, axes.values())) > limits.SWEEP_ROWS:
        raise CivError(f"a sweep can have at most {limits.SWEEP_ROWS:,} rows", "too-large")
    return axes


def _split_axis(text: str) -> tuple[str, str]:
    edit = parse_edit(text)
    if edit.operator != "=":
        raise CivError(f"expected PATH=VALUES, not {edit.operator}", "bad-syntax", path=edit.path)
    return edit.path, edit.value


def _parse_values(text: str) -> Iterator[Value]:
    """Yield the values of `1..12`, `0..900:100` or `a,b,c`. Tiles need `;` between them."""
    for word in filter(None, map(str.strip, text.split(";" if ";" in text else ","))):
        if match := _RANGE.fullmatch(word):
            first, last, step = int(match[1]), int(match[2]), int(match[3] or 1)
            yield from (
                range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
            )
        else:
            number = as_integer(word)
            yield word if number is None else number


@lru_cache(maxsize=1)
def _load(files: tuple[bytes, bytes | None]) -> Save:
    return Save.from_bytes(*files)


def _row(
    files: tuple[bytes, bytes | None],
    city: int,
    by: Named,
    raw: bool,
    rules: Ruleset,
    values: dict[str, Value],
) -> SweepRow:
    row = SweepRow(values, dict.fromkeys(SPLITS, 0.0), defaultdict(float), defaultdict(float))
    edits = [Edit(path, value) for path, value in values.items()]
    with error_context(detail=f"with {' '.join(map(str, edits))}"), damage_errors():
        save = apply_patch(_load(files), edits, raw).after
        require_foreign(find_target(save, city), save.civs[by])
        for (split, simulation), chance in branches(partial(_split, city, by), save, rules):
            row.split[split or "none"] += chance
            if chosen := simulation.first(events.TribeChosen):
                row.tribes[chosen.rebels.name] += chance
            if divided := simulation.first(events.CitiesHandedOver):
                for name in dict.fromkeys(
                    each.name for each in divided.cities if each.slot != city
                ):
                    row.cities[name] += chance
    return row._replace(tribes=dict(sorted(row.tribes.items())), cities=dict(row.cities))


def _split(city: int, by: Named, simulation: Simulation) -> tuple[events.Split | None, Simulation]:
    """Run a capture as far as the end of its civil war."""
    target = simulation.save.cities[city]
    remove_defenders(simulation, target)
    return split_owner(simulation, target, simulation.save.civs[by]), simulation
