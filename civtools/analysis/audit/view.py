"""The audit of one save, or of several, as a document."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from civtools.analysis.audit.audit import Audit, Audits, Refusal
from civtools.analysis.audit.rule import AuditFinding, Need
from civtools.analysis.audit.wording import LIBRARY_BUG_NOTE, divergence_note, skipped_notes
from civtools.analysis.check.view import location, short_names, titled, version_line
from civtools.common.wording import join_and, pluralize
from civtools.output.document import (
    Details,
    Document,
    Headline,
    Item,
    List,
    Notice,
    Paragraph,
    Section,
    Span,
    Table,
    Text,
    Tone,
    code,
)
from civtools.output.result import view
from civtools.output.text import LiveDocument, LiveTable

_COLUMNS = ("Save", "Result")


@view
def _audit(audit: Audit) -> Document:
    yield titled(audit.file, verdict(audit), _tone(audit))
    yield from audit_blocks(audit)
    yield from _skipped_counts(audit.skipped.values())
    yield Details("Audit details", _details([audit]))


@view
def _audits(audits: Audits) -> Document:
    names = short_names([*(audit.file for audit in audits.saves), *audits.refused])
    results: list[Audit | Refusal] = [*audits.saves, *map(Refusal._make, audits.refused.items())]
    yield _headline(audits)
    yield Table(_COLUMNS, [_row(result, names) for result in results])
    yield from _findings(audits, names)


def live_audits(
    files: Sequence[Path], results: Iterable[Audit | Refusal], audits: Audits
) -> LiveDocument:
    """Yield each file's result as it arrives, and collect them in `audits`."""
    names = short_names(map(str, files))

    def rows() -> Iterator[list[Text]]:
        for result in results:
            audits.include(result)
            yield _row(result, names)

    yield LiveTable(Table(_COLUMNS, [[code(name), ""] for name in names.values()]), rows())
    yield _headline(audits)
    yield from _findings(audits, names)


def _row(result: Audit | Refusal, names: Mapping[str | None, str]) -> list[Text]:
    if isinstance(result, Refusal):
        return [code(names[result.file]), Span(f"not audited: {result.cause}", "error")]
    return [code(names[result.file]), Span(verdict(result), _tone(result))]


def _findings(audits: Audits, names: Mapping[str | None, str]) -> Document:
    for audit in audits.saves:
        if blocks := list(audit_blocks(audit)):
            yield Section(code(names[audit.file]), blocks)
    needs = Counter(
        need for audit in audits.saves for need in dict.fromkeys(audit.skipped.values())
    )
    for need, count in needs.items():
        text = f"Some rules were skipped for {pluralize(count, 'save')} because {need.value}."
        yield Notice(text, "muted")
    yield Details("Audit details", _details(audits.saves))


def verdict(audit: Audit) -> str:
    """Return the result in words that can be quoted alone. They never call a save genuine."""
    impossible = len(audit.impossible)
    unusual = len(audit.findings) - impossible
    if impossible:
        counts = f"{impossible} impossible, {unusual} unusual" if unusual else ""
        text = f"impossible in normal play ({counts or pluralize(impossible, 'finding')})"
    elif unusual:
        text = f"unusual, but not impossible ({pluralize(unusual, 'finding')})"
    else:
        text = "no trace of an edit" + (" since the earlier save" if audit.inherited else "")
    if audit.hit_library_bug:
        return f"{text}; corrupted by the Great Library bug"
    if audit.damaged and audit.findings:
        return f"{text}; it is damaged, and damage can look like an edit"
    return text


def _tone(audit: Audit) -> Tone:
    if audit.impossible:
        return "error"
    return "warning" if audit.findings else "good"


def _headline(audits: Audits) -> Headline:
    clean = sum(not audit.findings for audit in audits.saves)
    counts = {
        "impossible": len(audits.impossible),
        "unusual": len(audits.saves) - clean - len(audits.impossible),
        "with no trace of an edit": clean,
    }
    text = f"{pluralize(len(audits.saves), 'save')} audited"
    if audits.saves:
        text += ": " + ", ".join(f"{count} {label}" for label, count in counts.items() if count)
    if audits.refused:
        text += f"; {len(audits.refused)} not audited"
    return Headline(text)


def audit_blocks(audit: Audit) -> Document:
    """Yield one save's findings, the notes that qualify them, and its inherited findings."""
    if audit.findings:
        yield List([finding_item(finding) for finding in audit.findings])
    if audit.hit_library_bug:
        yield Notice(LIBRARY_BUG_NOTE)
    if audit.divergence:
        yield Notice(divergence_note(audit.divergence))
    if audit.inherited:
        count = pluralize(len(audit.inherited), "finding")
        yield Notice(f"Not counted: {count} inherited from the earlier save.", "")
        yield Details("Findings from the earlier save", [List(map(finding_item, audit.inherited))])


def finding_item(finding: AuditFinding) -> Item:
    """Return one finding as an item of a list."""
    tone: Tone = "error" if finding.grade == "impossible" else "warning"
    text: Text = [Span(f"{finding.grade.title()}:", tone), " ", finding.message]
    return Item(text, [location(finding.code, finding.path)])


def _skipped_counts(needs: Iterable[Need]) -> Document:
    for need, count in Counter(needs).items():
        yield Notice(f"Skipped {pluralize(count, 'rule')} because {need.value}.", "muted")


def _details(audits: Sequence[Audit]) -> Document:
    """Yield the codes of the skipped rules, and the version of civtools."""
    names = short_names(audit.file for audit in audits)
    saves_by_note: dict[str, list[str]] = {}
    for audit in audits:
        for note in skipped_notes(audit.skipped):
            saves_by_note.setdefault(note, []).append(names[audit.file])
    for note, saves in saves_by_note.items():
        yield Paragraph(note if len(saves) == len(audits) else f"{join_and(saves)}: {note}")
    yield version_line("Audited")
