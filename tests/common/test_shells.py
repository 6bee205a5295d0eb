"""A quoted command is run in each shell, which must hand every word over as it is."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from civtools.common.shells import command_line

WORDS = [
    "plain",
    "New York.size=3",
    "tiles.3,4.road=true",
    "cities.*.size+=1",
    "Bob\u2019s games; echo run/CIVIL0.SVE",
    "\u201cold\u201d $HOME `id` 'x'",
    "a&b (1) ^ 100% !x! %PATH% <y> |z",
    "C:\\Games\\My Civ\\CIVIL0.SVE",
    "@Rome #1 {a} ~",
]
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"


@pytest.fixture
def echo(here):
    (here / "echo.py").write_text(ECHO)


@pytest.mark.skipif(os.name == "nt", reason="there is no bash")
def test_bash(echo):
    line = command_line(sys.executable, "echo.py", *WORDS, shell="bash")
    assert json.loads(subprocess.check_output(["bash", "-c", line])) == WORDS


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pwsh"), reason="there is no PowerShell")
def test_powershell(echo, here):
    line = command_line(sys.executable, "echo.py", *WORDS, shell="powershell")
    (here / "run.ps1").write_text(f"& {line}", "utf-8")
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    command = ["pwsh", "-NoProfile", "-File", "run.ps1"]
    assert json.loads(subprocess.check_output(command, env=os.environ | quiet)) == WORDS


if os.name == "nt":

    def test_command_prompt(echo):
        line = command_line(sys.executable, "echo.py", *WORDS, shell="cmd")
        assert json.loads(subprocess.check_output(line, shell=True)) == WORDS
