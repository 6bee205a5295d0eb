import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from civtools.cli.options import json_option, print_json, save_argument
from civtools.common.wording import printable
from civtools.jobs.get import get


@click.command("get")
@save_argument
@click.argument("path")
@click.option("--raw", is_flag=True, help="Give the stored number, not its name.")
@json_option
def get_command(file: Path, path: str, raw: bool, as_json: bool) -> None:
    """Print the value at a path, of a save or of another state.

    \b
    Example:
      civtools get DEMO.SVE civs.Greeks.treasury
    """
    value = get(file, path, raw=raw)
    if as_json:
        print_json(value)
    else:
        click.echo("\n".join(map(printable, _lines(value))))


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
