"""A report as a document, which is assembled from the views of its results."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from civtools.analysis.check.findings import Findings
from civtools.analysis.check.view import finding_blocks, verdict_blocks
from civtools.analysis.inspect.tables import CITIES, CIVS, DIPLOMACY
from civtools.analysis.inspect.view import diplomacy_table
from civtools.analysis.replay.view import all_steps, capture_summary
from civtools.analysis.report.groups import layer_for, steps_title
from civtools.analysis.report.report import Chapter, Report
from civtools.changes.view import diff_blocks
from civtools.output.document import Document, Headline, Notice, Paragraph, Section, Span, Table
from civtools.output.result import view
from civtools.save import Save

_CIV_COLUMNS = (
    *("name", "leader", "capital", "government", "rank"),
    *("cities", "population", "units", "advances", "treasury"),
)
_CITY_COLUMNS = (
    *("name", "owner", "position", "size", "food_surplus", "shield_surplus", "trade"),
    *("production", "buildings", "status"),
)
# Two saves that are many turns apart differ in thousands of fields.
_MAX_COLLAPSED_CHANGES = 1000


class Part(NamedTuple):
    """A titled part of a report. For a table of steps, `step_layers` has each row's map layer."""

    title: str
    blocks: Document
    step_layers: Sequence[str] = ()


@view
def _report(report: Report) -> Document:
    yield Headline(report.title)
    yield Paragraph(report.summary)
    yield from (Section(part.title, part.blocks) for part in change_parts(report))
    for index, chapter in enumerate(report.chapters):
        for part in chapter_parts(chapter, {}):
            yield Section(part.title + chapter_suffix(report, index), part.blocks)


def change_parts(report: Report) -> Iterator[Part]:
    """Yield what happened between a report's two games. A report on one game has no such parts."""
    if report.explanation is not None:
        yield Part("What happened", report.explanation.to_document())
    elif report.captures:
        summaries = (block for each in report.captures for block in capture_summary(each))
        yield Part("What happened", summaries)
    for capture in report.captures:
        layers = [layer_for(step) for step in capture.steps]
        yield Part(steps_title(capture, report.captures), all_steps(capture), layers)
    if report.diff is not None:
        blocks = list(diff_blocks(report.diff, _MAX_COLLAPSED_CHANGES))
        yield Part("Changes", [Paragraph("No changes."), *blocks] if report.diff.equal else blocks)


def chapter_suffix(report: Report, index: int) -> str:
    """Return the text that distinguishes the headings of a report's two games."""
    return "" if len(report.chapters) == 1 else (" before", " after")[index]


def chapter_parts(chapter: Chapter, city_changes: Mapping[int, str]) -> Iterator[Part]:
    """Yield the tables and analyses of one game. `city_changes` is keyed by the cities' slots."""
    save = chapter.scene.save
    civs = CIVS.to_table(CIVS.entries(save), _CIV_COLUMNS)
    yield Part("Civs", [civs, Paragraph("Rank 7 is the strongest.", "muted")])
    yield Part("Diplomacy", [diplomacy_table(DIPLOMACY.entries(save))])
    yield Part("Cities", [_city_table(save, city_changes)])
    if chapter.no_forecast:
        yield Part("Forecast", [Notice(chapter.no_forecast)])
    else:
        yield Part("Forecast", chapter.forecast.to_document())
    yield Part("History", chapter.history.to_document())
    yield Part("Check", _check_blocks(chapter.findings))


def _city_table(save: Save, changes: Mapping[int, str]) -> Table:
    entries = CITIES.entries(save)
    table = CITIES.to_table(entries, _CITY_COLUMNS)
    if not changes:
        return table
    rows = [
        [*row, Span(changes.get(entry.record.slot, ""), "warning")]
        for entry, row in zip(entries, table.rows, strict=True)
    ]
    return Table([*table.columns, "Change"], rows)


def _check_blocks(findings: Findings) -> Document:
    # Omit the file name, because a replayed game still has the name of the original save.
    unnamed = [each._replace(file=None) for each in findings.checked]
    yield from verdict_blocks(Findings(findings, unnamed))
    yield from finding_blocks(findings.notable)
