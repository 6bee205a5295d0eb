"""`export`, `import`, `hex` and `textconv`."""

import gzip
import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

import civtools
from civtools import CivError, export_json, import_json
from tests.support import DEMO, ROOT, each_real_save, run, to_french

EXPORTED = export_json(civtools.load(DEMO))


def assert_comes_back(save):
    back = import_json(export_json(save))
    assert (back.sve, back.map_bytes()) == (save.sve, save.map_bytes())


@pytest.mark.slow
@each_real_save
def test_real_saves_come_back(path):
    assert_comes_back(civtools.load(path))


@pytest.mark.parametrize("seed", range(4))
def test_any_bytes_come_back(seed):
    assert_comes_back(
        civtools.Save.from_bytes(random.Random(seed).randbytes(37856 + seed % 2 * 56))
    )


def test_odd_saves_come_back(demo):
    assert_comes_back(to_french(demo))
    assert_comes_back(civtools.Save.from_bytes(demo.sve, b"M0\x02\0ab" + demo.map_bytes()))
    for city, name in zip(
        demo.cities, ("none", "7", "Ur", "U_r", "slot", "destroyed", "Köln"), strict=False
    ):
        demo.city_names[city.name_id] = name
    demo.civs[2].name, demo.civs[4].name, demo.civs[5].name = "blue", "bit9", "slot"
    assert_comes_back(demo)


def test_version_1_still_opens():
    save = import_json(
        gzip.decompress((ROOT / "tests" / "stored" / "export-v1.json.gz").read_bytes())
    )
    world = ROOT / "tests" / "cases" / "worlds" / "W05.SVE"
    assert (save.sve, save.map_bytes()) == (
        world.read_bytes(),
        world.with_suffix(".MAP").read_bytes(),
    )


def test_hand_edits(demo):
    document = json.loads(EXPORTED)
    document["civs"]["Greeks"].update(name="Hellenes", treasury=900)
    document["cities"]["Rome"]["buildings"].append("bank")
    del document["civs"]["Romans"]["units"]["7"]
    del document["history"][-1]
    document["map"]["terrain"][25] = "a" + document["map"]["terrain"][25][1:]
    save = import_json(b"\xef\xbb\xbf" + json.dumps(document).encode())
    assert (save.cities["Athens"].owner, save.civs["Hellenes"].treasury) == (6, 900)
    assert ("Bank" in save.cities["Rome"].buildings, save.tiles[0, 25].terrain) == (True, 10)
    assert (len(save.human.units), len(save.history)) == (7, len(demo.history) - 1)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("version", 3),
        ("edition", "german"),
        ("civs.Greeks.treasury", 70000),
        ("civs.Greeks.treasury", 1.5),
        ("civs.Greeks.treasury", True),
        ("civs.Greeks.treasury", ...),
        ("civs.Greeks.tresury", 5),
        ("civs.Greeks.name", "Far too long a name"),
        ("civs.Greeks.units.0.status.veteran", "maybe"),
        ("cities.Rome.owner", "Martians"),
        ("cities.Rome.routes", [1]),
        ("cities.Rome.buildings", ["Moat"]),
        ("history.0.civ", 999),
        ("map.terrain.3", "xyz"),
    ],
)
def test_a_bad_value_is_named_by_its_path(path, value):
    document = parent = json.loads(EXPORTED)
    *steps, last = path.split(".")
    for step in steps:
        parent = parent[int(step) if isinstance(parent, list) else step]
    parent[int(last) if isinstance(parent, list) else last] = value
    if value is ...:
        del parent[last]
    with pytest.raises(CivError, match=f"^{re.escape(path)}: "):
        import_json(json.dumps(document))


def hex_row(place):
    return json.loads(run("hex", DEMO, place, "--json").stdout)["fields"][0]


@pytest.mark.parametrize(
    ("offset", "path"),
    [
        (0x144, "civs.Greeks.treasury"),
        (0x150F, "cities.Rome.size"),
        (0x56C0 + 51, "tiles.1,1.explored"),
        (0x7674, "history.0.civ"),
    ],
)
def test_hex_maps_offsets_and_paths_both_ways(offset, path):
    assert hex_row(hex(offset))["path"] == hex_row(offset)["path"] == path
    assert hex_row(path)["offset"] == offset


def test_hex_labels_bytes():
    assert run("hex", DEMO, "0x145").text == "0x0144 e0 01 civs.Greeks.treasury = 480"
    assert run("hex", DEMO, "tiles.18,20.city").text == "pixel 18,120 0b tiles.18,20.city = true"
    assert run("hex", DEMO, "37856").exit_code == 2


def test_the_documented_git_configuration(here):
    page = (ROOT / "docs" / "export.md").read_text()
    Path(".gitattributes").write_text(re.search(r"```gitattributes\n(.*?)```", page, re.S)[1])
    setting = re.search(r'git config (\S+) "(.+)"', page).groups()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def git(*arguments):
        environment = {**os.environ, "PATH": path}
        return subprocess.run(
            ["git", *arguments], env=environment, check=True, capture_output=True, text=True
        ).stdout

    git("init")
    git("config", *setting)
    git("add", ".")
    run("patch", "DEMO.SVE", "civs.Greeks.treasury=900", "tiles.0,25.road=true", "--in-place")
    changed = [line for line in git("diff", "--no-color").splitlines() if re.match(r"[+-]\w", line)]
    assert changed[2:] == ["-civs.Greeks.treasury = 480", "+civs.Greeks.treasury = 900"]
    assert changed[1].startswith("+tiles.0,25 = ")
    assert '"road"' in changed[1]
