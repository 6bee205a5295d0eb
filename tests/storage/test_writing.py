"""Finding a pair, and never losing one."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import civtools
from civtools import CivError
from tests.support import DEMO, run, snapshot

EDIT = ("civs.1.treasury=1", "tiles.19,21.mine=true")


@pytest.mark.parametrize("given", ["Game.sve", "GAME.MAP", "game.SVE"])
def test_either_file_in_any_case(tmp_path, given):
    shutil.copy(DEMO, tmp_path / "Game.sve")
    shutil.copy(DEMO.with_suffix(".MAP"), tmp_path / "GAME.MAP")
    assert civtools.load(tmp_path / given).has_map


@pytest.mark.skipif(sys.platform != "linux", reason="names that differ only in case need Linux")
def test_two_possible_partners_are_not_guessed_between(here):
    Path("DEMO.MAP").rename("demo.map")
    shutil.copy("demo.map", "Demo.Map")
    with pytest.raises(CivError, match="differ only in letter case"):
        civtools.load("DEMO.SVE")


def test_the_map_takes_the_case_of_the_suffix(here):
    run("patch", "DEMO.SVE", *EDIT, "-o", "Out.sve")
    assert {"Out.sve", "Out.map"} < snapshot(here).keys()


@pytest.mark.parametrize("existing", ["OUT.SVE", "OUT.MAP", "out.map"])
def test_only_force_replaces(here, existing):
    Path(existing).write_bytes(b"mine")
    before = snapshot(here)
    result = run("patch", "DEMO.SVE", *EDIT, "-o", "OUT.SVE")
    assert (result.exit_code, "--force" in result.stderr, snapshot(here)) == (2, True, before)
    assert run("patch", "DEMO.SVE", *EDIT, "-o", "OUT.SVE", "--force").exit_code == 0
    assert civtools.load("OUT.SVE").tiles[19, 21].mine
    assert len(snapshot(here)) == 4


def test_a_save_without_a_map_gets_no_strangers(here):
    Path("DEMO.MAP").rename("OUT.MAP")
    assert run("patch", "DEMO.SVE", EDIT[0], "-o", "OUT.SVE", "--force").exit_code == 2
    assert not Path("OUT.SVE").exists()


def test_no_run_replaces_a_backup(here):
    for gold in (1, 2):
        run("patch", "DEMO.SVE", f"civs.1.treasury={gold}", "--in-place")
    run("patch", "DEMO.SVE", "civs.1.treasury=3", "-o", "DEMO.SVE", "--force")
    names = ["DEMO.SVE.bak1", "DEMO.MAP.bak2", "DEMO.SVE.bak3", "DEMO.SVE"]
    assert [civtools.load(name).human.treasury for name in names] == [140, 1, 2, 3]
    assert run("patch", "DEMO.SVE.bak1", EDIT[0], "--in-place").exit_code == 2


@pytest.mark.skipif(os.name != "posix", reason="links and modes need POSIX")
def test_in_place_keeps_links_and_permissions(here):
    Path("DEMO.SVE").chmod(0o640)
    Path("LINK.SVE").symlink_to("DEMO.SVE")
    run("patch", "LINK.SVE", EDIT[0], "--in-place")
    assert civtools.load("DEMO.SVE").human.treasury == 1
    assert Path("DEMO.SVE").stat().st_mode & 0o777 == 0o640


def at_each_step(monkeypatch, action):
    """Call `action` before each open, sync, rename and removal."""

    def hook(owner, name):
        original = getattr(owner, name)

        def hooked(*arguments, **options):
            if name != "open" or "x" in "".join(arguments[1:2]):
                action(name)
            return original(*arguments, **options)

        monkeypatch.setattr(owner, name, hooked)

    for owner, name in ((Path, "open"), (os, "fsync"), (Path, "replace"), (Path, "unlink")):
        hook(owner, name)


def games_in(files):
    names = [name for name in files if ".SVE" in name and not name.startswith(".")]
    return {(files[name], files.get(name.replace(".SVE", ".MAP"))) for name in names}


WRITES = {
    "in place": lambda save: save.write_in_place(),
    "forced": lambda save: save.write("OTHER.SVE", force=True),
    "new": lambda save: save.write("NEW.SVE"),
}


@pytest.fixture
def changed(here):
    save = civtools.load("DEMO.SVE")
    civtools.replay(save, "Babylon").after.write("OTHER.SVE")
    return civtools.patch(save, EDIT).after


@pytest.mark.parametrize("how", WRITES)
def test_a_kill_at_any_step_leaves_every_game(how, changed, here, monkeypatch, tmp_path_factory):
    """What a kill leaves is the folder as it stands between two steps."""
    old, moments = games_in(snapshot(here)), []
    new = bytes(changed.sve), changed.map_bytes()
    with monkeypatch.context() as hooks:
        at_each_step(hooks, lambda _: moments.append(snapshot(here)))
        WRITES[how](changed)
    assert len(moments) > 5
    for files in moments:
        games = games_in(files)
        assert old <= games or (how == "forced" and new in games)
        folder = tmp_path_factory.mktemp("killed")
        for name, data in files.items():
            (folder / name).write_bytes(data)
        for path in folder.glob("*.SVE"):
            try:
                save = civtools.load(path)
            except CivError as error:
                assert "a write was cut off" in str(error)
            else:
                assert (bytes(save.sve), save.map_bytes()) in {new, *old}


@pytest.mark.parametrize("how", WRITES)
@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EACCES])
def test_a_failure_at_any_step_changes_nothing(how, code, changed, here, monkeypatch):
    """EACCES stands for a read-only folder, and for a file that Windows holds open."""
    before = snapshot(here)
    for failing in range(100):
        steps = iter(range(100))

        def fail(name, steps=steps, failing=failing):
            if name != "unlink" and next(steps) == failing:
                raise OSError(code, os.strerror(code))

        with monkeypatch.context() as hooks:
            at_each_step(hooks, fail)
            try:
                WRITES[how](changed)
            except CivError as error:
                assert os.strerror(code) in str(error)
            else:
                break
        assert snapshot(here) == before
    assert failing >= 6


@pytest.mark.skipif(os.name != "posix", reason="the limit on file size needs POSIX")
def test_a_disk_that_really_fills_up(here):
    import resource

    before = snapshot(here)
    result = subprocess.run(
        [sys.executable, "-B", "-m", "civtools", "patch", "DEMO.SVE", *EDIT, "--in-place"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, snapshot(here)) == (2, before)
    assert "DEMO.SVE: could not write it" in result.stderr


@pytest.mark.parametrize("name", ["DEMO.SVE", "DEMO.MAP", "x.json"])
def test_a_read_only_file_is_never_replaced(here, monkeypatch, name):
    Path("x.json").write_text("mine")
    Path(name).chmod(0o444)
    # To root, every file is writable.
    monkeypatch.setattr(os, "access", lambda path, _: bool(os.stat(path).st_mode & 0o200))
    before = snapshot(here)
    commands = [
        ["patch", "DEMO.SVE", *EDIT, *how]
        for how in (["--in-place"], ["-o", "DEMO.SVE", "--force"])
    ]
    for command in (
        [["export", "DEMO.SVE", "-o", name, "--force"]] if name == "x.json" else commands
    ):
        result = run(*command)
        assert (result.exit_code, "read-only" in result.stderr, snapshot(here)) == (2, True, before)
