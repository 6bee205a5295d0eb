"""Game states of any kind, and the canonical form that checksums and diffs share."""
