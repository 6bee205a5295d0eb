"""A stored field as JSON would hold it, with names for numbers."""

from typing import Any

from civformats.declare import Number, Part
from civtools.model.names import Names


def part_value(names: Names, part: Part, whole: int) -> Any:
    return (
        names[part.value_type].word(part.take(whole))
        if part.value_type
        else bool(whole & part.mask)
    )


def label_of(names: Names, index_type: str, key: str | int) -> str:
    return names[index_type].label(key) if index_type and isinstance(key, int) else str(key)


def number_value(names: Names, field: Number, number: int) -> Any:
    """Turn a stored number into its value.

    Flags read as a list of those that are set, and mixed parts as a record.
    """
    if not field.parts:
        return names[field.value_type].word(number)
    parts = field.parts.items()
    if field.all_flags:
        return [label_of(names, field.index_type, key) for key, part in parts if number & part.mask]
    return {
        str(key): part_value(names, part, number)
        for key, part in parts
        if key not in field.unknown_bits or number & part.mask
    }
