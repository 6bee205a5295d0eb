"""The file format, for people who write their own readers and writers."""
