"""XML, YAML, databases, MessagePack and wrappers: what counts, and what is said not to."""

import bz2
import gzip
import json
import lzma
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import msgpack
import pytest

import civtools
from civtools.common import limits
from tests.desync.games import SMALL, diff_of, small_diff, texts_of
from tests.support import run

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(
    ("case", "options", "discount"),
    [
        ("crlf-in-bytes", {}, "line_ends"),
        ("json-long-decimal", {}, "long_decimals"),
        ("xml-empty-indent", {}, "spacing"),
        ("zlib-member", {}, "packing"),
        ("sqlite-same", {}, "bookkeeping"),
        ("xml-ignore-order", {"ignore": "a.fx"}, "rules"),
    ],
)
def test_a_small_case_that_is_the_same(case, options, discount):
    found = small_diff(case, **options)
    assert (found.equal, found.discounted) == (True, [discount])


@pytest.mark.parametrize(
    ("case", "path"),
    [
        ("xml-blank-text", "a.row.%23text"),
        ("zip-one-member", "packing.member"),
        ("xml-namespace", "a.u.hp"),
    ],
)
def test_a_small_case_that_differs(case, path):
    assert [change.path for change in small_diff(case).changes] == [path]


def test_the_command_says_what_did_not_count():
    files = sorted((SMALL / "crlf-in-bytes").iterdir())
    assert "This did not count: line ends." in run("diff", *files).text
    assert json.loads(run("diff", *files, "--json").stdout)["discounted"] == ["line_ends"]
    assert json.loads(run("diff", files[0], files[0], "--json").stdout)["discounted"] == []


@pytest.mark.parametrize(
    ("old", "new", "suffix", "discounts"),
    [
        ('{"a":1,"b":2}', '{"b":2,"a":1}', ".json", ["key_order"]),
        ('{"a":1}', '\ufeff{"a": 1}\r\n', ".json", ["encoding", "line_ends", "spacing"]),
        ("[1e2]", "[100.0]", ".json", ["spelling"]),
        ("<a/>", "<a><!-- x --></a>", ".xml", ["comments"]),
        ('<a x="1" y="2"/>', '<a y="2" x="1"/>', ".xml", ["spelling"]),
        ("a: True", "a: true", ".yaml", ["spelling"]),
    ],
)
def test_each_discount(old, new, suffix, discounts):
    assert diff_of(old, new, suffix).discounted == discounts


@pytest.mark.parametrize(
    "word", ["True", "NULL", "yes", "1.50", "0x10", "010", ".inf", "2001-01-01"]
)
def test_yaml_tells_a_word_from_its_text(word):
    assert diff_of(f"a: {word}", f'a: "{word}"', ".yaml")
    assert not diff_of("a: Rome", 'a: "Rome"', ".yaml")
    assert diff_of("1: a", '"1": a', ".yaml")


def test_a_namespace_counts_and_stays_out_of_paths():
    frame = '<a xmlns="urn:g" xmlns:i="urn:%s"><u i:type="T"><hp>%s</hp></u></a>'
    assert not diff_of(frame % ("i", 1), frame % ("i", 2), ".xml", ignore="**.hp")
    assert not diff_of(frame % ("i", 1), frame % ("i", 2), ".xml", ignore="**.%7Burn%3Ag%7Dhp")
    assert diff_of(frame % ("i", 1), frame % ("j", 1), ".xml")
    assert texts_of('<a xmlns="x"/>', '<a xmlns="y"/>') == ['a.@xmlns: "x" -> "y"']


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("<fx/><u/><v/>", "<u/><fx/><v/><fx/>", "a.fx"),
        ('<u k="x"/><v/><u k="y"/>', '<v/><u k="y"/>', "a.u.@k=x"),
        ("<u><fx/></u>", "<u/>", "**.fx"),
    ],
)
def test_ignored_elements_leave_no_trace_in_the_order(old, new, rule):
    assert not diff_of(f"<a>{old}</a>", f"<a>{new}</a>", ignore=rule)
    assert diff_of(f"<a>{old}<p/><q/><p/></a>", f"<a>{new}<p/><p/><q/></a>", ignore=rule)


def test_one_inserted_element_is_one_change():
    assert texts_of("<a><u>1</u><v/><u>2</u></a>", "<a><u>1</u><v/><u>2</u><u>3</u></a>") == [
        "a.u.2: added 3"
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_xml_that_declares_utf_16(encoding):
    old, new = (f'<?xml version="1.0" encoding="utf-16"?><a>{name}</a>' for name in "äö")
    assert texts_of(old.encode(encoding), new.encode(encoding)) == ['a: "ä" -> "ö"']


@pytest.mark.parametrize("ids", [("Ann", "Bob", "Cy"), (1, "Bob", "Cy")])
def test_an_id_pairs_records_before_a_field_that_happens_to_be_unique(ids):
    def sides(costs, golds):
        rows = zip(costs, ids, golds, strict=True)
        return [
            {"recruit_cost": cost, "save_id": name, "gold": gold, "hp": gold}
            for cost, name, gold in rows
        ]

    found = civtools.diff(sides([1, 2, 3], [5, 6, 7]), sides([2, 1, 3], [6, 5, 7])[::-1])
    assert not any("recruit_cost=" in change.path for change in found.changes)
    assert "save_id=Bob.gold" in [change.path for change in found.changes]


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zlib.compress])
def test_a_stream_behind_a_header(pack):
    old, new = (b"SAVE\0\1" + pack(b'{"hp": %d}' % hp) for hp in (1, 2))
    assert texts_of(old, new) == ["hp: 1 -> 2"]
    assert texts_of(old, old.replace(b"SAVE\0\1", b"SAVE\0\2"))[0].startswith("packing.header")
    assert texts_of(old + b"a", old + b"b") == ['packing.trailer: "61" -> "62"']
    assert not diff_of(old + b"a", old + b"b", ignore="packing.trailer")
    assert not diff_of(pack(b"one ") + pack(b"two"), b"one two")
    assert diff_of(old[:-6], old[:-7])


def test_a_stream_behind_a_header_is_within_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "STATE_BYTES", 10**6)
    with pytest.raises(civtools.CivError, match="unpacks to more"):
        diff_of(b"HEAD" + zlib.compress(bytes(3 * 10**6)), b"")


def database(*statements):
    with closing(sqlite3.connect("made.db", isolation_level=None)) as made:
        for statement in ("CREATE TABLE u (id INTEGER PRIMARY KEY, hp)", *statements):
            made.execute(statement)
    data = Path("made.db").read_bytes()
    Path("made.db").unlink()
    return data


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        ("UPDATE u SET hp = 9 WHERE id = 7", "u.id=7.hp: 5 -> 9"),
        ("UPDATE u SET hp = '5' WHERE id = 7", 'u.id=7.hp: 5 -> "5"'),
        ("UPDATE u SET hp = x'05' WHERE id = 7", 'u.id=7.hp: 5 -> "<bytes 05>"'),
        ("DELETE FROM u WHERE id = 3", 'u.id=3: removed {"id": 3, "hp": 5}'),
        ("PRAGMA user_version = 2", "@schema.@user_version: 0 -> 2"),
        ("PRAGMA journal_mode = WAL", None),
        ("ANALYZE", None),
    ],
)
def test_a_database_by_table_and_row(statement, text):
    rows = "INSERT INTO u VALUES (3, 5), (7, 5)"
    assert texts_of(database(rows), database(rows, statement)) == ([text] if text else [])


def test_a_database_that_is_cut_short_is_refused():
    with pytest.raises(civtools.CivError, match="damaged or cut short"):
        diff_of(database()[:5000], b"")


@pytest.mark.parametrize("suffix", [".msgpack", ".bin"])
def test_messagepack(suffix):
    old, new = (msgpack.packb({"units": {3: {"hp": hp, "raw": b"x"}}, "t": hp}) for hp in (1, 2))
    assert texts_of(old, new, suffix, ignore="t") == ["units.3.hp: 1 -> 2"]
    assert diff_of(msgpack.packb({"a": {1: 0}}), msgpack.packb({"a": {"1": 0}}), suffix)


def test_messagepack_that_is_only_guessed_hides_no_byte():
    short, wide = b"\x81\xa1a\x01", b"\x81\xa1a\xcc\x01"
    assert diff_of(short, wide, ".dat")
    assert diff_of(short, wide, ".dat", format="msgpack").discounted == ["spelling"]
