"""A value as lines that a script can read."""

import json
from collections.abc import Iterator
from typing import Any

import click

from civtools.common.results import as_text


def show_value(value: Any) -> None:
    """Print a value of `get`. What is nested is indented under its key."""
    click.echo(as_text(*_lines(value)))


def _lines(value: Any) -> Iterator[str]:
    if _fits_one_line(value):
        yield _one_line(value)
        return
    if isinstance(value, list):
        value = dict(enumerate(value))
    for key, item in value.items():
        if _fits_one_line(item):
            yield f"{key}: {_one_line(item)}"
        else:
            yield f"{key}:"
            for line in _lines(item):
                yield f"  {line}"


def _fits_one_line(value: Any) -> bool:
    if isinstance(value, list):
        return not any(isinstance(item, dict | list) for item in value)
    if isinstance(value, dict):
        return not value
    return True


def _one_line(value: Any) -> str:
    if isinstance(value, list | dict):
        return ", ".join(_one_line(item) for item in value) or "none"
    if isinstance(value, str):
        return value
    return json.dumps(value)
