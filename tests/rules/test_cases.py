"""Captures whose exact results come from a run of OpenCiv1's translation of the game."""

import hashlib
import json

import pytest

import civtools
from tests.support import ROOT, SHARED, needs_shared, run


def cases_in(file):
    if not file.exists():
        return [pytest.param(None, None, marks=needs_shared)]
    return [
        pytest.param(file.parent, case, id=case["name"]) for case in json.loads(file.read_text())
    ]


@pytest.mark.parametrize(
    ("folder", "case"),
    cases_in(ROOT / "tests" / "cases" / "made.json") + cases_in(SHARED / "cases" / "real.json"),
)
def test_case(folder, case, tmp_path):
    source = folder / case["save"]
    for number, step in enumerate(case["steps"]):
        result = tmp_path / f"STEP{number}.SVE"
        options = [f"--{name}={step[name]}" for name in ("city", "by", "seed", "rules")]
        assert run("replay", source, *options).exit_code == 0
        data = json.loads(run("replay", source, *options, "-o", result, "--json").stdout)
        assert data["split"] == step["split"]
        assert (data["rebels"] is not None) == (step["split"] in ("continents", "distance"))
        for suffix in ("sve", "map"):
            written = result.with_suffix(f".{suffix.upper()}").read_bytes()
            assert hashlib.sha256(written).hexdigest() == step[f"{suffix}_sha256"]
        undefined = {each["data"]["case"] for each in data["steps"] if each["kind"] == "undefined"}
        assert {each[10:] for each in step["covers"] if each.startswith("undefined-")} <= undefined
        source = result


def listed_cases(name):
    """Parametrize by save. Cases on generated worlds are in the repository, the rest in SHARED."""
    own, shared = ROOT / "tests" / "cases" / name, SHARED / "cases" / name
    groups = {}
    for file, root in ((own, own.parent), (shared, SHARED)):
        for case in json.loads(file.read_text()) if file.exists() else ():
            groups.setdefault(root / case["save"], []).append(case)
    params = [
        pytest.param(*each, id=f"{each[0].parent.name}-{each[0].stem}") for each in groups.items()
    ]
    absent = [] if shared.exists() else [pytest.param(None, None, marks=needs_shared)]
    return pytest.mark.parametrize(("file", "cases"), params + absent)


@listed_cases("cities.json")
def test_city_economy(file, cases):
    save = civtools.load(file)
    for case in cases:
        screen = civtools.city(save, case["city"])
        assert screen.to_json() == case["expect"] | {"price": screen.price}, case["city"]
        assert str(screen)
    assert json.loads(run("city", file, case["city"], "--json").stdout) == screen.to_json()


@listed_cases("fights.json")
def test_the_odds_of_a_fight(file, cases):
    save = civtools.load(file)
    for case in cases:
        data = civtools.odds(save, case["at"], case["by"], unit=case["unit"]).to_json()
        assert data.items() >= case["expect"].items(), case
    options = [f"--{name}={case[name]}" for name in ("at", "by", "unit")]
    assert json.loads(run("odds", file, *options, "--json").stdout) == data


@listed_cases("surveys.json")
def test_a_repainted_world_is_surveyed(file, cases):
    save = civtools.load(file)
    for case in cases:
        paint = [
            f"tiles.{a},{b}:{c},{d}.terrain={terrain}" for a, b, c, d, terrain in case["paint"]
        ]
        after = civtools.survey(civtools.patch(save, paint, raw=True).after).after
        tables = ("continent_size", "ocean_size", "continent_sites")
        found = {name: list(getattr(after.game, name))[:16] for name in tables}
        for layer in ("continent", "site_score"):
            found[f"{layer}_sha256"] = hashlib.sha256(after.tiles.layer(layer)).hexdigest()
        assert found == case["expect"], case["paint"]
