"""The fuzzer's targets in the editor: its panels, its steps, and the plans for a new game."""

import json
import os
import tempfile
from functools import cache
from pathlib import Path

import civtools
from civtools.model.tables import TRIBES
from civtools.web.api import EditorApi
from civtools.web.panels.index import PANELS
from civtools.web.panels.tables import COLUMNS
from civtools.web.protocol import encode
from tests.mutating import STEPS, mutate_json, scramble
from tests.web.client import Client

load = cache(civtools.load)
SETTINGS = ["terrain=Ocean", "terrain=Hills", "road=true", "hut=true", "explored.1=false"]


def panels(rng, source):
    """No save may break a panel, and no request may write or go unanswered."""
    with tempfile.TemporaryDirectory() as place, tempfile.TemporaryDirectory() as scratch:
        scramble(rng, load(source)).write(Path(place, "X.SVE"), allow_damage=True)
        api, files = EditorApi(Path(place), Path(scratch)), os.listdir(place)
        base = json.loads(api.answer('{"op": "open", "file": "./X.SVE"}')).get("base")
        steps = [["patch", "human.gold+=1", f"tiles.{rng.randrange(80)},20.terrain=Hills"]]
        game = {"file": "./X.SVE", "base": base, "steps": steps[: rng.randrange(2)], "saved": []}
        name, slot = rng.choice(list(PANELS)), rng.randrange(8)
        more = {
            **{each: {"slot": slot} for each in ("civ", "city")},
            "unit": {"civ": slot, "slot": 0},
            "defender": {"city": slot, "index": 0},
            "rebase": {"other": "./X.SVE"},
            "patch": {"file": "mod.patch", "data": encode(b"cities.*.size+=1")},
            "tile": {"at": "20,20"},
            **{each: {"city": slot} for each in ("replay", "attack", "chain", "sweep")},
            "advances": {"civ": slot},
            "region": {"first": "70,5", "last": "30,40"},
            "record": {"path": f"cities.{slot}"},
            "past_war": {"war": 0},
            "table": {"kind": rng.choice(list(COLUMNS)), "query": "a", "chosen": ["cities.0"]},
            "compare": {"other": "./X.SVE"},
        }
        request = {"op": "view", "game": game, "panel": {"name": name, **more.get(name, {})}}
        reply = json.loads(api.answer(json.dumps(request)))
        assert not base or reply.get("error", {}).get("code") != "internal", (name, reply)
        assert json.loads(api.answer(json.dumps(mutate_json(rng, request))))
        assert os.listdir(place) == files


def require_no_internal_error(reply, *what):
    if error := reply.get("error"):
        assert error["code"] != "internal", (*what, error)
        raise civtools.CivError(error["message"])


def steps(rng, source):
    """A tool's edit anywhere on the map is applied or refused, and a malformed one gets a reply."""

    def tile():
        return f"{rng.randrange(80)},{rng.choice([0, 49, *range(50)])}"

    civ = rng.randrange(8)
    step = rng.choice(
        [
            ["brush", rng.choice(SETTINGS), rng.randrange(2), tile(), tile()],
            ["fill", rng.choice(SETTINGS[:4]), 0, tile()],
            ["copy-land", tile(), tile(), tile()],
            ["found-city", civ, tile(), rng.randrange(40), None, rng.choice(["Bank", *STEPS])],
            ["add-unit", civ, rng.randrange(28), tile(), rng.randrange(200), 1],
            ["seat-human", civ],
            ["place", f"cities.{civ}.garrison.{rng.randrange(3)}", tile()],
        ]
    )
    with tempfile.TemporaryDirectory() as scratch:
        client = Client(source, Path(scratch))
        game = client.open(f"./{source.name}", step)
        mangled = game | {"steps": [mutate_json(rng, step)]}
        assert client.ask("view", game=mangled, panel={"name": "game"})
        require_no_internal_error(client.ask("view", game=game, panel={"name": "created"}), step)


def new_games(rng, source):
    plan = {
        "name": "new",
        "source": rng.choice(["random", "sea", "picture", "save"]),
        "seed": rng.choice([rng.randrange(70_000), rng.choice(STEPS)]),
        "file": f"./{source.name}",
        "human": rng.choice(list(TRIBES)),
        "by_hand": rng.random() < 0.4,
        "year": rng.choice(["1 AD", "1500", *STEPS[:3]]),
    }
    if plan["by_hand"]:
        plan["at"] = f"{rng.randrange(80)},{rng.randrange(50)}"
    with tempfile.TemporaryDirectory() as scratch:
        client = Client(source, Path(scratch))
        shown = client.ask("view", panel=plan)
        require_no_internal_error(shown, plan)
        require_no_internal_error(client.ask("new", plan=shown["panel"]["address"]), plan)
