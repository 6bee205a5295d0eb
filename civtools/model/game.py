"""The fields that apply to the whole game."""

from civtools.model.attributes import Id, Int, Nested, RecordView
from civtools.model.flags import FlagSet
from civtools.model.ids import Advance, Difficulty
from civtools.model.rows import Grid, Numbers


class Game(RecordView):
    """The fields that apply to the whole game, such as the turn and the difficulty."""

    __slots__ = ()

    turn = Int()
    human = Int()
    human_mask = Nested(FlagSet[int])
    map_seed = Int()
    year = Int()
    difficulty = Id(Difficulty)
    active_mask = Nested(FlagSet[int])
    researching = Id(Advance)
    continent_size = Nested(Numbers)
    ocean_size = Nested(Numbers)
    continent_sites = Nested(Numbers)
    power_graph = Nested(Grid)
    war_graph = Nested(Grid)
    discoverer = Nested(Numbers)
    history_length = Int()
    history = Nested(Numbers)
    polluted_tiles = Int()
    warming_level = Int()
    warming_count = Int()
    options = Nested(FlagSet[str])
    land_paths = Nested(Grid)
    max_advance_count = Int()
    future_techs = Int()
    rule_flags = Int()
    next_historian_turn = Int()
    spaceship_flags = Nested(FlagSet[str])
    spaceship_success_human = Int()
    spaceship_success_ai = Int()
    palace_levels = Nested(Numbers)
    palace_styles = Nested(Numbers)
    city_site_x = Nested(Numbers)
    city_site_y = Nested(Numbers)
    palace_stage = Int()
    peace_turns = Int()
    opponents = Int()
    tribe_mask = Nested(FlagSet[int])

    @property
    def edition(self) -> str:
        return self.save.edition.name

    @property
    def has_map(self) -> bool:
        return self.save.has_map

    def __repr__(self) -> str:
        return f"<Game at turn {self.turn}>"
