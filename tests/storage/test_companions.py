"""The files that a remake keeps beside a save."""

import json
from pathlib import Path

from tests.support import run


def write_copy(*options):
    return run("patch", "DEMO.SVE", "gold=5", "-o", "CIVIL2.SVE", *options)


def test_a_known_companion_is_copied(here):
    Path("DEMO.HP").write_bytes(b"hit points")
    assert "CIVIL2.HP" in write_copy().text
    assert Path("CIVIL2.HP").read_bytes() == b"hit points"


def test_another_games_companion_is_not_replaced(here):
    Path("DEMO.HP").write_bytes(b"hit points")
    Path("CIVIL2.HP").write_bytes(b"another game")
    assert "DEMO.HP was not copied" in write_copy().text
    assert Path("CIVIL2.HP").read_bytes() == b"another game"


def test_unknown_companions_are_listed_but_documents_are_not(here):
    for name in ("DEMO.XYZ", "DEMO.png", "DEMO.txt"):
        Path(name).write_bytes(b"1")
    assert json.loads(write_copy("--json").stdout)["left_behind"] == ["DEMO.XYZ"]
