"""Small games for the tests of captures, and a way to capture a city without the analysis."""

from functools import cache

from civtools.rules.attack_setup import set_up_attack
from civtools.rules.capture import capture
from civtools.rules.simulation import Simulation
from tests.support import arena

ROW = ((10, 10), (14, 10), (18, 10), (22, 10), (26, 10))


@cache
def _arena(places, size):
    return arena(places, size)


def game(places=ROW, size=2):
    """Return a copy of `arena`, in which capturing C0 starts a civil war."""
    save = _arena(places, size).copy()
    save.civs[2].city_count, save.civs[2].rank, save.human.rank = 5, 7, 6
    return save


class Recorder(Simulation):
    """A simulation that records its steps, and whose 50% chances can be fixed."""

    def __init__(self, save, rules, first_tribe, odd_buildings):
        super().__init__(save, 0, rules)
        self.steps = []
        self.first_tribe, self.odd_buildings = first_tribe, odd_buildings

    def begin(self, title, *writeup_steps):
        self.steps.append((title, *writeup_steps))

    def draws_first_tribe(self, rebels):
        return self.first_tribe

    def spares_odd_buildings(self, city):
        return self.odd_buildings


def take(save, city="C0", by=1, *, rules="game", steal=None, first_tribe=True, odd_buildings=True):
    """Capture a city in place, and return the simulation, with the result as `split`."""
    simulation = Recorder(save, rules, first_tribe, odd_buildings)
    target = save.cities[city]
    unit = set_up_attack(simulation, target, save.civs[by], None)
    simulation.split = capture(simulation, target, unit, steal)
    return simulation


def names(cities):
    return [city.name for city in cities]
