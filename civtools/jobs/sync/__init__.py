"""`sync`: hunting desyncs, one call for each of its commands."""

import civtools.jobs.diff.save_state  # noqa: F401 (it registers saves as a state format)
