"""Converting stored fields to JSON data, with names in place of numbers."""

from typing import Any

from civformats.declare import Number, Part
from civtools.model.names import Names


def part_value(names: Names, part: Part, whole: int) -> Any:
    """Return the value of one part of a stored number."""
    return (
        names[part.value_type].word(part.take(whole))
        if part.value_type
        else bool(whole & part.mask)
    )


def label_of(names: Names, index_type: str, key: str | int) -> str:
    """Return a key as a step of a path."""
    return names[index_type].label(key) if index_type and isinstance(key, int) else str(key)


def number_value(names: Names, field: Number, number: int) -> Any:
    """Return the value of a stored number.

    Flags become a list of those that are set. A mix of flags and numbers becomes a dict.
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
