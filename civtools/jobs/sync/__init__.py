"""`sync`: hunting desyncs, one call for each of its commands."""

import civtools.analysis.diff.save_state  # noqa: F401 (it registers saves as a state format)
