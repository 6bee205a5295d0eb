"""The library's types, as a program outside the package sees them."""

import dataclasses
import inspect
import re
import subprocess
import sys
import typing
from pathlib import Path

import pytest

import civtools
from tests.support import ROOT
from tests.test_docs import PAGES, blocks

RIGHT = """
import civtools

save = civtools.load("DEMO.SVE")
name: str = save.human.government.name
title: str = save.units[0].type.title
buildings: list[str] = [each.title for each in save.cities[0].buildings]
version: str = civtools.__version__
after: civtools.Save = civtools.found_city(save, "Romans", (21, 18), size=3).after
started: civtools.Save = civtools.new({"Romans": (10, 10)}).after
civtools.diff("a.json", "b.json", unordered=["units"], key_order=True)
"""
WRONG = [
    'civtools.diff("a.json", "b.json", unorderd=["units"])',
    'civtools.sync_compare(["a", "b"], tick_feild="turn")',
    'civtools.sync_checksum("a.json", key_order="yes")',
    'civtools.SyncMonitor("a.journal", name="a", peers=["b"], ignroe=[])',
    'civtools.found_city("DEMO.SVE", "Romans", (21, 18), sise=3)',
    'civtools.give_city("DEMO.SVE", "Ur")',
    "civtools.give_cty",
    'civtools.load("DEMO.SVE").human.government.nme',
]


@pytest.mark.slow
def test_the_manuals_examples_pass_mypy_and_slips_do_not(tmp_path):
    examples = [block for page in PAGES for block in blocks(page, "python")]
    for number, example in enumerate([RIGHT, *examples]):
        (tmp_path / f"example{number}.py").write_text(example, "utf-8")
    (tmp_path / "wrong.py").write_text("\n".join(["import civtools", *WRONG]))
    settings = f"[mypy]\nmypy_path = {ROOT}, {ROOT / 'formats'}\nfollow_imports = silent\n"
    (tmp_path / "mypy.ini").write_text(f"{settings}check_untyped_defs = True\n")
    command = [sys.executable, "-m", "mypy", "--no-implicit-reexport", "."]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    faulted = set(re.findall(r"^(\w+)\.py:(\d+): error", output, re.M))
    assert faulted == {("wrong", str(line)) for line in range(2, len(WRONG) + 2)}, output


def classes_in(hint):
    """Go through the classes of civtools that a type is made of."""
    if inspect.isclass(hint) and hint.__module__.startswith("civtools"):
        yield typing.get_origin(hint) or hint
    for part in typing.get_args(hint):
        for each in part if isinstance(part, list) else [part]:
            yield from classes_in(each)


def hints_of(thing):
    """List the types of a function's result, or of a class's public fields and properties."""
    if not inspect.isclass(thing):
        return [inspect.signature(thing, eval_str=True).return_annotation]
    hints = list(getattr(thing, "__orig_bases__", ()))
    if hasattr(thing, "_fields") or dataclasses.is_dataclass(thing):
        fields = typing.get_type_hints(thing)
        hints += [hint for name, hint in fields.items() if not name.startswith("_")]
    for name, member in inspect.getmembers_static(thing):
        getter = getattr(member, "fget", None) or getattr(member, "func", None)
        if getter and not name.startswith("_"):
            hints.append(typing.get_type_hints(getter).get("return"))
    return hints


def test_every_type_that_a_result_mentions_is_exported():
    exported = {getattr(civtools, name) for name in dir(civtools) if name != "types"}
    exported |= {getattr(civtools.types, name) for name in civtools.types.__all__}
    mentioned = {
        each for thing in exported for hint in hints_of(thing) for each in classes_in(hint)
    }
    # Results carry these for their views, in attributes that the manual does not name.
    internal = {"Column", "Economy", "Entry", "Need", "Summary", "TableDefinition", "Turn"}
    assert {each.__name__ for each in mentioned - exported} - internal == set()


def test_no_call_takes_untyped_options():
    for name in civtools.__all__:
        source = Path(inspect.getfile(getattr(civtools, name))).read_text("utf-8")
        assert "**options: Any" not in source, name
