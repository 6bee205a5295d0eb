"""Loading a save from bytes and from file objects."""

import io
import zipfile
from pathlib import Path

import pytest

import civtools
from tests.storage.test_zips import MAP, SVE, make_zip


class Endless(io.RawIOBase):
    def read(self, size):
        return bytes(min(size, 100_000))


def zipped(members):
    file = io.BytesIO()
    make_zip(file, members)
    return file.getvalue()


@pytest.mark.parametrize("wrap", [bytes, bytearray, memoryview, io.BytesIO])
def test_bytes_and_streams_load_with_their_map(demo, wrap):
    assert civtools.load(wrap(SVE), map=wrap(MAP)) == demo


def test_an_sve_loads_alone():
    save = civtools.load(SVE)
    assert save.human.gold == 140
    assert not save.has_map


@pytest.mark.parametrize("name", ["DEMO.SVE", "DEMO.MAP"])
def test_a_file_opened_from_disk_finds_its_partner(here, demo, name):
    with open(name, "rb") as file:
        save = civtools.load(file)
        assert not file.closed
    assert save == demo
    assert save.path == Path("DEMO.SVE")


def test_a_zip_member_is_not_mistaken_for_a_file_with_its_name(here):
    with zipfile.ZipFile(io.BytesIO(zipped({"DEMO.SVE": SVE}))).open("DEMO.SVE") as member:
        assert not civtools.load(member).has_map


def test_a_save_with_a_map_from_elsewhere_is_not_written_in_place(here):
    with pytest.raises(civtools.CivError, match="not loaded from a file"):
        civtools.load("DEMO.SVE", map=MAP).write_in_place()


def test_the_bytes_of_a_zip_with_one_save_load(demo):
    data = zipped({"CIV/A.SVE": SVE, "CIV/a.map": MAP, "__MACOSX/CIV/._A.SVE": b""})
    assert civtools.load(data) == demo


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (lambda: [io.StringIO("")], "bad-argument", "text mode"),
        (lambda: [SVE, io.StringIO("")], "bad-argument", "text mode"),
        (lambda: ["A\0.SVE"], "bad-name", "NUL"),
        (lambda: [MAP], "bad-format", "this is a MAP file"),
        (lambda: [b"DEMO.SVE"], "bad-format", "it has 8 bytes"),
        (lambda: [SVE, Endless()], "too-large", "1,048,576"),
        (lambda: [Endless()], "too-large", "1,048,576"),
        (lambda: [bytes(2 << 20)], "too-large", "1,048,576"),
        (lambda: [zipped({"A.SVE": SVE, "B.SVE": SVE})], "bad-name", "A.SVE and B.SVE"),
        (lambda: [zipped({"README": b""})], "no-such-file", "no saves"),
        (lambda: [zipped({"A.SVE": SVE})[:-30]], "bad-format", "damaged zip"),
    ],
)
def test_bad_input_is_rejected(arguments, code, message):
    with pytest.raises(civtools.CivError, match=message) as caught:
        civtools.load(*arguments())
    assert caught.value.code == code


def test_a_closed_file_is_rejected(here):
    with open("DEMO.SVE", "rb") as file:
        pass
    with pytest.raises(civtools.CivError, match="closed file"):
        civtools.load(file)


def test_the_warning_about_a_damaged_map_points_at_the_caller():
    with pytest.warns(civtools.DamagedMapWarning) as warnings:
        civtools.load(SVE, map=MAP[:100])
    assert warnings[0].filename == __file__


@pytest.mark.parametrize("wrap", [bytes, io.BytesIO])
def test_other_functions_accept_bytes_and_streams(wrap):
    data = zipped({"A.SVE": SVE, "A.MAP": MAP})
    assert civtools.get(wrap(SVE), "gold") == 140
    assert not civtools.check(wrap(data))
    assert civtools.patch(wrap(data), {"gold": 5}).after.human.gold == 5
    assert civtools.repair(wrap(data)).after.has_map
