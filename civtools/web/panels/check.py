"""The Check panel: what is wrong with the game, and the button that repairs it."""

from civtools.analysis.check.finding import Finding
from civtools.analysis.check.groups import grouped
from civtools.jobs.check import check
from civtools.jobs.repair import repair
from civtools.model.geometry import Position, rectangle
from civtools.model.save import Save
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.protocol_blocks import Block


def check_panel(game: OpenGame) -> Panel:
    """Show the findings in groups, and say of each why it cannot be repaired, if it cannot."""
    findings = check(game.save)
    repaired = repair(game.save)
    content: list[Block] = [blocks.text(findings.summary)]
    if repaired.mended:
        button = blocks.action(f"Repair {len(repaired.mended)} of them", ["repair"])
        content.append(blocks.row(button))

    for group in grouped(findings.notable):
        places = []
        for finding in (group.lead, *group.others):
            places += _places(game.save, finding)
        message = f"{group.severity.title()}: {group.lead.message}."
        content.append(blocks.spot(message, places, group.severity))
        content += [blocks.text(line, "soft") for line in group.lines]
        if reason := repaired.reason_for(group):
            content.append(blocks.text(f"It cannot be repaired: {reason}.", "soft"))
    return Panel("Check", content)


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
