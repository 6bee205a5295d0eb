"""Diffing two trimmed documents under the options of a comparison."""

from civtools.common.changes import Change, Diff
from civtools.common.path_syntax import escape, split_path
from civtools.desync.compare_options import CompareOptions
from civtools.desync.diff.documents import DiffOptions, diff_documents
from civtools.desync.formats.document_building import ORDER
from civtools.desync.formats.document_paths import select
from civtools.desync.formats.trimming import Trimmed

_ORDER_STEP = escape(ORDER)


def diff_trimmed(
    before: Trimmed, after: Trimmed, options: CompareOptions, is_loose: bool, key_order: bool
) -> Diff:
    """Find the values that differ, with the records of lists paired."""
    key_fields = {}
    for path, field in options.keys:
        for side in (before, after):
            for _, records in select(side.value, split_path(path), is_loose):
                key_fields[id(records)] = field
    notes = []
    if not key_fields:
        notes = [f"The key {path}={field} matches nothing." for path, field in options.keys]
    diff_options = DiffOptions(key_fields, before.unordered | after.unordered, key_order, is_loose)
    changes = diff_documents(before.value, after.value, diff_options)
    if is_loose:
        changes = _without_implied_orders(changes)
    return Diff(changes=changes, notes=notes)


def is_of_order(change: Change) -> bool:
    """Tell whether a change is only of how the parts of an object take turns."""
    return change.path.rpartition(".")[2] == _ORDER_STEP


def _without_implied_orders(changes: list[Change]) -> list[Change]:
    """Drop the change of an object's order where one of its parts was added or removed."""
    resized = set()
    for change in changes:
        if change.kind in ("added", "removed") and not is_of_order(change):
            # A part stands one step below its object, or two if it is an item of a list.
            steps = split_path(change.path)
            resized |= {steps[:-1], steps[:-2]}
    return [
        change
        for change in changes
        if not (is_of_order(change) and split_path(change.path)[:-1] in resized)
    ]
