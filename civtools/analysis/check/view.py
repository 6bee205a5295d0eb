"""The findings of a check as a document."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from civtools.analysis.check.findings import FindingGroup, Findings, group_findings
from civtools.common.path_syntax import ROOT
from civtools.common.wording import join_and, pluralize, shorten_names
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
    Text,
    Tone,
    code,
)
from civtools.output.result import view
from civtools.validation.codes import CODES, SEVERITIES, Severity
from civtools.validation.finding import Finding

_TONES: dict[Severity, Tone] = {"error": "error", "warning": "warning", "note": ""}
_NOT_CHECKED_CODES = ("lone-map", "not-opened")
_UNNAMED = "saved game"


@view
def _findings(findings: Findings) -> Document:
    yield from verdict_blocks(findings)
    if findings.files <= 1:
        yield from finding_blocks(findings.notable)
    else:
        by_file: dict[str | None, list[Finding]] = defaultdict(list)
        for finding in findings.notable:
            by_file[finding.file].append(finding)
        names = short_names(save.file for save in findings.checked)
        for file, found in by_file.items():
            yield from save_section(names[file], found)
    yield checked_saves(findings)


def verdict_blocks(findings: Findings) -> Document:
    """Yield the verdict in one line, followed by a count of anything that was not checked."""
    codes = Counter(finding.code for finding in (*findings, *findings.ignored))
    unchecked = sum(codes[each] for each in _NOT_CHECKED_CODES)
    totals = _totals(findings.notable)
    tone: Tone
    if findings.errors:
        damaged = "damaged" if findings.files == 1 else f"{findings.damaged:,} damaged"
        verdict, tone = f"{damaged} ({totals})", "error"
    elif findings.count_severity("warning"):
        verdict, tone = f"no errors, {totals}", "warning"
        if findings.strict:
            verdict, tone = f"failed the strict check ({totals})", "error"
    else:
        scope = " in the SVE" if findings.files == 1 and codes["no-map"] else ""
        problems = "no other problems" if findings.ignored else "no problems"
        verdict, tone = f"{problems} found{scope}" + (f" ({totals})" if totals else ""), "good"
    if findings.ignored:
        verdict += f"; {pluralize(len(findings.ignored), 'finding')} ignored"
    if findings.files == 1:
        yield titled(findings.checked[0].file, "not checked" if unchecked else verdict, tone)
        return
    yield Headline(f"{pluralize(findings.files - unchecked, 'save')} checked: {verdict}", tone)
    gaps = {"other file": unchecked, "missing MAP": codes["no-map"]}
    if counts := [pluralize(count, noun) for noun, count in gaps.items() if count]:
        yield Notice(f"Not checked: {join_and(counts)}.")


def _totals(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(pluralize(counts[each], each) for each in SEVERITIES if counts[each])


def titled(file: str | None, verdict: str, tone: Tone) -> Headline:
    """Return a headline about one save, which starts with its file name if it has one."""
    if file is None:
        return Headline(verdict[:1].upper() + verdict[1:], tone)
    return Headline([code(short_names([file])[file]), ": ", verdict], tone)


def save_section(name: str | None, findings: Sequence[Finding]) -> Document:
    """Yield one save's findings under its name, if it has any."""
    if findings:
        yield Section(code(name), finding_blocks(findings))


def finding_blocks(findings: Iterable[Finding]) -> Document:
    """Yield one save's findings in groups, with the members of the groups collapsed."""
    groups = group_findings(findings)
    if groups:
        yield List([group_item(group) for group in groups])
    yield from grouped_findings(groups)


def grouped_findings(groups: Iterable[FindingGroup]) -> Document:
    """Yield a collapsed list of the findings that some groups only count."""
    if others := [finding for group in groups for finding in group.others]:
        yield Details("Grouped findings", [List(map(finding_item, others))])


def finding_item(finding: Finding) -> Item:
    """Return one finding as an item of a list."""
    return group_item(FindingGroup(finding, []))


def group_item(group: FindingGroup, reason: str | None = None) -> Item:
    """Return a group as an item of a list. `reason` says why it cannot be repaired."""
    lead = group.lead
    places = [place for finding in (lead, *group.others) for place in finding.places]
    label = Span(f"{group.severity.title()}:", _TONES[group.severity])
    lines = [location(lead.code, lead.path), *group_lines(group)]
    if reason:
        lines.append(f"Not repaired: {reason}.")
    return Item([label, " ", Span(f"{lead.message}.", places=places)], lines)


def location(finding_code: str, path: str) -> Text:
    """Return the line that has a finding's code and path."""
    name = Span(finding_code, "muted", is_code=True)
    if path == ROOT:
        return name
    return [name, Span(" at ", "muted"), Span(path, "muted", is_code=True, path=path)]


def group_lines(group: FindingGroup) -> list[Text]:
    """Return the lines that count the other findings of a group."""
    if not group.others:
        return []
    if group.others[0].cause is None:
        return [f"There are {len(group.others):,} more findings like this."]
    counts = Counter((each.severity, each.code) for each in group.others)
    lines: list[Text] = ["This is the likely cause of:"]
    for (severity, name), count in counts.items():
        meaning = CODES[name][1].replace("`", "")
        lines.append([f"{pluralize(count, severity)} (", code(name), f"): {meaning}"])
    return lines


def checked_saves(findings: Findings) -> Details:
    """Return a collapsed section with each save's game and the version of civtools."""

    def blocks() -> Document:
        names = short_names(save.file for save in findings.checked)
        yield List([[code(names[file]), f": {game}"] for file, game in findings.checked])
        yield version_line("Checked")

    return Details("Checked saves", blocks())


def version_line(verb: str) -> Paragraph:
    """Return a line such as "Checked with civtools 1.0.", for a report that will be posted."""
    # This import is slow, and only a collapsed section needs it.
    from importlib import metadata

    try:
        return Paragraph(f"{verb} with civtools {metadata.version('civtools')}.", "muted")
    except metadata.PackageNotFoundError:
        return Paragraph(f"{verb} with civtools.", "muted")


def short_names(files: Iterable[str | None]) -> dict[str | None, str]:
    """Map file names to names without their shared folders, which a report should not reveal."""
    named = [file for file in files if file]
    _, paths = shorten_names(named)
    names: dict[str | None, str] = {None: _UNNAMED}
    names.update(zip(named, (path.as_posix() for path in paths), strict=True))
    return names
