"""The figures of `inspect`, compared with the script that builds the sample."""

import json

import civtools
from tests.support import DEMO, run


def rows(section):
    return json.loads(run("inspect", DEMO, section, "--json").stdout)[section]


def test_the_game():
    assert civtools.inspect(DEMO).game == (
        "400 BC",
        -400,
        180,
        "Prince",
        "Romans",
        1,
        "english",
        True,
        False,
    )


def test_a_civ():
    assert next(row for row in rows("civs") if row["name"] == "Egyptians") == {
        "slot": 4,
        "name": "Egyptians",
        "leader": "Ramesses",
        "color": "yellow",
        "human": False,
        "rank": 4,
        "cities": 3,
        "population": 11,
        "units": 4,
        "advances": 9,
        "treasury": 85,
        "government": "Despotism",
        "capital": "Thebes",
        "start_x": 18,
        "vendettas": ["Greeks"],
    }


def test_a_city_and_a_unit():
    rome = {"slot": 0, "name": "Rome", "owner": "Romans", "owner_slot": 1, "position": "18,20"}
    rome |= {"size": 6, "capital": True, "production": "Phalanx", "disorder": False}
    rome["buildings"] = ["Palace", "Barracks", "Granary", "Temple", "Marketplace"]
    assert rows("cities")[0].items() >= rome.items()
    guard = {"civ": "Romans", "civ_slot": 1, "slot": 0, "type": "Phalanx", "position": "18,20"}
    assert rows("units")[0].items() >= {**guard, "home": "Rome", "status": ["fortified"]}.items()


def test_diplomacy_and_advances():
    states = {
        (row["civ"], row["toward"]): (row["state"], row["vendetta"]) for row in rows("diplomacy")
    }
    assert states["Romans", "Egyptians"] == ("peace", False)
    assert states["Romans", "Chinese"] == ("no contact", False)
    assert states["Egyptians", "Greeks"] == ("war", True)
    assert states["Greeks", "Egyptians"] == ("war", False)
    assert [len(row["advances"]) for row in rows("advances")] == [11, 14, 9, 8, 16]


def test_a_wonder_has_its_owner_unless_it_is_destroyed(demo):
    demo.wonders["Oracle"] = "destroyed"
    assert civtools.inspect(demo).wonders == [
        ("Colossus", "Rhodes", "Greeks"),
        ("Oracle", "destroyed", None),
    ]
    assert "Colossus Rhodes Greeks" in run("inspect", DEMO, "wonders").text


def test_the_economy_is_the_sum_of_the_city_screens(demo):
    screens = [civtools.city(demo, city).figures for city in demo.human.cities]
    assert rows("economy")[0]["bulbs"] == sum(each.bulbs for each in screens) > 0
    assert rows("cities")[0]["turns_to_grow"] == screens[0].turns_to_grow
    demo.cities["Rome"].production = 99
    assert civtools.inspect(demo).economy[0].bulbs is None
    assert civtools.inspect(civtools.Save(demo.sve)).cities[0].trade is None


def test_a_spaceship(here):
    run("edit", "complete-spaceship", "DEMO.SVE", "Greeks", "--in-place")
    assert "Greeks 34 16 12 - -" in run("inspect", "DEMO.SVE", "spaceships").text
