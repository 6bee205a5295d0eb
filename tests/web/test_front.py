"""Runs the unit tests of the front end's logic."""

import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.mark.skipif(not shutil.which("node"), reason="there is no Node")
def test_the_front_ends_logic():
    script = Path(__file__).parent / "front" / "logic.mjs"
    result = subprocess.run(["node", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
