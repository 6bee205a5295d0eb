"""The Check panel: damage, the button that repairs it, and signs of editing."""

from civtools.analysis.audit.audit import audit
from civtools.analysis.check.check import check
from civtools.analysis.check.findings import Findings, group_findings
from civtools.analysis.check.view import group_item, grouped_findings, verdict_blocks
from civtools.common.errors import CivError
from civtools.common.wording import join_and
from civtools.editing.repair.repair import Repaired, repair
from civtools.output.document import Document, List
from civtools.save import load_quietly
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

    html = render_game(
        game,
        "check.html",
        other=other,
        save_names=game.catalog.labels(),
        summary=verdict_blocks(findings),
        error=error if findings.damaged else None,
        step=step if repaired.after != game.save else None,
        repair_count=len(repaired.mended),
        lost=join_and(repaired.lost),
        stays_damaged=repaired.damaged,
        findings=_findings(findings, repaired),
        audit_key=f"audit {other} {stamp}",
        has_unsaved_edits=game.save != game.stored,
        audit=lambda: _audit(game, other),
    )
    return Panel("Check", html)


def _findings(findings: Findings, repaired: Repaired) -> Document:
    """Yield the findings in groups, each with the reason if a repair would leave it."""
    if groups := group_findings(findings.notable):
        yield List([group_item(group, repaired.reason_for(group)) for group in groups])
    yield from grouped_findings(groups)


def _audit(game: OpenGame, other: str) -> Document:
    earlier = load_quietly(game.catalog.path(other)) if other else None
    return audit(game.save, earlier).to_document()


def _repair_from(game: OpenGame, key: str) -> tuple[Repaired, Step]:
    file = game.catalog.path(key)
    earlier = load_quietly(file)
    name = title_of(key) if is_dropped(key) else str(file)
    sve, map_data = encode_pair(earlier)
    return repair(game.save, earlier), ["repair-from", name, sve, map_data or ""]
