import pytest

import civtools
from tests.support import SHARED, shared_cases


@pytest.mark.parametrize("case", shared_cases("turns"), ids=lambda case: case and case["save"])
def test_the_next_turn_the_score_and_research_match_the_game(case):
    save = civtools.load(SHARED / case["save"])
    actual = civtools.next_turn(save).to_json()
    for section in ("score", "research"):
        actual |= civtools.inspect(save, section).to_json()
    assert {key: actual[key] for key in case["expect"]} == case["expect"]
    assert save == civtools.load(SHARED / case["save"])
