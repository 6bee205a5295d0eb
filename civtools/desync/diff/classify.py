"""Where DeepDiff comes in. It needs seconds for whole states, so it is handed only the records
and values that pruning and pairing have left."""

from collections.abc import Mapping
from typing import Any

from civtools.desync.diff.changes import Kind

_KINDS: dict[str, Kind] = {
    "values_changed": "changed",
    "type_changes": "changed",
    "dictionary_item_added": "added",
    "dictionary_item_removed": "removed",
}


def classify(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Kind]:
    """How each key differs. Those that do not are left out."""
    if not old and not new:
        return {}
    from deepdiff import DeepDiff

    # Without the threshold, two dicts that share few keys count as one changed value.
    tree = DeepDiff(old, new, view="tree", threshold_to_diff_deeper=0)
    return {
        (level.up.t1_child_rel or level.up.t2_child_rel).param: _KINDS[report]
        for report, levels in tree.items()
        for level in levels
    }
