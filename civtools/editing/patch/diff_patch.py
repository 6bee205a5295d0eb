"""Writing the differences between two saves as a patch file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from civtools.analysis.diff.masks import copies_without_ignored
from civtools.analysis.diff.saves import diff_saves
from civtools.analysis.diff.selection import Selection
from civtools.changes.diff import Change, by_section
from civtools.common.errors import CivError
from civtools.common.wording import pluralize, printable
from civtools.editing.patch.draft import Draft
from civtools.editing.patch.edits import Edit
from civtools.editing.patch.patch_file import VERSION, format_edit, version_line
from civtools.editing.patch.patcher import apply_patch, find_culprit
from civtools.editing.patch.raw_edits import raw_edits
from civtools.editing.patch.readable_edits import readable_edits
from civtools.output.document import Document, Preformatted
from civtools.output.result import Result, view
from civtools.save import Save, SaveLike, opened

# A section with more remaining differences than this is only counted.
_FEW_DIFFERENCES = 6
_MOST_REFUSALS = 40


@dataclass(frozen=True)
class Patch(Result):
    """The edits that turn one save into another. `patch` accepts it, and `text` is its file.

    sections: the edits in order, under titles.
    omitted: the differences that no edit expresses.
    """

    sections: Sequence[tuple[str, Sequence[Edit]]]
    omitted: Sequence[str]
    raw: bool

    def __iter__(self) -> Iterator[Edit]:
        return (edit._replace(needs_raw=self.raw) for _, edits in self.sections for edit in edits)

    @property
    def equal(self) -> bool:
        """Whether the saves do not differ in any selected field."""
        return not self.sections and not self.omitted

    @property
    def text(self) -> str:
        """The contents of the patch file."""
        lines = [version_line(self.raw)]
        for title, edits in self.sections:
            lines += ["", f"# {title}"] if title else []
            lines += map(format_edit, edits)
        if self.omitted:
            lines += [
                "",
                "# Not included, and still different after these edits:",
                *(f"#   {printable(each)}" for each in self.omitted),
            ]
        return "\n".join([*lines, ""])

    def to_json(self) -> dict[str, Any]:
        """Return the edits as the lines of a patch file, and what is omitted."""
        edits = [format_edit(edit) for edit in self]
        return {"version": VERSION, "raw": self.raw, "edits": edits, "omitted": list(self.omitted)}


@view
def _patch(patch: Patch) -> Document:
    yield Preformatted(patch.text.splitlines())


def diff_patch(
    old: SaveLike,
    new: SaveLike,
    ignore: Sequence[str] = (),
    *,
    raw: bool = False,
    only: Sequence[str] = (),
    civ: Sequence[str | int] = (),
) -> Patch:
    """Return the edits that turn one save into another. The other arguments are those of `diff`.

    By default, these are edits that a person would type, which can be applied to other games too.
    With `raw`, they set every field that differs, and give exactly the new save from the old one.
    """
    with opened(old) as before, opened(new) as after:
        before, after = copies_without_ignored(before, after, ignore)
    selection = Selection(before, after, only, civ)
    if raw:
        return _raw_patch(before, after, selection)
    return _readable_patch(before, after, selection)


def _raw_patch(old: Save, new: Save, selection: Selection) -> Patch:
    if old.edition is not new.edition:
        cause = f"a raw patch needs saves of one edition, not {old.edition} and {new.edition}"
        raise CivError(cause, "bad-argument")
    edits = raw_edits(old, new, selection)
    return Patch([("", edits)] if edits else [], _map_differences(old, new), raw=True)


def _map_differences(old: Save, new: Save) -> list[str]:
    if (old.has_map and new.has_map) or old.map_bytes() == new.map_bytes():
        return []
    return ["The map, because a save's MAP is missing or damaged"]


def _readable_patch(old: Save, new: Save, selection: Selection) -> Patch:
    draft = readable_edits(old, new, selection)
    result = _apply_valid_edits(old, draft)
    sections = [
        (title, list(edits)) for title, edits in groupby(draft.made, key=draft.made.__getitem__)
    ]
    omitted = [f"{format_edit(edit)} ({reason})" for edit, reason in draft.refused.items()]
    if rest := omitted[_MOST_REFUSALS:]:
        omitted[_MOST_REFUSALS:] = [f"{len(rest):,} more edits that would be refused"]
    remaining = selection.narrow(diff_saves(result, new)).changes
    omitted += [*_map_differences(old, new), *_describe_remaining(remaining)]
    return Patch(sections, omitted, raw=False)


def _apply_valid_edits(old: Save, draft: Draft) -> Save:
    """Apply a draft's edits as `patch` would, and withdraw those that make the patch fail.

    Some rules are checked only after the last edit, such as that the player still has a city.
    """
    while True:
        edits = list(draft.made)
        try:
            return apply_patch(old, edits).after
        except CivError as error:
            culprit = find_culprit(old, edits, error, raw=False)
            del draft.made[culprit]
            draft.refused[culprit] = error.problem


def _describe_remaining(changes: Sequence[Change]) -> Iterator[str]:
    for section, group in by_section(changes):
        found = list(group)
        if len(found) > _FEW_DIFFERENCES:
            yield f"{section}: {pluralize(len(found), 'difference')}, such as {found[0].path}"
        else:
            yield from (change.path_and_values for change in found)
