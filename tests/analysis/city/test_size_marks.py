"""How a change in a city's size is marked on the map of a diff."""

import pytest

from civtools.analysis.identity import Identity
from civtools.maps.viewer.changes import fate_of


@pytest.mark.parametrize(("change", "mark"), [(-1, "shrunk"), (0, ""), (1, "grown")])
def test_only_a_larger_city_is_marked_as_grown(demo, change, mark):
    later = demo.copy()
    later.cities["Rome"].size += change
    assert fate_of(later.cities["Rome"], Identity(demo, later)) == mark
