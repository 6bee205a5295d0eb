"""The output of `forecast`."""

import civtools
from tests.support import assert_output


def test_output(here):
    assert_output(
        "forecast",
        "forecast DEMO.SVE",
        "forecast DEMO.SVE Athens",
        "forecast DEMO.SVE Egyptians",
        "forecast DEMO.SVE --all",
        "forecast DEMO.SVE --csv",
        "forecast DEMO.SVE Atlantis",
    )


def test_stale_counters_and_warnings(here, demo):
    edits = ["Greeks.city_count=4", "Chinese.city_count=0", "Chinese.unit_count=0"]
    edits.append("civs.3.unit_count=1")
    civtools.patch(demo, edits, raw=True).after.write("STALE.SVE", force=True)
    assert_output("forecast-stale", "forecast STALE.SVE", "forecast STALE.SVE Athens")
