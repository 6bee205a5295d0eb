"""The tables, and editing many things at once."""

import pytest

import civtools
from civtools import Building
from civtools.web.panels.tables import COLUMNS
from tests.web.client import View

PACK = ["patch", "Rome.garrison.0=Militia"]


@pytest.fixture
def game(client):
    return client.open("./DEMO.SVE")


def row_paths(view):
    return view.of_class("sheet")[0].data("rows")


def names(view):
    return [row.all("td")[1].text for row in view.all("tr")[1:]]


def for_all(view, label):
    return view.of_class("many")[-1][label]


def test_a_column_sorts_up_and_then_down_and_a_filter_stays(client, game, demo):
    view = client.view(game, "table", civ=6)
    for is_descending in (False, True):
        (size,) = [each for each in view.all("button") if each.text.startswith("Size")]
        view = client.view(game, **size.to)
        sizes = [city.size for city in demo.civs[6].cities]
        assert [demo.cities[name].size for name in names(view)] == sorted(
            sizes, reverse=is_descending
        )


def test_the_filter_finds_words_in_any_column(client, game):
    assert names(client.view(game, "table", query="roman OST")) == ["Ostia"]
    game["steps"] = [["patch", "human.units.6.veteran=true"]]
    view = client.view(game, "table", kind="units", query="veteran", civ=1)
    assert row_paths(view) == ["civs.1.units.6"]


@pytest.mark.parametrize("kind", COLUMNS)
def test_every_column_sorts_and_every_cell_takes_its_own_value(client, game, kind):
    game["steps"] = [PACK]
    view = client.view(game, "table", kind=kind)
    for column in view.all("tr")[0].all("button"):
        assert sorted(row_paths(client.view(game, **column.to))) == sorted(row_paths(view))
    edits = [field.step_for(field.value)[1] for field in view.having("data-paths")]
    assert client.edited(game | {"steps": [PACK, ["patch", *edits]]}) == client.edited(game)


def test_the_pages_miss_no_row(client, game, demo):
    first = client.view(game, "table", kind="units")
    second = client.view(game, **first["Next page"].to)
    assert len(names(first)) + len(names(second)) == len(demo.units)


def test_many_cities_are_set_in_one_step(client, game, demo):
    chosen = [f"cities.{city.slot}" for city in demo.human.cities]
    view = client.view(game, "table", chosen=chosen)
    for label, value in (("Add a building", "City Walls"), ("Size", 3), ("Production", "Legion")):
        game["steps"].append(for_all(view, label).step_for(value))
    cities = client.edited(game).human.cities
    facts = {(city.size, city.production, Building.CITY_WALLS in city.buildings) for city in cities}
    assert facts == {(3, 3, True)}


def test_a_row_that_the_filter_hides_is_not_edited(client, game):
    view = client.view(game, "table", chosen=["cities.0", "cities.1"], civ=1)
    assert for_all(view, "Size").data("paths") == ["cities.0.size"]


def test_the_units_of_a_region_are_set_in_one_step(client, game):
    view = client.view(game, "region", first="21,17", last="23,22")
    game["steps"] = [for_all(view, "Veteran").step_for("true")]
    veterans = [unit.title for unit in client.edited(game).human.units if unit.veteran]
    assert veterans == ["Legion", "Catapult", "Chariot"]
    assert view["Copy its land, and paste it…"].data("footprint") == [3, 6]


def test_the_rates_are_those_of_the_city_screen_and_sort_by_themselves(client, game, demo):
    view = client.view(game, **client.view(game, "table")["Shields per turn"].to)
    titles = [each.text.removesuffix(" ▲") for each in view.all("tr")[0].all("td", "th")]
    rows = [dict(zip(titles, row.all("td"), strict=True)) for row in view.all("tr")[1:]]
    figures = [civtools.city(demo, row["City"].text).figures for row in rows]
    shields = [int(row["Shields per turn"].text) for row in rows]
    assert shields == sorted(each.shield_surplus for each in figures)
    assert [int(row["Food per turn"].text) for row in rows] == [f.food_surplus for f in figures]
    assert {"Stored food", "Stored shields"} <= set(titles)


def test_a_packed_defender_is_listed_edited_opened_and_moved(client, game):
    game["steps"] = [PACK]
    view = client.view(game, "table", kind="units", civ=1, chosen=["cities.0.garrison.0"])
    assert client.view(game, "overview")[f"Units {len(row_paths(view))}"]
    game["steps"].append(for_all(view, "Veteran").step_for("true"))
    defender = client.view(game, "record", path="cities.0.garrison.0")
    assert defender.values("Type", "Veteran") == ["Militia", True]
    game["steps"].append([word or "19,19" for word in defender["Move…"].step])
    unit = client.view(game, **defender["Move…"].data("then"))
    assert unit.values("Type", "Veteran", "Stands at") == ["Militia", True, "19,19"]


def test_an_edit_does_not_wait_for_the_yields_in_the_table(client, game):
    def pending():
        reply = client.ask("view", game=game, panel={"name": "table"}, defer_slow_panels=True)
        return View(reply).having("data-pending")

    assert len(pending()) == 3 * len(client.edited(game).cities)
    client.view(game, "table")
    assert pending() == []
