"""What happens if the player loads a save and ends the turn without doing anything."""

from civtools.model import tables
from civtools.model.calendar import year_text
from civtools.model.geometry import Position
from civtools.model.ids import Domain, UnitId
from civtools.model.save import City, SaveData, Unit
from civtools.rules import endings
from civtools.rules.great_library import will_overflow
from civtools.rules.turn import settlers
from civtools.rules.turn.city_turn import store_figures, take_turn
from civtools.rules.turn.research import surcharge_at
from civtools.rules.turn.risks import Risk, accidents, disasters
from civtools.rules.turn.turn import Turn, cap_treasury, resume
from civtools.rules.units import remove_unit
from civtools.storage.names import is_autosave

_LAST_YEAR_BC = -20
_WARMEST_LEVEL = 16


def play_next_turn(saved: SaveData) -> tuple[Turn, list[Risk]]:
    """Play a copy of a save until the player's cities have had their next turn."""
    turn = resume(saved)
    # The DOS game recognizes an autosave only by its name. The Windows game treats all saves so.
    loads_as_autosave = saved.is_windows or (
        saved.path is not None and is_autosave(saved.path.name)
    )
    _let_units_act(turn, loads_as_autosave)
    _report_units_in_danger(turn, loads_as_autosave)
    risks = [risk for city in turn.human.cities for risk in disasters(city)]
    _close_turn(turn)
    for city in turn.human.cities:
        if economy := take_turn(turn, city):
            risks += accidents(economy)
    cap_treasury(turn.human)
    if will_overflow(saved) or will_overflow(turn.save):
        turn.emit("library_bug")
    return turn, risks


def _let_units_act(turn: Turn, is_autosave: bool) -> None:
    """Let the player's units fortify and work. Loading an autosave restores their moves."""
    for unit in turn.human.units:
        if unit.sentry or unit.fortified or not (unit.moves or is_autosave):
            continue
        if unit.fortifying:
            _fortify(turn, unit)
        elif settlers.is_working(unit) and (made := settlers.work_a_turn(unit)):
            turn.emit("work_done", subject=f"{made} at {unit.position}")


def _fortify(turn: Turn, unit: Unit) -> None:
    unit.fortifying = False
    unit.fortified = True
    home = turn.save.cities.get(unit.home)
    if home is not None and home.position == unit.position:
        _pack_garrison(turn, home)


def _pack_garrison(turn: Turn, city: City) -> None:
    """Move a city's own fortified units into its record, all but the first, while there is room."""
    if _sees_an_enemy(turn, city):
        return
    present = turn.human.units.at(city.position)
    defenders = [unit for unit in present if unit.fortified and unit.home == city.slot]
    free_places = [
        index for index, packed in enumerate(city.garrison) if packed == tables.NO_GARRISON
    ]
    for unit, index in zip(defenders[1:], free_places, strict=False):
        city.garrison[index] = int(unit.type)
        if unit.veteran:
            city.garrison[index] |= tables.GARRISON_VETERAN
        remove_unit(turn.simulation, unit)


def _sees_an_enemy(turn: Turn, city: City) -> bool:
    """Return whether the game's test for an enemy next to a city succeeds.

    The game mixes up the arguments. It looks around column `city.y` and row `2 * human`, and takes
    `city.x` for the player's slot.
    """
    centre = Position(city.y, 2 * turn.human.slot)
    tiles = (turn.save.tiles[place] for place in centre.around())
    return any(tile.unit_flag and tile.occupier_slot != city.x for tile in tiles)


def _report_units_in_danger(turn: Turn, is_autosave: bool) -> None:
    """Report the aircraft and Triremes that ending the turn puts at risk. None is removed."""
    for unit in turn.human.units:
        if not unit.has_known_type or not unit.position.on_map or unit.tile.city:
            continue
        subject = f"{unit.title} at {unit.position}"
        if unit.moves_on(Domain.AIR) and _runs_out_of_fuel(unit):
            # A Bomber that has used its moves has paid for this turn, and can still land next turn.
            has_moved = not (unit.moves or is_autosave) and unit.stats.fuel > 1
            turn.emit("must_land" if has_moved else "out_of_fuel", subject=subject)
        elif unit.type == UnitId.TRIREME and _is_on_open_sea(unit):
            turn.emit("trireme_at_sea", subject=subject)


def _runs_out_of_fuel(unit: Unit) -> bool:
    has_carrier = any(each.type == UnitId.CARRIER for each in unit.civ.units.at(unit.position))
    return bool(unit.stats.fuel) and unit.fuel == 0 and not has_carrier


def _is_on_open_sea(unit: Unit) -> bool:
    return all(unit.save.tiles[place].is_ocean for place in unit.position.around())


def _close_turn(turn: Turn) -> None:
    """Advance the date, and do everything else that the game does between two turns."""
    save, game = turn.save, turn.save.game
    _report_endings(turn)
    _report_warming(turn)
    if game.year == _LAST_YEAR_BC:
        turn.human.add("bulbs", turn.human.bulbs)
    game.year = endings.next_year(save)
    game.add("turn", 1)
    if game.turn % 50 == 0:
        turn.surcharge = surcharge_at(save, game.turn)
    if game.turn >= game.next_historian_turn or _may_extend_palace(turn):
        # Both need the score, for which the game evaluates every city.
        for city in turn.human.cities:
            store_figures(city)


def _may_extend_palace(turn: Turn) -> bool:
    is_wanted = "palace" in turn.save.game.options
    return is_wanted and not endings.has_ended(turn.save) and bool(turn.human.capitals)


def _report_endings(turn: Turn) -> None:
    save = turn.save
    year = endings.next_year(save)
    landing = [civ for civ in endings.civs_in_flight(save) if civ.spaceship_arrival == year]
    if endings.is_about_to_be_conquered(save):
        turn.emit("game_ends", subject="no rivals remain")
    elif landing:
        turn.emit("game_ends", subject=f"the {landing[-1].possessive} spaceship lands")
    elif endings.is_last_turn(save):
        turn.emit("game_ends", subject=f"{year_text(year)} is the final year")


def _report_warming(turn: Turn) -> None:
    game = turn.save.game
    is_rising = 2 * game.polluted_tiles - 4 * game.warming_count > game.warming_level
    if is_rising and game.warming_level >= _WARMEST_LEVEL:
        turn.emit("climate_warms")
