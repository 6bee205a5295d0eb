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
    assert news[0] == "Ostia builds Settlers with its last citizen, and is gone."
    assert news.index("Your wise men discover Gunpowder.") > news.index(
        f"Rome grows to size {demo.cities['Rome'].size + 1}."
    )


def test_a_democracy_falls_in_the_second_turn_of_disorder(demo):
    edits = ["government=Democracy", "Rome.size=20", "Rome.disorder=true"]
    assert "Democracy falls to Anarchy" in news_after(demo, *edits)[0]


def test_the_last_turn_and_global_warming_are_told(demo):
    assert news_after(demo, "game.year=2059")[0] == "The game ends: 2060 AD is its last year."
    warm = ["game.polluted_tiles=9", "game.warming_level=16"]
    assert any("Global warming" in text for text in news_after(demo, *warm))
    assert not any("Global" in text for text in news_after(demo, *warm, "game.warming_level=15"))


def risks_of(save, *edits):
    risks = civtools.next_turn(patch(save, edits).after).risks
    return {risk.kind: risk.chance for risk in risks if risk.city == save.cities["Rome"].slot}


def test_risks_are_chances_and_go_with_their_protection(demo):
    bare = ["Rome.size=5", "Rome.buildings=Palace", "human.advances=all"]
    assert risks_of(demo, *bare)["famine"] == 1 / 1280
    assert "plague" not in risks_of(demo, *bare)
    assert "famine" not in risks_of(demo, *bare, "Rome.buildings+=Granary")
    assert "famine" not in risks_of(demo, *bare, "human.advances-=Pottery")
    assert "famine" not in risks_of(demo, *bare, "game.turn=50")
    assert risks_of(demo, "Rome.size=20", "Rome.buildings+=Nuclear_Plant")["meltdown"] == 1 / 3


@pytest.mark.parametrize(
    ("edits", "price"),
    [
        (["Rome.production=Settlers", "Rome.shields=10"], 105),
        (["Rome.production=Cure_for_Cancer", "Rome.shields=0"], 4800),
        (["Rome.production=SS_Structural", "Rome.shields=70"], 40),
        (["Rome.production=Bank", "Rome.shields=20", "Rome.disorder=true"], 200),
        (["Rome.production=Legion", "Rome.disorder=true"], None),
    ],
)
def test_the_price_of_buying(demo, edits, price):
    screen = civtools.city(patch(demo, edits).after, "Rome")
    assert (screen.to_json()["price"], "To buy it costs" in str(screen)) == (price, bool(price))
    assert civtools.city(demo, "Athens").price is None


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
        assert ("clean land at 17,22" in run("next", name).text) == works


def test_research_tells_its_turns_its_offer_and_its_brakes(demo):
    research = civtools.inspect(patch(demo, ["human.bulbs=0"]).after).research
    assert (research.turns_left - 1) * research.per_turn <= research.cost
    assert research.turns_left * research.per_turn > research.cost
    assert research.held_back
    assert set(research.on_offer).isdisjoint(research.held_back)
    easy = civtools.inspect(patch(demo, ["game.difficulty=Chieftain"]).after).research
    assert set(easy.on_offer) == {*research.on_offer, *research.held_back}
    stalled = civtools.inspect(patch(demo, ["science=0", "advances=all"]).after).research
    assert (stalled.turns_left, stalled.on_offer) == (None, ["Future Tech"])
    assert "Science gets 0% of trade." in stalled.brakes


def test_research_and_the_next_turn_name_the_same_number_of_bulbs():
    assert "costs 110 bulbs, and the game gives it at 111." in run("inspect", DEMO, "research").text
    assert "of the 111 bulbs that it needs" in run("next", DEMO).text


def test_the_score_is_the_sum_of_its_parts():
    score = json.loads(run("inspect", DEMO, "score", "--json").stdout)["score"]
    assert score["total"] == sum(score["parts"].values())
    assert f"Score is {score['total']}" in run("inspect", DEMO, "score", "human").text
    assert "of the human alone" in run("inspect", DEMO, "score", "Greeks").stderr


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
        told = run("inspect", DEMO, section, "--sort", sign + column, "--json").stdout
        values = [row[field] for row in json.loads(told)[section]]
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
