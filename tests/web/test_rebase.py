"""Unsaved edits, made again on a save that the game has written meanwhile."""

import pytest

import civtools
from tests.support import needs_shared, real


def carry(client, game, later):
    later.copy().write("CIVIL0.SVE", force=True)
    return client.ask("carry", game=game, file="./CIVIL0.SVE")


@pytest.fixture
def start(client, demo):
    demo.write("CIVIL0.SVE")
    return lambda *steps: client.open("./CIVIL0.SVE", *steps)


@needs_shared
def test_a_unit_in_the_same_slot_is_not_taken_for_the_one_that_was_removed(client):
    old, later = real("romans/CIVIL7.SVE"), real("romans/CIVIL0.SVE")
    trireme = next(
        unit
        for unit in old.units
        if unit.title == "Trireme" and later.civs[unit.civ.slot].units[unit.slot].title == "Legion"
    )
    old.copy().write("CIVIL0.SVE")
    gold = ["patch", "human.gold=900"]
    game = client.open("./CIVIL0.SVE", ["remove-unit", trireme.civ.slot, trireme.slot], gold)
    reply = carry(client, game, later)
    assert reply["steps"] == [["patch", f"civs.{old.game.human}.treasury=900"]]
    (line,) = reply["left_out"]
    assert "that Trireme is not in the newer game" in line


def test_a_city_in_the_same_slot_is_not_edited(client, start, demo):
    game = start(["patch", "Ur.size=2"], ["patch", "Rome.size=2"])
    razed = civtools.remove_city(demo, "Ur").after
    later = civtools.found_city(razed, "Greeks", "20,16", name="Megara").after
    assert later.cities["Megara"].slot == demo.cities["Ur"].slot
    reply = carry(client, game, later)
    assert reply["steps"] == [["patch", f"cities.{demo.cities['Rome'].slot}.size=2"]]
    assert "Ur is not in the newer game" in reply["left_out"][0]


def test_what_an_edit_has_made_is_followed_to_its_new_slot(client, start, demo):
    slot = len(demo.cities)
    game = start(["found-city", 1, "20,16"], ["patch", f"cities.{slot}.size=3"])
    later = civtools.found_city(demo, "Romans", "21,18").after
    later = civtools.move_city(later, slot, "15,17").after
    reply = carry(client, game, later)
    assert (reply["steps"][1], reply["left_out"]) == (["patch", f"cities.{slot + 1}.size=3"], [])


def test_an_edit_after_save_and_undo_is_kept(client, start, demo):
    _, game = client.press_save(start(["patch", "human.gold=900"]))
    game["steps"] = [["patch", "Rome.size=2"]]
    reply = carry(client, game, civtools.patch(demo, ["game.turn=181"]).after)
    assert reply["steps"] == [["patch", "cities.0.size=2"]]
    assert "Undoing 1 saved edit" in reply["left_out"][0]


def test_no_edit_is_made_on_another_game(client, start, demo):
    game = start(["patch", "human.gold=900"])
    other = civtools.patch(demo, ["game.map_seed=77"], raw=True).after
    assert "another game" in carry(client, game, other)["error"]["message"]
    assert client.ask("poll", game=game)["is_same_game"] is False


@pytest.mark.parametrize(
    ("step", "path", "value"),
    [
        (["seat-human", 0], "game.human", "Barbarians"),
        (["patch", "game.turn=0"], "game.turn", 0),
        (["patch", "unit_types.1.attack=300"], "unit_types.1.attack", 300),
        (["patch", "cities.0.size=70"], "cities.0.size", 70),
        (["patch", "wonders.5=128"], "wonders.5", "destroyed"),
    ],
)
def test_an_older_draft_opens_with_an_edit_that_is_refused_today(client, start, step, path, value):
    assert "error" in client.ask("view", game=start(step), panel={"name": "overview"})
    client.press_save(start(["version-1", *step]))
    assert civtools.get("CIVIL0.SVE", path) == value


def test_edits_of_many_things_are_carried_as_they_are_meant(client, start, demo):
    steps = [["patch", "cities.0.buildings+=Bank"], ["patch", "civs.1.land.railroad=true"]]
    steps += [["patch", "civs.1.units.new=1@18,20"], ["calm", "human"]]
    reply = carry(client, start(*steps), civtools.patch(demo, ["game.turn=181"]).after)
    assert (reply["steps"], reply["left_out"]) == (steps, [])
