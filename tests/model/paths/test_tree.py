"""Looking up values by path."""

import random

import pytest

import civtools
from civtools.analysis.hex import label_all
from civtools.common.errors import UnknownNameError
from tests.support import DEMO


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("game.turn", 180),
        ("game.difficulty", "Prince"),
        ("game.human", "Romans"),
        ("civs.Greeks.treasury", 480),
        ("CIVS.greek.Treasury", 480),
        ("civs.pink.start_x", 24),
        ("civs.6.gold", 480),
        ("civs.human.government", "Despotism"),
        ("civs.Egyptians.diplomacy.Greeks.vendetta", True),
        ("civs.Greeks.diplomacy.Egyptians.vendetta", False),
        ("civs.Egyptians.diplomacy.Greeks", ["contact", "vendetta"]),
        ("civs.Greeks.advances.code of laws", True),
        ("civs.Greeks.advances.Gunpowder", False),
        ("civs.Romans.units.0.fortified", True),
        ("civs.Romans.units.0.home", "Rome"),
        ("civs.Romans.units[0].position", "18,20"),
        ("civs.French.active", False),
        ("cities.Athens.buildings.City_Walls", True),
        ("cities.athens.name", "Athens"),
        ("tiles.18,20.road", True),
        ("tiles.0,25.terrain", "Ocean"),
        ("unit_types.Mech_Inf.attack", 6),
        ("wonders.Colossus", "Rhodes"),
        ("history.0.kind", "city_founded"),
        ("cities.Ur.routes.*", {f"cities.Ur.routes.{n}": "none" for n in range(3)}),
    ],
)
def test_paths(demo, path, value):
    assert civtools.get(demo, path) == value


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("civs.Greks.treasury", "did you mean Greeks"),
        ("civs.Greeks.tresury", "did you mean treasury"),
        ("civs.8.treasury", "valid range is 0..7"),
        ("turn", "game.turn"),
        ("Rome.population", "did you mean size[?]"),
        ("Rome.resources", "did you mean shields[?]"),
        ("Greeks.cash", "did you mean treasury[?]"),
        ("game.tech", "did you mean researching[?]"),
        ("unit_types.Legion.shields", "did you mean cost[?]"),
        ("Greeks.units.0.experience", "did you mean veteran[?]"),
        ("cash", "did you mean human.treasury[?]"),
        ("date", "did you mean game.year[?]"),
        ("tiles.80,0.road", "x in 0..79"),
        ("game.turn.more", "is a single value"),
        ("game..turn", "empty step"),
    ],
)
def test_a_wrong_path_gets_advice(demo, path, message):
    with pytest.raises(UnknownNameError, match=message):
        civtools.get(demo, path)


@pytest.mark.parametrize("seed", [None, 1])
def test_every_byte_has_a_path_that_get_accepts(seed):
    noise = civtools.Save.from_bytes(random.Random(seed).randbytes(37856))
    save = noise if seed else civtools.load(DEMO)
    rows = label_all(save)
    assert b"".join(row.data for row in rows) == save.sve
    for row in random.Random(0).sample([row for row in rows if len(row.data) < 3], 200):
        assert civtools.get(save, row.path) == row.value
