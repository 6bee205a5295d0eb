"""Applying the same edits to many saves."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

from civtools.changes.diff import Change
from civtools.common.errors import CivError, FileName
from civtools.common.files import FileNames, os_errors, paths_of
from civtools.common.processes import Tracker, map_saves
from civtools.common.wording import join_some, pluralize, shorten_names
from civtools.editing.patch.edits import Edit, Edits, as_edits
from civtools.editing.patch.patch import patch
from civtools.editing.sheets.sheet import Sheet
from civtools.output.document import Document, Headline, Notice, Span, Table, Text, code
from civtools.output.result import Result, view
from civtools.save import Save, load_quietly
from civtools.storage.discovery import (
    holds_saves,
    locate,
    no_saves_in,
    saves_in_argument,
    zip_around,
)
from civtools.storage.names import is_backup, suffix_of
from civtools.storage.pair import Contents, Origin
from civtools.storage.writer import replace_in_zip
from civtools.storage.written import Written

# Each takes about 100 KB of memory until the zip is written.
_SAVES_PER_ZIP_WRITE = 100
_DAMAGED_MAP = "The MAP is damaged. Its bytes were kept, but not used."


class PatchedSave(NamedTuple):
    """What became of one save. With an `error`, nothing was written.

    size: the number of changed fields, which `changes` lists.
    """

    file: str
    size: int = 0
    changes: Sequence[Change] = ()
    skipped: Sequence[str] = ()
    remarks: Sequence[str] = ()
    written: Written = Written([], [])
    error: CivError | None = None

    @property
    def cause(self) -> str | None:
        """Why the save failed, without its name."""
        return str(self.error).removeprefix(f"{self.file}: ") if self.error else None

    def to_json(self) -> dict[str, Any]:
        """Return the result as JSON data."""
        return {
            "file": self.file,
            "changes": [change.to_json() for change in self.changes],
            "skipped": list(self.skipped),
            "error": self.cause,
            "error_code": self.error and self.error.code,
            "notes": list(self.remarks),
            **self.written.to_json(),
        }


class Patched(Result, list[PatchedSave]):
    """The results of `patch_all`, one for each save."""

    @property
    def failed(self) -> list[PatchedSave]:
        """The saves that were not patched."""
        return [save for save in self if save.error]

    def to_json(self) -> dict[str, Any]:
        """Return the saves as JSON data."""
        return {"saves": [save.to_json() for save in self]}


@view
def _patched(saves: Patched) -> Document:
    _, paths = shorten_names([save.file for save in saves])
    names = {save.file: path.as_posix() for save, path in zip(saves, paths, strict=True)}
    changed, failed = sum(save.size > 0 for save in saves), len(saves.failed)
    counts = {"changed": changed, "unchanged": len(saves) - changed - failed, "failed": failed}
    totals = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count)
    yield Headline(f"{pluralize(len(saves), 'save')}: {totals}")
    files_by_notice = defaultdict(list)
    for save in saves:
        notices = [*(f"Skipped {each}" for each in save.skipped), *save.remarks]
        for notice in (*notices, *save.written.warnings):
            files_by_notice[notice].append(names[save.file])
    for notice, files in files_by_notice.items():
        yield Notice(
            f"{'All saves' if len(files) == len(saves) else join_some(files, 3)}: {notice}"
        )
    rows = [[code(names[save.file]), *_cells(save)] for save in saves]
    yield Table(("Save", "Changes", "Skipped", "Result"), rows)


def _cells(save: PatchedSave) -> list[Text]:
    if save.error:
        return [None, None, Span(f"failed: {save.cause}", "error")]
    written = save.written
    if not written.files:
        result = "not written"
    elif not written.changed:
        result = "already up to date"
    else:
        result = f"written; backup {written.backups[0].name}" if written.backups else "written"
    return [save.size, len(save.skipped) or None, result]


class Batch(NamedTuple):
    """Edits for many saves, and where the results go. See `patch_all`."""

    edits: Sequence[Edit | Sheet]
    output: Path | None = None
    in_place: bool = False
    force: bool = False
    raw: bool = False
    skip_missing: bool = False
    keeps_changes: bool = True

    def run(
        self, places: Sequence[Path], processes: int, track: Tracker | None = None
    ) -> tuple[Iterator[PatchedSave], int]:
        """Return an iterator that patches the saves in some places, and the number of saves."""
        if self.output and self.in_place:
            raise CivError("give an output folder or patch in place, not both", "bad-argument")
        if self.output and (suffix_of(self.output.name) or self.output.is_file()):
            cause = "the output for several saves must be a folder"
            raise CivError(cause, "bad-name", file=self.output)
        jobs = _find_jobs(places, self.output)
        # Each write replaces the whole zip, so the saves in one cannot be written side by side.
        if self.in_place and any(zip_around(job.file) for job in jobs):
            results = chain.from_iterable(map(self._patch_together, _groups(jobs)))
            return iter(track(results, len(jobs))) if track else results, len(jobs)
        return map_saves(self._patch_one, jobs, processes, track), len(jobs)

    def _patch_one(self, job: _Job) -> PatchedSave:
        try:
            result, after = self._edit(job)
            return result._replace(written=self._write(after, job))
        except CivError as error:
            return _failure(job.file, error)

    def _patch_together(self, jobs: list[_Job]) -> list[PatchedSave]:
        """Patch some saves in place. Several are in one folder of a zip, which is written once."""
        if len(jobs) == 1:
            return [self._patch_one(jobs[0])]
        results: dict[Path, PatchedSave] = {}
        writes: dict[Path, tuple[Origin, Contents]] = {}
        for job in jobs:
            try:
                results[job.file], after = self._edit(job)
                assert after.origin
                writes[job.file] = after.origin, Contents(after.sve_bytes(), after.map_bytes())
            except CivError as error:
                results[job.file] = _failure(job.file, error)
        try:
            all_written = replace_in_zip(list(writes.values())) if writes else []
            for file, written in zip(writes, all_written, strict=True):
                results[file] = results[file]._replace(written=written)
        except CivError as error:
            results |= {file: _failure(file, error) for file in writes}
        return list(results.values())

    def _edit(self, job: _Job) -> tuple[PatchedSave, Save]:
        if job.error:
            raise job.error
        save = load_quietly(job.file)
        edited = patch(save, self.edits, raw=self.raw, skip_missing=self.skip_missing)
        changes = edited.diff.changes
        remarks = [*edited.remarks, *([_DAMAGED_MAP] if save.damaged_map else [])]
        kept = changes if self.keeps_changes else ()
        return PatchedSave(str(job.file), len(changes), kept, edited.skipped, remarks), edited.after

    def _write(self, save: Save, job: _Job) -> Written:
        if self.output is None:
            return save.write_in_place() if self.in_place else Written([], [])
        target = self.output / job.name
        with os_errors(target.parent, "create it"):
            target.parent.mkdir(parents=True, exist_ok=True)
        return save.write(target, force=self.force)


def _failure(file: Path, error: CivError) -> PatchedSave:
    # The traceback would keep the save in memory.
    return PatchedSave(str(file), error=copy(error))


def _groups(jobs: Sequence[_Job]) -> Iterator[list[_Job]]:
    """Yield neighboring saves in one folder of a zip together, and any other save alone."""

    def container(job: _Job) -> Path:
        is_in_zip = not job.error and zip_around(job.file.parent) and not is_backup(job.file.name)
        return job.file.parent if is_in_zip else job.file

    for _, neighbors in groupby(jobs, container):
        while group := list(islice(neighbors, _SAVES_PER_ZIP_WRITE)):
            yield group


def patch_all(
    places: FileNames,
    edits: Edits,
    *,
    output: FileName | None = None,
    in_place: bool = False,
    force: bool = False,
    raw: bool = False,
    skip_missing: bool = False,
    processes: int = 1,
    track: Tracker | None = None,
) -> Patched:
    """Patch each save in some files, folders and zips. One failure does not stop the others.

    The results are written to the `output` folder, under the same relative names, or `in_place`
    with backups. With neither, nothing is written. `raw` and `skip_missing` are as for `patch`.
    `track` can wrap the results, given their number, in a progress bar.
    """
    folder = None if output is None else Path(output)
    batch = Batch(list(as_edits(edits)), folder, in_place, force, raw, skip_missing)
    results, _ = batch.run(paths_of(places), processes, track)
    return Patched(results)


class _Job(NamedTuple):
    """A save with its name in the output folder, or a place that has no save."""

    file: Path
    name: Path = Path()
    error: CivError | None = None


def _find_jobs(places: Sequence[Path], output: Path | None) -> list[_Job]:
    """Return each save once, however it is named. Earlier results in `output` are skipped."""
    if not places:
        raise CivError("nothing to patch", "bad-argument", hint="give a save, a folder or a zip")
    jobs: dict[str, _Job] = {}
    root = _common_folder(places)
    for place in places:
        try:
            for file in _saves_in(place, output, is_alone=len(places) == 1):
                name = Path(os.path.abspath(file))
                name = name.relative_to(root or name.anchor)
                jobs.setdefault(os.path.realpath(file), _Job(file, name))
        except CivError as error:
            if len(places) == 1:
                raise
            jobs[os.path.realpath(place)] = _Job(place, error=error)
    return list(jobs.values())


def _saves_in(place: Path, output: Path | None, is_alone: bool) -> list[Path]:
    files = saves_in_argument(place, is_alone)
    if files == [place]:
        # A save can be named by either of its files.
        with suppress(CivError):
            return [locate(place).path]
    if output and not place.resolve().is_relative_to(results := output.resolve()):
        files = [file for file in files if not file.resolve().is_relative_to(results)]
    if not files:
        raise no_saves_in(place)
    return files


def _common_folder(places: Sequence[Path]) -> Path | None:
    """Return the deepest folder or zip that holds all places, or None if they share no drive."""
    folders = [os.path.abspath(place if _is_container(place) else place.parent) for place in places]
    try:
        return Path(os.path.commonpath(folders))
    except ValueError:
        return None


def _is_container(place: Path) -> bool:
    try:
        return holds_saves(place)
    except CivError:
        return False
