import json

import pytest

import civtools
from civtools import CivError, patch
from tests.support import DEMO, SHARED, each_of, needs_shared, put_unit, run


def news_after(save, *edits):
    return [news.text for news in civtools.next_turn(patch(save, edits).after).news]


def test_the_worst_comes_first(demo):
    edits = ["Rome.food=500", "Ostia.size=1", "Ostia.production=Settlers", "Ostia.shields=40"]
    news = news_after(demo, *edits, "human.bulbs=5000", "game.researching=Gunpowder")
    assert news[0] == "Ostia builds Settlers with its last citizen and is disbanded."
    assert news.index("You discover Gunpowder.") > news.index(
        f"Rome grows to size {demo.cities['Rome'].size + 1}."
    )


def test_a_democracy_falls_in_the_second_turn_of_disorder(demo):
    edits = ["government=Democracy", "Rome.size=20", "Rome.disorder=true"]
    assert "Democracy falls to Anarchy" in news_after(demo, *edits)[0]


def test_the_last_turn_and_global_warming_are_reported(demo):
    assert news_after(demo, "game.year=2059")[0] == "The game ends: 2060 AD is the final year."
    warm = ["game.polluted_tiles=9", "game.warming_level=16"]
    assert any("Global warming" in text for text in news_after(demo, *warm))
    assert not any("Global" in text for text in news_after(demo, *warm, "game.warming_level=15"))


def risks_of(save, *edits):
    risks = civtools.next_turn(patch(save, edits).after).risks
    return {risk.kind: risk.chance for risk in risks if risk.city == save.cities["Rome"].slot}


def test_each_risk_has_a_chance_and_its_protection_removes_it(demo):
    bare = ["Rome.size=5", "Rome.buildings=Palace", "human.advances=all"]
    assert risks_of(demo, *bare)["famine"] == 1 / 1280
    assert "plague" not in risks_of(demo, *bare)
    assert "famine" not in risks_of(demo, *bare, "Rome.buildings+=Granary")
    assert "famine" not in risks_of(demo, *bare, "human.advances-=Pottery")
    assert "famine" not in risks_of(demo, *bare, "game.turn=50")
    assert risks_of(demo, "Rome.size=20", "Rome.buildings+=Nuclear_Plant")["meltdown"] == 1 / 3


@pytest.mark.parametrize(
    ("terrain", "order", "done", "left"),
    [
        ("Mountains", "road", 1, 5),
        ("Swamp", "irrigate", 3, 12),
        ("Hills", "mine", 12, 1),
        ("Tundra", "mine", 0, None),
        ("Plains", "clean", 0, None),
    ],
)
def test_the_turns_that_settlers_have_left(demo, terrain, order, done, left):
    save = patch(demo, [f"tiles.17,22.terrain={terrain}", "tiles.17,22.works=0"]).after
    settlers = put_unit(save.human, "Settlers", 17, 22)
    settlers.work, settlers.fuel = order, done
    (row,) = [
        row for row in civtools.inspect(save, "units", "human").rows if row.slot == settlers.slot
    ]
    assert row.turns_left == left
    assert any(news.kind == "work_done" for news in civtools.next_turn(save).news) == (left == 1)


def test_only_an_autosave_lets_units_without_moves_work(here, demo):
    settlers = put_unit(demo.human, "Settlers", 17, 22)
    demo.tiles[17, 22].pollution = True
    settlers.work, settlers.fuel, settlers.moves = "clean", 3, 0
    for name, works in (("civil4.sve", True), ("CIVIL3.SVE", False)):
        demo.write(name)
        assert ("pollution cleanup at 17,22" in run("next", name).text) == works


@pytest.mark.parametrize(
    ("edit", "cause"),
    [("game.turn=0", "turn 0"), ("game.human=0", "barbarians"), ("human.active=false", "dead")],
)
def test_a_game_that_cannot_be_played_has_no_next_turn(demo, edit, cause):
    with pytest.raises(CivError, match=cause):
        civtools.next_turn(patch(demo, [edit], raw=True).after)


@pytest.mark.parametrize(
    ("section", "column", "field"),
    [("cities", "size", "size"), ("cities", "City", "name"), ("civs", "gold", "treasury")],
)
def test_a_table_is_sorted_by_a_heading_or_a_field(section, column, field):
    for sign in ("", "-"):
        output = run("inspect", DEMO, section, "--sort", sign + column, "--json").stdout
        values = [row[field] for row in json.loads(output)[section]]
        assert values == sorted(values, reverse=bool(sign))
    assert "did you mean size" in run("inspect", DEMO, "cities", "--sort", "szie").stderr


@pytest.mark.slow
@each_of("path", sorted(SHARED.glob("played/quirks/*.SVE")))
def test_what_the_game_itself_wrote_has_a_next_turn(path):
    save = civtools.load(path)
    assert len(civtools.next_turn(save).cities) == len(save.human.cities)


def kinds_of_news(save):
    return {news.kind for news in civtools.next_turn(save).news}


@pytest.mark.parametrize(
    ("unit_type", "place", "fuel", "moves", "expected"),
    [
        ("Fighter", (19, 20), 0, 30, {"out_of_fuel"}),
        ("Fighter", (18, 20), 0, 30, set()),
        ("Bomber", (19, 20), 1, 24, set()),
        ("Bomber", (19, 20), 0, 24, {"out_of_fuel"}),
        ("Bomber", (19, 20), 0, 0, {"must_land"}),
        ("Trireme", (0, 25), 0, 9, {"trireme_at_sea"}),
        ("Sail", (0, 25), 0, 9, set()),
    ],
)
def test_units_in_danger_are_reported(demo, unit_type, place, fuel, moves, expected):
    usual = kinds_of_news(demo)
    unit = put_unit(demo.human, unit_type, *place, home=-1)
    unit.fuel, unit.moves = fuel, moves
    assert kinds_of_news(demo) - usual == expected


def test_an_aircraft_on_a_carrier_is_safe(demo):
    for unit_type in ("Carrier", "Fighter"):
        put_unit(demo.human, unit_type, 0, 25, home=-1)
    assert "out_of_fuel" not in kinds_of_news(demo)


@needs_shared
def test_defenders_are_not_packed_where_the_game_sees_an_enemy():
    assert civtools.next_turn(SHARED / "played" / "next-pack" / "CIVIL0").cities[0].shields == 0


def rome_next_turn(demo, *edits):
    turn = civtools.next_turn(patch(demo, edits).after)
    return turn.cities[0], [news.text for news in turn.news if news.city == 0]


# Rome has size 6, so its food box holds 70.
@pytest.mark.parametrize("food", [0, 69])
def test_a_city_whose_food_box_is_not_full_keeps_its_size(demo, food):
    rome, news = rome_next_turn(demo, f"Rome.food={food}")
    assert rome.size == 6
    assert rome.events == []
    assert news == []


@pytest.mark.parametrize("food", [70, 71])
def test_a_city_with_a_full_food_box_grows(demo, food):
    rome, news = rome_next_turn(demo, f"Rome.food={food}")
    assert rome.size == 7
    assert "grows" in rome.events
    assert "Rome grows to size 7." in news


def test_a_starving_city_shrinks(demo):
    demo.cities["Ostia"].food = -1
    turn = civtools.next_turn(demo)
    assert turn.cities[1].size == 3
    assert turn.cities[1].events == ["starves"]
    assert turn.news[0].text == "Famine in Ostia: it shrinks to size 3."


def test_a_starving_city_loses_its_settlers_instead_of_a_citizen(demo):
    demo.cities["Rome"].food = -1
    turn = civtools.next_turn(demo)
    assert turn.cities[0].size == 6
    assert turn.news[0].text == "Famine in Rome: its Settlers are lost."


@pytest.mark.parametrize(
    ("size", "buildings", "new_size", "event"),
    [
        (9, "Palace", 10, "grows"),
        (10, "Palace", 10, "needs_aqueduct"),
        (10, "Aqueduct", 11, "grows"),
    ],
)
def test_growth_beyond_size_10_needs_an_aqueduct(demo, size, buildings, new_size, event):
    edits = [f"Rome.size={size}", f"Rome.buildings+={buildings}", "Rome.food=110"]
    rome, _ = rome_next_turn(demo, *edits)
    assert rome.size == new_size
    assert {"grows", "needs_aqueduct"} & set(rome.events) == {event}


def test_a_city_that_builds_settlers_shrinks_and_is_not_reported_as_growing(demo):
    rome, _ = rome_next_turn(demo, "Rome.production=Settlers", "Rome.shields=40")
    assert rome.size == 5
    assert rome.events == ["builds"]


@pytest.mark.parametrize(("settlers", "new_size"), [(0, 4), (1, 3), (2, 3)])
def test_a_celebrating_republic_grows_only_with_spare_food(demo, settlers, new_size):
    edits = ["government=Republic", "human.luxury_rate=10", "Capua.buildings+=Marketplace"]
    save = patch(demo, [*edits, "Capua.celebrating=true", "tiles.14,14.terrain=Plains"]).after
    capua = save.cities["Capua"]
    for tile in civtools.city(save, "Capua").tiles:
        save.tiles[tile.position].road = True
    for _ in range(settlers):
        put_unit(save.human, "Settlers", *capua.position, home=capua.slot)
    figures = civtools.city(save, "Capua").figures
    assert figures.celebrating
    assert figures.food_surplus == 2 - 2 * settlers
    assert figures.celebration_growth == (new_size == 4)
    assert civtools.next_turn(save).cities[2].size == new_size
