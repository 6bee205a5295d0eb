import ast
import pickle
import re

import pytest

import civtools
from civtools.cli.main import civtools as program
from civtools.common.errors import MissingMapError, OutOfRangeError, UnknownNameError, error_context
from civtools.storage.swap import ChangedError
from tests.support import DEMO, ROOT, all_commands, run


@pytest.mark.parametrize(
    ("call", "code", "file", "path"),
    [
        (lambda s: civtools.load("NONE.SVE"), "no-such-file", "NONE.SVE", None),
        (lambda s: s.write("DEMO.SVE"), "exists", "DEMO.SVE", None),
        (lambda s: civtools.get(s, "civs.Huns"), "unknown-name", str(DEMO), "civs.Huns"),
        (lambda s: civtools.patch(s, {"civs.1.gold": -1}), "bad-value", str(DEMO), "civs.1.gold"),
        (lambda s: civtools.patch(s, {"cities.0.x": 1}), "would-damage", str(DEMO), "cities.0.x"),
        (lambda s: civtools.import_json("[]"), "bad-format", None, None),
    ],
)
def test_an_error_carries_its_code_and_place(here, demo, call, code, file, path):
    with pytest.raises(civtools.CivError) as caught:
        call(demo)
    error = caught.value
    assert error.code == code
    assert error.file == file
    assert error.path == path
    assert error.to_json() == {"code": code, "file": file, "path": path, "message": error.cause}


@pytest.mark.parametrize(
    ("damage", "command", "advice"),
    [
        ("game.turn=180", "patch X.SVE civs.1.units.0.next=5", "--raw"),
        ("game.turn=180", "patch X.SVE game.turn=1 -o DEMO.SVE", "--force"),
        ("cities.Athens.owner=99", "replay X.SVE --city Athens", "civtools check"),
    ],
)
def test_the_command_line_adds_its_own_advice(here, damage, command, advice):
    run("patch", DEMO, damage, "--raw", "-o", "X.SVE")
    assert advice in run(*command.split()).stderr


@pytest.mark.parametrize(
    ("error", "code"),
    [
        (civtools.CivError("no", "bad-value"), "bad-value"),
        (UnknownNameError("no"), "unknown-name"),
        (OutOfRangeError("no"), "out-of-range"),
        (MissingMapError("no"), "missing-map"),
        (ChangedError(), "changed"),
        (civtools.DesyncError(7, {"a": "12", "b": "34"}), "desync"),
    ],
)
def test_an_error_survives_pickling(error, code):
    with pytest.raises(civtools.CivError), error_context("A.SVE", path="civs.1", detail="line 2"):
        raise error
    copy = pickle.loads(pickle.dumps(error))
    assert type(copy) is type(error)
    assert copy.code == code
    assert copy.file == "A.SVE"
    assert copy.path == "civs.1"
    assert str(copy) == str(error)
    assert copy.args == error.args
    assert vars(copy) == vars(error)


def messages_in(file):
    tree = ast.parse(file.read_text("utf-8"))
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    return [
        node.value
        for node in ast.walk(tree)
        if isinstance(getattr(node, "value", None), str) and id(node) not in docstrings
    ]


def test_no_message_below_the_command_line_names_a_flag_or_a_command():
    commands = "|".join(names[-1] for names, _ in all_commands(program))
    pattern = re.compile(rf"(^|[ (])(--[a-z]|-o\b)|`({commands})`|civtools ({commands})\b(?!$)")
    # The editor shows the commands for its edits, and their table has the examples for --help.
    files = [
        file
        for file in (ROOT / "civtools").rglob("*.py")
        if file.relative_to(ROOT).parts[1] not in ("cli", "web") and file.name != "commands.py"
    ]
    assert len(files) > 50
    assert [text for file in files for text in messages_in(file) if pattern.search(text)] == []
