"""What the editor's panels say, and what their buttons would do."""

from itertools import pairwise
from typing import get_args, get_type_hints

import pytest

import civtools
from civtools.model.calendar import year_text
from civtools.web.panels.index import PANELS
from civtools.web.protocol_blocks import Block
from tests.support import DEMO, REAL_SAVES, SHARED
from tests.web.client import Client

THEBES = 2
ATHENS = 4


@pytest.fixture
def game(client):
    return client.open("./DEMO.SVE")


@pytest.fixture
def war(demo):
    after = civtools.replay(demo, "Athens", "human").after
    after.write("WAR.SVE")
    return after


@pytest.mark.parametrize(
    "path", [DEMO, *REAL_SAVES[::3], *SHARED.glob("damaged/*3.sve")], ids=lambda p: p.stem
)
def test_every_panel_of_a_save(path, tmp_path):
    client = Client(path, tmp_path)
    game = client.open(f"./{path.name}")
    save = civtools.load(path)
    human = save.human
    unit = save.units[0]
    city = next(iter(save.cities))
    parameters = {
        "civ": {"slot": human.slot},
        "city": {"slot": city.slot},
        "unit": {"civ": unit.civ.slot, "slot": unit.slot},
        "tile": {"at": "5,5"},
        "replay": {"city": city.slot, "step": 99},
        "tree": {"query": "treasury"},
        "compare": {"other": game["file"]},
    }
    views = {name: client.view(game, name, **parameters.get(name, {})) for name in PANELS}

    assert views["overview"].title == f"{human.title}, {year_text(save.game.year)}"
    assert views["overview"].values("Turn") == [str(save.game.turn)]
    assert views["civ"].values("Gold", "Leader") == [str(human.gold), human.leader]
    assert views["civ"].within("Cities") == [each.title for each in human.cities]
    assert views["city"].title == city.title
    assert views["city"].values("Size") == [str(city.size)]
    assert views["unit"].values("Position") == [str(unit.position)]
    assert views["unit_type"].values("Name") == [save.unit_types[0].name]
    assert len(views["wonders"].of_type("field")) == 21
    assert views["tree"].values(f"{human.title}: Treasury") == [str(human.gold)]
    assert views["check"].texts[0] == civtools.check(save).summary
    assert views["replay"].title == f"The fall of {city.title}"
    assert views["compare"].of_type("fold") == []
    assert "No changes are pending" in views["save"].texts
    assert human.title in views["diplomacy"].texts
    if save.has_map:
        assert views["timeline"].of_type("slider")[0]["options"][-1] == year_text(save.game.year)
        assert views["tile"].values("Terrain") == [save.tiles[5, 5].terrain.title]
        capitals = [f"{each.city} ({each.civ})" for each in civtools.forecast(save)]
        assert [fold["text"] for fold in views["capitals"].of_type("fold")[:-1]] == capitals


def test_the_overview(client, game):
    view = client.view(game, "overview")
    link, *figures = view.of_type("table")[0]["rows"][1]
    assert (link["to"], link["badge"], figures) == ({"name": "civ", "slot": 1}, 1, [4, 140, 5])
    assert view.values("Human", "Difficulty", "Year") == ["Romans", "Prince", "-400"]
    assert view["Reveal the map"]["step"] == ["reveal-map"]
    assert view["Recount ranks"]["step"] == ["recount"]
    assert view.within("Add a civ") == ["Germans…", "Indians…", "French…", "Mongols…"]
    assert view["French…"]["step"] == ["add-civ", "French", None]


def test_a_civ(client, game, demo):
    view = client.view(game, "civ", slot=2)
    assert view.title == "Babylonians"
    assert view.values("Government", "Tax", "Science", "Luxuries") == ["Despotism", "4", "6", "0"]
    assert view["Gold"]["path"] == "civs.Babylonians.treasury"
    assert view["Advances"]["note"] == "14"
    assert view.values("Alphabet", "Banking") == [True, False]
    assert view["Chariot at 52,19"]["to"] == {"name": "unit", "civ": 2, "slot": 6}
    assert view["Complete a spaceship"]["step"] == ["complete-spaceship", 2]
    assert view.lit == [list(city.position) for city in demo.civs[2].cities]


def test_a_city(client, game):
    view = client.view(game, "city", slot=THEBES)
    assert view.values("Owner", "Production") == ["Egyptians", "Phalanx"]
    assert view.values("Temple", "Library") == [True, False]
    assert (view.texts[0], view.lit) == ("It is calm.", [[18, 10]])
    assert (len(view.of_type("plot")), view["City"]["note"]) == (21, "2/1/1")
    assert view.within("Units here") == ["Phalanx"]
    assert view["Move…"]["step"] == ["move-city", THEBES, None]
    assert view["Capture…"]["to"] == {"name": "replay", "city": THEBES}
    assert view["Remove"]["step"] == ["remove-city", THEBES]
    assert view["Remove"]["then"] == {"name": "overview"}


def test_a_unit_and_a_tile(client, game):
    unit = client.view(game, "unit", civ=1, slot=6)
    assert (unit.title, unit.lit) == ("Romans' Chariot", [[21, 17]])
    assert unit.values("Type", "Home", "Veteran") == ["Chariot", "Rome", False]
    assert unit["Move…"]["step"] == ["move-unit", 1, 6, None]
    assert unit["Remove"]["step"] == ["remove-unit", 1, 6]
    tile = client.view(game, "tile", at="19,20")
    assert (tile.title, tile.lit) == ("Tile 19,20", [[19, 20]])
    assert tile.values("Terrain", "Road", "Romans", "Greeks") == ["Grassland", False, True, False]


def test_a_thing_that_is_gone_has_nothing_to_show(client):
    game = client.open("./DEMO.SVE", ["remove-city", THEBES])
    assert client.view(game, "city", slot=THEBES).title == "Nothing to show"


def test_a_click_on_a_relation_toggles_it(client, game):
    def click(game):
        buttons = client.view(game, "diplomacy").of_type("action")
        return next(each for each in buttons if each["label"].startswith("Romans toward Greeks"))

    first = click(game)
    assert first["text"] == "W"
    assert first["step"] == ["patch", "civs.Romans.diplomacy.Greeks.vendetta=true"]
    second = click(game | {"steps": [first["step"]]})
    assert second["text"] == "W!"
    assert second["step"] == ["patch", "civs.Romans.diplomacy.Greeks.vendetta=false"]


def test_make_it_split_does_so(client, game):
    view = client.view(game, "capitals")
    babylon = view["Babylon (Babylonians)"]
    thebes = view["Thebes (Egyptians)"]
    assert (babylon["note"], babylon["open"]) == ("splits by distance", True)
    assert (thebes["note"], thebes["open"]) == ("no split", False)
    assert "they have only 3 cities (it takes 5)" in " ".join(view.within("Thebes (Egyptians)"))
    edited = client.view(game | {"steps": [view["Make it split"]["step"]]}, "capitals")
    assert edited["Thebes (Egyptians)"]["note"].startswith("splits")


def test_a_replay_steps_through_the_war_and_its_outcomes(client, game):
    def owner_of_athens(view):
        return next(city["owner"] for city in view.world["cities"] if city["name"] == "Athens")

    first = client.view(game, "replay", city=ATHENS)
    last = client.view(game, "replay", city=ATHENS, step=99)
    assert (owner_of_athens(first), owner_of_athens(last)) == (6, 1)
    assert first.reply["shown"] == ""
    assert [first[text]["to"]["step"] for text in ("◀ Back", "Next ▶")] == [0, 1]
    assert last["Next ▶"]["to"]["step"] == last["◀ Back"]["to"]["step"] + 1
    assert first["Keep this result"]["step"] == ["replay", ATHENS, 1, 0]
    another = first["Another outcome"]["to"]
    kept = client.view(game, **another)["Keep this result"]["step"]
    assert kept == ["replay", ATHENS, 1, another["seed"]] != ["replay", ATHENS, 1, 0]
    assert client.view(game, "replay", city=ATHENS, by=2).values("Attacker") == [2]
    assert client.view(game, "replay", city=ATHENS, by=6).values("Attacker") == [1]


@pytest.mark.parametrize(
    ("own", "other", "heading"),
    [
        ("DEMO", "WAR", "From this game (400 BC) to WAR.SVE (400 BC)"),
        ("WAR", "DEMO", "From DEMO.SVE (400 BC) to this game (400 BC)"),
    ],
)
def test_compare_goes_from_the_earlier_save_to_the_later(client, war, own, other, heading):
    view = client.view(client.open(f"./{own}.SVE"), "compare", other=f"./{other}.SVE")
    assert heading in view.texts
    assert "1 city fell. The rules give the second save to the byte." in view.texts
    assert "Athens: owner Greeks -> Romans" in view.within("Cities")
    assert "Germans" in [civ["name"] for civ in view.world["civs"] if civ["alive"]]


def test_compare_goes_by_the_turn_before_the_log(client, demo, war):
    civtools.patch(demo, ["game.turn+=1"]).after.write("LATER.SVE")
    view = client.view(client.open("./LATER.SVE"), "compare", other="./WAR.SVE")
    assert view.of_type("heading")[0]["text"].startswith("From WAR.SVE")


def test_a_timeline_follows_paths_through_the_saves(client, game, war):
    views = [client.view(game, "timeline", moment=at, paths="Greeks.gold") for at in (0, -1)]
    assert [view.of_type("table")[0]["rows"] for view in views] == [
        [["Greeks.gold", "480"]],
        [["Greeks.gold", "156"]],
    ]
    assert [view.values("Date") for view in views] == [[0], [1]]
    assert "400 BC: Romans capture Athens" in views[1].texts


def test_check_shows_where_the_damage_is_and_repairs_it(client):
    damage = ["raw", "civs.1.units.6.next=6", "tiles.18,20.city=false"]
    view = client.view(client.open("./DEMO.SVE", damage), "check")
    assert [18, 20] in [place for spot in view.of_type("spot") for place in spot["places"]]
    (button,) = view.of_type("action")
    repaired = client.view(client.open("./DEMO.SVE", damage, button["step"]), "check")
    assert repaired.texts[0].endswith("It is sound.")
    assert repaired.of_type("action") == []


def test_all_fields_can_be_walked_searched_and_edited_raw(client, game):
    assert client.view(game, "tree")["Civs"]["to"]["path"] == "civs"
    plain = client.view(game, "tree", query="treasury")["Greeks: Treasury"]
    assert (plain["path"], plain["value"]) == ("civs.Greeks.treasury", "480")
    assert not plain.get("raw")
    assert client.view(game, "tree", query="treasury", raw=True)["Greeks: Treasury"]["raw"]


def test_all_fields_come_in_pages_that_miss_none(client, game):
    address = {"name": "tree", "path": "city_names"}
    labels = []
    while address:
        view = client.view(game, **address)
        labels += [field["path"] for field in view.of_type("field")]
        address = view["More"]["to"] if "More" in view.texts else None
    assert len(labels) == len(set(labels)) == 256


def fits_its_type(block):
    for declared in get_args(Block):
        keys = get_type_hints(declared)
        if block["type"] in get_args(keys["type"]) and block.keys() <= keys.keys():
            return True
    return False


def test_every_link_leads_to_a_panel_that_keeps_to_the_protocol(client, game):
    addresses = [{"name": name} for name in ("overview", "diplomacy", "capitals", "compare")]
    seen = set()
    for address in addresses:
        view = client.view(game, **address)
        assert view.title not in (None, "Nothing to show"), address
        assert all(fits_its_type(block) for block in view.blocks), address
        for choice in view.of_type("choice"):
            assert choice["options"] is None or choice["value"] in dict(choice["options"])
        for link in view.of_type("link"):
            if link["to"]["name"] not in seen:
                seen.add(link["to"]["name"])
                addresses.append(link["to"])
    assert seen >= {"civ", "wonders", "unit_type", "tree", "replay", "timeline"}


def test_check_repairs_from_an_earlier_save(client, demo):
    damaged = demo.copy()
    damaged.unit_types[2].attack = -1
    damaged.write("BAD.SVE", allow_damage=True)
    game = client.open("./BAD.SVE")
    assert "This save is damaged." in client.view(game, "overview").texts
    (button,) = client.view(game, "check", other="./DEMO.SVE").of_type("action")
    game["steps"] = [button["step"]]
    assert "This save is damaged." not in client.view(game, "overview").texts


def test_the_riots_are_those_of_the_next_turn(client, demo):
    game = client.open("./DEMO.SVE", ["patch", "Rome.size=10", "Rome.buildings.Temple=false"])
    assert not demo.cities["Rome"].disorder
    assert demo.cities["Rome"].slot in client.ask("splits", game=game)["riots"]


def test_a_comparison_can_be_swapped(client, demo):
    civtools.patch(demo, ["human.gold=5"]).after.write("OTHER.SVE")
    game = client.open("./DEMO.SVE")
    view = client.view(game, "compare", other="./OTHER.SVE")
    assert view.within("Civs") == ["Romans: treasury 5 -> 140"]
    swapped = client.view(game, **view["Swap"]["to"])
    assert swapped.within("Civs") == ["Romans: treasury 140 -> 5"]


def test_the_timeline_takes_a_later_save_and_a_name_with_a_space(client, demo):
    civtools.patch(demo, ["Rome.name=New York"]).after.write("DEMO.SVE", force=True)
    game = client.open("./DEMO.SVE")
    client.view(game, "timeline")
    civtools.patch("DEMO.SVE", ["game.turn=181", "New York.size=3"]).after.write("LATER.SVE")
    view = client.view(game, "timeline", paths="cities.New York.size human.gold")
    assert [value for _, value in view.of_type("table")[0]["rows"]] == ["3", "140"]


@pytest.mark.parametrize(
    ("query", "label"),
    [("gold", "Romans: Treasury"), ("vendetta", "Romans: Diplomacy: Greeks: Vendetta")],
)
def test_all_fields_finds_everyday_words(client, query, label):
    assert label in client.view(client.open("./DEMO.SVE"), "tree", query=query).texts


def test_make_it_split_says_first_whom_it_removes(client):
    steps = [["add-civ", "Germans", "20,16"], ["add-civ", "Mongols", "60,36"]]
    steps += [["found-city", "Germans", "20,16"], ["found-city", "Mongols", "60,36"]]
    texts = client.view(client.open("./DEMO.SVE", *steps), "capitals").texts
    costs = [before for before, text in pairwise(texts) if text == "Make it split"]
    assert any(cost.startswith("Making it split removes the ") for cost in costs)
