"""Positions on the map."""

from civtools.model.geometry import Position, column_span


def test_the_world_wraps():
    assert Position(1, 10).distance((78, 14)) == 5
    assert column_span([Position(78, 0), Position(3, 0)]) == (78, 6)
