"""What `diff` takes its two sides for."""

import io

import civtools


def test_the_bytes_of_two_sves_are_compared_by_field(demo):
    richer = civtools.patch(demo, ["Greeks.gold=900"]).after
    (change,) = civtools.diff(demo.sve_bytes(), richer.sve_bytes()).changes
    assert change.path == "civs.Greeks.treasury"


def test_other_bytes_of_that_length_are_compared_as_bytes(demo):
    zeros = bytes(len(demo.sve_bytes()))
    (change,) = civtools.diff(zeros, b"\1" + zeros[1:]).changes
    assert change.path == "bytes.0"


def test_a_format_overrides_the_detection(demo):
    richer = civtools.patch(demo, ["Greeks.gold=900"]).after
    (change,) = civtools.diff(demo.sve_bytes(), richer.sve_bytes(), format="bytes").changes
    assert change.path.startswith("bytes.")


def test_an_open_file_is_read():
    assert civtools.diff(io.BytesIO(b"abc"), b"abc").equal


def test_an_open_file_is_read_as_its_checksum_is():
    assert civtools.diff(io.BytesIO(b'{"a": 1}'), io.BytesIO(b'{"a":1}')).equal


def test_a_stream_that_returns_short_pieces_is_read_to_its_end():
    class Trickle(io.BytesIO):
        def read(self, size=-1):
            return super().read(1)

    assert not civtools.diff(Trickle(b"ab"), Trickle(b"ac")).equal


def test_two_open_sves_are_compared_by_field(demo):
    richer = civtools.patch(demo, ["Greeks.gold=900"]).after
    (change,) = civtools.diff(io.BytesIO(demo.sve_bytes()), io.BytesIO(richer.sve_bytes())).changes
    assert change.path == "civs.Greeks.treasury"
