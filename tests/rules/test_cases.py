"""Captures whose exact results come from a run of OpenCiv1's translation of the game."""

import hashlib
import json

import pytest

import civtools
from tests.support import DEMO, ROOT, SHARED, needs_shared, run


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
        assert screen.figures._asdict() == case["expect"], case["city"]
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


def each_case(name, key=None):
    file = SHARED / "cases" / f"{name}.json"
    if not file.exists():
        return pytest.mark.parametrize("case", [pytest.param(None, marks=needs_shared)])
    cases = json.loads(file.read_text())
    marked = [
        pytest.param(case, marks=[pytest.mark.slow] * bool(index % 4))
        for index, case in enumerate(cases[key] if key else cases)
    ]
    return pytest.mark.parametrize("case", marked)


def save_of(case):
    save = civtools.load(DEMO if case["save"] == "sample" else SHARED / case["save"])
    return civtools.patch(save, case.get("raw_edits", []), raw=True).after


@each_case("assaults")
def test_the_chances_of_an_assault(case):
    army = ", ".join("veteran " * each["veteran"] + each["type"] for each in case["attackers"])
    file = DEMO if case["save"] == "sample" else SHARED / case["save"]
    result = run("odds", file, case["city"], "--by", case["by"], "--with", army, "--json")
    found = json.loads(result.stdout)["assault"]
    assert {key: found[key] for key in case["expect"]} == pytest.approx(case["expect"], abs=1e-11)


@each_case("diplomats", "incite_price")
def test_the_price_of_a_city(case):
    assert civtools.city(save_of(case), case["city"]).to_json()["incite_price"] == case["price"]


@each_case("diplomats", "bribe_price")
def test_the_price_of_a_unit(case):
    rows = civtools.inspect(save_of(case)).units
    prices = {(row.civ_slot, row.slot): row.bribe_price for row in rows}
    assert prices[case["civ"], case["unit"]] == case["price"]


@each_case("diplomats", "revolt")
def test_a_revolt(case):
    place = tuple(case["diplomat_added_at"])
    before = civtools.add_unit(save_of(case), "human", "Diplomat", place).after
    result = civtools.replay(before, case["city"], revolt=case["choice"])
    after = result.after
    city, human = after.cities[case["city"]], after.human
    loser = after.civs[before.cities[case["city"]].owner]
    old = {(unit.slot, unit.type, unit.position) for unit in before.human.units}
    won = [unit for unit in human.units if (unit.slot, unit.type, unit.position) not in old]
    assert {
        "owner": city.owner,
        "size": city.size,
        "buildings": city.buildings.bits,
        "treasury_human": human.treasury,
        "treasury_loser": loser.treasury,
        "units_won": sorted([unit.type, unit.x, unit.y, unit.home] for unit in won),
        "loser_units_left": len(loser.units),
        "peace": human.diplomacy[loser.slot].peace,
        "loser_vendetta": loser.diplomacy[human.slot].vendetta,
    } == case["expect"] | {"units_won": sorted(case["expect"]["units_won"])}
    explanation = civtools.explain(before, after)
    assert explanation.exact
    assert explanation.captures[0].revolt


@each_case("caravans")
def test_a_caravans_delivery(case):
    caravans = civtools.city(save_of(case), case["home"]).to_json()["caravans"]
    (found,) = (each for each in caravans if each["city"] == case["to"])
    assert found["bonus"] == case["bonus"]
    assert found["routes"] == case["home_routes_after"]


@each_case("spaceship")
def test_a_spaceships_figures(case):
    save = save_of(case)
    if "parts" in case:
        save.game.options.set_to("enemy_moves", case["enemy_moves_option"])
        for x, y, part in case["parts"]:
            save.civs[case["civ"]].spaceship[x][y] = part
    ships = civtools.inspect(save, "spaceships").to_json()["spaceships"]
    (ship,) = (each for each in ships if each["civ_slot"] == case["civ"])
    assert ship.items() >= case["expect"].items()
