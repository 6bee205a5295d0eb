"""Finding saves under unusual names, in archives, and on unusual drives."""

import errno
import io
import os
import sys
import zipfile
from pathlib import Path

import pytest

import civtools
from civformats.picture import decode
from tests.storage.test_zips import MAP, SVE, make_zip
from tests.support import run

unix_only = pytest.mark.skipif(os.name == "nt", reason="it is about Unix's calls")
EDIT = ("human.gold=5", "--in-place")


def test_a_pair_with_txt_added_opens_and_keeps_its_names(here, demo):
    Path("CIVIL0.SVE.txt").write_bytes(SVE)
    Path("CIVIL0.MAP.txt").write_bytes(MAP)
    assert civtools.load("CIVIL0.SVE.txt") == demo
    assert "CIVIL0.SVE.txt" in run("list").text
    assert run("patch", "CIVIL0.SVE.txt", "Rome.size=2", "--in-place").exit_code == 0
    assert civtools.load("CIVIL0.MAP.txt").cities["Rome"].size == 2
    assert not Path("CIVIL0.SVE").exists()


def test_a_map_of_bare_pixels_opens(here, demo):
    Path("DEMO.MAP").write_bytes(decode(MAP).pixels)
    assert Path("DEMO.MAP").stat().st_size == 64_000
    assert not civtools.diff("DEMO.SVE", demo)


@pytest.mark.parametrize("name", ["saves.7z", "saves.zip"])
def test_a_7z_archive_is_identified(here, name):
    Path(name).write_bytes(b"7z\xbc\xaf\x27\x1c" + bytes(99))
    assert "7z archive" in run("inspect", name).stderr


def test_a_js_dos_player_is_given_the_steps(here):
    make_zip("civ.jsdos", {".jsdos/dosbox.conf": b"", "CIV.EXE": b"MZ"})
    assert "changes.bin" in run("list", "civ.jsdos").stderr
    make_zip("changes.bin", {"CIVIL0.SVE": SVE, "CIVIL0.MAP": MAP})
    assert "changes.bin" in run("list").text
    assert "delete the stored changes" in run("patch", "changes.bin", *EDIT).text
    assert civtools.load("changes.bin").human.gold == 5


def test_a_first_save_lands_beside_the_game(here, demo):
    make_zip("civ.zip", {"CIV/CIV.EXE": b"MZ", "README": b""})
    demo.write("civ.zip/CIVIL0.SVE")
    assert {"CIV/CIVIL0.SVE", "CIV/CIVIL0.MAP"} < set(zipfile.ZipFile("civ.zip").namelist())


def test_a_new_slot_lands_in_a_folder_whose_name_is_in_a_dos_code_page(here, demo):
    folder = "Игра".encode("cp866")
    make_zip("civ.zip", {"XXXX/CIVIL0.SVE": SVE, "XXXX/CIVIL0.MAP": MAP})
    Path("civ.zip").write_bytes(Path("civ.zip").read_bytes().replace(b"XXXX/", folder + b"/"))
    demo.write("civ.zip/CIVIL1.SVE")
    assert folder + b"/CIVIL1.SVE" in Path("civ.zip").read_bytes()
    members = zipfile.ZipFile("civ.zip").infolist()
    assert len({(member.filename[:-11], member.flag_bits & 0x800) for member in members}) == 1


@unix_only
@pytest.mark.parametrize(
    ("call", "number"), [("os.chmod", errno.EOPNOTSUPP), ("fcntl.flock", errno.ENOLCK)]
)
def test_a_share_with_no_modes_or_no_locks(here, monkeypatch, call, number):
    def refuse(*arguments, **options):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(call, refuse)
    assert run("patch", "DEMO.SVE", *EDIT).exit_code == 0
    assert civtools.load("DEMO.SVE").human.gold == 5
    assert not list(here.glob(".civtools*"))


@unix_only
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_linked_lock_file_is_not_written_through(here, tmp_path_factory, link):
    outside = tmp_path_factory.mktemp("outside") / "notes"
    outside.write_text("mine")
    link(outside, ".civtools.lock")
    assert run("patch", "DEMO.SVE", *EDIT).exit_code == 0
    assert outside.read_text() == "mine"


@unix_only
def test_a_drive_that_ignores_case_keeps_both_names(here, monkeypatch):
    def ignoring_case(call):
        def find(path, *arguments, **options):
            if isinstance(path, str | Path) and Path(path).name.upper() in ("DEMO.SVE", "DEMO.MAP"):
                path = Path(path).with_name(Path(path).name.upper())
            return call(path, *arguments, **options)

        return find

    with monkeypatch.context() as drive:
        drive.setattr(os, "stat", ignoring_case(os.stat))
        drive.setattr(os, "lstat", ignoring_case(os.lstat))
        drive.setattr(io, "open", ignoring_case(io.open))
        assert run("patch", "demo.sve", *EDIT).exit_code == 0
    assert sorted(file.name for file in here.glob("*.???")) == ["DEMO.MAP", "DEMO.SVE"]
    assert civtools.load("DEMO.SVE").human.gold == 5


def test_a_civone_save_is_identified(here):
    Path("game.cos").write_text("FormatVersion: 1")
    assert "the remake CivOne" in run("inspect", "game.cos").stderr


def test_only_a_new_slot_needs_a_rescan(here):
    command = ("patch", "DEMO.SVE", "-o", "CIVIL1.SVE", "--force")
    assert "rescan" in run(*command, "gold=1").text
    assert "rescan" not in run(*command, "gold=2").text


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="other systems limit the length of a path")
def test_a_very_deep_folder_is_searched(here, demo):
    folders = [Path(*"d" * depth) for depth in range(1, 1201)]
    for folder in folders:
        folder.mkdir()
    try:
        written = demo.write(folders[-1] / "DEEP.SVE")
        assert len(civtools.list_saves("d")) == 1
        for peer in ("d", "e"):
            Path(peer).mkdir(exist_ok=True)
            demo.write(Path(peer, "CIVIL1.SVE"))
        # Only one peer has the deep save, so the comparison is inconclusive.
        result = run("sync", "compare", "d", "e")
        assert result.exit_code == 2
        assert "DEEP" in "".join(result.output.split())
    finally:
        # pytest could not remove so deep a folder itself.
        for file in written.files:
            file.unlink()
        for folder in reversed(folders[1:]):
            folder.rmdir()


def test_a_bare_name_means_the_dos_save_whose_write_was_interrupted(here, demo):
    civtools.convert(demo, "windows").after.write("DEMO.SAV")
    Path("DEMO.SVE").rename("DEMO.SVE.pending")
    with pytest.raises(civtools.CivError, match="cut off"):
        civtools.load("DEMO")
