"""`get`."""

import json
from pathlib import Path

from tests.support import DEMO, assert_output, run


def test_output(here):
    assert_output(
        "get",
        "get DEMO.SVE civs.Greeks.treasury",
        "get DEMO.SVE game.difficulty --raw",
        "get DEMO.SVE Rome.buildings",
        "get DEMO.SVE unit_types.Legion",
        "get DEMO.SVE civs.*.rank --markdown",
        "get DEMO.SVE gold --bbcode",
        "get DEMO.SVE game.difficulty --json",
    )


def test_a_value_is_never_wrapped_or_trimmed(here):
    text = " a long value " * 20
    Path("state.json").write_text(json.dumps({"text": text}))
    assert run("get", "state.json", "text").stdout == f"{text}\n"


def test_control_characters_are_escaped(here):
    Path("state.json").write_text(json.dumps({"text": "a\x1bb"}))
    assert run("get", "state.json", "text").stdout == "a\\x1bb\n"


def test_several_paths_give_an_object():
    result = run("get", DEMO, "Rome.size", "game.difficulty", "--json")
    assert json.loads(result.stdout) == {"Rome.size": 6, "game.difficulty": "Prince"}
