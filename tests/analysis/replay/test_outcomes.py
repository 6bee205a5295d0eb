"""The possible outcomes of a capture."""

import json
from collections import Counter

import pytest

from civtools import CivError, outcomes, replay
from civtools.analysis.replay.outcomes import describe_outcome
from tests.support import DEMO, arena, run


def last_city():
    save = arena(places=[(10, 10)])
    for tile in save.tiles:
        tile.claim = 12
    return save


@pytest.mark.parametrize(("save", "city"), [(DEMO, "Athens"), (DEMO, "Giza"), (last_city(), "C0")])
def test_each_outcome_has_its_seed_and_its_share(save, city):
    found = outcomes(save, city).outcomes
    assert sum(each.chance for each in found) == pytest.approx(1)
    for each in found:
        assert describe_outcome(replay(save, city, seed=each.seed).main) == each.text
    seeds = range(1, 2**32, 2**32 // 32 + 12345)
    seen = Counter(describe_outcome(replay(save, city, seed=seed).main) for seed in seeds)
    assert {each.text: pytest.approx(each.chance, abs=0.25) for each in found} == {
        text: count / len(seeds) for text, count in seen.items()
    }


def test_the_tribe_can_be_picked():
    assert {
        replay(DEMO, "Athens", tribe=name).after.civs[3].name for name in ("French", "germans")
    } == {
        "French",
        "Germans",
    }
    for city, cause in (("Athens", "only be the Germans or French"), ("Giza", "no rebels")):
        with pytest.raises(CivError, match=cause):
            replay(DEMO, city, tribe="Zulus")
    listed = json.loads(run("replay", DEMO, "Athens", "--outcomes", "--json").stdout)["outcomes"]
    assert [each["chance"] for each in listed] == [0.25] * 4
