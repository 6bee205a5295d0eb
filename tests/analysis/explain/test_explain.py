"""Holding two saves against the rules."""

import json
import random

import pytest

import civtools
from civtools import CivError, explain, patch, replay
from civtools.rules.advances import stealable
from civtools.rules.staging import can_capture
from tests.rules.test_cases import cases_in
from tests.support import DEMO, REAL_SAVES, ROOT, SHARED, WORLDS, needs_shared, real, run


def assert_explained(before, result, rules="game"):
    told = explain(before, result.after, rules=rules)
    assert told.exact, str(told)
    assert sorted((each.city, each.by, each.rebels or 0) for each in told.captures) == sorted(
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


def random_capture(save, dice):
    city = dice.choice([city for city in save.cities for _ in range(1 + 9 * city.has_palace)])
    civ = dice.choice([civ for civ in save.civs if civ.active and civ.slot != city.owner])
    units = [unit.slot for unit in civ.units if can_capture(unit)]
    loot = stealable(civ, save.civs[city.owner])
    picks = {"unit": dice.choice([None, *units]), "steal": dice.choice([None, *loot[:3]])}
    return {"city": city.slot, "by": civ.slot, "seed": dice.getrandbits(32), **picks}


@pytest.mark.parametrize("path", [DEMO, *WORLDS, *REAL_SAVES[::2]], ids=lambda path: path.stem)
def test_any_replay_is_exact(path):
    save, dice = civtools.load(path), random.Random(path.name)
    for count in (1, 1, 2, 3) if save.has_map and save.cities else ():
        captures = [random_capture(save, dice) for _ in range(count)]
        options = {name: [each[name] for each in captures] for name in captures[0]}
        rules = dice.choice(["game", "game", "writeup"])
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
def test_a_planted_fault_is_laid_to_its_step(demo, fault, step, number):
    sound = replay(demo, "Athens", seed=5).after
    fault = fault.replace("LAST", str(len(sound.history) - 1))
    faulty = patch(sound, [fault], raw=True)
    departs = explain(demo, faulty.after).departs
    assert (departs.step, number in (*departs.writeup_steps, None)) == (step, True)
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
def test_a_wrong_decision_is_laid_to_its_step(demo, truth, twist, number):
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
    assert (result.exit_code, "write-up's rules would give it" in result.text) == (1, True)
    assert "Where it departs" in (here / "why.html").read_text("utf-8")
    assert run("explain", "DEMO.SVE", "B.SVE", "--rules", "writeup").exit_code == 0
    patch(replay(demo, "Athens").after, ["civs.3.gold+=1"]).after.write("C.SVE")
    assert "the rebels should have 240 gold, and have 241" in run("explain", "DEMO", "C").text
    told = json.loads(run("explain", "DEMO", "C", "--json").stdout)
    assert (told["exact"], told["departs"]["expected"], told["captures"][0]["rebels"]) == (
        False,
        240,
        3,
    )


def test_saves_with_no_capture_or_of_no_sequence(demo):
    later = patch(demo, ["game.turn+=1"]).after
    assert (explain(demo, demo).exact, explain(demo, later).exact) == (True, False)
    for other, cause in ((demo, "earlier save first"), (WORLDS[0], "another game")):
        with pytest.raises(CivError, match=cause):
            explain(later, other)


def test_a_civil_war_some_turns_ago(demo):
    war = replay(patch(demo, ["game.turn+=3"]).after, "Athens", seed=9).after
    told = explain(demo, patch(war, ["game.turn+=4", "Babylon.size=9"]).after)
    assert (told.turns_between, told.captures[0].split, told.captures[0].rebels) == (
        7,
        "continents",
        3,
    )
    assert ("certain", "Athens: owner Greeks -> Romans") in told.accounted
    assert "cities.Babylon.size" in [change.path for change in told.ordinary]


@needs_shared
def test_moscow_fell_with_no_slot_free():
    told = explain(real("crowded/CIVIL8.SVE"), real("crowded/CIVIL9.SVE"))
    (moscow,) = [each for each in told.captures if each.name == "Moscow"]
    assert (moscow.capital, moscow.rebels, told.exact) == (True, None, False)
    assert "1310 AD: Mongols capture Moscow" in moscow.claims[0].text
    assert "No civ slot was free" in moscow.claims[-1].text


def test_sync_compare_explains_a_capture(here, demo):
    later = patch(demo, ["game.turn+=1"]).after
    for peer, last in (("a", later), ("b", replay(later, "Athens").after)):
        (here / peer).mkdir()
        demo.write(f"{peer}/CIVIL0.SVE")
        last.write(f"{peer}/CIVIL1.SVE")
    (told,) = civtools.sync_compare(["b", "a"]).to_json()["explanations"]
    assert (told["between"], told["exact"]) == (["a", "b"], True)
    assert "Civil war" in run("sync", "compare", "a", "b").text
