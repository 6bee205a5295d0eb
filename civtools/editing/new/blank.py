"""An empty game, with every field at its initial value."""

from civformats import sav
from civformats.editions import WINDOWS, Edition
from civformats.layers import PICTURE_SIZE
from civformats.sve import HEIGHT, WIDTH
from civtools.model import tables
from civtools.model.buffers import MapFile
from civtools.model.ids import Terrain
from civtools.rules.founding import NO_SITE
from civtools.rules.spawn import clear_slot
from civtools.save import Save

# The wings of the palace that are not built yet.
_PALACE_LEVELS = (-1, -1, -1, 0, 0, 0, -1, -1, -1, 0, 0, 0)
_FIRST_HISTORIAN_TURN = 100


def blank_game(edition: Edition) -> Save:
    """Return an all-ocean world at 4000 BC, without civs, unit types or city names."""
    variables = sav.blank_variables() if edition is WINDOWS else bytearray(edition.layout.size)
    save = Save(bytes(variables), MapFile.encode(bytes(PICTURE_SIZE)), edition)
    game = save.game
    game.year, game.researching, game.rule_flags, game.opponents = -4000, tables.NONE, 15, 6
    game.palace_levels, game.next_historian_turn = _PALACE_LEVELS, _FIRST_HISTORIAN_TURN
    game.city_site_x.fill_bytes(NO_SITE)
    game.active_mask.add(tables.BARBARIANS)
    save.wonders.fill_bytes(0xFF)
    for city in save.cities.slots():
        city.status = tables.FREE_CITY
        city.routes.fill_bytes(0xFF)
        city.garrison.fill_bytes(tables.NO_GARRISON)
    for civ in save.civs:
        clear_slot(civ)
        civ.tribe = civ.spaceship_arrival = tables.NONE
        civ.land_count = civ.settler_count = 0
        civ.spaceship.fill_bytes(tables.NO_PART)
        for unit in civ.units.slots():
            unit.next = unit.home = tables.NONE
    barbarians = save.civs[tables.BARBARIANS]
    barbarians.leader, barbarians.name, barbarians.adjective = "Attila", "Barbarians", "Barbarian"
    save.tiles.set_layer("terrain", bytes([Terrain.OCEAN]) * (WIDTH * HEIGHT))
    return save
