"""What a diff of two documents finds, and where, before similar differences are grouped."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from civtools.common.changes import Change, Kind
from civtools.common.path_syntax import ALL, escape, join_path
from civtools.desync.diff.hints import GENERATOR


class Location(NamedTuple):
    """Where a value lies in a document. The default is the root."""

    path: str = ""
    # The path with `*` for each record, which the same field of all records shares.
    pattern: str = ""
    # How many records the longest list or table on the way here has.
    records: int = 0
    # The path of the random generator that the value is a part of, if any.
    generator: str = ""

    def field(self, key: str) -> Location:
        """Step into the field of an object."""
        step = escape(key)
        path = join_path(self.path, step)
        generator = self.generator
        if not generator and GENERATOR.fullmatch(key):
            generator = path
        return Location(path, join_path(self.pattern, step), self.records, generator)

    def record(self, step: str, among: int) -> Location:
        """Step into one of the `among` records of a list or table."""
        path = join_path(self.path, step)
        pattern = join_path(self.pattern, ALL)
        return Location(path, pattern, max(self.records, among), self.generator)


class Difference(NamedTuple):
    """One change, or all the changed items of one list of plain values."""

    location: Location
    kind: Kind
    changes: Sequence[Change]
