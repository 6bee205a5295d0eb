"""The city screen: a city's tiles and people to click, its cures, and all that it holds."""

from civtools.analysis.city.city import CityScreen, CityTile, city_screen
from civtools.common.errors import CivError
from civtools.model import tables
from civtools.model.ids import Building, Specialist
from civtools.model.lookup import city_in_use
from civtools.model.paths.nodes import Node
from civtools.model.save import City
from civtools.web.open_game import OpenGame
from civtools.web.panels import blocks
from civtools.web.panels.blocks import Panel
from civtools.web.panels.edit_buttons import edit_buttons
from civtools.web.panels.fields import all_fields_button, field, fields, flags
from civtools.web.protocol_blocks import Block, Citizen, Plot, Step

_NEXT_JOB = {
    Specialist.ENTERTAINER: Specialist.TAXMAN,
    Specialist.TAXMAN: Specialist.SCIENTIST,
    Specialist.SCIENTIST: Specialist.ENTERTAINER,
}


def city_panel(game: OpenGame, slot: int) -> Panel:
    """Show a city as the game's city screen does, with everything on it to be changed."""
    city = city_in_use(game.save, slot)
    node = game.root.at("cities", slot)
    try:
        screen = city_screen(game.save, slot)
        life = [_citizens(screen), _verdict(game, screen), _land(screen)]
        accounts = _accounts(screen)
    except CivError as error:
        life = [blocks.text(f"There are no figures: {error.cause}.", "warning")]
        accounts = []

    links = [
        blocks.button("Capture…", {"name": "replay", "city": slot}),
        blocks.tile_button(city.position),
        all_fields_button(node),
    ]
    content = [
        _neighbours(city),
        *life,
        *fields(node, "name", "owner", "size"),
        blocks.row(
            field(node.find("production"), "Builds"), blocks.action("Finish", ["finish", slot])
        ),
        *accounts,
        flags(node.child("buildings"), "Buildings", range(1, Building.SS_STRUCTURAL)),
        _wonders(game, city),
        _garrison(city, node),
        blocks.row(*edit_buttons("city", {"city": slot}, links)),
    ]
    return Panel(city.title, content, lit=[city.position])


def _neighbours(city: City) -> Block:
    """Link to a city's civ, and to the cities before and after it in that civ."""
    owner = city.save.civs.get(city.owner)
    if owner is None:
        return blocks.row()
    slots = [each.slot for each in owner.cities]
    index = slots.index(city.slot)
    previous = blocks.button("◀", {"name": "city", "slot": slots[index - 1]})
    previous["label"] = "Previous city"
    following = blocks.button("▶", {"name": "city", "slot": slots[(index + 1) % len(slots)]})
    following["label"] = "Next city"
    return {
        "type": "row",
        "blocks": [blocks.civ_link(owner), previous, following],
        "tone": "beside",
    }


def _citizens(screen: CityScreen) -> Block:
    figures = screen.figures
    people: list[Citizen] = []
    moods = {"happy": figures.happy, "content": figures.content, "unhappy": figures.unhappy}
    for mood, count in moods.items():
        people += [{"icon": mood, "text": mood.title(), "step": None} for _ in range(count)]
    for seat, job in enumerate(screen.specialists):
        other = _NEXT_JOB[job].title
        step = ["patch", f"cities.{screen.city.slot}.specialists.{seat}={other}"]
        people.append({"icon": job.title, "text": f"{job.title}: change to {other}", "step": step})
    for _ in range(figures.specialists - len(screen.specialists)):
        text = "A ninth specialist has no effect"
        people.append({"icon": Specialist.ENTERTAINER.title, "text": text, "step": None})
    return {"type": "citizens", "people": people}


def _verdict(game: OpenGame, screen: CityScreen) -> Block:
    if not screen.figures.disorder:
        return blocks.text(" ".join(screen.verdict))
    return blocks.slow(game, f"cures {screen.city.slot}", lambda: _disorder(screen))


def _disorder(screen: CityScreen) -> list[Block]:
    buttons = []
    for cure in screen.cures_with_edits:
        step: Step = ["patch", *cure.edits] if cure.edits else ["calm", screen.city.slot]
        buttons.append(blocks.action(cure.text[0].upper() + cure.text[1:], step))
    # The buttons stand for the sentence that lists the cures.
    lines = [line for line in screen.verdict if not line.startswith("To end it")]
    return [blocks.text(" ".join(lines), "error"), blocks.row(*buttons)]


def _land(screen: CityScreen) -> Block:
    plots = [_plot(screen.city, tile) for tile in screen.tiles]
    return {"type": "land", "at": screen.city.position, "plots": plots}


def _plot(city: City, tile: CityTile) -> Plot:
    food, shields, trade = tile.yields
    yields = f"{food} food, {shields} shields, {trade} trade"
    step: Step | None = ["work", city.slot, str(tile.position), int(tile.worked)]
    tone = "worked" if tile.worked else "idle"
    state = "worked" if tile.worked else "not worked"
    if tile.is_centre:
        step = None
    elif tile.obstacle:
        step, tone, state = None, "barred", tile.obstacle
    return {
        "offset": tile.offset,
        "food": food,
        "shields": shields,
        "trade": trade,
        "text": f"{tile.name} at {tile.position}: {yields}; {state}",
        "tone": tone,
        "step": step,
    }


def _accounts(screen: CityScreen) -> list[Block]:
    shown_elsewhere = ("Buildings", "Wonders", "Specialists")
    lines = [
        (topic, line) for topic, line in screen.accounts.items() if topic not in shown_elsewhere
    ]
    rows = [(stage.name, stage.happy, stage.content, stage.unhappy) for stage in screen.stages]
    mood: list[Block] = [blocks.table(("", "Happy", "Content", "Unhappy"), rows)]
    for stage in screen.stages:
        if stage.causes:
            mood.append(blocks.text(f"{stage.name}: {', '.join(stage.causes)}.", "soft"))
    return [blocks.table((), lines, "facts"), blocks.fold("Why its people feel so", mood)]


def _wonders(game: OpenGame, city: City) -> Block:
    save = game.save
    here = game.root.names["wonder_site"].label(city.slot)
    rows: list[Block] = []
    additions: dict[str, Step] = {}
    for wonder, name in tables.WONDERS.items():
        site = save.cities.get(save.wonders[wonder])
        if site is not None and site.slot == city.slot:
            removal = blocks.action("Remove", ["patch", f"wonders.{wonder}=not built"])
            removal["label"] = f"Remove {name}"
            rows.append({"type": "row", "blocks": [blocks.text(name), removal], "tone": "beside"})
        else:
            option = f"{name} (now in {site.title})" if site else name
            additions[option] = ["patch", f"wonders.{wonder}={here}"]
    return blocks.fold("Wonders", [*rows, blocks.menu("Add a wonder", additions)], note=len(rows))


def _garrison(city: City, node: Node) -> Block:
    save = city.save
    content: list[Block] = [
        blocks.unit_link(unit) for civ in save.civs for unit in civ.units.at(city.position)
    ]
    count = len(content)
    if city.owner == save.game.human:
        # The game keeps up to two of the human's defenders in the city's own record.
        for defender in node.child("garrison").children():
            if city.garrison[int(defender.key)] != tables.NO_GARRISON:
                content.append(field(defender, "Defender"))
                count += 1
    additions: dict[str, Step] = {
        save.unit_types.title_of(kind.slot): ["add-unit", city.owner, kind.slot, str(city.position)]
        for kind in save.unit_types
    }
    content.append(blocks.menu("Add a unit", additions))
    return blocks.fold("Garrison", content, is_open=True, note=count)
