"""The Check panel: what is wrong with the game, and the button that repairs it."""

from civtools.analysis.audit.audit import audit
from civtools.analysis.check.check import check
from civtools.analysis.check.findings import group_findings
from civtools.common.errors import CivError
from civtools.common.wording import join_and
from civtools.editing.repair.repair import Repaired, repair
from civtools.model.geometry import Position, rectangle
from civtools.save import Save, load_quietly
from civtools.validation.finding import Finding
from civtools.web.catalog import is_dropped, title_of
from civtools.web.encoding import encode_pair
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.compare import save_names
from civtools.web.protocol_blocks import Block, Step


def check_panel(game: OpenGame, other: str = "") -> Panel:
    """Show the findings in groups, and say of each why it cannot be repaired, if it cannot.

    The audit follows. `other` is the key of an earlier save, to repair from and to audit by.
    """
    findings = check(game.save)
    content: list[Block] = [
        blocks.choice("An earlier save", "other", other, save_names(game.catalog)),
        blocks.row({"type": "browse"}),
        blocks.heading("Is it damaged?"),
        blocks.text(findings.summary),
    ]
    repaired = None
    step: Step = ["repair"]
    if other:
        try:
            repaired, step = _repair_from(game, other)
        except CivError as error:
            if findings.damaged:
                content.append(blocks.text(f"That save cannot help: {error.cause}.", "warning"))
    if repaired is None:
        repaired = repair(game.save)
    if repaired.after != game.save:
        count = len(repaired.mended)
        label = f"Repair {count} of them" if count else "Restore what can be recovered"
        content.append(blocks.row(blocks.action(label, step)))
        if repaired.lost:
            lost = f"Still lost after this repair, in whole or in part: {join_and(repaired.lost)}."
            content.append(blocks.text(lost, "warning"))
    if repaired.damaged and not other:
        content.append(blocks.text("An earlier save may restore more. Choose one above.", "soft"))

    for group in group_findings(findings.notable):
        places = []
        for finding in (group.lead, *group.others):
            places += _places(game.save, finding)
        message = f"{group.severity.title()}: {group.lead.message}."
        content.append(blocks.spot(message, places, group.severity))
        content += [blocks.text(line, "soft") for line in group.lines]
        if reason := repaired.reason_for(group):
            content.append(blocks.text(f"It cannot be repaired: {reason}.", "soft"))
    content.append(blocks.heading("Could play have made it?"))
    stamp = game.catalog.stamps().get(title_of(other)) if other else ""
    content.append(blocks.slow(game, f"audit {other} {stamp}", lambda: _audit(game, other)))
    return Panel("Check", content)


def _audit(game: OpenGame, other: str) -> list[Block]:
    earlier = load_quietly(game.catalog.path(other)) if other else None
    result = audit(game.save, earlier)
    content: list[Block] = [blocks.text(result.verdict)]
    if game.save != game.stored:
        content.append(blocks.text("This counts your unsaved edits too.", "soft"))
    for finding in result.findings:
        tone = "error" if finding.grade == "impossible" else "warning"
        content.append(blocks.text(f"{finding.grade.title()}: {finding.message}", tone))
    if result.inherited:
        inherited = [blocks.text(finding.message, "soft") for finding in result.inherited]
        content.append(blocks.fold("Findings from the earlier save", inherited))
    notes = [blocks.text(note, "soft") for note in result.notes]
    return [*content, blocks.fold("What was not looked at", notes)] if notes else content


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
