"""The MAP file and its compression."""

import random
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

import civtools
from civformats import lzw, picture, rle
from civformats.errors import FormatError

seeds = st.integers(0, 2**32)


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
