"""A sweep as a document. Neighboring rows with equal results are merged."""

from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from civtools.analysis.replay.summary import city_span
from civtools.common.wording import format_percent, join_and, pluralize
from civtools.editing.sweep.sweep import SPLITS, Sweep, SweepRow, Value
from civtools.output.document import Document, Headline, Table, Text
from civtools.output.result import view

SPLIT_LABELS = {
    "continents": "by continents",
    "distance": "by distance",
    "failed": "fails",
    "none": "no",
}
# If one result covers all but this many rows, the headline names the others.
_FEW_EXCEPTIONS = 3


class Wording(NamedTuple):
    """The chances of a row as text."""

    split: str
    tribes: str
    cities: str

    @classmethod
    def of(cls, row: SweepRow) -> "Wording":
        """Describe a row."""
        splits = {SPLIT_LABELS[split]: chance for split, chance in row.split.items()}
        return cls(
            _chances(splits), _chances(row.tribes), _chances(dict(sorted(row.cities.items())))
        )


def _chances(chances: Mapping[str, float]) -> str:
    return ", ".join(
        name if chance == 1 else f"{name} {format_percent(chance)}"
        for name, chance in chances.items()
        if chance
    )


@view
def _sweep(sweep: Sweep) -> Document:
    yield sweep_headline(sweep)
    yield merged_table(sweep)


def sweep_headline(sweep: Sweep) -> Headline:
    """Return how many results there are, or the few values that change the usual one."""
    results = [Wording.of(row) for row in sweep.rows]
    usual, city = max(dict.fromkeys(results), key=results.count), city_span(sweep.city)
    others = [row for row, result in zip(sweep.rows, results, strict=True) if result != usual]
    if not others:
        return Headline(["Capturing ", city, " has the same result for every value"])
    if len(others) <= min(_FEW_EXCEPTIONS, len(results) // 4) and len(sweep.paths) == 1:
        (path,) = sweep.paths
        values = join_and((row.values[path] for row in others), "or")
        return Headline([f"Only {path} = {values} changes the result of capturing ", city])
    count = pluralize(len(set(results)), "different result")
    return Headline(["Capturing ", city, f" has {count} in {pluralize(len(results), 'row')}"])


def merged_table(sweep: Sweep) -> Table:
    """Return the rows, with one line for each run of values that have the same results."""
    rows = [[*labels, *result] for labels, result in _merge(sweep.rows, sweep.paths)]
    return Table([*sweep.paths, "Civil war?", "Rebels", "Rebel cities"], rows)


def _merge(rows: Sequence[SweepRow], paths: Sequence[str]) -> list[tuple[list[str], Wording]]:
    if not paths:
        return [([], Wording.of(rows[0]))]
    first, *rest = paths
    by_value = groupby(rows, key=lambda row: row.values[first])
    tables = [(value, _merge(list(group), rest)) for value, group in by_value]
    merged = []
    for table, run in groupby(tables, key=lambda pair: pair[1]):
        label = _label([value for value, _ in run])
        merged += [([label, *labels], result) for labels, result in table]
    return merged


def _label(values: Sequence[Value]) -> str:
    numbers = [value for value in values if isinstance(value, int)]
    is_run = numbers in (sorted(numbers), sorted(numbers, reverse=True)) and numbers == values
    if is_run and len(values) > 2:
        steps = {abs(later - earlier) for earlier, later in pairwise(numbers)}
        if len(steps) == 1:
            return f"{values[0]}..{values[-1]}" + ("" if steps == {1} else f":{steps.pop()}")
    return ", ".join(map(str, values))


def chances_table(sweep: Sweep) -> Table:
    """Return every row, with a column for each chance, for a spreadsheet."""
    tribes = list(dict.fromkeys(name for row in sweep.rows for name in row.tribes))
    cities = list(dict.fromkeys(name for row in sweep.rows for name in row.cities))
    rows: list[list[Text]] = []
    for row in sweep.rows:
        chances = [*row.split.values(), *(row.tribes.get(name, 0) for name in tribes)]
        chances += (row.cities.get(name, 0) for name in cities)
        rows.append([*row.values.values(), *(f"{chance:g}" for chance in chances)])
    return Table([*sweep.paths, *SPLITS, *tribes, *cities], rows)
