"""Writing a save without ever losing a game."""

import errno
import io
import itertools
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import civtools
from civtools import CivError
from civtools.storage import lock
from civtools.storage.discovery import locate
from tests.support import DEMO, run, snapshot
from tests.web.test_api import Client

EDIT = ("civs.1.treasury=1", "tiles.19,21.fortress=true")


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
def test_only_force_replaces_and_what_it_replaces_gets_a_backup(here, existing):
    Path(existing).write_bytes(b"mine")
    before = snapshot(here)
    result = run("patch", "DEMO.SVE", *EDIT, "-o", "OUT.SVE")
    assert result.exit_code == 2
    assert "--force" in result.stderr
    assert snapshot(here) == before
    assert run("patch", "DEMO.SVE", *EDIT, "-o", "OUT.SVE", "--force").exit_code == 0
    assert civtools.load("OUT.SVE").tiles[19, 21].fortress
    assert len(snapshot(here)) == 5
    assert Path(f"{existing}.bak1").read_bytes() == b"mine"


def test_a_save_without_a_map_is_not_paired_with_another_saves_map(here):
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
    """Call `action` before each open, sync, link, rename and removal, but not within itself."""
    busy = []

    def hook(owner, name):
        original = getattr(owner, name)

        def hooked(*arguments, **options):
            if not busy and (name != "open" or "x" in "".join(arguments[1:2])):
                busy.append(name)
                try:
                    action(name)
                finally:
                    busy.clear()
            return original(*arguments, **options)

        monkeypatch.setattr(owner, name, hooked)

    for name in ("open", "touch", "replace", "unlink"):
        hook(Path, name)
    for name in ("fsync", "link"):
        hook(os, name)


@pytest.fixture(params=["links", "no links"])
def drive(request, monkeypatch):
    """A FAT drive has no links."""

    def refuse(*_):
        raise PermissionError(errno.EPERM, "no links")

    if request.param == "no links":
        monkeypatch.setattr(os, "link", refuse)
    return request.param


def visible(folder):
    """The lock cannot be read while it is held on Windows."""
    return {p.name: p.read_bytes() for p in folder.iterdir() if p.suffix != ".lock"}


def games_in(files):
    """Return each save in the files of a folder, backups and zips included."""
    for name in [name for name in files if name.endswith(".zip")]:
        with zipfile.ZipFile(io.BytesIO(files[name])) as archive:
            files = files | {f"{name}/{each}": archive.read(each) for each in archive.namelist()}
    names = [name for name in files if ".SVE" in name and not name.startswith(".")]
    return {(files[name], files.get(name.replace(".SVE", ".MAP"))) for name in names}


def save_in_the_editor(_):
    (scratch := Path.cwd().with_name("scratch")).mkdir(exist_ok=True)
    client = Client(Path.cwd(), scratch)
    game = client.open("./DEMO.SVE") | {"steps": [["patch", *EDIT]]}
    if error := client.press_save(game, slot=-1)[0].get("error"):
        raise CivError(error["message"])


WRITES = {
    "editor": ("DEMO.SVE", save_in_the_editor),
    "in place": ("DEMO.SVE", lambda save: save.write_in_place()),
    "forced": ("OTHER.SVE", lambda save: save.write("OTHER.SVE", force=True)),
    "new": ("NEW.SVE", lambda save: save.write("NEW.SVE")),
    "zip": ("civ.zip/OTHER.SVE", lambda save: save.write("civ.zip/OTHER.SVE", force=True)),
    "undo": ("OTHER.SVE", lambda save: civtools.undo("OTHER.SVE")),
}


@pytest.fixture
def changed(here):
    save = civtools.load("DEMO.SVE")
    civtools.replay(save, "Athens").after.write("OTHER.SVE")
    civtools.replay(save, "Babylon").after.write("OTHER.SVE", force=True)
    zipfile.ZipFile("civ.zip", "w").close()
    civtools.replay(save, "Thebes").after.write("civ.zip/OTHER.SVE")
    return civtools.patch(save, EDIT).after


def game_at(path):
    save = civtools.load(path)
    return bytes(save.sve), save.map_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("how", WRITES)
def test_a_kill_at_any_step_leaves_every_game(
    how, drive, changed, here, monkeypatch, tmp_path_factory
):
    """A kill leaves the folder as it is between two steps."""
    old, moments, (target, write) = games_in(snapshot(here)), [], WRITES[how]
    was = None if how == "new" else game_at(target)
    with monkeypatch.context() as hooks:
        at_each_step(hooks, lambda _: moments.append(visible(here)))
        write(changed)
    new = game_at(target)
    assert len(moments) > 5
    for files in moments:
        assert old <= games_in(files)
        monkeypatch.chdir(tmp_path_factory.mktemp("killed"))
        for name, data in files.items():
            Path(name).write_bytes(data)
        if any(name.endswith(".pending") for name in files):
            assert "civtools undo" in run("inspect", target).stderr
            assert "cut off" in run("check", ".").text
            civtools.undo(target)
            assert game_at(target) == (new if how == "undo" else was)
        elif was or Path(target).exists():
            assert game_at(target) in (was, new)
        assert run("patch", DEMO, "game.turn=1", "-o", target, "--force").exit_code == 0
        assert not [name for name in os.listdir() if name.endswith((".tmp", ".pending", ".lock"))]
        assert old <= games_in(snapshot(Path()))


@pytest.mark.slow
@pytest.mark.parametrize("how", WRITES)
@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EACCES])
def test_a_failure_at_any_step_changes_nothing(how, code, drive, changed, here, monkeypatch):
    """EACCES stands for a read-only folder, and for a file that Windows holds open."""
    before = snapshot(here)
    for failing in range(100):
        steps = iter(range(100))

        def fail(name, steps=steps, failing=failing):
            if name not in ("unlink", "link") and next(steps) == failing:
                raise OSError(code, os.strerror(code))

        with monkeypatch.context() as hooks:
            at_each_step(hooks, fail)
            try:
                WRITES[how][1](changed)
            except CivError as error:
                assert os.strerror(code) in str(error)
            else:
                break
        assert snapshot(here) == before
    assert failing >= 4


@pytest.mark.parametrize("command", ["timeline DEMO.SVE", "sync noise DEMO.SVE OTHER.SVE"])
def test_a_failure_at_any_step_of_one_file_changes_nothing(command, here, demo, monkeypatch):
    civtools.patch(demo, ["human.gold=1"]).after.write("OTHER.SVE")
    Path("out.html").write_text("mine")
    before = snapshot(here)
    for failing in range(20):
        steps = iter(range(20))

        def fail(name, steps=steps, failing=failing):
            if name not in ("unlink", "link") and next(steps) == failing:
                raise OSError(errno.ENOSPC, "No space left")

        with monkeypatch.context() as hooks:
            at_each_step(hooks, fail)
            if run(*command.split(), "-o", "out.html", "--force").exit_code == 0:
                break
        assert snapshot(here) == before
    assert 2 <= failing < 19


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
    assert result.returncode == 2
    assert snapshot(here) == before
    assert "could not write it: File too large" in result.stderr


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
        assert result.exit_code == 2
        assert "read-only" in result.stderr
        assert snapshot(here) == before


@pytest.mark.parametrize("edits", [EDIT, EDIT[:1]], ids=["both files", "the SVE alone"])
def test_a_game_that_saves_at_any_step_is_never_lost(edits, drive, here, monkeypatch, demo):
    newer = civtools.replay(demo, "Athens").after
    theirs, refusals = (bytes(newer.sve), newer.map_bytes()), 0
    for moment in range(40):
        for name in os.listdir():
            os.unlink(name)
        demo.write("DEMO.SVE")
        edited, steps = civtools.patch("DEMO.SVE", edits).after, itertools.count()

        def save_the_game(step, steps=steps, moment=moment):
            if next(steps) == moment:
                Path("DEMO.MAP").write_bytes(theirs[1])
                Path("DEMO.SVE").write_bytes(theirs[0])

        with monkeypatch.context() as hooks:
            at_each_step(hooks, save_the_game)
            try:
                edited.write_in_place()
            except CivError as error:
                assert error.code == "changed"
                refusals += 1
        if next(steps) <= moment:
            break
        assert game_at("DEMO.SVE") == theirs, moment
    assert 5 < refusals < moment < 39


def test_a_save_that_changed_since_loading_is_not_replaced(here):
    ours, theirs = civtools.load("DEMO.SVE"), civtools.load("DEMO.SVE")
    for gold in (1, 2):
        theirs.human.gold = gold
        theirs.write_in_place()
    before = snapshot(here)
    for write in (ours.write_in_place, lambda: ours.write(here / "demo.sve", force=True)):
        with pytest.raises(CivError, match="changed since it was loaded"):
            write()
    assert snapshot(here) == before


def test_each_concurrent_patch_is_kept_or_refused(here):
    edits = [(f"civs.{slot}.score=77", f"tiles.{17 + slot},21.fortress=true") for slot in range(6)]
    command = [sys.executable, "-m", "civtools", "patch", "DEMO.SVE", "--in-place"]
    processes = [subprocess.Popen([*command, *each], stderr=subprocess.PIPE) for each in edits]
    errors = [process.communicate()[1] for process in processes]
    save = civtools.load("DEMO.SVE")
    for slot, process in enumerate(processes):
        kept = process.returncode == 0
        assert kept or b"changed since" in errors[slot]
        assert (save.civs[slot].score == 77) == kept
        assert save.tiles[17 + slot, 21].fortress == kept
    assert len(games_in(snapshot(here))) == 1 + [p.returncode for p in processes].count(0) > 1


def test_a_writer_waits_for_the_lock(here):
    command = [sys.executable, "-m", "civtools", "patch", "DEMO.SVE", *EDIT, "--in-place"]
    with locate(Path("DEMO.SVE")).locked():
        process = subprocess.Popen(command)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(1.5)
        assert game_at("DEMO.SVE") == game_at(DEMO)
    assert process.wait(30) == 0
    assert civtools.load("DEMO.SVE").human.gold == 1


def test_a_writer_gives_up_on_a_lock_that_stays_taken(here, monkeypatch):
    monkeypatch.setattr(lock, "_TIMEOUT_SECONDS", 0)
    before = snapshot(here)
    with locate(Path("DEMO.SVE")).locked():
        result = run("patch", "DEMO.SVE", *EDIT, "--in-place")
        assert Path(".civtools.lock").exists()
    assert result.exit_code == 2
    assert snapshot(here) == before
    assert "another civtools process has held the lock" in result.stderr


def test_the_lock_makes_no_folder(here):
    result = run("patch", "DEMO.SVE", *EDIT, "-o", "typo/OUT.SVE")
    assert result.exit_code == 2
    assert not Path("typo").exists()
    assert "could not write in its folder" in result.stderr


def test_a_process_killed_between_the_two_files_is_undone(here):
    script = """
import os, pathlib, sys, civtools
replace = pathlib.Path.replace
pathlib.Path.replace = lambda old, new: os._exit(9) if new.name == "DEMO.SVE" else replace(old, new)
civtools.patch("DEMO.SVE", sys.argv[1:]).after.write_in_place()
"""
    assert subprocess.run([sys.executable, "-c", script, *EDIT]).returncode == 9
    assert run("patch", DEMO, "game.turn=1", "-o", "DEMO.SVE", "--force").exit_code == 2
    assert run("undo", "DEMO.SVE").exit_code == 0
    assert game_at("DEMO.SVE") == game_at(DEMO)
    assert not [name for name in os.listdir() if name.startswith(".")]


def test_a_backup_has_the_saves_date_and_mode_and_a_new_number(here):
    os.utime("DEMO.SVE", (700_000_000, 700_000_000))
    Path("DEMO.SVE").chmod(0o640)
    mode = Path("DEMO.SVE").stat().st_mode
    Path("demo.map.bak7").write_bytes(b"old")
    result = json.loads(run("patch", "DEMO.SVE", *EDIT, "--in-place", "--json").stdout)
    assert result["written"] == ["DEMO.SVE", "DEMO.MAP"]
    assert result["backups"] == ["DEMO.SVE.bak8", "DEMO.MAP.bak8"]
    status = Path("DEMO.SVE.bak8").stat()
    assert status.st_mtime == 700_000_000
    assert status.st_mode == mode


def test_nothing_is_written_if_nothing_changes(here):
    before = snapshot(here)
    assert (
        "already has this content" in run("patch", "DEMO.SVE", "game.turn=180", "--in-place").text
    )
    assert snapshot(here) == before


def test_undo_goes_back_write_by_write_and_loses_nothing(here):
    for gold in (1, 2):
        run("patch", "DEMO.SVE", f"civs.1.gold={gold}", "--in-place")
    restored = json.loads(run("undo", "demo", "--json").stdout)["restored"]
    assert restored == ["DEMO.SVE", "DEMO.MAP"]
    assert civtools.get("DEMO.SVE", "civs.1.gold") == 1
    run("patch", "DEMO.SVE", "civs.1.gold=3", "--in-place")
    for gold in (1, 140):
        civtools.undo("DEMO.MAP")
        assert civtools.get("DEMO.SVE", "civs.1.gold") == gold
    assert "no backup" in run("undo", "DEMO.SVE").stderr
    kept = {civtools.get(path, "civs.1.gold") for path in Path().glob("DEMO.SVE*")}
    assert kept == {140, 1, 2, 3}


@pytest.mark.parametrize("command", ["import demo.json -o DEMO.SVE", "samples ."])
def test_every_command_that_replaces_a_save_keeps_it(here, command):
    run("export", "DEMO.SVE", "-o", "demo.json")
    civtools.replay(DEMO, "Athens").after.write("DEMO.SVE", force=True)
    mine = game_at("DEMO.SVE")
    assert run(*command.split(), "--force").exit_code == 0
    assert game_at("DEMO.SVE") == game_at(DEMO)
    assert game_at("DEMO.SVE.bak2") == mine


@pytest.mark.skipif(os.name != "posix", reason="links need POSIX")
@pytest.mark.parametrize(
    "command",
    [
        "map DEMO.SVE -o x.png",
        "export DEMO.SVE -o x.json",
        "report DEMO.SVE -o x.html",
        "replay DEMO.SVE --city Athens --report x.html",
        "sync bundle . . -o x.zip",
    ],
)
@pytest.mark.parametrize("target", ["DEMO.SVE", "DEMO.MAP"])
def test_no_other_output_overwrites_a_save_through_a_link(here, command, target):
    Path(command.split()[-1]).symlink_to(target)
    before, result = snapshot(here), run(*command.split(), "--force")
    assert result.exit_code == 2
    assert "a link to" in result.stderr
    assert snapshot(here) == before
