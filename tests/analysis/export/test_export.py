"""`export` and `import`."""

import gzip
import json
import random
import re
from pathlib import Path

import pytest

import civtools
from civtools import CivError, export_json, import_json
from tests.support import DEMO, ROOT, assert_output, each_real_save, run, to_french

EXPORTED = export_json(civtools.load(DEMO))


def assert_round_trip(save):
    back = import_json(export_json(save))
    assert back.sve == save.sve
    assert back.map_bytes() == save.map_bytes()


@pytest.mark.slow
@each_real_save
def test_real_saves_survive_a_round_trip(path):
    assert_round_trip(civtools.load(path))


@pytest.mark.parametrize("seed", range(4))
def test_any_bytes_survive_a_round_trip(seed):
    assert_round_trip(
        civtools.Save.from_bytes(random.Random(seed).randbytes(37856 + seed % 2 * 56))
    )


def test_odd_saves_survive_a_round_trip(demo):
    assert_round_trip(to_french(demo))
    assert_round_trip(civtools.Save.from_bytes(demo.sve, b"M0\x02\0ab" + demo.map_bytes()))
    for city, name in zip(
        demo.cities, ("none", "7", "Ur", "U_r", "slot", "destroyed", "Köln"), strict=False
    ):
        demo.city_names[city.name_id] = name
    demo.civs[2].name, demo.civs[4].name, demo.civs[5].name = "blue", "bit9", "slot"
    assert_round_trip(demo)


def test_version_1_still_opens():
    save = import_json(
        gzip.decompress((ROOT / "tests" / "stored" / "export-v1.json.gz").read_bytes())
    )
    world = ROOT / "tests" / "cases" / "worlds" / "W05.SVE"
    assert save.sve == world.read_bytes()
    assert save.map_bytes() == world.with_suffix(".MAP").read_bytes()


def test_manual_edits_are_imported(demo):
    document = json.loads(EXPORTED)
    document["civs"]["Greeks"].update(name="Hellenes", treasury=900)
    document["cities"]["Rome"]["buildings"].append("bank")
    del document["civs"]["Romans"]["units"]["7"]
    del document["history"][-1]
    document["map"]["terrain"][25] = "a" + document["map"]["terrain"][25][1:]
    save = import_json(b"\xef\xbb\xbf" + json.dumps(document).encode())
    assert save.cities["Athens"].owner == 6
    assert save.civs["Hellenes"].treasury == 900
    assert "Bank" in save.cities["Rome"].buildings
    assert save.tiles[0, 25].terrain == 10
    assert len(save.human.units) == 7
    assert len(save.history) == len(demo.history) - 1


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("version", 4),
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


def test_output(here):
    Path("other.json").write_text("[]")
    assert_output(
        "export",
        "export DEMO.SVE -o demo.json",
        "export DEMO.SVE -o demo.json",
        "import demo.json",
        "import demo.json -o CIVIL1.SVE",
        "import other.json",
    )


def test_import_lists_the_errors_of_a_damaged_save(here, demo):
    demo.cities["Athens"].owner = 99
    Path("bad.json").write_text(civtools.export_json(demo))
    assert "Invalid owner for Athens" in run("import", "bad.json", "-o", "BAD.SVE").stdout
