"""Zips, and the zips, folders and logs inside them, as sources."""

from pathlib import Path

import pytest

import civtools
from civtools.desync.formats.wrappers import zip_of
from tests.desync.games import SMALL, write

pytestmark = pytest.mark.usefixtures("here")


def game(gold, folder=""):
    files = {"1.json": b"[1]", "2.json": b"[%d]" % gold, "readme": b"hello"}
    return {folder + name: data for name, data in files.items()}


@pytest.mark.parametrize(
    "sources",
    [
        ["a.zip", "report.zip/r/b.zip"],
        ["report.zip/r/a.zip", "report.zip/r/b.zip"],
        ["report.zip/r/a", "report.zip/r/b"],
    ],
)
def test_a_zip_is_read_like_a_folder(sources):
    zips = {f"r/{peer}.zip": zip_of(game(gold, "run/")) for peer, gold in (("a", 5), ("b", 6))}
    report = zip_of(zips | game(5, "r/a/") | game(6, "r/b/"))
    write(".", {"report.zip": report, "a.zip": zips["r/a.zip"]})
    found = civtools.sync_compare(sources)
    assert found.first_divergence == 2
    assert [Path(each.file) for each in found.skipped] == [Path(sources[0], "readme")]


def test_the_small_report():
    report = SMALL / "zips-in-a-zip" / "report.zip" / "report"
    found = civtools.sync_compare([report / "server-level.zip", report / "client-level.zip"])
    assert found.first_divergence == 9000


def test_logs_in_a_zip():
    write(".", {"r.zip": zip_of({"a.log": b"T1\nx\n", "b.log": b"T1\ny\n"})})
    assert civtools.sync_compare(["r.zip/a.log", "r.zip/b.log"], tick_line=r"T(\d)").diverged


@pytest.mark.parametrize(
    ("source", "words"), [("r.zip/c", "no such file"), ("r.zip/b", "no files with a tick")]
)
def test_an_error_names_the_users_path(source, words):
    write(".", {"r.zip": zip_of(game(5, "a/") | {"b/readme": b"x"})})
    with pytest.raises(civtools.CivError, match=words) as caught:
        civtools.sync_compare(["r.zip/a", source])
    assert Path(caught.value.file) == Path(source)


def test_a_member_cannot_escape_the_temporary_folder():
    write(".", {"a.zip": zip_of(game(5)), "b.zip": zip_of(game(5) | {"../../3.json": b"1"})})
    with pytest.raises(civtools.CivError, match="unsafe name"):
        civtools.sync_compare(["a.zip", "b.zip"])
