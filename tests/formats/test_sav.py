"""The coding and the forms of a Windows save."""

import hashlib
import random
from itertools import groupby

import pytest

import civtools
from civformats import sav
from civformats.editions import WINDOWS
from civformats.errors import FormatError
from civformats.sav_coding import IMAGE_SIZE, UNCODED_SIZE, pack
from tests.support import DEMO

SAVE = civtools.convert(DEMO, "windows").after
IMAGE = bytes(SAVE.sve + SAVE.pixels)
CODED = pack(IMAGE)
MASK = 0xA8B8
UNCODED = bytes(civtools.load(DEMO).sve + SAVE.pixels)


def slow_pack(data):
    """Code data one run at a time, from the format's description."""
    out = b""
    runs = [bytes(run) for _, run in groupby(data)]
    for is_long, group in groupby(runs, key=lambda run: len(run) >= 3):
        for piece in group if is_long else [b"".join(group)]:
            for start in range(0, len(piece), 127):
                part = piece[start : start + 127]
                out += bytes([len(part), part[0]]) if is_long else bytes([128 + len(part)]) + part
    return out


def test_the_sample_codes_to_the_bytes_of_an_independent_encoder():
    assert hashlib.sha256(IMAGE).hexdigest().startswith("e9f546021092e3abc420bf62cd1418fd")
    assert hashlib.sha256(CODED).hexdigest().startswith("dfbff52888068be78c16d0fe97e2c650")


@pytest.mark.parametrize(
    ("name", "offset"),
    [
        ("turn", 2),
        ("treasury", 0x312),
        ("units", 0x289A),
        ("history", 0x8B4C),
        ("tribe_mask", MASK),
    ],
)
def test_offsets(name, offset):
    assert WINDOWS.layout.members[name].offset == offset


@pytest.mark.parametrize(
    ("data", "coded"),
    [("050506", "83050506"), ("0107070702", "810103078102"), ("00" * 128, "7f000100")],
)
def test_the_choice_of_runs(data, coded):
    assert pack(bytes.fromhex(data)).hex() == coded


@pytest.mark.parametrize("seed", range(10))
def test_any_image_round_trips(seed):
    dice = random.Random(seed)
    lengths = (1, 1, 1, 2, 3, 126, 127, 128, 129, 300)
    noise = b"".join(dice.randbytes(1) * dice.choice(lengths) for _ in range(2000))
    image = (IMAGE[:18] + dice.randbytes(400) + noise)[:IMAGE_SIZE]
    assert pack(image) == slow_pack(image)
    assert b"".join(sav.decode(pack(image))) == image


@pytest.mark.parametrize("tail", [b"\x05\x01" * 99, b"\xff", b"\0\0", b"\x01" * 200_000])
def test_a_stale_tail_is_ignored(tail):
    assert sav.decode(CODED + tail) == sav.decode(CODED)


def test_a_save_over_an_uncoded_one_is_rescued():
    mixed = CODED + UNCODED[len(CODED) :]
    assert sav.encode(sav.decode(mixed), mixed) == CODED


@pytest.mark.parametrize("data", [UNCODED, pack(UNCODED)], ids=["uncoded", "coded"])
def test_the_dos_layout_is_read_and_never_written(data):
    save = civtools.load(data)
    assert [change.path for change in civtools.diff(DEMO, save).changes] == ["game.edition"]
    assert sav.decode(save.sve_bytes()).variables == bytes(save.sve)
    assert save.sve[:2] == b"\xfe\xff"


def test_the_form_without_a_mask_is_kept_until_it_needs_one():
    old = b"\xff\xff" + IMAGE[2:MASK] + IMAGE[MASK + 2 :]
    save = civtools.load(pack(old))
    assert (save.pixels, save.game.tribe_mask.bits) == (SAVE.pixels, 0)
    assert not civtools.check(save)
    save.game.turn += 1
    assert save.sve_bytes() == pack(old[:2] + bytes([old[2] + 1]) + old[3:])
    save.game.tribe_mask.add(3)
    assert sav.decode(save.sve_bytes()).variables[:2] == b"\xfe\xff"
    assert list(civtools.load(save.sve_bytes()).game.tribe_mask) == [3]


@pytest.mark.parametrize("length", [40, 5000, len(CODED) - 2, len(CODED) - 1])
def test_a_truncated_file_is_refused(length):
    with pytest.raises(FormatError, match="cut short"):
        sav.decode(CODED[:length])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"OTTX" + bytes(range(256)) * 500, "another game"),
        (b"\xff" * 131_072, "another game"),
        (bytes(UNCODED_SIZE), "another game"),
        (UNCODED[:50_000], "DOS save"),
        (CODED.replace(b"\n", b"\r\n"), "text-mode"),
    ],
    ids=range(6),
)
def test_other_files_are_refused_with_the_cause(data, cause):
    with pytest.raises(FormatError, match=cause):
        sav.decode(data)


def test_noise_that_would_overrun_the_games_buffer_is_refused():
    dice = random.Random(0)
    with pytest.raises(FormatError, match="too random"):
        sav.encode(sav.Image(IMAGE[:2] + dice.randbytes(MASK), dice.randbytes(64_000)))


@pytest.mark.parametrize(
    ("leader", "year", "name"),
    [("Hammurabi", -1000, "HAM1000B.SAV"), ("M.Gandhi", 20, "MG20A.SAV"), ("Éva", 1, "VA1A.SAV")],
)
def test_the_proposed_name(leader, year, name):
    assert sav.proposed_name(leader, year) == name
