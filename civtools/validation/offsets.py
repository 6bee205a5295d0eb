"""Conversions between the fields of a save and byte offsets in its SVE."""

from bisect import bisect
from collections.abc import Iterable, Iterator

from civformats.declare import Table
from civformats.sve import UNIT
from civtools.common.wording import join_and
from civtools.model.paths.tree import Root
from civtools.model.save import SaveData
from civtools.validation.finding import Finding


def offsets_of(save: SaveData, finding: Finding) -> range:
    """Return the SVE offsets of a finding's own field. A tile has none, as it is in the MAP."""
    if finding.address[0] == "tiles" or finding.address in (("game",), ("game", "has_map")):
        return range(0)
    span = next(Root(save).at(*finding.address).spans())
    return range(span.offset, span.offset + span.size)


def suspect_offsets(save: SaveData, finding: Finding) -> range:
    """Return the offsets that a finding makes suspect, which can be more than its own field."""
    members = save.edition.layout.members
    match finding.address:
        case ("game",):
            return range(len(save.sve))
        case ("unit_types", int(row), *_):
            return offsets_of(save, finding._replace(address=("unit_types", row)))
        case ("game", "history_length") | ("history", *_):
            start, field, _ = members["history"]
        case ("city_names", _):
            start, field, _ = members["city_names"]
        case _:
            return offsets_of(save, finding)
    return range(start, start + field.size)


def fields_at(save: SaveData, offsets: Iterable[int]) -> dict[str, list[int]]:
    """Group offsets of the SVE by field. Return them counted from the start of their field."""
    members = save.edition.layout.members
    names = list(members)
    starts = [member.offset for member in members.values()]
    fields: dict[str, list[int]] = {}
    for offset in sorted(offsets):
        index = bisect(starts, offset) - 1
        fields.setdefault(names[index], []).append(offset - starts[index])
    return fields


def describe_bytes(save: SaveData, offsets: Iterable[int]) -> str:
    """Return a description of the fields at some offsets of the SVE."""
    fields = fields_at(save, offsets)
    return join_and(part for field in fields for part in _describe(save, field, fields[field]))


def _describe(save: SaveData, field: str, offsets: list[int]) -> Iterator[str]:
    """Describe the part of a field that is at some offsets within it."""
    declared = save.edition.layout.members[field].field
    if field == "units":
        slots_by_civ: dict[int, list[int]] = {}
        for offset in offsets:
            civ, slot = divmod(offset // UNIT.size, declared.item.count)
            slots_by_civ.setdefault(civ, []).append(slot)
        for civ, slots in slots_by_civ.items():
            yield f"the {save.civs[civ].possessive} unit slots {_ranges(slots)}"
    elif len(offsets) == declared.size or not isinstance(declared, Table):
        yield field
    else:
        yield f"{field} {_ranges(offset // declared.item.size for offset in offsets)}"


def _ranges(numbers: Iterable[int]) -> str:
    """Format numbers as ranges, such as `3 to 7 and 9`."""
    return join_and(
        f"{run.start} to {run[-1]}" if len(run) > 1 else str(run.start)
        for run in runs_of(numbers, longest_gap=0)
    )


def runs_of(numbers: Iterable[int], longest_gap: int) -> list[range]:
    """Join numbers into ranges, across gaps of up to `longest_gap` missing numbers."""
    runs: list[range] = []
    for number in sorted(numbers):
        if runs and number - runs[-1].stop <= longest_gap:
            runs[-1] = range(runs[-1].start, number + 1)
        else:
            runs.append(range(number, number + 1))
    return runs
