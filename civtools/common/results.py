"""Converting results to JSON data."""

import os
from typing import Any


def to_jsonable(value: Any) -> Any:
    """Return nested records, lists and paths as JSON data."""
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
    """Return the fields of a named tuple as JSON data."""
    return {name: to_jsonable(item) for name, item in record._asdict().items()}


def cell_text(value: object) -> str:
    """Return a value as the text of a table cell."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(str(item) for item in value)
    return str(value)
