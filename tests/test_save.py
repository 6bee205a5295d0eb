"""Loading saves that are translated, padded, or have a damaged MAP."""

import hashlib
import json
from pathlib import Path

import pytest

import civtools
from civformats.editions import EDITIONS, ENGLISH, RUSSIAN
from civformats.history import Kind
from civtools.analysis.diff.save_state import SaveState
from civtools.maps.pictures.png import font
from civtools.rules.economy.economy import figures_of
from civtools.rules.log import log
from tests.support import DEMO, SHARED, needs_shared, run, snapshot, to_french


def to_russian(save):
    """Write the names as bytes, from the format's description."""
    sve = bytearray(save.sve)
    texts = {0x2308 + 34 * index: f"Отряд{chr(0x430 + index)}" for index in range(28)}
    for offset, text in {
        **texts,
        0x80 + 12: "Римляне",
        0xE0 + 11: "Римский",
        0x6970: "Рим",
    }.items():
        sve[offset : offset + len(text) + 1] = text.encode("cp866") + b"\0"
    return civtools.Save.from_bytes(sve, save.map_bytes())


@pytest.mark.parametrize(
    "edition", [lambda save: save, to_french, to_russian], ids=["en", "fr", "ru"]
)
@pytest.mark.parametrize(
    "padding", [b"\x1a", bytes(56), b"\x1a" * 56, b"\x1a" + bytes(543)], ids=len
)
def test_padding_is_kept_and_changes_nothing(here, demo, edition, padding):
    plain = edition(demo)
    Path("P.SVE").write_bytes(plain.sve + padding)
    Path("P.MAP").write_bytes(plain.map_bytes() + padding)
    padded = civtools.load("P.SVE")
    assert padded.edition == plain.edition
    assert padded == plain
    assert civtools.check(padded) == []
    assert civtools.diff(plain, padded).equal
    back = civtools.import_json(civtools.export_json(padded))
    assert back.sve_bytes() == plain.sve + padding
    assert back.map_bytes() == plain.map_bytes() + padding
    run("replay", "P.SVE", "--city", "Athens", "--in-place")
    after = civtools.replay(plain, "Athens").after
    assert Path("P.SVE").read_bytes() == after.sve + padding
    assert Path("P.MAP").read_bytes() == after.map_bytes() + padding


def test_the_content_overrules_the_size(demo):
    with pytest.raises(civtools.CivError, match="too long"):
        civtools.Save.from_bytes(demo.sve + b"\1" * 56)
    with pytest.raises(civtools.CivError, match="37,912: it is cut short"):
        civtools.Save.from_bytes(to_french(demo).sve[:-56])


def test_russian_text_shows_and_can_be_typed_and_stock_names_work(here, demo):
    to_russian(demo).write("RU.SVE")
    assert (
        "as the Римляне, Prince level This save is from the Russian edition."
        in run("inspect", "RU").text
    )
    edits = {"cities.рим.name": "Москва", "civs.Romans.gold": 1, "unit_types.Legion.attack": 9}
    edits |= {"cities.Москва.production": "Armor", "cities.0.garrison.0": "veteran Militia"}
    after = civtools.patch("RU.SVE", edits).after
    assert after.sve[0x6970:][:7] == "Москва\0".encode("cp866")
    assert after.human.gold == 1
    assert after.unit_types[3].attack == 9
    assert after.cities[0].production == 11
    assert json.loads(civtools.export_json(after))["version"] == 2
    assert civtools.import_json(civtools.export_json(after)) == after
    assert "Римляне" in civtools.textconv("RU.SVE")
    assert civtools.diff(demo, after).changes[0].path == "game.edition"
    with pytest.raises(civtools.CivError, match="no character 'ü'"):
        after.human.name = "Zürcher"


def test_a_current_name_takes_precedence_over_a_standard_one(demo):
    demo.human.name, demo.civs[6].name = "Latins", "Romans"
    assert [demo.civs[name].slot for name in ("Latins", "Romans", "Greeks")] == [1, 6, 6]


def test_a_version_1_export_of_a_russian_save_gives_the_same_bytes(demo):
    russian = to_russian(demo)
    export = civtools.export_json(civtools.Save(russian.sve, russian.map_file, ENGLISH))
    assert [json.loads(export)[key] for key in ("version", "edition")] == [1, "english"]
    back = civtools.import_json(export)
    assert back == russian
    assert back.human.name == "Римляне"


def test_the_pictures_font_has_every_letter_of_every_edition():
    face = font(20)
    missing = bytes(face.getmask("\u4e00"))
    letters = {
        c for e in EDITIONS.values() for c in bytes(range(256)).decode(e.code_page, "ignore")
    }
    assert [c for c in letters if c.isalpha() and bytes(face.getmask(c)) == missing] == []


@needs_shared
def test_the_real_translation():
    for path in SHARED.glob("saves/*/*.SVE"):
        assert (civtools.load(path).edition is RUSSIAN) == (path.parent.name == "russian")
    save = civtools.load(SHARED / "saves" / "russian" / "CIVIL1")
    assert save.civs["Greeks"].name == "Греки"
    assert save.unit_types["Settlers"].name == "Колонисты"


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("length", [0, 100])
def test_a_damaged_map_counts_as_missing_and_is_kept(here, demo, length):
    stump = demo.map_bytes()[:length]
    Path("DEMO.MAP").write_bytes(stump)
    for command in ("inspect", "history", "export"):
        result = run(command, "DEMO.SVE")
        assert result.exit_code == 0
        assert "DEMO.MAP: damaged MAP" in result.stderr
    assert run("patch", "DEMO.SVE", "civs.1.gold=1", "-o", "OUT.SVE").exit_code == 0
    assert snapshot(here)["OUT.MAP"] == stump
    assert civtools.import_json(civtools.export_json("DEMO.SVE")).map_bytes() == stump
    assert "DEMO.MAP is damaged" in run("map", "DEMO.SVE").stderr
    assert run("check", "DEMO.SVE").exit_code == 1
    assert civtools.check("DEMO")[0].code == "unreadable"
    others = [civtools.Save.from_bytes(demo.sve, data) for data in (None, stump + b"x", stump)]
    assert [civtools.diff("DEMO.SVE", other).equal for other in others] == [False, False, True]
    assert len({SaveState.of(other).checksum() for other in others}) == 3


def test_another_games_sav_is_identified(here):
    Path("CIVIL0.SAV").write_bytes(b"\x80\x01" * 900)
    for command in ("inspect", "check"):
        result = run(command, "CIVIL0.SAV")
        assert result.exit_code == 2
        assert "Civilization for Windows" in result.stderr


@pytest.mark.parametrize("name", ["app.js.map", "CUT.SVE"])
def test_textconv_never_ends_a_git_log(here, name):
    Path(name).write_bytes(DEMO.read_bytes()[:999])
    result = run("textconv", name)
    digest = hashlib.sha256(Path(name).read_bytes()).hexdigest()
    assert result.exit_code == 0
    assert "not listed" in result.text
    assert digest in result.text


def test_cached_views_and_figures_follow_changes(demo):
    rome = demo.cities["Rome"]
    food, entries, tile = figures_of(rome).food, len(demo.history), demo.tiles[0, 5]
    other = demo.copy()
    for place in rome.position.around():
        other.tiles[place].terrain = "Desert"
    other.tiles[tile.position].terrain = "Swamp"
    demo.take_map(other)
    log(demo, Kind.WONDER, civ=1, wonder=1)
    assert figures_of(rome).food < food
    assert demo.tiles[0, 5].terrain == civtools.Terrain.SWAMP
    assert len(demo.history) == entries + 1
