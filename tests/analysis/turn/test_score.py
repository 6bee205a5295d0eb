import json

from tests.support import DEMO, run


def test_the_score_is_the_sum_of_its_parts():
    score = json.loads(run("inspect", DEMO, "score", "--json").stdout)["score"]
    assert score["total"] == sum(score["parts"].values())
    assert f"Score is {score['total']}" in run("inspect", DEMO, "score", "human").text
    assert run("inspect", DEMO, "score", "Greeks").exit_code == 2
