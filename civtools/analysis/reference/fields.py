"""Looking up the fields of the file format by name or meaning."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from civformats.declare import Member, Record
from civformats.editions import Edition
from civformats.layers import LAYERS, PICTURE_WIDTH
from civformats.sve import CIV_SLOTS, HEIGHT, WIDTH
from civtools.analysis.reference.descriptions import (
    describe,
    edition_named,
    named_masks,
    named_values,
    split_tables,
    type_name,
    valid_range,
)
from civtools.common.errors import OutOfRangeError
from civtools.common.name_match import as_integer, normalize_name, unknown_name
from civtools.common.path_syntax import ALL, split_path
from civtools.common.results import fields_of
from civtools.common.wording import pluralize
from civtools.model.members import TOP_LEVEL_TABLES, civ_members, game_members
from civtools.model.paths.synonyms import fields_meant_by
from civtools.output.document import Document, Fields, Headline, Notice, Section, Table, Text, code
from civtools.output.result import Result, view

# Up to this many fields are shown in full, and more as a table.
_FEW_FIELDS = 4


class Dimension(NamedTuple):
    """An index of a field: its number of items, and the bytes from one to the next."""

    items: int
    stride: int


class FieldRow(NamedTuple):
    """A number or a text of the format. `offset` and `size` are those of its first item.

    dimensions: one for each `*` in the path. A tile has two: its x and its y.
    file: SVE, or MAP, in which `offset` counts pixels of the decoded picture.
    bits: the masks of its named parts.
    values: the names of its numbers, if they are the same in every save.
    """

    path: str
    offset: int
    size: int
    type: str
    range: str
    description: str
    dimensions: Sequence[Dimension]
    file: str
    bits: Mapping[str, int]
    values: Mapping[int, str]

    @property
    def location(self) -> str:
        """Its offset in hex, or its first pixel."""
        if self.file == "MAP":
            return f"MAP {self.offset % PICTURE_WIDTH},{self.offset // PICTURE_WIDTH}"
        return f"0x{self.offset:04X}"


class FieldList(Result, list[FieldRow]):
    """Fields of the format, in the order of the file."""

    def to_json(self) -> dict[str, Any]:
        """Return the fields as JSON data."""
        return {"fields": [fields_of(row) for row in self]}

    def to_table(self) -> Table:
        """Return the fields with all their columns, for a spreadsheet."""
        keys = ("path", "file", "offset", "size", "type", "range", "description")
        rows = [[*(getattr(row, key) for key in keys), _repeats(row)] for row in self]
        return Table([*keys, "dimensions"], rows)


@view
def _field_list(rows: FieldList) -> Document:
    yield Headline(pluralize(len(rows), "field"))
    if len(rows) <= _FEW_FIELDS:
        yield from (Section(code(row.path), [_details(row)]) for row in rows)
        return
    cells: list[list[Text]] = [
        [row.location, code(row.path), row.type, row.description] for row in rows
    ]
    yield Table(("Offset", "Path", "Type", "Meaning"), cells)
    yield Notice("An offset is that of the first item. Look up a path to see the rest.", "muted")


def _details(row: FieldRow) -> Fields:
    values: dict[str, Text] = {
        "Offset": f"{row.location} ({row.offset})",
        "Type": f"{row.type}, {pluralize(row.size, 'byte')}",
        "Repeats": _repeats(row),
        "Range": row.range,
        "Meaning": row.description,
        "Values": ", ".join(f"{number} {name}" for number, name in row.values.items()),
    }
    return Fields([(label, value) for label, value in values.items() if value])


def _repeats(row: FieldRow) -> str:
    return "; within that, ".join(
        f"{items} times, every {pluralize(stride, 'byte')}" for items, stride in row.dimensions
    )


def fields(word: str | None = None, *, edition: str = "english") -> FieldList:
    """Return the fields that match a path, a word or an SVE offset, or else all of the SVE's.

    For a path with numbers, such as `cities.3.size`, the offset is that of the very item.
    """
    rows = sorted(
        _all_rows(edition_named(edition)), key=lambda row: (row.file == "MAP", row.offset)
    )
    if word is None:
        return FieldList(row for row in rows if row.file == "SVE")
    if (offset := as_integer(word)) is not None:
        return FieldList([_row_at_offset(rows, offset)])
    found = _rows_at_path(rows, word) or [row for row in rows if _mentions(row, word)]
    if not found:
        raise unknown_name("field", word, map(_name_of, rows))
    return FieldList(sorted(found, key=lambda row: not _is_named(row, word)))


def _all_rows(edition: Edition) -> Iterator[FieldRow]:
    members = edition.layout.members
    for name, member in game_members(edition).items():
        yield from _rows_of(f"game.{name}", member)
    for name, member in civ_members(edition, 0).items():
        yield from _rows_of(f"civs.*.{name}", member, Dimension(CIV_SLOTS, member.field.size))
    for name in TOP_LEVEL_TABLES:
        yield from _rows_of(name, members[name])
    for row in _rows_of("", members["explored"]):
        yield row._replace(path="tiles.*.explored")
    for name, layer in LAYERS.items():
        tiles = Dimension(WIDTH, 1), Dimension(HEIGHT, PICTURE_WIDTH)
        yield from (row._replace(file="MAP") for row in _rows_of(f"tiles.*.{name}", layer, *tiles))


def _rows_of(path: str, member: Member, *outer: Dimension) -> Iterator[FieldRow]:
    nested, item = split_tables(member.field)
    path += ".*" * len(nested)
    dimensions = [*outer, *(Dimension(table.count, table.item.size) for table in nested)]
    if isinstance(item, Record):
        for name, inner in item.members.items():
            moved = inner._replace(offset=member.offset + inner.offset)
            yield from _rows_of(f"{path}.{name}", moved, *dimensions)
        return
    yield FieldRow(
        path=path,
        offset=member.offset,
        size=item.size,
        type=type_name(item),
        range=valid_range(item),
        description=describe(item, member.doc),
        dimensions=dimensions,
        file="SVE",
        bits=named_masks(item),
        values=named_values(getattr(item, "value_type", "")),
    )


def _name_of(row: FieldRow) -> str:
    return next(step for step in reversed(row.path.split(".")) if step != ALL)


def _is_named(row: FieldRow, word: str) -> bool:
    names = [_name_of(row), *row.bits]
    return any(normalize_name(word) == normalize_name(name) for name in names)


def _mentions(row: FieldRow, text: str) -> bool:
    """Return whether a field's path or meaning has every word of a text, or a synonym."""
    searched = normalize_name(f"{row.path} {row.description}")
    words = [normalize_name(word) for word in text.replace(".", " ").split()]
    has_all = any(words) and all(word in searched for word in words)
    return has_all or _name_of(row) in fields_meant_by(text)


def _rows_at_path(rows: Sequence[FieldRow], path: str) -> list[FieldRow]:
    """Return the fields at or below a path. A name in place of an index counts as `*`."""
    steps = split_path(path) if "." in path.strip(". ") else ()
    found = []
    for row in rows if steps else ():
        pairs = list(zip(steps, row.path.split("."), strict=False))
        is_match = all(
            own == ALL or normalize_name(own) == normalize_name(step) for step, own in pairs
        )
        has_rest = len(steps) > len(pairs)
        if is_match and (not has_rest or row.bits or "a bit per" in row.description):
            indexes = [step for step, own in pairs if own == ALL]
            found.append(_at_indexes(row, indexes))
    return found


def _at_indexes(row: FieldRow, steps: Sequence[str]) -> FieldRow:
    """Return a field narrowed to the leading indexes that are numbers."""
    for step in steps:
        indexes = [as_integer(each) for each in step.split(",")]
        if None in indexes or len(indexes) != (2 if row.path.startswith("tiles.*") else 1):
            break
        offset = row.offset
        for index, (items, stride) in zip(indexes, row.dimensions, strict=False):
            if index is None or not 0 <= index < items:
                raise OutOfRangeError(f"{row.path} has no {step}: the range is 0..{items - 1}")
            offset += index * stride
        dimensions = row.dimensions[len(indexes) :]
        row = row._replace(
            path=row.path.replace(ALL, step, 1), offset=offset, dimensions=dimensions
        )
    return row


def _row_at_offset(rows: Sequence[FieldRow], offset: int) -> FieldRow:
    for row in rows:
        rest, indexes = offset - row.offset, []
        for items, stride in row.dimensions:
            indexes.append(min(max(rest // stride, 0), items - 1))
            rest -= indexes[-1] * stride
        if row.file == "SVE" and 0 <= rest < row.size:
            steps = [str(index) for index in indexes]
            return _at_indexes(row, [",".join(steps)] if row.path.startswith("tiles") else steps)
    raise OutOfRangeError(f"offset {offset} is outside the SVE")
