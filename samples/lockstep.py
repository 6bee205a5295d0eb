"""A tiny two-player lockstep game, with four optional bugs that cause a desync.

python lockstep.py                          # 1,000 ticks in sync
python lockstep.py --fault names            # or roads, or nests
python lockstep.py --fault roads --out run  # only write the states, for `civtools sync`
python lockstep.py --fault cache --check    # as a test suite would, with saving and loading
"""

import copy
import json
import random
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import Any

import click

import civtools

PLAYERS = ("alice", "bob")
FAULTS = ("names", "roads", "nests", "cache")
SHIP_NAMES = ("Argo", "Beagle", "Calypso", "Dawn", "Ember", "Fram", "Gull", "Heron", "Iris")


@dataclass(frozen=True)
class Site:
    """A road site. Its hash differs between players, as a string's does between processes."""

    x: int
    y: int
    salt: int


class Game:
    def __init__(self, player: int, fault: str | None) -> None:
        self.player, self.fault = player, fault
        self.shared_rng = random.Random(1991)
        self.local_rng = random.Random(player)
        self.tick = 0
        self.ships: list[dict[str, Any]] = []
        self.roads: list[list[int]] = []
        self.nests = [{"id": number, "eggs": 0, "hunger": 0.1 * number} for number in range(6)]
        self.speed = self.compute_speed()

    def compute_speed(self) -> int:
        return 1 + len(self.roads) // 18

    def save(self) -> dict[str, Any]:
        return copy.deepcopy({name: each for name, each in vars(self).items() if name != "speed"})

    @classmethod
    def load(cls, saved: dict[str, Any]) -> "Game":
        game = cls(saved["player"], saved["fault"])
        vars(game).update(saved)
        game.speed = game.compute_speed()
        return game

    def state(self) -> dict[str, Any]:
        return {"tick": self.tick, "ships": self.ships, "roads": self.roads, "nests": self.nests}

    def advance(self) -> None:
        self.tick += 1
        for ship in self.ships:
            ship["x"] = (ship["x"] + self.speed * self.shared_rng.randint(0, 2)) % 80
        if self.tick % 12 == 0:
            self.launch_ship()
        if self.tick % 25 == 0:
            self.build_roads()
        self.feed_nests()

    def launch_ship(self) -> None:
        # The bug: a name seems cosmetic, so it is drawn from the player's local generator.
        rng = self.local_rng if self.fault == "names" else self.shared_rng
        self.ships = [*self.ships[-9:], {"id": self.tick, "name": rng.choice(SHIP_NAMES), "x": 0}]

    def build_roads(self) -> None:
        sites = {Site(x, self.shared_rng.randrange(50), self.player) for x in range(6)}
        # The bug: the loop depends on the set's iteration order.
        ordered = sites if self.fault == "roads" else sorted(sites, key=lambda site: site.x)
        self.roads = [*self.roads[-12:], *([site.x, site.y] for site in ordered)]
        # The bug: the cached speed is not updated. All players agree until one of them reloads.
        if self.fault != "cache":
            self.speed = self.compute_speed()

    def feed_nests(self) -> None:
        for nest in self.nests:
            nest["eggs"] += self.shared_rng.randint(0, 1)
        if self.shared_rng.random() < 0.01:
            self.swarm()

    def swarm(self) -> None:
        # The bug: each player sums the nests from their own side of the map. Floating-point
        # addition depends on the order, and a swarm is rare.
        nests = self.nests[::-1] if self.fault == "nests" and self.player else self.nests
        total = 0.0
        for nest in nests:
            total += nest["hunger"] + nest["eggs"] / 7
        self.nests[self.tick % len(self.nests)]["hunger"] = total / 100


def play(fault: str | None, ticks: int, folder: Path) -> tuple[int, civtools.Diff] | None:
    """Return the tick and the diff of the first desync, or None."""
    games = {name: Game(player, fault) for player, name in enumerate(PLAYERS)}
    with ExitStack() as stack:
        monitors = {
            name: stack.enter_context(
                civtools.SyncMonitor(folder / f"{name}.journal", name=name, peers=PLAYERS)
            )
            for name in PLAYERS
        }
        try:
            for tick in range(1, ticks + 1):
                checksums = {}
                for name, game in games.items():
                    game.advance()
                    checksums[name] = monitors[name].record(tick, game.state)
                # A real game would send these over its network.
                for sender, receiver in permutations(PLAYERS):
                    if checksum := checksums[sender]:
                        monitors[receiver].receive(sender, tick, checksum)
        except civtools.DesyncError as desync:
            alice, bob = monitors.values()
            return desync.tick, alice.explain(desync.tick, bob.packed_state(desync.tick))
    return None


def lone_game(fault: str | None) -> Game:
    """Return a game whose player depends on the hash seed, and so differs between processes."""
    return Game(hash("player") % 1000, fault)


def write_states(game: Game, ticks: int, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for tick in range(1, ticks + 1):
        game.advance()
        (folder / f"tick-{tick}.json").write_text(json.dumps(game.state()), "utf-8")


def check(fault: str | None, ticks: int) -> str:
    try:
        civtools.assert_deterministic(
            lambda: lone_game(fault),
            Game.advance,
            Game.state,
            ticks=ticks,
            save=Game.save,
            load=Game.load,
        )
    except AssertionError as failure:
        return str(failure)
    return ""


def find_desync(fault: str | None, ticks: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        desync = play(fault, ticks, Path(folder))
    if desync is None:
        return ""
    tick, diff = desync
    lines = (*(change.text for change in diff.changes), *(hint.text for hint in diff.hints))
    return "\n  ".join([f"Desync at tick {tick}.", *lines])


@click.command(help="Play a tiny lockstep game, and stop at the first desync.")
@click.option("--fault", type=click.Choice(FAULTS), help="The bug to enable.")
@click.option("--ticks", type=click.IntRange(1), default=1000, show_default=True)
@click.option("--out", type=click.Path(path_type=Path), help="Write the states to this new folder.")
@click.option("--alone", is_flag=True, help="With --out: one player, for `civtools sync test`.")
@click.option("--check", "checking", is_flag=True, help="Play it as a test suite would.")
def main(fault: str | None, ticks: int, out: Path | None, alone: bool, checking: bool) -> None:
    if out and out.exists() and (out.is_file() or any(out.iterdir())):
        raise click.BadParameter(f"{out} already exists", param_hint="--out")
    if out and alone:
        write_states(lone_game(fault), ticks, out)
    elif out:
        for player, name in enumerate(PLAYERS):
            write_states(Game(player, fault), ticks, out / name)
        click.echo(f"Wrote {ticks} states for each of {' and '.join(PLAYERS)} to {out}.")
    else:
        failure = (check if checking else find_desync)(fault, ticks)
        click.echo(failure or f"{ticks} ticks in sync.")
        sys.exit(bool(failure))


if __name__ == "__main__":
    main()
