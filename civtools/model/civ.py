from __future__ import annotations

from typing import TYPE_CHECKING

from civformats.declare import Member
from civformats.sve import CIV_SLOTS
from civtools.model import tables
from civtools.model.city import City
from civtools.model.ids import Advance
from civtools.model.regrouping import civ_members
from civtools.model.unit import Units
from civtools.model.views import Flag, FlagSet, Grid, Int, Nested, Numbers, Row, Str, View

if TYPE_CHECKING:
    from civtools.model.save import Save


class Relation(View):
    """How one civ regards another."""

    __slots__ = ()

    bits = Int()
    contact = Flag("bits")
    peace = Flag("bits")
    alliance = Flag("bits")
    vendetta = Flag("bits")
    met = Flag("bits")
    fought = Flag("bits")
    embassy = Flag("bits")
    nuclear_known = Flag("bits")
    plans_war = Flag("bits")
    sneak_attack = Flag("bits")

    @property
    def state(self) -> str:
        return "peace" if self.peace else "war" if self.contact else "no contact"


class Relations(Row[Relation]):
    __slots__ = ()

    def _item(self, index: int, offset: int) -> Relation:
        return Relation(self._save, {"bits": Member(0, self._table.item, "")}, offset)


class Civ(View):
    __slots__ = ("slot",)

    leader = Str()
    name = Str()
    adjective = Str()
    treasury = Int()
    bulbs = Int()
    units_active = Nested(Numbers)
    units_building = Nested(Numbers)
    advance_count = Int()
    advances = Nested(FlagSet)
    government = Int()
    continent_policy = Nested(Numbers)
    diplomacy = Nested(Relations)
    city_count = Int()
    unit_count = Int()
    land_count = Int()
    settler_count = Int()
    population = Int()
    military_power = Int()
    rank = Int()
    tax_rate = Int()
    score = Int()
    last_audience = Int()
    start_x = Int()
    tribe = Int()
    continent_defense = Nested(Numbers)
    continent_attack = Nested(Numbers)
    continent_cities = Nested(Numbers)
    goal_kind = Nested(Numbers)
    goal_weight = Nested(Numbers)
    goal_x = Nested(Numbers)
    goal_y = Nested(Numbers)
    kills = Nested(Numbers)
    units_lost = Nested(Numbers)
    advance_source = Nested(Numbers)
    science_rate = Int()
    historian_points = Int()
    spaceship = Nested(Grid)
    spaceship_arrival = Int()
    spaceship_population = Int()
    spaceship_launch = Int()

    def __init__(self, save: Save, slot: int) -> None:
        super().__init__(save, civ_members(save.edition, slot), 0)
        self.slot = slot

    @property
    def units(self) -> Units:
        offset, table, _ = self._members["units"]
        return Units(self, table, offset)

    @property
    def active(self) -> bool:
        return self.slot in self.save.game.active_mask

    @property
    def is_human(self) -> bool:
        return self.slot == self.save.game.human

    @property
    def is_barbarian(self) -> bool:
        return self.slot == tables.BARBARIANS

    @property
    def color(self) -> str:
        return tables.COLORS[self.slot]

    @property
    def title(self) -> str:
        """What to call it, even where the name is blank."""
        return self.name or f"civ {self.slot}"

    @property
    def possessive(self) -> str:
        """`Romans'`, but `French's` would be odd: there the name is its own adjective."""
        return f"{self.title}'" if self.title.endswith("s") else self.title

    @property
    def cities(self) -> list[City]:
        return [city for city in self.save.cities if city.owner == self.slot]

    @property
    def capitals(self) -> list[City]:
        """Its cities with a Palace: as a rule one, but none and several occur."""
        return [city for city in self.cities if city.has_palace]

    @property
    def in_play(self) -> bool:
        return self.active or self.is_human or bool(self.cities) or bool(self.units)

    @property
    def vendettas(self) -> list[Civ]:
        """The civs that this one holds a vendetta against."""
        return [other for other in self.save.civs if self.diplomacy[other.slot].vendetta]

    def knows(self, advance: int) -> bool:
        """As the game asks it: barbarians know nothing, and nobody knows Future Tech."""
        return not self.is_barbarian and advance < Advance.FUTURE_TECH and advance in self.advances

    def __repr__(self) -> str:
        return f"<Civ {self.slot} {self.name!r}>"


class Civs(Row[Civ]):
    """All eight slots, living or not."""

    __slots__ = ("_civs",)

    def __init__(self, save: Save) -> None:
        # Any array with one entry per civ gives the count and the axis.
        offset, table, _ = save.edition.layout.members["name"]
        super().__init__(save, table, offset)
        self._civs = [Civ(save, slot) for slot in range(CIV_SLOTS)]

    def _item(self, index: int, offset: int) -> Civ:
        return self._civs[index]

    def __len__(self) -> int:
        return CIV_SLOTS

    @property
    def nations(self) -> list[Civ]:
        """Slots 1..7: all but the barbarians."""
        return self._civs[1:]

    def get(self, slot: int) -> Civ | None:
        """The civ that a link names, if there is one."""
        return self._civs[slot] if 0 <= slot < CIV_SLOTS else None

    def title_of(self, slot: int) -> str:
        """A name for any slot number, even a wild one."""
        civ = self.get(slot)
        return civ.title if civ else f"civ {slot}"
