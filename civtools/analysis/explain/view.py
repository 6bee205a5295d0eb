"""An explanation as a document."""

from collections import Counter
from collections.abc import Iterator

from civtools.analysis.explain.explanation import Explanation
from civtools.analysis.explain.mismatch import Mismatch, step_name, value_text
from civtools.common.wording import join_some, pluralize
from civtools.output.document import (
    Details,
    Document,
    Fields,
    Headline,
    List,
    Notice,
    Paragraph,
    Section,
    Span,
    Table,
    Text,
)
from civtools.output.result import view

_PATHS_SHOWN = 5


@view
def _explanation(explanation: Explanation) -> Document:
    yield Headline(explanation.headline, "good" if explanation.exact else "strong")
    if explanation.turns_between:
        yield Notice("Only two saves of the same turn can be checked byte for byte.", "muted")
    yield loss_table(explanation)
    yield from further_sections(explanation)


def loss_table(explanation: Explanation) -> Table:
    """Return the claims about each lost city. With turns in between, each has its certainty."""
    columns = ["City", "What happened", *(["Certainty"] if explanation.turns_between else [])]
    rows = []
    for loss in (*explanation.captures, *explanation.destroyed):
        name: Text = Span(loss.name, civ=loss.owner, places=[loss.position])
        for claim in loss.claims:
            rows.append([name, claim.text, claim.certainty][: len(columns)])
            name = None
    return Table(columns, rows)


def further_sections(explanation: Explanation) -> Iterator[Section | Details]:
    """Yield the mismatch with the replay, and the changes other than the lost cities."""
    if explanation.departs:
        yield Section("First mismatch", list(_mismatch(explanation, explanation.departs)))
    if explanation.impossible:
        messages = [Span(finding.message, "error") for finding in explanation.impossible]
        yield Section("Impossible in play", [List(messages)])
    if explanation.accounted:
        rows = [[claim.text, claim.certainty] for claim in explanation.accounted]
        yield Details("Changes that the captures explain", [Table(("Change", "Certainty"), rows)])
    if explanation.ordinary:
        counts = Counter(change.section for change in explanation.ordinary)
        tally = ", ".join(f"{section} {count:,}" for section, count in counts.items())
        changes = pluralize(counts.total(), "other change")
        yield Section("Not examined", [List([f"{changes}, from play or from edits: {tally}"])])


def _mismatch(explanation: Explanation, mismatch: Mismatch) -> Document:
    step = "none writes this field"
    if mismatch.step:
        step = step_name(mismatch.step, mismatch.writeup_steps)
    if mismatch.city is not None and len(explanation.captures) > 1:
        step += f", at {explanation.before.cities[mismatch.city].title}"
    rows: list[tuple[str, Text]] = [
        ("Step", step),
        ("Field", Span(mismatch.path, is_code=True, path=mismatch.path)),
        ("Expected", value_text(mismatch.expected)),
        ("Found", value_text(mismatch.found)),
    ]
    if mismatch.other_paths:
        rows.append(("Also different", join_some(mismatch.other_paths, _PATHS_SHOWN)))
    yield Fields(rows)
    if explanation.fits_writeup:
        yield Paragraph("The write-up's rules would match the second save exactly.")
