"""The enums of the game's ids."""

import json

import pytest

from civtools.model.ids import GameId, Government, Wonder


@pytest.mark.parametrize("kind", GameId.__subclasses__())
def test_an_id_prints_as_its_name(kind):
    for member in kind:
        assert str(member) == f"{member}" == member.title


@pytest.mark.parametrize(("spec", "text"), [(">9", " Monarchy"), ("d", "2"), ("#04x", "0x02")])
def test_a_numeric_format_shows_the_number(spec, text):
    assert format(Government.MONARCHY, spec) == text


@pytest.mark.parametrize("number", [-1, 99])
def test_an_invalid_id_prints_as_its_number(number):
    assert str(Government.of(number)) == str(number)


def test_an_id_is_a_number_in_json():
    assert json.dumps({Government.MONARCHY: Government.ANARCHY}) == '{"2": 0}'


def test_an_id_can_be_looked_up_by_name():
    assert Wonder("magellans expedition") is Wonder.MAGELLANS_EXPEDITION
