"""Every public function checks its arguments against its annotations."""

import inspect
import io
import pickle
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal

import pytest

import civtools
from civtools.common.arguments import calling_frame, checked, convert_argument, signature_of
from tests.support import DEMO

EXPORTS = [name for name in dir(civtools) if inspect.isfunction(getattr(civtools, name))]
WRONG_VALUES = [None, True, 7, 1.5, "x", [1.5], {1.5: 1.5}, object(), 1j]
# What an annotation that contains the text accepts, of the values above.
ACCEPTED = {
    "None": [None],
    "Optional": [None],
    "bool": [True],
    "int": [7],
    "float": [7, 1.5],
    "str": ["x"],
    "Path": ["x"],
    "Literal": ["x"],
    "Sequence[typing.Any]": [[1.5]],
}


class Index:
    """An integer that is not an `int`, like numpy's."""

    def __index__(self):
        return 3


def wrong_values_for(annotation):
    accepted = [each for text in ACCEPTED if text in str(annotation) for each in ACCEPTED[text]]
    return [value for value in WRONG_VALUES if repr(value) not in map(repr, accepted)]


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_rejects_wrong_types(name, here):
    function = getattr(civtools, name)
    parameters = list(signature_of(function.__wrapped__).parameters.values())
    required = {
        each.name: valid_value_for(each.annotation)
        for each in parameters
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    }
    for parameter in parameters:
        assert parameter.annotation is not Any, f"cannot evaluate the type of {parameter.name}"
        if parameter.annotation is object or parameter.kind is parameter.VAR_KEYWORD:
            continue
        for value in wrong_values_for(parameter.annotation):
            with pytest.raises(civtools.CivError, match=rf"^{name}\(\).*'{parameter.name}'") as e:
                if parameter.kind is parameter.VAR_POSITIONAL:
                    function(*required.values(), value)
                else:
                    function(**{**required, parameter.name: value})
            assert e.value.code == "bad-argument"


def valid_value_for(annotation):
    for value in ("x", [], print):
        try:
            convert_argument(value, annotation, "")
        except civtools.CivError:
            continue
        return value
    return None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: civtools.get(DEMO, 5),
            "get(): 'path' must be a string or a list of strings, not 5",
        ),
        (
            lambda: civtools.add_unit(DEMO, 1, "Legion", (1.5, 2)),
            "add_unit(): 'place' must be a tuple (int, int) or a string, not (1.5, 2)",
        ),
        (
            lambda: civtools.diff({}, {}, key_order="no"),
            "diff(): 'key_order' must be True or False, not 'no'",
        ),
        (
            lambda: civtools.get(DEMO, "gold", rw=True),
            "get(): there is no argument 'rw'; did you mean raw?",
        ),
        (
            lambda: civtools.get(DEMO),
            "get(): missing a required argument: 'path'",
        ),
        (
            lambda: civtools.load(DEMO).write(io.BytesIO()),
            "Save.write(): 'path' must be a string or a path, not a value of type BytesIO",
        ),
        (
            lambda: civtools.SyncMonitor("a.journal", name="a", peers=2),
            "SyncMonitor(): 'peers' must be a list of strings, not 2",
        ),
    ],
)
def test_the_message_names_the_function_and_the_argument(call, message):
    with pytest.raises(civtools.CivError) as caught:
        call()
    assert str(caught.value) == message


@pytest.mark.parametrize(
    ("value", "annotation", "expected"),
    [
        (Index(), int, 3),
        (2, float, 2),
        (1, bool, True),
        ("a.txt", Path, Path("a.txt")),
        (bytearray(b"a"), bytes, b"a"),
        ([Index(), 4], tuple[int, int], (3, 4)),
        ("a.b", Iterable[str], ["a.b"]),
        ((each for each in "ab"), Sequence[int] | Sequence[str], ["a", "b"]),
        (range(2), int | list[int], [0, 1]),
        ("other", Literal["one"], "other"),
    ],
)
def test_a_near_match_is_converted(value, annotation, expected):
    converted = convert_argument(value, annotation, "")
    assert converted == expected
    assert type(converted) is type(expected)


def test_records_and_ids_are_accepted_as_names(demo):
    edited = civtools.add_unit(demo, demo.human, civtools.UnitId.LEGION, [21, 20], count=Index())
    assert len(edited.after.human.units) == len(demo.human.units) + 3


def test_an_export_looks_like_its_function():
    original = civtools.get.__wrapped__
    assert civtools.get.__doc__ == original.__doc__
    assert inspect.signature(civtools.get) == inspect.signature(original)


def test_an_export_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(civtools.load)) is civtools.load


def test_the_calling_frame_is_found_with_or_without_the_wrapper():
    def caller():
        return calling_frame()

    assert caller() is inspect.currentframe()
    assert checked(caller)() is inspect.currentframe()


def test_starting_the_command_line_does_not_import_the_checks():
    script = "import sys, civtools.cli.main; sys.exit('civtools.common.arguments' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
