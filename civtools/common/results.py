"""Turning a job's result into JSON data and into plain text."""

import os
from collections.abc import Sequence
from typing import Any, Protocol

from civtools.common.wording import printable


class Result(Protocol):
    """What every job returns. Its `str` is readable, too."""

    def to_json(self) -> dict[str, Any]:
        """Give the result as JSON data."""


def to_jsonable(value: Any) -> Any:
    """Turn records, lists and paths, however nested, into what JSON can hold."""
    if hasattr(value, "to_json"):
        return value.to_json()
    if hasattr(value, "_asdict"):
        return fields_of(value)
    if isinstance(value, dict):
        return {str(key): to_jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_jsonable(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value


def fields_of(record: Any) -> dict[str, Any]:
    """Turn the fields of a named tuple into what JSON can hold."""
    return {name: to_jsonable(item) for name, item in record._asdict().items()}


def as_text(*lines: object) -> str:
    """Join lines into a text that is safe to print."""
    return "\n".join(printable(str(line)) for line in lines)


def cell_text(value: object) -> str:
    """Write a value as a table shows it."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(str(item) for item in value)
    return str(value)


def table_lines(rows: Sequence[Any]) -> list[str]:
    """Lay named tuples out as a table, under their field names."""
    if not rows:
        return []
    table = [rows[0]._fields]
    for row in rows:
        table.append([cell_text(value) for value in row])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = []
    for cells in table:
        padded = [cell.ljust(width) for cell, width in zip(cells, widths, strict=True)]
        lines.append("  ".join(padded).rstrip())
    return lines
