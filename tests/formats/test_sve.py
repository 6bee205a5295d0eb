import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import civtools
from civformats import history, picture
from civformats.declare import Record, Table
from civformats.editions import DOS_EDITIONS, ENGLISH, FRENCH, edition_of
from civformats.sve import CITY, UNIT
from tests.support import WORLDS, each_real_save, to_french

seeds = st.integers(0, 2**32)


@pytest.mark.parametrize(
    ("field", "offset"),
    [
        ("treasury", 0x0138),
        ("diplomacy", 0x0648),
        ("start_x", 0x0768),
        ("cities", 0x1508),
        ("units", 0x26C0),
        ("explored", 0x56C0),
        ("history", 0x7672),
        ("advance_source", 0x885E),
        ("spaceship_flags", 0x9172),
        ("tribe_mask", 0x93DE),
    ],
)
def test_offsets(field, offset):
    assert ENGLISH.layout.members[field].offset == offset
    assert FRENCH.layout.members[field].offset == offset + 56 * (offset >= 0x26C0)


def test_the_size_identifies_the_edition_if_the_content_does_not():
    assert edition_of(bytes(37856)) == ENGLISH
    assert edition_of(bytes(37912)) == FRENCH


@settings(max_examples=10)
@given(seeds, st.sampled_from(DOS_EDITIONS))
def test_any_bytes_round_trip_as_an_sve(seed, edition):
    data = random.Random(seed).randbytes(edition.layout.size)
    assert edition.layout.build(edition.layout.parse(data)) == data
    assert civtools.Save.from_bytes(data).sve == data


def test_a_french_save_reads_like_its_english_twin(demo):
    french = to_french(demo)
    for path in ("civs", "cities", "unit_types", "history", "wonders", "tiles.18,20"):
        assert civtools.get(french, path) == civtools.get(demo, path)


def assert_round_trip(path, folder):
    save = civtools.load(path)
    for written in save.write(folder / "OUT.SVE").files:
        assert (
            written.read_bytes()
            == (path if written.suffix == ".SVE" else save.origin.pair.map_path).read_bytes()
        )
    assert ENGLISH.layout.build(ENGLISH.layout.parse(bytes(save.sve))) == save.sve
    if save.has_map:
        assert picture.encode(picture.Picture(bytes(save.pixels))) == save.map_file.data


@each_real_save
def test_real_saves_come_back_identical(path, tmp_path):
    assert_round_trip(path, tmp_path)


def test_a_made_world_comes_back_identical(tmp_path):
    assert_round_trip(WORLDS[0], tmp_path)


def read_whole(field, data, offset):
    if isinstance(field, Record):
        members = field.members.items()
        return {name: read_whole(inner, data, offset + at) for name, (at, inner, _) in members}
    if isinstance(field, Table):
        places = range(offset, offset + field.size, field.item.size)
        return [read_whole(field.item, data, at) for at in places]
    return field.read(data, offset)


def as_read(parsed, code_page):
    if isinstance(parsed, dict):
        return {key: as_read(item, code_page) for key, item in parsed.items() if key != "_io"}
    if isinstance(parsed, bytes):
        return parsed.split(b"\0")[0].decode(code_page).rstrip(" ")
    return [as_read(item, code_page) for item in parsed] if isinstance(parsed, list) else parsed


@settings(max_examples=6)
@given(seeds, st.sampled_from(DOS_EDITIONS))
def test_our_readers_agree_with_constructs_own_parse(seed, edition):
    for record in (edition.layout, *history.ENTRIES.values()):
        data = random.Random(seed).randbytes(record.size)
        assert read_whole(record, data, 0) == as_read(record.parse(data), edition.code_page)


@given(seeds, st.sampled_from([CITY, UNIT]))
def test_our_writers_agree_with_constructs_own_build(seed, record):
    parsed, ours = record.parse(random.Random(seed).randbytes(record.size)), bytearray(record.size)
    for name, (offset, field, _) in record.members.items():
        numbers = parsed[name] if isinstance(field, Table) else [parsed[name]]
        for index, number in enumerate(numbers):
            getattr(field, "item", field).write(ours, offset + index, number)
    assert ours == record.build(parsed)
