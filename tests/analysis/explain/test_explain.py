"""Comparing two saves with a replay of their captures."""

import json
import random

import pytest

import civtools
from civtools import CivError, explain, patch, replay
from civtools.rules.advances import stealable
from civtools.rules.attack_setup import can_capture
from tests.rules.test_cases import cases_in
from tests.support import DEMO, REAL_SAVES, ROOT, SHARED, WORLDS, needs_shared, real, run


def assert_explained(before, result, rules="game"):
    found = explain(before, result.after, rules=rules)
    assert found.exact, str(found)
    assert sorted((each.city, each.by, each.rebels or 0) for each in found.captures) == sorted(
        (each.staged.city.slot, each.staged.attacker.slot, each.rebels or 0)
        for each in result.captures
    )


@pytest.mark.parametrize(
    ("folder", "case"),
    cases_in(ROOT / "tests" / "cases" / "made.json") + cases_in(SHARED / "cases" / "real.json"),
)
def test_each_reference_capture_is_exact(folder, case):
    steps = {name: [step[name] for step in case["steps"]] for name in ("city", "by", "seed")}
    before, rules = civtools.load(folder / case["save"]), case["steps"][0]["rules"]
    assert_explained(before, replay(before, **steps, rules=rules), rules)


def random_capture(save, rng):
    city = rng.choice([city for city in save.cities for _ in range(1 + 9 * city.has_palace)])
    civ = rng.choice([civ for civ in save.civs if civ.active and civ.slot != city.owner])
    units = [unit.slot for unit in civ.units if can_capture(unit)]
    loot = stealable(civ, save.civs[city.owner])
    picks = {"unit": rng.choice([None, *units]), "steal": rng.choice([None, *loot[:3]])}
    return {"city": city.slot, "by": civ.slot, "seed": rng.getrandbits(32), **picks}


@pytest.mark.parametrize("path", [DEMO, *WORLDS, *REAL_SAVES[::2]], ids=lambda path: path.stem)
def test_any_replay_is_exact(path):
    save, rng = civtools.load(path), random.Random(path.name)
    for count in (1, 1, 2, 3) if save.has_map and save.cities else ():
        captures = [random_capture(save, rng) for _ in range(count)]
        options = {name: [each[name] for each in captures] for name in captures[0]}
        rules = rng.choice(["game", "game", "writeup"])
        try:
            result = replay(save, **options, rules=rules)
        except CivError:
            continue
        assert_explained(save, result, rules)


@pytest.mark.parametrize(
    ("fault", "step", "number"),
    [
        ("human.units.4.seen_by=0", "The attack", None),
        ("civs.3.tax_rate=7", "Fresh start", 5),
        ("civs.3.leader=Nobody", "Tribe", 6),
        ("civs.3.treasury+=1", "Gold", 8),
        ("civs.3.military_power=0", "Gold", 9),
        ("civs.3.bulbs+=1", "Knowledge", 10),
        ("civs.3.government=Anarchy", "Knowledge", 11),
        ("civs.3.advances.Pottery=0", "Knowledge", 12),
        ("civs.3.last_audience=0", "Vendetta", 13),
        ("civs.3.diplomacy.6.vendetta=0", "Vendetta", 15),
        ("civs.6.diplomacy.3.vendetta=1", "Vendetta", 14),
        ("Sparta.owner=6", "Cities", 18),
        ("Argos.owner=3", "Cities", 16),
        ("civs.3.units.0.home=-1", "Units", 19),
        ("civs.3.units.90.type=1", "Units", 19),
        ("civs.3.start_x=0", "Capital", 20),
        ("civs.6.start_x=0", "Capital", 21),
        ("human.treasury+=1", "Plunder", None),
        ("Athens.size+=1", "Capture", None),
        ("Athens.buildings.Temple=1", "Capture", None),
        ("history.LAST.civ=2", "Capture", None),
        ("human.advance_count+=1", "Advance", None),
        ("Babylon.food=77", None, None),
    ],
)
def test_a_planted_fault_is_attributed_to_its_step(demo, fault, step, number):
    valid = replay(demo, "Athens", seed=5).after
    fault = fault.replace("LAST", str(len(valid.history) - 1))
    faulty = patch(valid, [fault], raw=True)
    departs = explain(demo, faulty.after).departs
    assert departs.step == step
    assert number in (*departs.writeup_steps, None)
    assert faulty.diff.changes[0][:4] == (departs.path, *faulty.diff.changes[0][1:2], *departs[4:6])


@pytest.mark.parametrize(
    ("truth", "twist", "number"),
    [
        ("game.turn+=0", "civs.6.rank=1", 1),
        ("civs.6.rank=1", "civs.6.rank=7", 1),
        ("game.turn+=0", "civs.3.unit_count=1", 2),
        ("civs.3.unit_count=1 civs.7.unit_count=1", "civs.3.unit_count=0", 2),
    ],
)
def test_a_wrong_decision_is_attributed_to_its_step(demo, truth, twist, number):
    before = patch(demo, truth.split(), raw=True).after
    after = replay(patch(before, [twist], raw=True).after, "Athens").after
    assert explain(before, after).departs.writeup_steps == (number,)


def test_a_fault_in_a_split_by_distance_or_a_failed_one(demo):
    after = replay(demo, "Babylon").after
    after.civs[3].cities[0].owner = 2
    assert explain(demo, after).departs.writeup_steps == (16, 17)
    demo.civs[3].unit_count = demo.civs[7].unit_count = 1
    after = replay(demo, "Athens").after
    next(city for city in after.cities if city.production == -1).production = 0
    assert explain(demo, after).departs.writeup_steps == (22,)


def test_the_command(here, demo):
    run("replay", "DEMO.SVE", "Athens", "--rules", "writeup", "-o", "B.SVE")
    result = run("explain", "DEMO.SVE", "B.SVE", "--report", "why.html")
    assert result.exit_code == 1
    assert "write-up's rules would match" in result.text
    assert "First mismatch" in (here / "why.html").read_text("utf-8")
    assert run("explain", "DEMO.SVE", "B.SVE", "--rules", "writeup").exit_code == 0
    patch(replay(demo, "Athens").after, ["civs.3.gold+=1"]).after.write("C.SVE")
    assert "the rebels should have 240 gold, but have 241" in explain("DEMO", "C").departs.text
    found = json.loads(run("explain", "DEMO", "C", "--json").stdout)
    assert not found["exact"]
    assert found["departs"]["expected"] == 240
    assert found["captures"][0]["rebels"] == 3


def test_saves_with_no_capture_or_in_the_wrong_order(demo):
    later = patch(demo, ["game.turn+=1"]).after
    assert explain(demo, demo).exact
    assert not explain(demo, later).exact
    for other, cause in ((demo, "earlier save first"), (WORLDS[0], "another game")):
        with pytest.raises(CivError, match=cause):
            explain(later, other)


def test_a_civil_war_some_turns_ago(demo):
    war = replay(patch(demo, ["game.turn+=3"]).after, "Athens", seed=9).after
    found = explain(demo, patch(war, ["game.turn+=4", "Babylon.size=9"]).after)
    assert found.turns_between == 7
    assert found.captures[0].split == "continents"
    assert found.captures[0].rebels == 3
    assert ("certain", "Athens: owner Greeks -> Romans") in found.accounted
    assert "cities.Babylon.size" in [change.path for change in found.ordinary]


@needs_shared
def test_moscow_fell_with_no_slot_free():
    found = explain(real("crowded/CIVIL8.SVE"), real("crowded/CIVIL9.SVE"))
    (moscow,) = [each for each in found.captures if each.name == "Moscow"]
    assert moscow.capital
    assert moscow.rebels is None
    assert not found.exact
    assert "1310 AD: Mongols capture Moscow" in moscow.claims[0].text
    assert "No civ slot was free" in moscow.claims[-1].text


def test_sync_compare_explains_a_capture(here, demo):
    later = patch(demo, ["game.turn+=1"]).after
    for peer, last in (("a", later), ("b", replay(later, "Athens").after)):
        (here / peer).mkdir()
        demo.write(f"{peer}/CIVIL0.SVE")
        last.write(f"{peer}/CIVIL1.SVE")
    (found,) = civtools.sync_compare(["b", "a"]).to_json()["explanations"]
    assert found["between"] == ["a", "b"]
    assert found["exact"]
    assert "Civil war" in run("sync", "compare", "a", "b").text
