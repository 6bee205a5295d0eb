"""Turns and years."""

import pytest

import civtools
from civtools.model.calendar import start_of_single_years, year_of
from tests.support import each_real_save


@pytest.mark.parametrize(
    ("turn", "year"),
    [
        (0, -4000),
        (199, -20),
        (200, 1),
        (201, 20),
        (251, 1010),
        (301, 1505),
        (351, 1752),
        (401, 1851),
    ],
)
def test_years(turn, year):
    assert year_of(turn) == year


def test_an_early_spaceship_shortens_the_turns():
    assert year_of(370, start_of_single_years(turn=420, year=1830)) == 1780


@each_real_save
def test_the_year_of_a_real_save_matches_its_turn(path):
    game = civtools.load(path).game
    assert year_of(game.turn) == game.year
