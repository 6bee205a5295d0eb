import random
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import civtools
from civformats import history, lzw, picture, rle
from civformats.declare import Record, Table
from civformats.editions import EDITIONS, ENGLISH, FRENCH, edition_of
from civformats.errors import FormatError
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
@given(seeds, st.sampled_from(list(EDITIONS.values())))
def test_any_bytes_round_trip_as_an_sve(seed, edition):
    data = random.Random(seed).randbytes(edition.layout.size)
    assert edition.layout.build(edition.layout.parse(data)) == data
    assert civtools.Save.from_bytes(data).sve == data


def test_a_french_save_reads_like_its_english_twin(demo):
    french = to_french(demo)
    for path in ("civs", "cities", "unit_types", "history", "wonders", "tiles.18,20"):
        assert civtools.get(french, path) == civtools.get(demo, path)


@pytest.mark.parametrize(
    ("plain", "coded"),
    [
        ("07" * 3, "070707"),
        ("07" * 4, "079004"),
        ("90", "9000"),
        ("90" * 3, "900090009000"),
        ("90" * 5, "90009005"),
        ("01" * 257, "0190ff0101"),
        ("01" * 0x90, "019090"),
    ],
)
def test_run_lengths(plain, coded):
    assert rle.encode(bytes.fromhex(plain)).hex() == coded
    assert rle.decode(bytes.fromhex(coded), limit=999).hex() == plain


@given(seeds, st.integers(0, 20_000), st.integers(1, 256), st.integers(9, 12))
def test_lzw_round_trips(seed, size, values, widest):
    data = bytes(random.Random(seed).choices(range(values), k=size))
    assert lzw.decode(lzw.encode(data, widest), widest, limit=size) == data


@given(
    seeds,
    st.lists(st.integers(0, 255) | st.just(0x90), min_size=1, max_size=16),
    st.integers(1, 600),
)
def test_any_picture_round_trips_as_a_map(seed, colors, longest_run):
    rng, pixels = random.Random(seed), bytearray()
    while len(pixels) < 64000:
        pixels += bytes([rng.choice(colors)]) * rng.randint(1, longest_run)
    original = picture.Picture(bytes(pixels[:64000]))
    assert picture.decode(picture.encode(original)) == original


def test_noise_that_does_not_fit_in_a_block_is_rejected():
    with pytest.raises(FormatError, match="65,535"):
        picture.encode(picture.Picture(random.Random(0).randbytes(64000)))


def block(tag, body):
    return tag + struct.pack("<H", len(body)) + body


def image(data, width=320, height=200, widest=11):
    return struct.pack("<HHB", width, height, widest) + lzw.encode(rle.encode(data), 11)


def test_palettes_are_read_and_survive_an_edit(demo):
    palettes = block(b"M0", bytes(770)) + block(b"E0", b"\x01\x02")
    save = civtools.Save.from_bytes(demo.sve, palettes + demo.map_bytes())
    assert save.pixels == demo.pixels
    save.tiles[0, 5].road = demo.tiles[0, 5].road = True
    assert save.map_bytes() == palettes + demo.map_bytes()


def test_x1_packs_the_low_half_first():
    assert picture.decode(block(b"X1", image(b"\x21" * 32000))).pixels == b"\x01\x02" * 32000


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "does not start"),
        (block(b"M0", b"abc"), "no picture"),
        (block(b"X0", image(bytes(64000)))[:-1], "cut short"),
        (block(b"X0", image(bytes(64000))) + b"\0\1\0\0", "stray bytes"),
        (block(b"X0", image(bytes(64000))) * 2, "more than one"),
        (block(b"X0", image(bytes(63999))), "fewer pixels"),
        (block(b"X0", image(bytes(64001))), "more pixels"),
        (block(b"X0", image(bytes(64000), width=65535)), "65535 x 200"),
        (block(b"X0", image(bytes(64000), widest=30)), "30 bits"),
        (block(b"X0", image(b"") + b"\xff\xff"), "invalid code"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_map_says_what_is_wrong(data, cause):
    with pytest.raises(FormatError, match=cause):
        picture.decode(data)


def test_a_history_entry_has_its_kind_and_turn_high_byte_first():
    data = history.build_entry(history.Kind.SUMMARY, 0x123, cities=7, population=0x0102)
    assert data.hex() == "b123070102"
    (entry,) = history.read_entries(data + b"\x10")
    assert entry.turn == 0x123
    assert entry.fields().population == 0x0102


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
@given(seeds, st.sampled_from(list(EDITIONS.values())))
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
