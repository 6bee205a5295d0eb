import civtools
from civtools import patch
from tests.support import DEMO, run


def test_research_has_the_turns_left_the_offer_and_what_slows_it(demo):
    research = civtools.inspect(patch(demo, ["human.bulbs=0"]).after).research
    assert (research.turns_left - 1) * research.per_turn <= research.cost
    assert research.turns_left * research.per_turn > research.cost
    assert research.held_back
    assert set(research.on_offer).isdisjoint(research.held_back)
    easy = civtools.inspect(patch(demo, ["game.difficulty=Chieftain"]).after).research
    assert set(easy.on_offer) == {*research.on_offer, *research.held_back}
    stalled = civtools.inspect(patch(demo, ["science=0", "advances=all"]).after).research
    assert stalled.turns_left is None
    assert stalled.on_offer == ["Future Tech"]
    assert "Science gets 0% of trade." in stalled.brakes


def test_research_and_the_next_turn_name_the_same_number_of_bulbs():
    assert "of 111 bulbs" in str(civtools.inspect(DEMO).research)
    assert "of 111 bulbs" in run("next", DEMO).text
