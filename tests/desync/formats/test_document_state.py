"""XML, YAML, databases, MessagePack and wrappers: what counts, and what is said not to."""

import bz2
import gzip
import json
import lzma
import random
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import msgpack
import pytest

import civtools
from civtools.common import limits
from civtools.desync.formats.wrappers import zip_of
from tests.desync.games import SMALL, both, diff_of, small_diff, texts_of, write
from tests.support import run, snapshot

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(
    ("case", "options", "discount"),
    [
        ("crlf-in-bytes", {}, "line_ends"),
        ("json-long-decimal", {}, "long_decimals"),
        ("xml-empty-indent", {}, "spacing"),
        ("zlib-member", {}, "packing"),
        ("sqlite-same", {}, "bookkeeping"),
        ("yaml-spelling", {}, "spelling"),
        ("xml-ignore-order", {"ignore": "a.fx"}, "rules"),
    ],
)
def test_a_small_case_that_is_the_same(case, options, discount):
    found = small_diff(case, **options)
    assert found.equal
    assert found.discounted == [discount]


@pytest.mark.parametrize(
    ("case", "path"),
    [
        ("xml-blank-text", "a.row.%23text"),
        ("zip-one-member", "packing.member"),
        ("xml-namespace", "a.u.hp"),
        ("xml-space-between", "p.%23text"),
    ],
)
def test_a_small_case_that_differs(case, path):
    assert [change.path for change in small_diff(case).changes] == [path]


def test_the_command_says_what_did_not_count():
    files = sorted((SMALL / "crlf-in-bytes").iterdir())
    assert "Ignored: line endings." in run("diff", *files).text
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
    assert diff_of(old + b"a", old + b"b").changes[0].path == f"bytes.{len(old)}"
    assert not diff_of(pack(b"one ") + pack(b"two"), b"one two")
    assert diff_of(old[:-6], old[:-7])


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zlib.compress])
def test_bytes_after_a_stream_count(pack):
    stream = pack(random.Random(0).randbytes(200_000) + bytes(3_000_000))
    assert texts_of(stream + b"a", stream + b"b") == ['packing.trailer: "61" -> "62"']
    assert diff_of(stream + b"a", stream + b"b", ignore="packing.trailer").equal


def test_the_hidden_share_includes_the_bytes_after_a_stream():
    stream = gzip.compress(b"{}")
    peers = both({"tick1": stream + bytes(3 * len(stream))})
    assert civtools.sync_compare(peers, "packing.trailer").coverage.ignored == 0.75


def test_a_thumbnail_is_not_the_state():
    a, b, fault = (SMALL / "thumbnail" / name for name in ("a", "b", "fault"))
    noise = civtools.sync_noise(a, b)
    assert noise.ignored == 2 / 2086
    assert civtools.sync_compare([a, fault], noise.rules).first_divergence == 3


def test_a_stream_behind_a_header_is_within_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "BINARY_STATE_BYTES", 10**6)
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


def test_nan_equals_itself_in_messagepack():
    assert small_diff("msgpack-nan").equal
    old, new = (msgpack.packb({"a": [float("nan"), 1], "b": hp}) for hp in (1, 2))
    assert texts_of(old, new, ".msgpack") == ["b: 1 -> 2"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a: .nan", "a: .NaN"),
        ("a: 1_000", "a: 1000"),
        ("a: 2001-01-01", "a:   2001-01-01"),
        ("a: !!set {x, y}", "a: !!set {y, x}"),
        ("a: &x {p: 1}\nb: {<<: *x, q: 2}", "a: {p: 1}\nb: {p: 1, q: 2}"),
        ("a: !unit {hp: 1.50}", "a: !unit {hp: 1.5}"),
    ],
)
def test_yaml_with_the_same_values_is_equal(old, new):
    assert diff_of(old, new, ".yaml").equal


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a: 1\na: 3", "a: 2\na: 3"),
        ("1: x\ntrue: z", "1: y\ntrue: z"),
        ("a: !unit {hp: 1}", "a: !city {hp: 1}"),
        ("a: 2001-13-01", "a: 2001-14-01"),
        ("a: &x [*x, 1]", "a: &x [*x, 2]"),
        ("a: !!python/name:os.getpid", "a: !!python/name:os.getcwd"),
    ],
)
def test_yaml_that_the_safe_loader_would_lose_or_refuse_still_differs(old, new):
    assert not diff_of(old, new, ".yaml").equal


def test_get_prints_a_yaml_string_plainly():
    assert run("get", SMALL / "yaml-spelling" / "a.yaml", "version").stdout == "1.2.3\n"


def test_get_takes_a_format():
    write(".", {"state.txt": "a:\n  b: 5\n"})
    assert run("get", "state.txt", "a.b", "--format", "yaml").stdout == "5\n"
    assert civtools.get("DEMO.SVE", "bytes.0", format="bytes") == "b4"


@pytest.mark.parametrize("page_size", [512, 1024, 65536])
def test_a_database_with_any_page_size(page_size):
    resized = (f"PRAGMA page_size = {page_size}", "VACUUM")
    assert diff_of(database(), database(*resized)).equal


def test_the_write_ahead_log_counts_and_is_left_alone():
    folder = shutil.copytree(SMALL / "sqlite-wal", Path("dbs"))
    before = snapshot(folder)
    (change,) = civtools.diff(folder / "a.db", folder / "b.db").changes
    assert change.old == 8
    assert change.new == 9
    assert snapshot(folder) == before


@pytest.mark.parametrize("name", ["tick{}.db", "tick{}/game.db", "TICK{}.DB"])
@pytest.mark.parametrize("recorded", [False, True])
def test_the_write_ahead_log_is_part_of_its_tick(name, recorded):
    log = "-WAL" if name.isupper() else "-wal"
    for peer, sources in {"a": "aa", "b": "ab"}.items():
        for tick, source in enumerate(sources, start=1):
            for ending, written in (("", ""), ("-wal", log)):
                data = (SMALL / "sqlite-wal" / f"{source}.db{ending}").read_bytes()
                write(peer, {name.format(tick) + written: data})
    first = civtools.sync_record("j", "a").journal if recorded else "a"
    found = civtools.sync_compare([first, "b"])
    assert found.first_divergence == 2
    assert found.skipped == []


def test_the_write_ahead_log_counts_in_a_zip():
    old, new = (
        zip_of(
            {
                f"g.db{end}": (SMALL / "sqlite-wal" / f"{peer}.db{end}").read_bytes()
                for end in ("", "-wal")
            }
        )
        for peer in "ab"
    )
    assert [change.new for change in diff_of(old, new, ".zip").changes] == [9]


def test_the_map_files_of_another_game_are_ordinary_states():
    peers = both({"1.map": "a", "2.map": "a"}, b={"2.map": "b"})
    assert civtools.sync_compare(peers).first_divergence == 2
    assert civtools.get("b/2.map", "lines.1") == "b"
    assert civtools.diff("DEMO.MAP", "DEMO.SVE").equal


@pytest.mark.parametrize("typo", [("unit", "id"), ("cities", "idd")])
def test_each_key_that_matches_nothing_is_reported(typo):
    state = json.dumps({"units": [{"id": 1}], "cities": [{"id": 1}]})
    keys = dict([("units", "id"), typo])
    note = f"The key {'='.join(typo)} matches nothing."
    assert diff_of(state, state, ".json", keys=keys).notes == [note]
    assert civtools.sync_compare(both({"1.json": state}), keys=keys).notes == [note]


def test_a_key_matches_within_one_of_several_files():
    state = zip_of({"u.json": b'[{"id": 1}]', "v.json": b"1"})
    assert diff_of(state, state, ".zip", keys={"u.json": "id"}).notes == []


def test_a_zip_in_a_zip_is_a_state():
    report = SMALL / "zips-in-a-zip" / "report.zip" / "report"
    (change,) = civtools.diff(report / "server-level.zip", report / "client-level.zip").changes
    assert "<belt id=123>" in change.text
    with pytest.raises(civtools.CivError, match="no such file"):
        civtools.diff(report / "server-level.zip", report / "other.zip")


def test_binary_states_may_be_larger_than_parsed_ones(monkeypatch):
    monkeypatch.setattr(limits, "STATE_BYTES", 1000)
    old, new = bytes(5000), bytes(4999) + b"\1"
    for pack in (bytes, gzip.compress, lambda data: zip_of({"level.dat": data})):
        assert [change.path for change in diff_of(pack(old), pack(new)).changes] == ["bytes.4999"]
    with pytest.raises(civtools.CivError, match="too large"):
        diff_of(b"text " * 1000, b"")


@pytest.mark.parametrize("padding", [0, 100_000])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_xml_entities_are_refused(padding, encoding):
    text = f'<!--{" " * padding}--><!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'
    with pytest.raises(civtools.CivError, match="declares entities"):
        diff_of(text.encode(encoding), "<a/>", ".xml")


def test_an_xml_entity_from_an_external_definition_is_refused():
    with pytest.raises(civtools.CivError, match="undefined entity"):
        diff_of('<!DOCTYPE a SYSTEM "a.dtd"><a>&b;</a>', "<a/>", ".xml")
