"""One tree of differences, for saves, JSON and raw bytes."""
