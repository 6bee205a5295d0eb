"""Comparing the saves of two folders or zips by name."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from civtools.analysis.diff.diff import diff
from civtools.changes.diff import Diff, LazyList
from civtools.changes.view import diff_blocks
from civtools.common.errors import CivError, FileName
from civtools.common.processes import Tracker, map_saves
from civtools.common.wording import pluralize
from civtools.output.document import Details, Document, Headline, Section, Span, Table, Tone, code
from civtools.output.result import Result, view
from civtools.storage.discovery import find_saves, holds_saves, no_saves_in

Status = Literal["same", "different", "only_a", "only_b", "failed"]
_Comparer = Callable[[Path, Path], Diff]
_TONES: dict[Status, Tone] = {"same": "good", "failed": "error"}


class ComparedSave(NamedTuple):
    """A save's name, its file in each folder, and the number of changes or the cause of failure."""

    name: str
    a: Path | None
    b: Path | None
    status: Status = "failed"
    size: int = 0
    error: str | None = None


@dataclass(frozen=True)
class FolderDiff(Result):
    """The saves of two folders. To keep memory flat, `diff_of` compares a save again."""

    a: Path
    b: Path
    saves: list[ComparedSave]
    compare: _Comparer
    is_narrowed: bool

    @property
    def equal(self) -> bool:
        """Whether every save has a match, and was found to be the same."""
        return all(save.status == "same" for save in self.saves)

    @property
    def failed(self) -> list[ComparedSave]:
        """The saves that could not be compared."""
        return [save for save in self.saves if save.status == "failed"]

    def diff_of(self, save: ComparedSave) -> Diff:
        """Return a save's differences. An unmatched or failed save has none."""
        return self.compare(save.a, save.b) if save.size and save.a and save.b else Diff()

    def to_json(self) -> dict[str, Any]:
        """Return each save with its changes as JSON data."""
        saves = LazyList(len(self.saves), lambda: map(self._save_json, self.saves))
        return {"equal": self.equal, "saves": saves}

    def _save_json(self, save: ComparedSave) -> dict[str, Any]:
        files = {"a": save.a and str(save.a), "b": save.b and str(save.b)}
        result = {"status": save.status, "equal": save.status == "same", "error": save.error}
        changes = [change.to_json() for change in self.diff_of(save).changes]
        return {"name": save.name, **files, **result, "changes": changes}


@view
def _folder_diff(result: FolderDiff) -> Document:
    same = "no selected changes" if result.is_narrowed else "same"
    labels: dict[Status, str] = {
        "same": same,
        "different": "different",
        "only_a": f"only in {result.a}",
        "only_b": f"only in {result.b}",
        "failed": "not compared",
    }
    counts = Counter(save.status for save in result.saves)
    totals = ", ".join(
        f"{counts[each]:,} {label}" for each, label in labels.items() if counts[each]
    )
    yield Headline(f"{pluralize(len(result.saves), 'save')}: {totals}")

    def outcome(save: ComparedSave) -> Span:
        text = pluralize(save.size, "change") if save.size else labels[save.status]
        return Span(f"{text}: {save.error}" if save.error else text, _TONES.get(save.status, ""))

    yield Table(("Save", "Result"), [[code(save.name), outcome(save)] for save in result.saves])
    if counts["different"]:
        different = (save for save in result.saves if save.size)
        sections = (Section(code(s.name), diff_blocks(result.diff_of(s))) for s in different)
        yield Details("Changes", sections)


def diff_folders(
    old: FileName,
    new: FileName,
    ignore: Sequence[str] = (),
    *,
    only: Sequence[str] = (),
    civ: Sequence[str | int] = (),
    processes: int = 1,
    track: Tracker | None = None,
) -> FolderDiff:
    """Compare the saves that have the same name, in any letter case, in two folders or zips.

    `ignore`, `only` and `civ` are as for `diff`. `track` can wrap the results, given their number,
    in a progress bar.
    """
    a, b = Path(old), Path(new)
    in_a, in_b = _saves_by_name(a), _saves_by_name(b)
    pairs = []
    for key in sorted(in_a | in_b):
        name = (in_a[key].relative_to(a) if key in in_a else in_b[key].relative_to(b)).as_posix()
        pairs.append(ComparedSave(name, in_a.get(key), in_b.get(key)))
    compare = partial(diff, ignore=ignore, only=only, civ=civ)
    saves = list(map_saves(partial(_compare, compare), pairs, processes, track))
    return FolderDiff(a, b, saves, compare, is_narrowed=bool(ignore or only or civ))


def _saves_by_name(place: Path) -> dict[str, Path]:
    if not holds_saves(place):
        raise CivError(
            "this is not a folder or a zip, as the other side is", "bad-name", file=place
        )
    saves: dict[str, Path] = {}
    for file in find_saves(place):
        name = file.relative_to(place).as_posix().casefold()
        if name in saves:
            cause = f"{saves[name].name} and {file.name} differ only in letter case"
            raise CivError(cause, "bad-name", file=file.parent, hint="rename one")
        saves[name] = file
    if not saves:
        raise no_saves_in(place)
    return saves


def _compare(compare: _Comparer, save: ComparedSave) -> ComparedSave:
    if save.a is None or save.b is None:
        return save._replace(status="only_a" if save.a else "only_b")
    try:
        size = compare(save.a, save.b).size
    except CivError as error:
        return save._replace(error=str(error))
    return save._replace(status="different" if size else "same", size=size)
