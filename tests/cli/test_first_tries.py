"""What people type before they have read the manual."""

from pathlib import Path

import pytest

from tests.support import run


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("DEMO.SVE", "inspect DEMO.SVE"),
        ("DEMO cities", "inspect DEMO cities"),
        ("DEMO.SVE next", "next DEMO.SVE"),
        ("DEMO.SVE gold=5", "patch DEMO.SVE human.treasury=5"),
        (".", "list ."),
        ("help", "--help"),
        ("help edit grant", "edit grant --help"),
        ("help set", "patch --help"),
        ("info DEMO.SVE", "inspect DEMO.SVE"),
        ("SHOW DEMO.SVE Rome", "inspect DEMO.SVE Rome"),
        ("cities DEMO.SVE", "inspect DEMO.SVE cities"),
        ("cities DEMO.SVE Greeks --json", "inspect DEMO.SVE cities Greeks --json"),
        ("score DEMO.SVE", "inspect DEMO.SVE score"),
        ("set DEMO.SVE gold=5,000", "patch DEMO.SVE civs.Romans.treasury=5000"),
        ("set DEMO.SVE gold+=1,000", "patch DEMO.SVE human.gold+=1000"),
        (
            "set DEMO.SVE tax=30% science=40%",
            "patch DEMO.SVE human.tax_rate=3 human.science_rate=4",
        ),
        ("set DEMO.SVE luxuries=20% tax-=10%", "patch DEMO.SVE human.luxury_rate=2 tax-=1"),
        ("set DEMO.SVE advances=all", "patch DEMO.SVE human.advances.*=true"),
        ("get DEMO.SVE human.techs", "get DEMO.SVE human.advances"),
        ("get DEMO.SVE tiles.Rome.terrain", "get DEMO.SVE tiles.18,20.terrain"),
        ("edit DEMO.SVE gold=5", "patch DEMO.SVE gold=5"),
        ("edit DEMO.SVE give-city Sparta Romans", "edit give-city DEMO.SVE Sparta Romans"),
        ("edit add-unit DEMO.SVE human Legion Rome", "edit add-unit DEMO.SVE human Legion 18,20"),
        ("set DEMO.SVE human.units.4.position=Rome", "patch DEMO.SVE human.units.4.position=18,20"),
        ("set DEMO.SVE human.units.new=Legion@rome", "patch DEMO.SVE human.units.new=Legion@18,20"),
    ],
)
def test_a_natural_try_does_what_was_meant(here, typed, meant):
    result = run(*typed.split())
    assert result.exit_code == 0
    assert result.stdout == run(*meant.split()).stdout


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("inpsect DEMO.SVE", "did you mean inspect?"),
        ("edit DEMO.SVE", "civtools open DEMO.SVE"),
        ("edit DEMO.SVE give Sparta Romans", "Did you mean give-city?"),
        ("set DEMO.SVE tax=55%", "steps of 10%"),
        ("set DEMO.SVE tax=50", "0..10, or 0% to 100%"),
        ("set DEMO.SVE tax=90%", "also set civs.1.science_rate=10%"),
        ("set DEMO.SVE start_x=5", "did you mean human.start_x?"),
        ("MISSING.SVE", "there is no such file"),
    ],
)
def test_another_try_is_answered_with_what_works(here, typed, answer):
    result = run(*typed.split())
    assert result.exit_code == 2, result.stderr
    assert answer in " ".join(result.stderr.split()), result.stderr


def test_no_far_fetched_name_is_suggested(here):
    run("set", "DEMO.SVE", "Ostia.name=Moscow", "--in-place")
    assert "did you mean" not in run("city", "DEMO.SVE", "score").stderr
    assert "did you mean Moscow?" in run("city", "DEMO.SVE", "Moskow").stderr


def test_the_help_groups_the_commands():
    text = run("--help").text
    assert text.index("Inspect a game: inspect") < text.index("Check or repair a save: check")


def test_a_long_name_stays_whole_in_the_list(here, demo):
    name = "the long game of the Romans that we played in the summer of 1994.SVE"
    demo.write(Path(name))
    assert name in run("list").stdout.splitlines()


def test_a_civ_is_shown_whole(here):
    text = run("inspect", "DEMO.SVE", "human").text
    for fact in ("Caesar", "Ostia", "Phalanx", "Bronze Working", "Tax/Lux/Sci", "Greeks"):
        assert fact in text
