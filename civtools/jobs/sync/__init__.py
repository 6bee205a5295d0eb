"""`sync`: hunting desyncs, one call for each of its commands."""
