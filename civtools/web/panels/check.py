"""The Check panel: damage, the button that repairs it, and signs of editing."""

from civtools.analysis.audit.audit import audit
from civtools.analysis.check.check import check
from civtools.analysis.check.groups import grouped
from civtools.common.errors import CivError
from civtools.common.wording import join_and
from civtools.editing.repair.repair import Repaired, repair
from civtools.model.geometry import Position, rectangle
from civtools.output.document import Details, Document, List, Notice, Paragraph, Span
from civtools.save import Save, load_quietly
from civtools.validation.finding import Finding
from civtools.web.catalog import is_dropped, title_of
from civtools.web.open_game import OpenGame
from civtools.web.panels.panel import Panel, render_game
from civtools.web.protocol import Step, encode_pair


def check_panel(game: OpenGame, other: str = "") -> Panel:
    """Show what `check`, `repair` and `audit` find. `other` is the key of an earlier save."""
    findings = check(game.save)
    repaired = error = None
    step: Step = ["repair"]
    if other:
        try:
            repaired, step = _repair_from(game, other)
        except CivError as refusal:
            error = refusal
    if repaired is None:
        repaired = repair(game.save)
    stamp = game.catalog.stamps().get(title_of(other)) if other else ""

    def listed() -> Document:
        if repaired.lost and repaired.after != game.save:
            yield Notice(f"Still lost after this repair: {join_and(repaired.lost)}.")
        for group in grouped(findings.notable):
            places = [p for f in (group.lead, *group.others) for p in _places(game.save, f)]
            yield Paragraph(Span(f"{group.lead.message}.", places=places))
            if reason := repaired.reason_for(group):
                yield Paragraph(f"It cannot be repaired: {reason}.", "muted")

    html = render_game(
        game,
        "check.html",
        other=other,
        save_names=game.catalog.names(),
        summary=[Paragraph(findings.summary)],
        error=error if findings.damaged else None,
        step=step if repaired.after != game.save else None,
        repair_count=len(repaired.mended),
        stays_damaged=repaired.damaged,
        findings=listed(),
        audit_key=f"audit {other} {stamp}",
        has_unsaved_edits=game.save != game.stored,
        audit=lambda: _audit(game, other),
    )
    return Panel("Check", html)


def _audit(game: OpenGame, other: str) -> Document:
    earlier = load_quietly(game.catalog.path(other)) if other else None
    result = audit(game.save, earlier)
    yield Paragraph(result.verdict)
    yield List([f"{each.grade.title()}: {each.message}" for each in result.findings])
    inherited = List([each.message for each in result.inherited])
    yield Details("Findings from the earlier save", [inherited])
    yield Details("Not checked", [List(result.notes)])


def _repair_from(game: OpenGame, key: str) -> tuple[Repaired, Step]:
    file = game.catalog.path(key)
    earlier = load_quietly(file)
    name = title_of(key) if is_dropped(key) else str(file)
    sve, map_data = encode_pair(earlier)
    return repair(game.save, earlier), ["repair-from", name, sve, map_data or ""]


def _places(save: Save, finding: Finding) -> list[Position]:
    match finding.address:
        case ("tiles", str(area), *_):
            corners = [Position.parse(corner) for corner in area.split(":")]
            return rectangle(corners[0], corners[-1])
        case ("cities", int(slot), *_):
            return [save.cities[slot].position]
        case ("civs", int(civ), "units", int(slot), *_):
            return [save.civs[civ].units[slot].position]
    return []
