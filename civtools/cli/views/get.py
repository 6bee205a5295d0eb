"""A value as lines that a script can read."""

import json
from collections.abc import Iterator
from typing import Any

import click

from civtools.common.results import as_text


def show_value(value: Any) -> None:
    click.echo(as_text(*_lines(value)))


def _inline(value: Any) -> str | None:
    if isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
        return ", ".join(str(_inline(item)) for item in value) or "none"
    if isinstance(value, dict | list):
        return None if value else "none"
    return value if isinstance(value, str) else json.dumps(value)


def _lines(value: Any) -> Iterator[str]:
    if (line := _inline(value)) is not None:
        yield line
        return
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if (line := _inline(item)) is not None:
            yield f"{key}: {line}"
        else:
            yield f"{key}:"
            yield from (f"  {inner}" for inner in _lines(item))
