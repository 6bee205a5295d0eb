"""The output of `history`."""

from tests.support import assert_output


def test_output(here):
    assert_output("history", "history DEMO.SVE", "history DEMO.SVE --since 1AD --csv")
