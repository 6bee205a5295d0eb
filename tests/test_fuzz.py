"""A quick slice of tests/fuzz.py."""

import pytest

from tests import fuzz
from tests.support import DEMO, REAL_SAVES, WORLDS

SOURCES = [DEMO, *WORLDS[:2], *REAL_SAVES[::5]]


@pytest.mark.slow
@pytest.mark.parametrize(
    "target", [t for t in fuzz.TARGETS if t is not fuzz.commands], ids=lambda t: t.__name__
)
def test_a_parser_gives_a_result_or_a_clear_error(here, target):
    outcomes = [fuzz.attempt(target, seed, SOURCES) for seed in range(25 + fuzz.TARGETS[target])]
    assert any(outcomes)


@pytest.mark.slow
@pytest.mark.parametrize("command", dict.fromkeys(fuzz.COMMANDS))
def test_a_command_on_a_scrambled_save(command):
    """Refusals are allowed, but the command must also get through."""
    outcomes = (
        fuzz.attempt(fuzz.commands, f"{command} {seed}", SOURCES, command) for seed in range(99)
    )
    assert any(outcomes)
