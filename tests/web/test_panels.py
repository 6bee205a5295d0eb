"""What the editor's panels show, and what their buttons do."""

from itertools import pairwise

import pytest

import civtools
from civtools import Advance
from civtools.model.calendar import year_text
from civtools.web.panels.index import PANELS
from civtools.web.protocol import encode
from tests.support import DEMO, REAL_SAVES, SHARED, needs_shared, real
from tests.web.client import PARAMETERS, Client, View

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


@pytest.mark.slow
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
        "region": {"first": "70,5", "last": "30,40"},
        "advances": {"civ": human.slot},
        "record": {"path": "game.turn"},
        **{name: {"city": city.slot} for name in ("attack", "chain", "sweep")},
        "past_war": {"war": 0},
        "patch": {"file": "mod.patch", "data": encode(b"human.gold=9")},
        "defender": {"city": city.slot, "index": 0},
    }
    views = {name: client.view(game, name, **parameters.get(name, {})) for name in PANELS}

    assert views["overview"].title == f"{human.title}, {year_text(save.game.year)}"
    assert views["game"].values("Turn") == [str(save.game.turn)]
    assert views["civ"].values("Gold", "Leader") == [str(human.gold), human.leader]
    assert views["civ"].within("Cities") == [each.title for each in human.cities]
    assert views["city"].title == city.title
    assert views["city"].values("Size") == [str(city.size)]
    assert views["unit"].values("Stands at") == [str(unit.position)]
    assert views["unit_type"].values("Name") == [save.unit_types[0].name]
    assert len(views["wonders"].having("data-paths")) == 21
    assert views["tree"].values(f"{human.title}: Treasury") == [str(human.gold)]
    assert str(civtools.check(save)).splitlines()[0] in views["check"].texts
    assert len(views["table"].of_class("sheet")[0].data("rows")) == len(save.cities)
    assert views["replay"].title == f"The capture of {city.title}"
    assert views["compare"].all("details") == []
    assert "No changes are pending" in views["save"].texts
    assert human.title in views["diplomacy"].texts
    if save.has_map:
        assert views["timeline"]["Date"].data("names")[-1] == year_text(save.game.year)
        assert views["tile"].values("Terrain") == [save.tiles[5, 5].terrain.title]
        options = [each.to for each in views["capitals"].of_class("option")]
        capitals = [option["city"] for option in options if "city" in option]
        assert capitals == [each.city.slot for each in civtools.forecast(save)]


def test_the_game(client, game):
    view = client.view(game, "game")
    assert view.all("tr")[2].texts == ["Romans", "", "16", "4", "140"]
    assert view["Romans"].to == {"name": "civ", "slot": 1}
    assert view.values("You play", "Difficulty", "Year") == ["Romans", "Prince", "400 BC"]
    assert view["Reveal the map"].step == ["reveal-map"]
    assert {"Recount ranks", "Survey the world", "All fields"} <= set(view.technical_texts)
    assert view.within("Add a civ") == ["Germans…", "Indians…", "French…", "Mongols…"]
    assert view["French…"].step == ["add-civ", "French", None]


def test_a_civ(client, game, demo):
    view = client.view(game, "civ", slot=2)
    assert view.title == "Babylonians"
    assert view["Gold"].data("paths") == ["civs.Babylonians.treasury"]
    assert view["Advances 14"].to == {"name": "advances", "civ": 2}
    assert view["Units 9"].to == {"name": "table", "kind": "units", "civ": 2}
    assert view["Complete a spaceship"].step == ["complete-spaceship", 2]
    assert view.highlighted == [list(city.position) for city in demo.civs[2].cities]


@pytest.mark.parametrize("label", ["Taxes", "Science", "Luxuries"])
def test_every_rate_can_be_set_to_every_percentage(client, game, label):
    for percent, step in client.view(game, "civ", slot=2)[label].options.items():
        menu = client.view(game | {"steps": [step]}, "civ", slot=2)[label]
        assert menu.selected == percent


def test_a_unit_and_the_tile_under_it(client, game):
    unit = client.view(game, "unit", civ=1, slot=6)
    assert unit.title == "Romans' Chariot"
    assert unit.highlighted == [[21, 17]]
    assert unit.values("Type", "Home city", "Veteran") == ["Chariot", "Rome", False]
    assert unit["Moves left"].options["1⅓"] == "4"
    assert unit["Move…"].step == ["move-unit", 1, 6, None]
    assert unit["Remove"].step == ["remove-unit", 1, 6]
    tile = client.view(game, **unit["Its tile"].to)
    assert tile.title == "Tile 21,17"
    assert tile.within("On this tile") == ["Chariot"]
    assert tile.values("Romans", "Greeks") == [True, False]


@pytest.mark.parametrize(("flag", "words"), [("peace", "peace"), ("vendetta", "war, vendetta")])
def test_a_click_on_a_relation_toggles_it(client, game, flag, words):
    def click(game):
        buttons = client.view(game, "diplomacy", flag=flag).having("data-step")
        return next(each for each in buttons if each.label.startswith("Romans toward Greeks"))

    assert click(game).text == "war"
    assert click(game | {"steps": [click(game).step]}).label.endswith(f": {words}")


def test_one_capital_is_marked_at_a_time(client, game):
    babylon = client.view(game, "capitals")
    assert babylon["Babylon (Babylonians) yes, by distance"].attributes["aria-pressed"] == "true"
    assert babylon.panel["split"] == {"capital": [50, 15], "rebels": [[69, 18], [67, 13], [61, 15]]}
    assert client.view(game, "overview").panel["split"] is None


def test_make_it_split_does_so(client, game):
    thebes = client.view(game, "capitals", city=THEBES)
    assert "hey have only 3 cities (5 needed)" in " ".join(thebes.texts)
    assert thebes.panel["split"] is None
    edited = game | {"steps": [thebes["Make it split"].step]}
    assert client.view(edited, "capitals", city=THEBES).panel["split"]["rebels"]


@needs_shared
def test_a_past_war_plays_on_todays_map(tmp_path):
    client = Client(SHARED / "saves" / "schism", tmp_path)
    game = client.open("./CIVIL9.SVE")
    (link,) = [each for each in client.view(game, "capitals").having("data-to") if "war" in each.to]
    after = client.view(game, **link.to)
    before = client.view(game, **after["Before"].to)

    def owners(view):
        names = {city["name"]: view.world["civs"][city["owner"]] for city in view.world["cities"]}
        return [names[city]["name"] for city in ("Delhi", "Lahore")]

    assert owners(before) == ["Indians", "Indians"]
    assert owners(after) == ["Aztecs", "Greeks"]
    assert [city["name"] for city in before.world["cities"] if city["capital"]] == ["Delhi"]
    assert "the Greeks break from the Indians" in after["Copy"].data("copy")


def test_a_replay_steps_through_the_war_and_its_outcomes(client, game, demo):
    def owner_of_athens(view):
        return next(city["owner"] for city in view.world["cities"] if city["name"] == "Athens")

    last = client.view(game, "replay", city=ATHENS)
    first = client.view(game, **last["Before"].to)
    assert str(civtools.replay(demo, "Athens")).splitlines()[0] in last.texts
    assert last["Copy"].data("copy") == civtools.replay(demo, "Athens").story
    assert owner_of_athens(first) == 6
    assert owner_of_athens(last) == 1
    assert first.reply["shown"] == ""
    assert [first[text].to["step"] for text in ("Previous step", "Next step")] == [0, 1]
    assert last["Next step"].to["step"] == last["Previous step"].to["step"] + 1
    assert first["Keep this result"].step == ["replay", ATHENS, 1, 0]
    another = first["Another outcome"].to
    kept = client.view(game, **another)["Keep this result"].step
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
    assert "1 city captured. The replay matches the second save exactly." in view.texts
    assert "Athens: owner Greeks -> Romans" in view.within("Cities")
    assert "Germans" in [civ["name"] for civ in view.world["civs"] if civ["alive"]]


def test_compare_explains_a_capture_step_by_step(client, game, war):
    view = client.view(game, "compare", other="./WAR.SVE")
    assert view.all("tr")[1].texts[0] == "Athens"
    steps = civtools.replay("DEMO.SVE", "Athens").steps
    assert {step.title for step in steps} <= set(view.within("Steps at Athens"))


def test_compare_orders_saves_by_turn_rather_than_by_log(client, demo, war):
    civtools.patch(demo, ["game.turn+=1"]).after.write("LATER.SVE")
    view = client.view(client.open("./LATER.SVE"), "compare", other="./WAR.SVE")
    assert view.all("h3")[0].text.startswith("From WAR.SVE")


def test_a_timeline_follows_paths_through_the_saves(client, game, war):
    views = [client.view(game, "timeline", moment=at, paths="Greeks.gold") for at in (0, -1)]
    assert [row.texts[-1] for row in views[0].all("tr")[1:]] == ["480", "156"]
    assert [view.values("Date") for view in views] == [["0"], ["1"]]
    assert "400 BC: Romans capture Athens" in views[1].of_class("events")[0].texts
    assert [each.text for each in views[1].all("figcaption")] == [
        "Cities of each civ",
        "Greeks: gold",
    ]


def test_check_shows_where_the_damage_is_and_repairs_it(client):
    damage = ["raw", "civs.1.units.6.next=6", "tiles.18,20.city=false"]
    view = client.view(client.open("./DEMO.SVE", damage), "check")
    assert any(
        "18,20" in each.attributes["data-places"].split() for each in view.having("data-places")
    )
    (button,) = view.having("data-step")
    repaired = client.view(client.open("./DEMO.SVE", damage, button.step), "check")
    assert any(text.endswith("no problems found") for text in repaired.texts)
    assert repaired.having("data-step") == []


def test_all_fields_can_be_walked_searched_and_edited_raw(client, game):
    assert client.view(game, "tree")["Civs"].to["path"] == "civs"
    plain = client.view(game, "tree", query="treasury")["Greeks: Treasury"]
    assert plain.value == "480"
    assert plain.step_for(1) == ["patch", "civs.Greeks.treasury=1"]
    raw = client.view(game, "tree", query="treasury", raw=True)["Greeks: Treasury"]
    assert raw.step_for(1) == ["raw", "civs.Greeks.treasury=1"]


def test_all_fields_come_in_pages_that_miss_none(client, game):
    address = {"name": "tree", "path": "city_names"}
    labels = []
    while address:
        view = client.view(game, **address)
        labels += [field.data("paths")[0] for field in view.having("data-paths")]
        address = view["More"].to if "More" in view.texts else None
    assert len(labels) == len(set(labels)) == 256


def test_every_link_leads_to_a_panel(client, game):
    tabs = ("overview", "game", "diplomacy", "capitals", "compare", "share", "new")
    addresses = [{"name": name} for name in tabs]
    seen, reached = set(), set()
    for address in addresses:
        view = client.view(game, **address)
        assert view.panel["problem"] == "", address
        reached.add((view.panel["address"] or address)["name"])
        for choice in view.having("data-parameter"):
            assert choice.tag != "select" or choice.selected, address
        for link in [*view.having("data-to"), *view.having("data-path")]:
            kind = (link.to["name"], link.to.get("path", "").split(".")[0])
            if kind not in seen:
                seen.add(kind)
                addresses.append(link.to)
    assert reached >= {"civ", "city", "wonders", "advances", "table", "tree", "replay", "timeline"}


@pytest.mark.parametrize(
    ("path", "address"),
    [
        ("cities.Athens.size", {"name": "city", "slot": ATHENS}),
        ("civs.Romans.units.6", {"name": "unit", "civ": 1, "slot": 6}),
        ("civs.Greeks.treasury", {"name": "civ", "slot": 6}),
        ("unit_types.Legion", {"name": "unit_type", "slot": 3}),
        ("tiles.18,20.road", {"name": "tile", "at": "18,20"}),
        ("wonders.Pyramids", {"name": "wonders"}),
        ("game.turn", {"name": "tree", "path": "game.turn"}),
    ],
)
def test_a_path_leads_to_the_panel_of_its_record(client, game, path, address):
    assert client.view(game, "record", path=path).panel["address"] == address


def test_names_stay_text_in_every_panel(client, demo):
    hostile = "'\"><x a='"
    edited = demo.copy()
    edited.human.name = edited.human.adjective = edited.human.leader = hostile
    edited.cities[ATHENS].name = edited.unit_types[2].name = hostile
    edited.cities[0].name = hostile
    edited.cities[0].garrison = [2, "none"]
    edited.write("NAMES.SVE")
    game = client.open("./NAMES.SVE")
    for name in PANELS:
        parameters = PARAMETERS.get(name, {})
        assert client.view(game, name, **parameters).all("x") == [], name
    assert client.view(game, "civ", slot=1).values("Leader") == [hostile]


def test_check_repairs_from_an_earlier_save(client, demo):
    damaged = demo.copy()
    damaged.unit_types[2].attack = -1
    damaged.write("BAD.SVE", allow_damage=True)
    game = client.open("./BAD.SVE")
    assert "This save is damaged." in client.view(game, "overview").texts
    (button,) = client.view(game, "check", other="./DEMO.SVE").having("data-step")
    game["steps"] = [button.step]
    assert "This save is damaged." not in client.view(game, "overview").texts


def test_the_riots_are_those_of_the_next_turn(client, demo):
    game = client.open("./DEMO.SVE", ["patch", "Rome.size=10", "Rome.buildings.Temple=false"])
    assert not demo.cities["Rome"].disorder
    assert demo.cities["Rome"].slot in client.ask("riots", game=game)["riots"]


def test_a_comparison_can_be_swapped(client, demo):
    civtools.patch(demo, ["human.gold=5"]).after.write("OTHER.SVE")
    game = client.open("./DEMO.SVE")
    view = client.view(game, "compare", other="./OTHER.SVE")
    assert view.within("Civs") == ["Romans: treasury 5 -> 140"]
    swapped = client.view(game, **view["Swap"].to)
    assert swapped.within("Civs") == ["Romans: treasury 140 -> 5"]
    civtools.patch(demo, ["human.gold=6"]).after.write("THIRD.SVE")
    third = client.view(game, **swapped.panel["address"] | {"other": "./THIRD.SVE"})
    assert third.within("Civs") == ["Romans: treasury 6 -> 140"]


def test_the_timeline_takes_a_later_save_and_a_name_with_a_space(client, demo):
    civtools.patch(demo, ["Rome.name=New York"]).after.write("DEMO.SVE", force=True)
    game = client.open("./DEMO.SVE")
    client.view(game, "timeline")
    civtools.patch("DEMO.SVE", ["game.turn=181", "New York.size=3"]).after.write("LATER.SVE")
    view = client.view(game, "timeline", paths="cities.New York.size human.gold")
    assert view.all("tr")[-1].texts[-2:] == ["3", "140"]


@pytest.mark.parametrize(
    ("query", "label"),
    [("gold", "Romans: Treasury"), ("vendetta", "Romans: Diplomacy: Greeks: Vendetta")],
)
def test_all_fields_finds_synonyms(client, query, label):
    assert label in client.view(client.open("./DEMO.SVE"), "tree", query=query).texts


def test_make_it_split_says_first_whom_it_removes(client):
    steps = [["add-civ", "Germans", "20,16"], ["add-civ", "Mongols", "60,36"]]
    steps += [["found-city", "Germans", "20,16"], ["found-city", "Mongols", "60,36"]]
    texts = client.view(client.open("./DEMO.SVE", *steps), "capitals", city=THEBES).texts
    costs = [before for before, text in pairwise(texts) if text == "Make it split"]
    assert any(cost.startswith("Making it split removes the ") for cost in costs)


def test_a_comparison_shows_either_save_on_the_map(client, war):
    game = client.open("./DEMO.SVE")
    after = client.view(game, "compare", other="./WAR.SVE")
    before = client.view(game, **after["Before"].to)
    alive = [sum(civ["alive"] for civ in view.world["civs"]) for view in (before, after)]
    assert alive[0] + 1 == alive[1]
    assert {"Internal counters"} <= set(after.technical_texts)


def test_the_overview_links_each_warning_to_its_city(client):
    game = client.open("./DEMO.SVE", ["patch", "Rome.size=10", "Rome.buildings.Temple=false"])
    assert client.view(game, "overview").of_class("items")[0]["Rome"].to["slot"] == 0
    for name in ("save", "share"):
        warning = client.view(game, name)["Civil disorder breaks out in Rome."]
        assert client.view(game, **warning.to).title == "Rome"
    view = client.view(game, "overview")
    assert view.of_class("primary")[0].step == ["calm", "human"]
    assert "Romans" in view.of_class("key")[0].texts


def test_a_scenario_warns_of_the_ais_starving_cities_too(client):
    game = client.open("./DEMO.SVE", ["patch", "Athens.size=30"])
    assert any(text.startswith("Athens (Greeks) is ") for text in client.view(game, "share").texts)


def test_an_edit_does_not_wait_for_the_slow_parts_of_a_panel(client, game):
    def pending():
        reply = client.ask("view", game=game, panel={"name": "overview"}, defer_slow_panels=True)
        return View(reply).having("data-pending")

    assert len(pending()) == 6
    client.view(game, "overview")
    assert pending() == []


def test_the_quick_actions_of_the_overview_are_each_one_step(client, game):
    game["steps"] = [["patch", "tiles.19,19.pollution=true"], ["grant", 1, "Gunpowder"]]
    view = client.view(game, "overview")
    actions = ["Upgrade all my units", "Railroad my land", "Clean the pollution", "Calm my cities"]
    game["steps"] += [view[action].step for action in actions]
    save = client.edited(game)
    assert save.human.units[0].title == "Musketeers"
    assert save.tiles[19, 19].railroad
    assert not save.tiles[19, 19].pollution


@needs_shared
def test_check_has_the_audit(tmp_path):
    client = Client(SHARED / "saves" / "romans", tmp_path)
    game = client.open("./CIVIL0.SVE")
    assert "CIVIL0.SVE: no trace of an edit" in client.view(game, "check").texts
    game["steps"] = [["patch", "game.difficulty=Emperor"]]
    texts = client.view(game, "check", other="./CIVIL7.SVE").texts
    assert any(text.startswith("Impossible: ") for text in texts)


def test_check_lists_the_findings_of_the_earlier_save_separately(here, client, demo):
    civtools.patch(demo, {"human.advances": ["Robotics"]}).after.write(here / "START.SVE")
    view = client.view(client.open("./START.SVE"), "check", other="./START.SVE")
    assert any("Robotics" in text for text in view.within("Findings from the earlier save"))


def test_check_says_why_an_earlier_save_is_not_used(client, demo):
    civtools.patch(demo, ["game.map_seed=1"], raw=True).after.write("OTHER.SVE")
    view = client.view(client.open("./DEMO.SVE"), "check", other="./OTHER.SVE")
    (alert,) = view.having("role")[:1]
    assert alert.text.startswith("OTHER.SVE is not used. This save is from another game")


@needs_shared
def test_check_names_the_fields_that_a_repair_leaves_lost(here, client):
    real("babylon/CIVIL6.SVE").write(here / "CIVIL6.SVE")
    real("babylon/CIVIL7.SVE").write(here / "CIVIL7.SVE")
    data = (here / "CIVIL7.SVE").read_bytes()
    (here / "CIVIL7.SVE").write_bytes(data[:2560] + bytes(512) + data[3072:])
    view = client.view(client.open("./CIVIL7.SVE"), "check", other="./CIVIL6.SVE")
    assert "Still lost after this repair, in whole or in part: continent_cities." in view.texts


def test_the_advances_as_a_tree(client, game, demo):
    def after(step):
        return set(client.edited(game | {"steps": [step]}).human.advances)

    view = client.view(game, "advances", civ=1)
    nodes = {node.data("advance"): node for node in view.having("data-advance")}
    top = {key: float(node.attributes["style"].split(":")[-1][:-2]) for key, node in nodes.items()}
    edges = [map(int, edge.attributes["data-ends"].split()) for edge in view.having("data-ends")]
    assert len(edges) > len(nodes)
    assert all(top[prerequisite] < top[advance] for prerequisite, advance in edges)
    by_name = {node.text: node.step for node in nodes.values()}
    assert {Advance.GUNPOWDER, Advance.INVENTION} <= after(by_name["Gunpowder"])
    assert after(by_name["Alphabet"]).isdisjoint({Advance.ALPHABET, Advance.WRITING})
    assert len(after(view["Add all"].step)) == 67
    assert after(view["Remove all"].step) == set()
    greeks = view["Copy from a civ"].options["Greeks"]
    assert after(greeks) == set(demo.civs["Greeks"].advances)


def test_no_label_outside_all_fields_is_the_name_of_a_field(client, game):
    views = [client.view(game, "unit_type"), client.view(game, "unit", civ=1, slot=6)]
    labels = {text for view in views for text in view.texts}
    assert labels.isdisjoint({"Role", "Domain", "Sight", "Fuel", "Moves", "Requires", "Position"})
    assert views[0]["Role for the AI"].options["settle"] == "0"
