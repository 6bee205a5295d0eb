"""Saves inside zips and js-dos bundles."""

import os
import struct
import subprocess
import sys
import time
import zipfile
import zlib
from pathlib import Path

import pytest

import civtools
from tests.support import DEMO, run, snapshot

SVE, MAP = DEMO.read_bytes(), DEMO.with_suffix(".MAP").read_bytes()


def make_zip(name, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(name, "w", method) as archive:
        archive.comment = b"a comment"
        for member, data in members.items():
            archive.writestr(zipfile.ZipInfo(member, (1992, 3, 4, 5, 6, 8)), data, method)


@pytest.fixture
def bundle(here):
    game = {"CIV/CIV.EXE": b"MZ" * 999, "CIV/CIVIL3.SVE": SVE, "CIV/civil3.map": MAP}
    twins = {"__MACOSX/CIV/._CIVIL3.SVE": b"\0\5\26\7"}
    make_zip(
        "civ.jsdos", {".jsdos/": b"", ".jsdos/dosbox.conf": b"[sdl]", "XXXX": b"1", **game, **twins}
    )
    # A name in a DOS code page, as zips made on a Russian Windows have them.
    Path("civ.jsdos").write_bytes(
        Path("civ.jsdos").read_bytes().replace(b"XXXX", b"\x88\xa3\xe0\xa0")
    )
    return Path("civ.jsdos")


@pytest.mark.parametrize(
    "name", ["", "/CIVIL3.SVE", "/civil3", "/CIV/CIVIL3.SVE", "/civ/CIVIL3.MAP", "/CIV"]
)
def test_a_save_opens_however_it_is_named(bundle, demo, name):
    assert civtools.load(f"{bundle}{name}") == demo
    assert run("get", f"{bundle}{name}", "civs.1.gold").text == "140"
    assert run("diff", f"{bundle}{name}", "DEMO").exit_code == 0


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        assert archive.testzip() is None
        assert archive.comment == b"a comment"
        return [
            (
                m.filename,
                m.flag_bits,
                m.date_time,
                m.compress_size,
                m.external_attr,
                archive.read(m),
            )
            for m in archive.infolist()
        ]


def test_a_write_leaves_the_other_members_as_they_are_and_can_be_undone(bundle, demo):
    before = members_of(bundle)
    assert run("patch", bundle, "civs.1.gold=5", "--in-place").exit_code == 0
    after = members_of(bundle)
    assert [new[0] for old, new in zip(before, after, strict=True) if old != new] == [
        "CIV/CIVIL3.SVE"
    ]
    assert civtools.get(bundle, "civs.1.gold") == 5
    backup = Path("civ.jsdos.CIV.CIVIL3.SVE.bak1")
    assert civtools.load(backup) == demo
    assert time.localtime(backup.stat().st_mtime).tm_year == 1992
    assert run("undo", bundle).exit_code == 0
    assert civtools.load(bundle) == demo


def test_a_new_save_joins_the_others_and_then_each_must_be_named(bundle):
    assert run("replay", bundle, "--city", "Athens", "-o", bundle / "CIVIL1.SVE").exit_code == 0
    assert [member[0] for member in members_of(bundle)[-2:]] == ["CIV/CIVIL1.MAP", "CIV/CIVIL1.SVE"]
    assert "CIVIL1.SVE and CIVIL3.SVE\nhint: specify one" in run("recount", bundle).stderr
    assert "--force" in run("patch", "DEMO", "game.turn=1", "-o", bundle / "civil1.sve").stderr


def test_a_zip_whose_save_changed_is_not_replaced(bundle):
    save = civtools.load(bundle)
    run("patch", bundle, "civs.1.gold=5", "--in-place")
    with pytest.raises(civtools.CivError, match="changed since"):
        save.write_in_place()


def test_a_zip_is_accepted_in_place_of_a_folder(bundle):
    Path("._DEMO.SVE").write_bytes(b"\0\5\26\7")
    assert civtools.check(bundle).files == 1
    assert civtools.check(".").files == 2
    assert civtools.check(".") == []
    assert run("sync", "compare", bundle, ".").exit_code == 2
    only_saves = ("--files", "[A-Z]*.SVE")
    assert "in sync through tick 180" in run("sync", "compare", bundle, ".", *only_saves).text
    assert civtools.sync_record("a.journal", bundle).checksums.keys() == {180}


def test_backslashes_and_parent_folders_in_member_names(here, demo):
    make_zip("a.zip", {"..\\saves\\A.SVE": SVE, "../saves/A.MAP": MAP})
    assert civtools.load("a.zip/saves/A.SVE") == demo
    run("patch", "a.zip", "game.turn=1", "--in-place")
    assert {"a.zip.saves.A.SVE.bak1", "a.zip.saves.A.MAP.bak1"} < snapshot(here).keys()


def test_files_that_were_not_opened_are_reported(here):
    make_zip("a.zip", {"inner.zip": b"PK\5\6", "GAME.SAV": b"1"})
    Path("b.zip").write_bytes(Path("a.zip").read_bytes()[:-30])
    found = {Path(each.file).name: each.code for each in civtools.check(".")}
    assert found == {"inner.zip": "not-opened", "GAME.SAV": "not-opened", "b.zip": "unreadable"}


def with_byte(offset, value):
    make_zip("a.zip", {"A.SVE": SVE})
    data = bytearray(Path("a.zip").read_bytes())
    data[data.index(b"PK\1\2") + offset] = value
    Path("a.zip").write_bytes(data)


@pytest.mark.parametrize(
    ("prepare", "cause"),
    [
        (lambda: make_zip("a.zip", {"A.SVE": bytes(2 << 20)}), "too large"),
        (lambda: make_zip("a.zip", {"A.SVE": SVE}, zipfile.ZIP_BZIP2), "unpack it first"),
        (lambda: make_zip("a.zip", {"README": b""}), "no saves in it"),
        (lambda: make_zip("a.zip", {"A.SVE": SVE, "a.map": MAP, "A.Map": MAP}), "letter case"),
        (lambda: make_zip("a.zip", {f"{n:0900}": b"" for n in range(2500)}), "list of members"),
        (lambda: with_byte(8, 1), "password"),
        (lambda: with_byte(16, 0), "damaged zip"),
        (lambda: with_byte(25, 0), "damaged zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_refused_with_the_cause(here, prepare, cause):
    prepare()
    result = run("patch", "a.zip", "game.turn=1")
    assert result.exit_code == 2, result.stderr
    assert cause in result.stderr, result.stderr


def test_a_bundle_never_replaces_a_zip_of_saves(here):
    make_zip("a.zip", {"A.SVE": SVE})
    Path("b").mkdir()
    run("patch", "DEMO.SVE", "civs.1.gold=1", "-o", "b/DEMO.SVE")
    assert "would be lost" in run("sync", "bundle", ".", "b", "-o", "a.zip", "--force").stderr
    for _ in range(2):
        assert run("sync", "bundle", ".", "b", "-o", "b.zip", "--force").exit_code == 0


def test_a_zip_that_is_rewritten_with_its_size_and_date_is_read_again(here, demo):
    for gold in (1, 2):
        sve = civtools.patch(demo, [f"human.gold={gold}"]).after.sve_bytes()
        make_zip("a.zip", {"A.SVE": sve}, zipfile.ZIP_STORED)
        os.utime("a.zip", (0, 0))
        assert civtools.load("a.zip").human.gold == gold


def test_the_list_of_a_zip_is_parsed_once_for_all_its_saves(here, monkeypatch):
    make_zip("a.zip", {f"G{number}.SVE": SVE for number in range(20)})
    parsed = []
    parse = zipfile.ZipFile
    monkeypatch.setattr(zipfile, "ZipFile", lambda file: parsed.append(file) or parse(file))
    assert len(civtools.list_saves("a.zip")) == 20
    assert len(parsed) == 1


def unicode_paths(path):
    """Return the Unicode Path of each member, if its checksum matches the stored name."""
    with zipfile.ZipFile(path) as archive:
        return [
            member.extra[9:].decode()
            for member in archive.infolist()
            if member.extra[5:9] == struct.pack("<I", zlib.crc32(member.orig_filename.encode()))
        ]


def test_a_write_keeps_the_unicode_path_and_gives_one_to_new_members(here):
    with zipfile.ZipFile("a.zip", "w") as archive:
        for name, data in (("A.SVE", SVE), ("A.MAP", MAP)):
            member = zipfile.ZipInfo(f"____/{name}")
            field = struct.pack("<BI", 1, zlib.crc32(member.filename.encode()))
            field += f"Игра/{name}".encode()
            member.extra = struct.pack("<HH", 0x7075, len(field)) + field
            archive.writestr(member, data)
    run("patch", "a.zip", "human.gold=5", "--in-place")
    run("patch", "a.zip", "human.gold=6", "-o", "a.zip/B.SVE")
    assert unicode_paths("a.zip") == ["Игра/A.SVE", "Игра/A.MAP", "Игра/B.MAP", "Игра/B.SVE"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it needs a limit on memory")
@pytest.mark.parametrize(("mebibytes", "message"), [(400, ""), (280, "civtools: out of memory")])
def test_a_large_zip_is_written_or_runs_out_of_memory(here, mebibytes, message):
    make_zip("a.zip", {"A.SVE": SVE, "A.MAP": MAP, "BIG": bytes(127 << 20)}, zipfile.ZIP_STORED)
    script = f"ulimit -v {mebibytes << 10}; exec $0 -m civtools patch a.zip gold=5 --in-place"
    result = subprocess.run(["sh", "-c", script, sys.executable], capture_output=True, text=True)
    assert result.stderr.strip() == message
    assert civtools.get("a.zip", "gold") == (140 if message else 5)


def test_a_broken_zip_does_not_stop_the_other_arguments(here):
    make_zip("a.zip", {"A.SVE": SVE})
    Path("a.zip").write_bytes(Path("a.zip").read_bytes()[:-30])
    assert [row.sound for row in civtools.list_saves("a.zip", "DEMO.SVE")] == [True, False]
    assert [each.code for each in civtools.check("a.zip", "DEMO.SVE")] == ["unreadable"]
