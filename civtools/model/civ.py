"""The fields of a civ."""

from __future__ import annotations

from civformats.declare import Member
from civformats.sve import CIV_SLOTS
from civtools.model import tables
from civtools.model.attributes import Flag, Id, Int, Nested, RecordView, Str
from civtools.model.buffers import SaveBytes
from civtools.model.flags import FlagSet
from civtools.model.ids import Advance, Government
from civtools.model.members import civ_members
from civtools.model.names import SlotRecord, number_of
from civtools.model.rows import Grid, Numbers, Row

_FUTURE_TECH = int(Advance.FUTURE_TECH)


class Relation(RecordView):
    """One civ's diplomatic flags towards another."""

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

    def __repr__(self) -> str:
        return f"<Relation {self.state}{', vendetta' * self.vendetta}>"


class Relations(Row[Relation]):
    """A civ's relations, indexed by the other civ."""

    __slots__ = ()

    def _item(self, index: int, offset: int) -> Relation:
        return Relation(self._save, {"bits": Member(0, self._table.item, "")}, offset)


class CivRecord(RecordView, SlotRecord):
    """The stored fields of a civ. `Civ` adds its links to other records."""

    __slots__ = ("slot",)
    noun = "civ"

    leader = Str()
    name = Str()
    adjective = Str()
    treasury = Int()
    gold = Int("treasury")
    bulbs = Int()
    units_active = Nested(Numbers)
    units_building = Nested(Numbers)
    advance_count = Int()
    advances = Nested(FlagSet[Advance])
    government = Id(Government)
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

    def __init__(self, save: SaveBytes, slot: int) -> None:
        super().__init__(save, civ_members(save.edition, slot), 0)
        self.slot = slot

    @property
    def is_barbarian(self) -> bool:
        return self.slot == tables.BARBARIANS

    @property
    def luxury_rate(self) -> int:
        """What remains after tax and science, in tenths."""
        return 10 - self.tax_rate - self.science_rate

    @property
    def color(self) -> str:
        return tables.COLORS[self.slot]

    @property
    def letter(self) -> str:
        """The letter that marks its tribe on a map. Each tribe has a different one."""
        if self.is_barbarian:
            return tables.BARBARIAN_LETTER
        pair = (self.slot, self.slot + CIV_SLOTS)
        # Other programs may leave the tribe unset. It is then inferred from the name.
        named = (tribe for tribe in pair if tables.TRIBES[tribe].name == self.name)
        return tables.TRIBE_LETTERS[self.tribe if self.tribe in pair else next(named, self.slot)]

    @property
    def title(self) -> str:
        """Its display name, which is never blank."""
        return self.name or f"civ {self.slot}"

    @property
    def possessive(self) -> str:
        """Its name as a possessive, such as `Romans'`. A name like `French` stays as it is."""
        return f"{self.title}'" if self.title.endswith("s") else self.title

    @property
    def inherited_advances(self) -> set[int]:
        """The advances without a source. Only rebels have these, inherited from their parent."""
        sources = list(self.advance_source)
        return {each for each in self.advances if sources[each] == tables.NO_SOURCE}

    def knows(self, advance: int | str) -> bool:
        """Return whether it has an advance. Barbarians have none, and nobody has Future Tech."""
        if type(advance) is not int:
            advance = number_of(self.save, "advance", advance, "bad-argument")
        if self.slot == tables.BARBARIANS or not 0 <= advance < _FUTURE_TECH:
            return False
        return bool(
            self._buffer[self._members["advances"].offset + advance // 8] >> advance % 8 & 1
        )

    def __repr__(self) -> str:
        return f"<Civ {self.slot} {self.name!r}>"

    def __str__(self) -> str:
        return self.title
