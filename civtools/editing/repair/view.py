"""A repair as a document."""

from civtools.analysis.check.findings import FindingGroup, group_findings
from civtools.analysis.check.view import (
    group_item,
    group_lines,
    grouped_findings,
    location,
    titled,
)
from civtools.common.wording import pluralize
from civtools.editing.repair.repair import Repaired
from civtools.output.document import Document, Headline, Item, List, Notice, Section, Tone
from civtools.output.result import view


@view
def _repaired(repaired: Repaired) -> Document:
    yield headline(repaired)
    fixed = group_findings(repaired.mended)
    remaining = group_findings(finding for finding, _ in repaired.left)
    if fixed:
        yield Section("Repaired", [List([_repaired_item(group) for group in fixed])])
    if remaining:
        items = [group_item(group, repaired.reason_for(group)) for group in remaining]
        yield Section("Remaining", [List(items)])
    yield from grouped_findings([*fixed, *remaining])
    # The old values of a misread SVE are garbage, so a diff with them would mean nothing.
    if repaired.has_changes and not repaired.was_misread:
        yield Section("Changes", repaired.diff.to_document())
    yield from map(Notice, repaired.notes)


def headline(repaired: Repaired) -> Headline:
    """Return the outcome of a repair in one line."""
    fixed = f"{pluralize(len(repaired.mended), 'problem')} repaired"
    tone: Tone = "good"
    if repaired.damaged:
        verdict, tone = f"still damaged ({fixed}, {len(repaired.left):,} left)", "error"
    elif repaired.left:
        verdict, tone = f"{fixed}, {pluralize(len(repaired.left), 'warning')} left", "warning"
    elif repaired.mended:
        verdict = f"{fixed}, none left"
    else:
        verdict = "restored" if repaired.has_changes else "nothing to repair"
    if not repaired.after.has_map and not repaired.damaged:
        verdict += " in the SVE (there is no MAP)"
    path = repaired.before.path
    return titled(str(path) if path else None, verdict, tone)


def _repaired_item(group: FindingGroup) -> Item:
    lead = group.lead
    return Item(f"{lead.message}.", [location(lead.code, lead.path), *group_lines(group)])
