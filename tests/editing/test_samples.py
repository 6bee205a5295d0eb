"""`samples`."""

from tests.support import assert_output


def test_output(here):
    assert_output("samples", "samples demo", "samples demo")
