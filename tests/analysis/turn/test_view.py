"""The output of `next`, and the views of research and the score."""

import civtools
from tests.support import assert_output, assert_snapshot, put_unit


def test_output(here, demo):
    edits = ["game.turn=180", "Rome.size=12", "Capua.buildings+=Temple", "Capua.production=Temple"]
    save = civtools.patch(
        demo, [*edits, "Pompeii.food=40", "Ostia.food=5", "advances+=Construction"]
    ).after
    for _ in range(4):
        put_unit(save.human, "Settlers", 11, 22, home=7)
    save.write("CIVIL1.SVE")
    assert_output("next", "next DEMO.SVE", "next CIVIL1.SVE", "next CIVIL1.SVE --all")


def test_research_and_score(demo):
    inspection = civtools.inspect(demo)
    assert_snapshot("research-and-score", f"{inspection.research}\n\n{inspection.score}\n")


def test_a_city_that_runs_out_of_food_is_listed_once(demo):
    for _ in range(3):
        put_unit(demo.human, "Settlers", 11, 22, home=7)
    turn = civtools.next_turn(demo)
    assert "food_runs_out" in {news.kind for news in turn.news}
    assert str(turn).count("Ostia") == 1
