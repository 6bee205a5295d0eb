"""Auditing all the saves of a folder or a zip."""

from pathlib import Path
from typing import Any, NamedTuple

from civtools.analysis.audit.audit import Audit, audit_save
from civtools.common.errors import CivError
from civtools.common.results import as_text, plain
from civtools.common.wording import counted
from civtools.model.loading import load_quietly
from civtools.model.save import Save
from civtools.storage.finding import find_saves, no_saves_in


class Audits(NamedTuple):
    """The audits of several saves. `refused` has the files that got none, with the cause."""

    saves: list[Audit]
    refused: dict[str, str]

    @property
    def impossible(self) -> list[Audit]:
        """The audits of the saves that play cannot have made."""
        return [audit for audit in self.saves if audit.impossible]

    @property
    def verdict(self) -> str:
        """The results, counted."""
        clean = sum(not audit.findings for audit in self.saves)
        unusual = len(self.saves) - clean - len(self.impossible)
        verdict = (
            f"{counted(len(self.saves), 'save')} audited: {len(self.impossible)} impossible, "
            f"{unusual} only unusual, {clean} with no trace of an edit."
        )
        if self.refused:
            verdict += f" {len(self.refused)} more could not be audited."
        return verdict

    def to_json(self) -> dict[str, Any]:
        """Give the audits and the refused files as JSON data."""
        return {"saves": plain(self.saves), "refused": self.refused}

    def __str__(self) -> str:
        lines = [f"{audit.file}: {audit.verdict}" for audit in self.saves]
        lines += [f"{file} was not audited: {cause}" for file, cause in self.refused.items()]
        return as_text(*lines, self.verdict)


def audit_place(place: Path, earlier: Save | None) -> Audits:
    """Audit each save in a place, against one earlier save or alone.

    No save is held against another of the place: an edited one would make an honest one look false.
    """
    audits = Audits([], {})
    for file in find_saves(place):
        try:
            audits.saves.append(audit_save(load_quietly(file), earlier))
        except CivError as error:
            audits.refused[str(file)] = error.cause
    if not audits.saves and not audits.refused:
        raise no_saves_in(place)
    return audits
