"""The city screen, and what its clicks do."""

import pytest

import civtools
from tests.support import needs_shared, real

ROME = 0


@pytest.fixture
def game(client):
    return client.open("./DEMO.SVE")


def after(client, game, step):
    game["steps"] = [*game["steps"], step]
    return client.view(game, "city", slot=ROME)


def test_a_tile_is_worked_and_left_by_a_click_and_a_specialist_is_changed(client, game):
    def clickable(view, state):
        return [tile.step for tile in view.of_class(state) if "data-step" in tile.attributes]

    view = client.view(game, "city", slot=ROME)
    worked = clickable(view, "worked")
    view = after(client, game, worked[0])
    assert clickable(view, "worked") == worked[1:]
    jobs = []
    for _ in range(3):
        specialist = view.of_class("citizens")[0].having("data-icon")[-1]
        jobs.append(specialist.attributes["data-icon"])
        view = after(client, game, specialist.step)
    assert jobs == ["Entertainer", "Taxman", "Scientist"]
    view = after(client, game, clickable(view, "idle")[0])
    assert len(clickable(view, "worked")) == len(worked)


def test_each_cure_has_a_button_that_cures(client, game):
    view = after(client, game, ["patch", "Rome.size=7", "Rome.buildings.Temple=false"])
    buttons = view.of_class("mood")[0].of_class("row")[0].having("data-step")
    assert len(buttons) == len(civtools.city(client.edited(game), ROME).cures) > 1
    for button in buttons:
        cured = client.edited(game | {"steps": [*game["steps"], button.step]})
        assert not civtools.city(cured, ROME).figures.disorder


def test_finish_wonders_and_the_garrison(client, game):
    view = after(client, game, ["patch", "Rome.production=Legion"])
    view = after(client, game, view["Finish"].step)
    view = after(client, game, view["Add a unit"].options["Knights"])
    assert view.within("Garrison")[:3] == ["Phalanx", "Legion", "Knights"]
    view = after(client, game, view["Add a wonder"].options["Hoover Dam"])
    assert civtools.get(client.edited(game), "wonders.Hoover Dam") == "Rome"
    assert "Hoover Dam" in view.within("Wonders")
    assert "Hoover Dam" not in after(client, game, view["Remove Hoover Dam"].step).within("Wonders")


def test_next_cycles_through_the_cities_of_one_civ(client, game):
    view = client.view(game, "city", slot=ROME)
    assert view["Romans"].to == {"name": "civ", "slot": 1}
    titles = []
    for _ in range(4):
        view = client.view(game, **view["Next city"].to)
        titles.append(view.title)
    assert titles == ["Ostia", "Capua", "Pompeii", "Rome"]
    assert client.view(game, **view["Previous city"].to).title == "Pompeii"


def test_what_an_edit_created_is_opened(client, game, demo):
    game["steps"] = [["found-city", 1, "20,16"]]
    assert client.view(game, "created").panel["address"] == {
        "name": "city",
        "slot": len(demo.cities),
    }
    game["steps"].append(["add-unit", 1, 3, "20,16"])
    assert client.view(game, "created").panel["address"] == {"name": "unit", "civ": 1, "slot": 8}


def test_a_wonder_that_exists_is_not_promised_and_cannot_be_finished(client, game):
    view = after(client, game, ["patch", "Rome.production=Colossus", "Rome.shields=200"])
    assert "already built" in view.of_class("box")[1].text
    assert "Finish" not in view.texts


@needs_shared
def test_an_ai_city_is_offered_no_entertainers():
    assert not any(
        "entertainer" in cure for cure in civtools.city(real("schism/CIVIL9.SVE"), "Rome").cures
    )


def test_a_riot_that_growth_causes_is_on_the_map_and_the_city_screen(client, game):
    for size in range(2, 7):
        game["steps"] = [
            ["patch", "Rome.buildings.Temple=false", f"Rome.size={size}", "Rome.food=99"]
        ]
        save = client.edited(game)
        if civtools.next_turn(save).cities[0].disorder:
            break
    assert not civtools.city(save, ROME).figures.disorder
    assert ROME in client.ask("riots", game=game)["riots"]
    texts = client.view(game, "city", slot=ROME).texts
    assert "grows into civil disorder next turn" in texts
