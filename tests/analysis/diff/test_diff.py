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
