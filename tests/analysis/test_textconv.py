"""`textconv`."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support import ROOT, assert_output, run


def test_the_documented_git_configuration(here):
    page = (ROOT / "docs" / "guides" / "export.md").read_text()
    Path(".gitattributes").write_text(re.search(r"```gitattributes\n(.*?)```", page, re.S)[1])
    setting = re.search(r'git config (\S+) "(.+)"', page).groups()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def git(*arguments):
        environment = {**os.environ, "PATH": path}
        return subprocess.run(
            ["git", *arguments], env=environment, check=True, capture_output=True, text=True
        ).stdout

    git("init")
    git("config", *setting)
    git("add", ".")
    run("patch", "DEMO.SVE", "civs.Greeks.treasury=900", "tiles.0,25.road=true", "--in-place")
    changed = [line for line in git("diff", "--no-color").splitlines() if re.match(r"[+-]\w", line)]
    assert changed[2:] == ["-civs.Greeks.treasury = 480", "+civs.Greeks.treasury = 900"]
    assert changed[1].startswith("+tiles.0,25 = ")
    assert '"road"' in changed[1]


def test_output_for_files_that_cannot_be_read(here):
    Path("CUT.SVE").write_bytes(b"short")
    assert_output("textconv", "textconv CUT.SVE", "textconv NONE.SVE")
