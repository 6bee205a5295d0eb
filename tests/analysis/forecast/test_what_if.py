"""The edits that force a civil war."""

import pytest

import civtools
from civtools import patch
from tests.support import DEMO, WORLDS, each_real_save


def assert_edits_make_a_split(path):
    save = civtools.load(path)
    capitals = civtools.forecast(save) if save.has_map else []
    for capital in (each for each in capitals if each.edits):
        edited = patch(save, capital.edits).after
        assert civtools.forecast(edited, capital.city.slot)[0].now.splits, capital.edits
    for each in capitals and capitals.standings:
        assert sum(each[5:9]) == each.score


@each_real_save
def test_the_edits_of_a_forecast_make_a_real_game_split(path):
    assert_edits_make_a_split(path)


@pytest.mark.parametrize("path", [DEMO, *WORLDS[:4]], ids=lambda path: path.stem)
def test_the_edits_of_a_forecast_make_a_split(path):
    assert_edits_make_a_split(path)
