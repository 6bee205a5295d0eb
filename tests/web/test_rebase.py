"""Applying edits again: to a save that the game has since written, or from an old draft."""

import pytest

import civtools
from tests.support import needs_shared, real


def rebase(client, game, later):
    later.copy().write("CIVIL0.SVE", force=True)
    return client.ask("rebase", game=game, file="./CIVIL0.SVE")


@pytest.fixture
def start(client, demo):
    demo.write("CIVIL0.SVE")
    return lambda *steps: client.open("./CIVIL0.SVE", *steps)


@needs_shared
def test_a_unit_in_the_same_slot_is_not_mistaken_for_the_one_that_was_removed(client):
    old, later = real("romans/CIVIL7.SVE"), real("romans/CIVIL0.SVE")
    trireme = next(
        unit
        for unit in old.units
        if unit.title == "Trireme" and later.civs[unit.civ.slot].units[unit.slot].title == "Legion"
    )
    old.copy().write("CIVIL0.SVE")
    gold = ["patch", "human.gold=900"]
    game = client.open("./CIVIL0.SVE", ["remove-unit", trireme.civ.slot, trireme.slot], gold)
    reply = rebase(client, game, later)
    assert reply["steps"] == [["patch", f"civs.{old.game.human}.treasury=900"]]
    (line,) = reply["skipped"]
    assert "The Trireme unit from 46,13 is not in the newer save" in line


def test_a_city_in_the_same_slot_is_not_edited(client, start, demo):
    game = start(["patch", "Ur.size=2"], ["patch", "Rome.size=2"])
    razed = civtools.remove_city(demo, "Ur").after
    later = civtools.found_city(razed, "Greeks", "20,16", name="Megara").after
    assert later.cities["Megara"].slot == demo.cities["Ur"].slot
    reply = rebase(client, game, later)
    assert reply["steps"] == [["patch", f"cities.{demo.cities['Rome'].slot}.size=2"]]
    assert "Ur is not in the newer save" in reply["skipped"][0]


def test_what_an_edit_created_is_followed_to_its_new_slot(client, start, demo):
    slot = len(demo.cities)
    game = start(["found-city", 1, "20,16"], ["patch", f"cities.{slot}.size=3"])
    later = civtools.found_city(demo, "Romans", "21,18").after
    later = civtools.move_city(later, slot, "15,17").after
    reply = rebase(client, game, later)
    assert reply["steps"][1] == ["patch", f"cities.{slot + 1}.size=3"]
    assert reply["skipped"] == []


def test_an_edit_after_save_and_undo_is_kept(client, start, demo):
    _, game = client.press_save(start(["patch", "human.gold=900"]))
    game["steps"] = [["patch", "Rome.size=2"]]
    reply = rebase(client, game, civtools.patch(demo, ["game.turn=181"]).after)
    assert reply["steps"] == [["patch", "cities.0.size=2"]]
    assert "Undoing 1 saved edit" in reply["skipped"][0]


def test_no_edit_is_applied_to_another_game(client, start, demo):
    game = start(["patch", "human.gold=900"])
    other = civtools.patch(demo, ["game.map_seed=77"], raw=True).after
    assert "another game" in rebase(client, game, other)["error"]["message"]
    assert client.ask("poll", game=game)["overwrite"]["kind"] == "other game"


@pytest.fixture
def with_germans(client, demo):
    """The sample with the Germans added, and a save in which the French have their slot."""
    earlier = civtools.add_civ(demo, "Germans", "20,16").after
    civtools.add_unit(earlier, "Germans", "Legion", "20,16").after.copy().write("CIVIL0.SVE")
    return civtools.add_civ(demo, "French", "60,36").after


@pytest.mark.parametrize(
    "step",
    [
        ["patch", "civs.1.diplomacy.3.vendetta=true"],
        ["patch", "civs.3.diplomacy.1.vendetta=true"],
        ["patch", "civs.3.treasury=5"],
        ["raw", "civs.3.treasury=5"],
        ["raw", "game.active_mask.3=false"],
        ["patch", "civs.3.units.0.veteran=true"],
        ["patch", "civs.3.units.*.veteran=true"],
        ["patch", "civs.3.units.new=1@20,16"],
        ["patch", "tiles.18,20.explored.3=true"],
        ["patch", "cities.4.owner=Germans"],
        ["brush", "explored.3=true", 0, "18,20"],
        ["fill", "explored.3=true", 0, "18,20"],
        ["grant", 3, "Flight"],
        ["add-unit", 3, 1, "20,16"],
        ["move-unit", 3, 0, "20,17"],
        ["found-city", 3, "20,16"],
        ["replay", 4, 3, 0],
    ],
    ids=lambda step: " ".join(map(str, step)),
)
def test_an_edit_is_skipped_if_another_civ_now_has_the_slot(client, with_germans, step):
    reply = rebase(client, client.open("./CIVIL0.SVE", step), with_germans)
    assert reply["steps"] == []
    assert "Germans" in reply["skipped"][0].partition(". ")[2]


def test_a_diplomacy_edit_is_carried_over_if_both_civs_are_the_same(client, with_germans):
    step = ["patch", "civs.1.diplomacy.6.vendetta=true"]
    assert rebase(client, client.open("./CIVIL0.SVE", step), with_germans)["steps"] == [step]


@pytest.mark.parametrize(
    "step",
    [
        ["patch", "cities.Ur.size=2"],
        ["patch", "wonders.Hoover Dam=Ur"],
        ["finish", "Ur"],
        ["calm", "Ur"],
        ["remove-city", "Ur"],
        ["replay", "Ur", 1, 0],
    ],
    ids=lambda step: " ".join(map(str, step)),
)
def test_an_edit_is_skipped_if_another_city_now_has_the_slot(client, start, demo, step):
    game = start([demo.cities["Ur"].slot if word == "Ur" else word for word in step])
    razed = civtools.remove_city(demo, "Ur").after
    reply = rebase(client, game, civtools.found_city(razed, "Babylonians", "20,16").after)
    assert reply["steps"] == []
    assert len(reply["skipped"]) == 1


@pytest.mark.parametrize("change", ["type=Knights", "home=Ostia"])
@pytest.mark.parametrize("step", [["patch", "civs.1.units.6.veteran=true"], ["remove-unit", 1, 6]])
def test_an_edit_is_skipped_if_another_unit_now_has_the_slot(client, start, demo, step, change):
    later = civtools.patch(demo, [f"civs.1.units.6.{change}", "game.turn+=1"]).after
    reply = rebase(client, start(step), later)
    assert reply["steps"] == []
    assert "The Chariot unit from 21,17 is not in" in reply["skipped"][0]


def restore(client, steps, **history):
    pair = client.ask("open", file="./DEMO.SVE")["pair"]
    history = {"steps": steps, "done": len(steps), "saved": [], "kept": []} | history
    return client.ask("restore", pair=pair, history=history)


@pytest.mark.parametrize("marker", [[], ["version-1"]])
@pytest.mark.parametrize(
    "step",
    [
        ["seat-human", 0],
        ["patch", "game.turn=0"],
        ["patch", "unit_types.1.attack=300"],
        ["patch", "cities.0.size=70"],
        ["patch", "wonders.5=128"],
    ],
)
def test_an_old_draft_opens_without_the_edits_that_are_now_refused(client, step, marker):
    gold = ["patch", "human.gold=7"]
    reply = restore(client, [[*marker, *step], [*marker, *gold]])
    assert reply["history"]["steps"] == [gold]
    (line,) = reply["refused"]
    assert line.startswith(f"{step[0]} {step[1]}: ")


def test_a_draft_keeps_its_place_in_the_history_when_edits_are_refused(client):
    bad, first, second = ["seat-human", 0], ["patch", "human.gold=7"], ["patch", "human.gold=8"]
    reply = restore(client, [bad, first, bad, second], done=2, saved=[bad, first], kept=None)
    assert reply["history"] == {"steps": [first, second], "done": 1, "saved": [first], "kept": None}
    assert len(reply["refused"]) == 1


def test_bulk_edits_are_carried_over_unchanged(client, start, demo):
    steps = [["patch", "cities.0.buildings+=Bank"], ["patch", "civs.1.land.railroad=true"]]
    steps += [
        ["patch", "civs.1.units.new=1@18,20"],
        ["patch", "cities.0.size=12"],
        ["calm", "human"],
    ]
    reply = rebase(client, start(*steps), civtools.patch(demo, ["game.turn=181"]).after)
    assert reply["steps"] == steps
    assert reply["skipped"] == []


def preview(client, game, later):
    later.copy().write("CIVIL0.SVE", force=True)
    return client.view(game, "rebase", other="./CIVIL0.SVE")


def rebased_save(client, reply):
    game = {"file": reply["file"], "base": reply["base"], "steps": reply["steps"], "saved": []}
    return client.edited(game)


@needs_shared
def test_a_bulk_edit_is_applied_row_by_row(client):
    old, later = real("romans/CIVIL6.SVE"), real("romans/CIVIL7.SVE")
    old.copy().write("CIVIL0.SVE")
    edits = [f"civs.Romans.units.{unit.slot}.veteran=true" for unit in old.human.units]
    reply = rebase(client, client.open("./CIVIL0.SVE", ["patch", *edits]), later)
    units = rebased_save(client, reply).human.units
    assert [slot for slot in range(14) if not units[slot].veteran] == [7, 9, 11, 12]
    assert len(reply["steps"]) == 1
    assert [line.split()[2] for line in reply["skipped"]] == ["7,", "9,", "11,", "12,"]


@needs_shared
def test_a_palace_is_not_built_in_a_city_that_has_been_lost(client):
    real("crowded/CIVIL8.SVE").copy().write("CIVIL0.SVE")
    game = client.open("./CIVIL0.SVE", ["patch", "cities.Sumer.buildings.Palace=true"])
    reply = rebase(client, game, real("crowded/CIVIL9.SVE"))
    assert reply["steps"] == []
    assert "Sumer now belongs to the Greeks" in reply["skipped"][0]


@pytest.mark.parametrize(
    ("step", "meanwhile", "reason"),
    [
        (["finish", 0], "Rome.production=Hoover Dam", "Rome is now building Hoover Dam"),
        (["patch", "Rome.size=2"], "Rome.owner=Greeks", "Rome now belongs to the Greeks"),
        (["patch", "wonders.Hoover Dam=Ostia"], "Ostia.owner=Greeks", "Ostia now belongs"),
        (["patch", "wonders.Hoover Dam=Rome"], "wonders.Hoover Dam=Ur", "take Hoover Dam from Ur"),
        (["move-palace", "Ostia"], "Capua.buildings.Palace=true", "take the Palace from Capua"),
        (["replay", 4, 1, 0], "Greeks.city_count=2", "result would be different"),
    ],
)
def test_an_edit_that_would_do_something_else_is_skipped(
    client, start, demo, step, meanwhile, reason
):
    later = civtools.patch(demo, [meanwhile, "game.turn+=1"]).after
    reply = rebase(client, start(step), later)
    assert reply["steps"] == []
    assert reason in reply["skipped"][0]


def test_a_fill_covers_the_tiles_that_it_covered_at_first(client, start, demo):
    island = ["paint", "tiles.0,44:79,46.terrain=Ocean", "tiles.1,45.terrain=Desert"]
    _, game = client.press_save(start(island))
    game["steps"] = [island, ["fill", "terrain=Hills", 0, "1,45"]]
    later = civtools.patch("CIVIL0.SVE", ["tiles.2,45.terrain=Desert", "game.turn+=1"]).after
    tiles = rebased_save(client, rebase(client, game, later)).tiles
    assert [tiles[x, 45].terrain.title for x in (1, 2)] == ["Hills", "Desert"]


def test_the_preview_shows_each_result_in_the_newer_save(client, start, demo):
    game = start(["patch", "human.gold=900"], ["patch", "Rome.size=2"], ["patch", "Ur.size=2"])
    later = civtools.patch(demo, ["human.gold=77", "Rome.size=2", "Ur.owner=Romans"]).after
    view = preview(client, game, later)
    assert [each.texts for each in view.of_class("items")] == [
        ["Ur: size 5 -> 2 Ur now belongs to the Romans."],
        ["Romans: treasury 77 -> 900"],
        ["Rome: size 6 -> 2"],
    ]


def test_a_save_that_has_changed_since_the_preview_is_refused(client, start, demo):
    game = start(["patch", "human.gold=900"])
    view = preview(client, game, civtools.patch(demo, ["game.turn=181"]).after)
    civtools.patch(demo, ["game.turn=182"]).after.write("CIVIL0.SVE", force=True)
    reply = client.ask("rebase", game=game, **view["Open it with 1 edit"].data("rebase"))
    assert reply["error"]["code"] == "changed"


def test_the_save_panel_offers_it_for_an_edit_after_the_overwrite(client, start, demo):
    game = start()
    civtools.patch(demo, ["game.turn=181"]).after.write("CIVIL0.SVE", force=True)
    game["steps"] = [["patch", "human.gold=900"]]
    (offer,) = client.view(game, "save").of_class("primary")
    assert offer.to == {"name": "rebase", "other": "./CIVIL0.SVE"}
