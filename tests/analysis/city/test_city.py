import pytest

import civtools
from civtools import patch
from tests.support import put_unit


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
    assert screen.to_json()["price"] == price
    assert ("Cost to buy" in str(screen)) == bool(price)
    assert civtools.city(demo, "Athens").price is None


@pytest.mark.parametrize(
    ("food", "growth"),
    [(0, "71 turns left"), (69, "2 turns left"), (70, "1 turn left"), (-1, "starving")],
)
def test_growth_depends_on_the_food_in_store(demo, food, growth):
    demo.cities["Rome"].food = food
    assert f"{food} of 70 food, {growth}" in str(civtools.city(demo, "Rome"))


def test_a_city_without_spare_food_neither_grows_nor_starves(demo):
    put_unit(demo.human, "Settlers", 18, 20, home=0)
    screen = civtools.city(demo, "Rome")
    assert screen.figures.turns_to_grow is None
    assert "not growing" in str(screen)
    assert "famine" not in str(screen)


@pytest.mark.parametrize(
    ("edits", "headline"),
    [
        ([], "Rome: calm"),
        (["Rome.size=12"], "Rome: civil disorder next turn"),
        (["Rome.size=12", "Rome.disorder=true"], "Rome: civil disorder continues"),
        (["Rome.disorder=true"], "Rome: civil disorder ends next turn"),
        (["Rome.celebrating=true"], "Rome: the celebration ends next turn"),
    ],
)
def test_the_headline_compares_the_last_turn_with_the_next(demo, edits, headline):
    save = patch(demo, edits).after if edits else demo
    assert str(civtools.city(save, "Rome")).splitlines()[0] == headline


def test_units_away_are_named_as_the_cause_of_disorder(demo):
    save = patch(demo, ["government=Democracy"]).after
    assert "Having 1 military unit away" in str(civtools.city(save, "Rome"))


def test_disorder_that_growth_causes_is_predicted_and_can_be_calmed(demo):
    save = civtools.patch(demo, ["Rome.food=70"]).after
    assert civtools.next_turn(save).cities[0].disorder
    assert str(civtools.city(save, "Rome")).startswith("Rome: grows into civil disorder next turn")
    assert civtools.city(save, "Rome").cures
    assert not civtools.next_turn(civtools.calm(save, "Rome").after).cities[0].disorder
