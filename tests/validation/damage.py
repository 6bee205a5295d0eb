"""Ways to damage the sample, each with the code that `check` must report."""

import random

import pytest

import civtools
from civformats.editions import ENGLISH
from civformats.history import Kind
from civtools import check, patch
from civtools.rules.log import log
from tests.support import (
    WORLDS,
    fill_sector,
    put_unit,
)


def fill_units(save):
    for number in range(127 - len(save.human.units)):
        put_unit(save.human, "Militia", 12 + number % 8, 17)


def fill_cities(save):
    for city in save.cities.slots():
        if not city.in_use:
            city.status, city.size, city.x, city.y = 0, 1, city.slot % 80, 47 + city.slot // 80
            city.tile.city = True


def fill_history(save):
    for index in range(4095):
        save.game.history[index] = b"\x20\x01\x12"[index % 3]
    save.game.history_length = 4095


def foreign_map(save):
    save.pixels[:] = civtools.load(WORLDS[0]).pixels


def destroy_twice(save):
    for _ in range(2):
        log(save, Kind.CIV_DESTROYED, civ=3, destroyer=1)


def insert_two_bytes(save):
    save.sve[:] = save.sve[:0x2000] + b"ab" + save.sve[0x2000:-2]


def convert_line_feeds(save):
    save.sve[:] = save.sve.replace(b"\n", b"\r")


def swap_treasuries(save):
    for civ in save.civs:
        civ.treasury = int.from_bytes(civ.treasury.to_bytes(2, "little"), "big", signed=True)


def zero(*fields):
    def damage(save):
        for name in fields:
            start, field, _ = ENGLISH.layout.members[name]
            save.sve[start : start + field.size] = bytes(field.size)

    return damage


DAMAGE = [
    ("bytes-shifted", insert_two_bytes),
    ("text-mode", convert_line_feeds),
    ("library-overflow", "civs.0.advance_source.Pottery=254"),
    ("destroyed-library", "wonders.Great_Library=destroyed"),
    ("turn-year", "game.turn=30454"),
    ("turn-year", "game.turn=-5"),
    ("turn-year", "game.year=-30000"),
    ("advance-mismatch", zero("advances")),
    ("name-blank", "Greeks.name= Greeks.leader="),
    ("treasury-swapped", swap_treasuries),
    ("treasury-negative", "Greeks.treasury=-5"),
    ("counter-mismatch", zero("city_count", "unit_count", "land_count", "population")),
    ("counter-mismatch", "Greeks.city_count=2000"),
    ("unit-type-range", "unit_types.Legion.cost=0 unit_types.Legion.moves=0"),
    ("city-size", "cities.Ur.size=70"),
    ("turn-zero", "game.turn=0"),
    ("human-lost", "human.active=false"),
    ("never-ends", "game.year=2060"),
    ("game-ending", "game.year=2059"),
    ("game-range", "game.difficulty=9"),
    ("game-range", "game.researching=90"),
    ("human-range", "game.human=8"),
    ("civ-tribe", "civs.2.tribe=3"),
    ("civ-tribe", "civs.2.tribe=-1"),
    ("civ-range", "civs.2.government=6"),
    ("civ-range", "civs.2.start_x=80"),
    ("unit-type-range", "unit_types.Legion.domain=3"),
    ("unit-type-range", "unit_types.Legion.attack=-1"),
    ("unit-type-range", "unit_types.Legion.role=256"),
    ("unit-type-range", "unit_types.3.name.bytes=004141414141414141414100"),
    ("unit-type-range", "unit_types.3.name.bytes=414141414141414141414141"),
    ("unit-type-range", "unit_types.3.name.bytes=410741000000000000000000"),
    ("game-range", "game.opponents=7"),
    ("sector-blank", lambda save: fill_sector(save, 22, bytes(512))),
    ("sector-overwritten", lambda save: fill_sector(save, 22, random.Random(1).randbytes(512))),
    ("other-writer", "game.rule_flags=0 civs.*.advance_source.*=0"),
    ("city-owner", "cities.Ur.owner=99"),
    ("city-position", "cities.Ur.y=50"),
    ("city-position", "cities.Ur.x=50 cities.Ur.y=15"),
    ("city-size", "cities.Ur.size=0"),
    ("city-production", "cities.Ur.production=28"),
    ("city-production", "cities.Ur.production=-46"),
    ("city-garrison", "cities.Rome.garrison.1=40"),
    ("city-route", "cities.Ur.routes.2=100"),
    ("city-route", "cities.Ur.routes.0=-2"),
    ("wonder-site", "wonders.Oracle=100"),
    ("wonder-site", "wonders.Oracle=129"),
    ("unit-type", "civs.1.units.6.type=28"),
    ("unit-position", "civs.1.units.6.x=200 civs.1.units.6.y=200"),
    ("unit-position", "civs.1.units.6.goto_x=90"),
    ("unit-home", "civs.1.units.6.home=100"),
    ("unit-home", "civs.1.units.6.home=-9"),
    ("ring-broken", "civs.1.units.4.next=-1"),
    ("ring-broken", "civs.1.units.4.next=-1 civs.1.units.5.next=-1"),
    ("ring-broken", "civs.1.units.6.next=6"),
    ("ring-broken", "civs.1.units.6.next=100"),
    ("ring-broken", "civs.1.units.6.next=-100"),
    ("ring-mixed", "civs.1.units.4.next=6"),
    ("history-broken", "game.history_length=8"),
    ("history-broken", "game.history_length=5000"),
    ("history-broken", "game.history_length=-1"),
    ("history-range", "history.0.civ=9"),
    ("history-range", "history.0.x=80"),
    ("tile-range", "tiles.5,5.terrain=4"),
    ("city-without-tile", "tiles.18,20.city=false"),
    ("tile-without-city", "tiles.19,20.city=true"),
    ("map-mismatch", foreign_map),
    ("ghost-flag", "tiles.19,20.occupier.unit_flag=true"),
    ("missing-flag", "tiles.23,22.occupier.unit_flag=false"),
    ("missing-flag", "tiles.23,22.occupier.slot=Greeks"),
    ("missing-flag", "tiles.*.occupier.unit_flag=false"),
    ("city-mark", "tiles.18,20.occupier.slot=Greeks"),
    ("human-mask", "game.human_mask=0"),
    ("active-mask", "civs.Greeks.active=false"),
    ("barbarian-library", "wonders.Great_Library=Ur cities.Ur.owner=0 tiles.45,16.occupier.slot=0"),
    ("units-full", fill_units),
    ("cities-full", fill_cities),
    ("history-full", fill_history),
    ("endless-pollution", "game.difficulty=Emperor civs.1.advance_count=128"),
    ("endless-pollution", "game.difficulty=Emperor game.future_techs=117"),
    ("pollution-near", "game.difficulty=Emperor civs.1.advance_count=127"),
    ("civ-rates", "civs.1.tax_rate=9"),
    ("civ-rates", "civs.2.science_rate=-1"),
    ("city-specialists", "Rome.workers.specialist_count=40"),
    ("city-workers", "Rome.workers.20=false"),
    ("city-workers", "Rome.workers=0x1FFFFF"),
    ("city-workers", "Rome.workers=0x100000"),
    ("city-name", "cities.1.name_id=0"),
    ("city-at-sea", "tiles.18,20.terrain=Ocean"),
    ("city-unexplored", "tiles.18,20.explored=0"),
    ("unit-adrift", "civs.1.units.6.position=0,25"),
    ("continent-numbers", "tiles.18,20:19,21.continent=9"),
    ("terrain-overwritten", "tiles.0,0:3,2.terrain=Hills tiles.1,1.terrain=0"),
    ("works-terrain", "tiles.19,21.mine=true"),
    ("works-terrain", "tiles.0,25.irrigation=true"),
    ("tribe-mask", "game.tribe_mask.1=true"),
    ("fatal-population", "civs.2.population=-1"),
    ("idle-civ", "game.active_mask.3=true civs.3.tribe=3"),
    ("destroyed-twice", destroy_twice),
    ("spaceship-empty", "game.spaceship_flags.launched_2=true"),
    (
        "spaceship-arriving",
        "game.spaceship_flags.launched_2=1 game.year=1990 civs.2.spaceship_arrival=1995",
    ),
    ("stale-counters", "civs.2.city_count=1"),
    ("past-civil-war", "civs.2.advance_source.Pottery=none"),
]


each_damage = pytest.mark.parametrize(("code", "damage"), DAMAGE)


def damaged(save, damage):
    if isinstance(damage, str):
        return patch(save, damage.split(), raw=True).after
    damage(save)
    return save


def codes(save):
    return {finding.code for finding in check(save)}


each_format = pytest.mark.parametrize(
    "options", [[], ["--all"], ["--json"], ["--markdown"], ["--bbcode"], ["--html"]], ids=" ".join
)
