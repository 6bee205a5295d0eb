"""The Check panel: damage, the button that repairs it, and signs of editing."""

from civtools.analysis.audit.audit import audit
from civtools.analysis.check.check import check
from civtools.analysis.check.findings import Findings, group_findings
from civtools.analysis.check.view import group_item, grouped_findings, verdict_blocks
from civtools.common.errors import CivError
from civtools.common.wording import join_and
from civtools.editing.repair.repair import Repaired, repair
from civtools.output.document import Block, Document, List
from civtools.save import Save
from civtools.web.catalog import is_dropped, title_of
from civtools.web.open_game import OpenGame
from civtools.web.page import as_sentence
from civtools.web.panels.panel import Panel, render_game
from civtools.web.protocol import Step, encode_pair
from civtools.web.steps import checksum_of


def check_panel(game: OpenGame, other: str = "") -> Panel:
    """Show what `check`, `repair` and `audit` find. `other` is the key of an earlier save."""
    findings = check(game.save)
    earlier = error = None
    try:
        earlier = game.catalog.load(other) if other else None
        repaired = repair(game.save, earlier)
    except CivError as refusal:
        error = as_sentence(f"{title_of(other)} is not used.\n{refusal.cause}")
        earlier, repaired = None, repair(game.save)

    html = render_game(
        game,
        "check.html",
        other=other,
        labels=game.catalog.labels(),
        summary=verdict_blocks(findings),
        error=error,
        step=_repair_step(game, other, earlier) if repaired.after != game.save else None,
        repair_count=len(repaired.mended),
        lost=join_and(repaired.lost),
        stays_damaged=repaired.damaged,
        findings=_findings(findings, repaired),
        audit_key=f"audit {earlier and checksum_of(earlier)} {game.save != game.stored}",
        has_unsaved_edits=game.save != game.stored,
        audit=lambda: _audit(game.save, earlier),
    )
    return Panel("Check", html)


def _findings(findings: Findings, repaired: Repaired) -> Document:
    """Yield the findings in groups, each with the reason if a repair would leave it."""
    if groups := group_findings(findings.notable):
        yield List([group_item(group, repaired.reason_for(group)) for group in groups])
    yield from grouped_findings(groups)


def _audit(save: Save, earlier: Save | None) -> tuple[Block, Document]:
    """Return the verdict of an audit, and the rest of it."""
    verdict, *rest = audit(save, earlier).to_document()
    return verdict, rest


def _repair_step(game: OpenGame, key: str, earlier: Save | None) -> Step:
    if earlier is None:
        return ["repair"]
    name = title_of(key) if is_dropped(key) else str(game.catalog.path(key))
    sve, map_data = encode_pair(earlier)
    return ["repair-from", name, sve, map_data or ""]
