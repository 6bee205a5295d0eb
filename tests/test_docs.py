"""The manual, tried as a new user would."""

import os
import re
import shlex
import socket
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

import civtools
from civtools.cli.main import civtools as program
from civtools.common.errors import Code
from tests import reference
from tests.support import DEMO, ROOT, SHARED, all_commands, run

PAGES = reference.MANUAL


def page_id(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)


def start(command, port):
    command = command.replace("-- python", f"-- {shlex.quote(sys.executable)}")
    first, *arguments = shlex.split(command.replace("7991", str(port)))
    launcher = {"civtools": [sys.executable, "-m", "civtools"], "python": [sys.executable]}[first]
    environment = {**os.environ, "COLUMNS": "80"}
    return subprocess.Popen(
        [*launcher, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        env=environment,
        text=True,
    )


def assert_prints(process, shown):
    """`...` stands for any lines, and so does showing none."""
    output = "".join(
        f"{line.rstrip()}\n" for line in process.communicate(timeout=60)[0].splitlines()
    )
    lines = shown.splitlines() or ["..."]
    pattern = "".join("(?:.*\n)*" if line == "..." else f"{re.escape(line)}\n" for line in lines)
    assert process.returncode in (0, 1), process.args
    assert re.fullmatch(pattern, output), output


@pytest.mark.slow
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "(?:console|python)")], ids=page_id)
def test_what_a_page_shows_is_what_happens(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if "$ civtools samples" not in page.read_text("utf-8"):
        run("samples", ".")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    listeners = []
    if SHARED.is_dir() and blocks(page, "freeciv"):
        for name in ("a", "b", "fault"):
            Path(name).symlink_to(SHARED / "states" / "freeciv" / name)
    for block in blocks(page, "(?:console|freeciv)" if SHARED.is_dir() else "console"):
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            if "--listen" in command:
                listeners.append(start(command, port))
            else:
                assert_prints(start(command, port), shown)
    for listener in listeners:
        assert_prints(listener, "...\nFirst divergence at tick 12.\n...")
    for code in blocks(page, "python"):
        exec(code, {})


def test_the_readmes_set_up_commands(monkeypatch):
    main_job, tests = blocks(ROOT / "README.md", "sh")
    assert tests in (ROOT / ".ci" / "run").read_text()
    monkeypatch.chdir(ROOT)
    assert "Civil war" in run(*main_job.split("/civtools ")[1].split()).stdout


@pytest.mark.slow
def test_the_examples_in_the_help(here):
    run("replay", "DEMO.SVE", "--city", "Athens", "-o", "CIVIL2.SVE")
    run("export", "DEMO.SVE", "-o", "demo.json")
    run("samples", ".", "--force")
    assert_prints(start("python lockstep.py --fault names --ticks 13 --out run", 0), "")
    run("sync", "record", "alice.journal", "run/alice")
    examples = [
        line
        for _, each in [((), program), *all_commands(program)]
        for line in re.findall(r"  civtools (.*)", each.help)
    ]
    examples.sort(key=lambda example: not example.startswith("undo"))
    run("patch", "DEMO.SVE", "game.turn=1", "-o", "CIVIL1.SVE")
    run("patch", "CIVIL1.SVE", "game.turn=2", "--in-place")
    assert len(examples) > 30
    for example in examples:
        # These have tests of their own: they wait, or need a shell or npm.
        if not example.startswith(("sync watch", "sync test", "completion", "open", "standalone")):
            result = run(
                *example.split(), *["--force"] * (" -o " in example or "samples" in example)
            )
            assert result.exit_code in (0, 1), (example, result.stderr)


def test_the_paths_that_are_listed_exist():
    save, text = civtools.load(DEMO), (ROOT / "docs" / "reference" / "paths.md").read_text()
    paths = re.findall(
        r"`((?:game|civs|cities|tiles|unit_types|wonders|city_names|history)\.\S+?)`", text
    )
    assert len([civtools.get(save, path) for path in paths]) > 25


def test_the_edits_that_are_listed_work(demo):
    edits = re.findall(r"`(\S+\.\S+=\S+?)`", (ROOT / "docs" / "guides" / "editing.md").read_text())
    assert len(edits) > 10
    assert not any(civtools.patch(demo, [edit]).diff.equal for edit in edits)


@pytest.mark.parametrize("page", reference.PAGES, ids=page_id)
def test_generated_tables_are_current(page):
    assert page.read_text("utf-8") == reference.refreshed(page), "run python -m tests.reference"


def test_links_lead_somewhere():
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = Path(page.parent, file) if file else page
            assert target.exists(), (page.name, file)
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M) if anchor else [""]
            assert anchor in [re.sub(r"\W+", "-", heading.lower()) for heading in headings], (
                page.name,
                anchor,
            )


def test_each_error_code_is_in_the_manual():
    text = (ROOT / "docs" / "reference" / "library.md").read_text()
    assert [code for code in get_args(Code) if f"`{code}`" not in text] == []
