from pathlib import Path
from typing import get_args

import click

from civtools.cli.options import FILE, keep, print_json, save_argument, writing_options
from civtools.cli.views.map import show_split
from civtools.cli.views.screen import Screen
from civtools.common.errors import concerning
from civtools.common.files import require_suffix, staged_file
from civtools.jobs.replay.replay import Replay, replay
from civtools.model.loading import load
from civtools.rules.events import CitiesHandedOver
from civtools.rules.play import Account

_MARGIN = 22


@click.command("replay")
@save_argument
@click.option("--city", required=True, help="The city that falls.")
@click.option("--by", metavar="CIV", default="human", show_default=True, help="The attacker.")
@click.option("--unit", type=int, metavar="SLOT", help="The attacking unit; else the nearest.")
@click.option("--seed", type=int, default=0, show_default=True, help="Of the game's dice.")
@click.option("--steal", metavar="ADVANCE", help="The advance to take; else the computer's pick.")
@click.option(
    "--rules",
    type=click.Choice(get_args(Account), case_sensitive=False),
    default="game",
    show_default=True,
    help="As the game does it, or as the forum write-up says.",
)
@click.option("--report", metavar="X.html", type=FILE, help="Also write a before-and-after page.")
@writing_options
def replay_command(
    file: Path,
    city: str,
    by: str,
    unit: int | None,
    seed: int,
    steal: str | None,
    rules: Account,
    report: Path | None,
    output: Path | None,
    in_place: bool,
    force: bool,
    as_json: bool,
) -> None:
    """Replay a city's capture, and any civil war it sets off.

    \b
    Example:
      civtools replay DEMO.SVE --city Athens --by human -o AFTER.SVE
    """
    save = load(file)
    with concerning(file):
        result = replay(save, city, by, unit=unit, seed=seed, steal=steal, rules=rules)
    if report:
        from civtools.render.page.page import replay_page

        page = replay_page(result).encode()
        with staged_file(require_suffix(report, ".html", ".htm"), page, force=force):
            outcome = keep(result.after, output, in_place, force)
    else:
        outcome = keep(result.after, output, in_place, force)
    if as_json:
        print_json({**result.to_json(), **outcome._asdict(), "report": report and str(report)})
        return
    screen = Screen()
    _tell(screen, result)
    screen.say()
    if report:
        screen.say(f"Wrote {report}.")
    screen.say_all(outcome.lines)


def _tell(screen: Screen, result: Replay) -> None:
    screen.say(result.headline, "bold")
    screen.say("Numbers in brackets are the steps of the forum write-up.", "dim")
    screen.say()
    for step in result.steps:
        margin = f"{step.number:<8}{step.title}"
        for line in step.lines:
            screen.say(f"{margin:<{_MARGIN}}{line}", hang=_MARGIN, lead=len(margin))
            margin = ""
        if isinstance(step.event, CitiesHandedOver) and step.event.cities:
            screen.say()
            show_split(screen, result, step.event)
            screen.say()
