"""What the game itself causes is not damage."""

import pytest

from civformats.history import Kind
from civtools import check, patch
from civtools.rules.log import log
from tests.support import SHARED, each_of, put_unit


def faults(save, edits):
    found = check(patch(save, edits.split(), raw=True).after)
    return {(each.code, each.severity, each.by_game) for each in found.notable}


@each_of("path", [*SHARED.glob("played/quirks/*.SVE"), *SHARED.glob("played/wars/*/*.SVE")])
def test_a_played_game_has_only_the_games_own_faults(path):
    findings = check(path)
    assert findings.damaged == 0
    assert all(each.by_game for each in findings if each.severity == "warning")
    quirk = path.stem[:-2]
    if path.parent.name == "quirks":
        output = [each.by_game for each in findings if each.code == quirk]
        assert any(output) == (quirk not in ("civ-rates", "destroyed-twice"))


@pytest.mark.parametrize(
    ("edits", "code", "severity", "by_game"),
    [
        ("Rome.size+=2", "city-workers", "note", True),
        ("Rome.size-=2", "city-workers", "note", True),
        ("Rome.size+=3", "city-workers", "warning", False),
        ("Rome.workers.20=false", "city-workers", "warning", False),
        ("Rome.workers=0 Rome.workers.specialist_count=7", "city-specialists", "note", True),
        ("Rome.workers.specialist_count=31", "city-specialists", "warning", False),
        ("Rome.workers.specialist_count=32", "city-specialists", "error", False),
        ("tiles.19,20.occupier=14", "ghost-flag", "note", True),
        ("tiles.19,20.occupier=9", "ghost-flag", "warning", False),
        ("tiles.19,20.occupier=8", "ghost-flag", "warning", False),
        ("tiles.23,22.occupier.unit_flag=false", "missing-flag", "warning", True),
        ("tiles.23,22.occupier.slot=Greeks", "missing-flag", "warning", False),
        ("tiles.18,20.occupier=0", "city-mark", "warning", True),
        ("tiles.18,20.occupier=6", "city-mark", "warning", False),
        ("tiles.18,20.occupier=6 civs.6.units.99.position=18,20", "city-mark", "warning", True),
        ("tiles.18,20.occupier=14", "city-mark", "warning", False),
        ("tiles.24,23.explored=0", "city-unexplored", "warning", True),
        ("tiles.18,20.explored=0", "city-unexplored", "warning", False),
        ("human.units.4.next=-1 human.units.5.next=-1", "ring-broken", "warning", True),
        ("human.units.4.next=-1", "ring-broken", "error", False),
        ("human.units.6.next=6", "ring-broken", "error", False),
        ("human.tax_rate=4 human.science_rate=7", "civ-rates", "error", False),
        ("Greeks.science_rate=7 Greeks.government=Monarchy", "civ-rates", "error", False),
    ],
)
def test_only_known_patterns_are_attributed_to_the_game(demo, edits, code, severity, by_game):
    assert (code, severity, by_game) in faults(demo, edits)


def test_a_wrong_flag_is_not_attributed_to_the_game_without_a_city_loss(demo):
    edits = "game.history_length=6 tiles.19,20.occupier=14 tiles.23,22.occupier.unit_flag=false"
    assert faults(demo, edits) >= {
        ("ghost-flag", "warning", False),
        ("missing-flag", "warning", False),
    }


def test_harmless_quirks_are_not_findings(demo):
    for _ in range(2):
        log(demo, Kind.CIV_DESTROYED, civ=3, destroyer=0)
    assert faults(demo, "Greeks.tax_rate=4 Greeks.science_rate=7") == set()


@pytest.mark.parametrize(
    ("links", "hangs"),
    [((5, 7, 5), True), ((5, 7, -1), False), ((5, 7, 99), False), ((4, 7, 5), False)],
)
def test_only_an_endless_loop_is_reported_as_a_hang(demo, links, hangs):
    put_unit(demo.human, "Legion", 23, 22)
    stack = demo.human.units.at((23, 22))
    slots = dict(zip((4, 5, 7), (unit.slot for unit in stack), strict=True))
    for unit, link in zip(stack, links, strict=True):
        unit.next = slots.get(link, link)
    (finding,) = [each for each in check(demo) if each.code == "ring-broken"]
    assert finding.severity == "error"
    assert ("hang" in finding.message) == hangs
