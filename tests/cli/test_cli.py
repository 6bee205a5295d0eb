"""What holds for every command."""

import bz2
import gzip
import json
import lzma
import os
import random
import subprocess
import sys
import zipfile
import zlib
from functools import reduce
from hashlib import sha256
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from PIL import Image

import civtools
from civformats import lzw
from civtools.cli.main import civtools as program
from civtools.common import limits
from civtools.desync.formats.wrappers import zip_of
from tests.support import SHARED, all_commands, needs_shared, run, snapshot

SECTIONS = ("civs", "cities", "units", "diplomacy", "advances", "wonders")
READERS = [
    "inspect {}",
    *(f"inspect {{}} {section}" for section in SECTIONS),
    "get {} cities.2",
    "patch {} civs.1.treasury=1",
    "diff DEMO.SVE {}",
    "forecast {}",
    "check {}",
    "repair {}",
    "recount {}",
    "history {}",
    "hex {} civs.6.name",
    "export {}",
    "map {}",
    "replay {} --city 2",
]


def run_on(command, file, *more):
    return run(*(word.format(file) for word in command.split()), *more)


@pytest.mark.parametrize("command", READERS)
def test_json_is_one_document_and_text_fits_80_columns(here, command):
    before = snapshot(here)
    assert json.loads(run_on(command, "DEMO.SVE", "--json").stdout)
    text = run_on(command, "DEMO.SVE").stdout
    assert command.startswith("export") or max(map(len, text.splitlines())) <= 80
    assert "\x1b" not in text
    assert snapshot(here) == before


@pytest.mark.parametrize("command", READERS)
def test_a_wild_save_still_opens_and_its_text_stays_text(here, demo, command):
    wild = [
        "cities.Ur.owner=99",
        "civs.1.units.6.position=20,17",
        "civs.2.government=-7",
        "game.difficulty=44",
    ]
    save = civtools.patch(demo, wild, raw=True).after
    save.civs[1].units[7].x = save.civs[1].units[7].y = 200
    save.civs[6].name, save.civs[6].leader = "[/b]\x1b[2J", "\x07\r:smile:"
    save.city_names[save.cities[2].name_id] = "[red]\x1b]0;x"
    save.write("WILD.SVE", allow_damage=True)
    result = run_on(command, "WILD.SVE")
    assert result.exit_code == command.startswith(("diff", "check", "repair"))
    assert not set(result.output) & set("\x1b\x07\r")
    assert command != "inspect {}" or "[/b]\\x1b[2J" in result.stdout


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_even_noise_opens_where_people_need_it(here, demo, seed):
    civtools.Save(random.Random(seed).randbytes(37856), demo.map_file).write("NOISE.SVE")
    for command in READERS[: READERS.index("forecast {}")]:
        assert run_on(command, "NOISE.SVE").exit_code == command.startswith("diff")


BAD_FILES = {
    "cut short": lambda sve, map_data: (sve[:-1], map_data),
    "too long": lambda sve, map_data: (sve + b"junk", map_data),
    "too large": lambda sve, map_data: (bytes(limits.SAVE_FILE_BYTES + 1), map_data),
    "a MAP file, not an SVE": lambda sve, map_data: (map_data, sve),
    "a save of another game": lambda sve, map_data: (b"CIVILIZE" + bytes(90_000), map_data),
    "Amiga": lambda sve, map_data: (bytes(sve[at ^ 1] for at in range(len(sve))), bytes(40_000)),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_gets_status_2_and_nothing_is_written(here, demo, cause):
    for suffix, data in zip(
        ("SVE", "MAP"), BAD_FILES[cause](bytes(demo.sve), demo.map_bytes()), strict=True
    ):
        Path(f"BAD.{suffix}").write_bytes(data)
    before = snapshot(here)
    readers = [each for each in READERS if not each.startswith("hex")]
    for command in (*readers, "patch {} game.turn=1 -o OUT.SVE", "report {} -o x.html"):
        result = run_on(command, "BAD.SVE")
        assert result.exit_code == 2
        assert result.stdout == ""
        assert "BAD." in result.stderr
        assert cause in result.stderr
    assert snapshot(here) == before


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("inspect NONE.SVE", "no such file"),
        ("history .", "folder"),
        ("inspect DEMO.SVE citys", "did you mean cities"),
        ("replay DEMO.SVE Athens Ur --by 1 --by 4 --by 5", "3 values for 2 cities"),
        ("replay DEMO.SVE Athens --city Ur", "either"),
        ("get DEMO.SVE civs.Greeks.wealth", "no field 'wealth'"),
        ("patch DEMO.SVE civs.1.treasury=99999 -o OUT.SVE", "0..30000"),
        ("patch DEMO.SVE game.turn=1 -o OUT.SVE --in-place", "not both"),
        ("patch DEMO.SVE game.turn=1 -o nowhere/OUT.SVE", "could not write"),
        ("patch DEMO.SVE game.turn=1 -o OUT.TXT", "end in .SVE"),
        ("replay DEMO.SVE --city Rome -o OUT.SVE", "belongs to the Romans"),
        ("export DEMO.SVE -o DEMO.SVE --force", "end in .json"),
        ("map DEMO.SVE -o DEMO.MAP --force", "end in .png"),
        ("import DEMO.SVE -o OUT.SVE", "not valid JSON"),
        ("sync log none.journal", "no such journal"),
    ],
)
def test_other_refusals(here, command, message):
    before, result = snapshot(here), run(*command.split())
    assert result.exit_code == 2
    assert message in result.stderr
    assert snapshot(here) == before


def test_a_missing_map_is_fine_until_it_is_needed(here):
    Path("DEMO.MAP").unlink()
    for command in (
        "inspect {}",
        "patch {} game.human=2 -o OUT.SVE",
        "get {} tiles.1,1.explored",
        "check {}",
    ):
        assert run_on(command, "DEMO.SVE").exit_code == 0
    for command in ("map {}", "get {} tiles.1,1.road", "replay {} --city Athens", "recount {}"):
        assert "DEMO.MAP is missing" in run_on(command, "DEMO.SVE").stderr


def test_each_help_has_an_example():
    for names, _ in all_commands(program):
        assert f"Example: civtools {' '.join(names)}" in run(*names, "--help").text


def test_version_and_completion():
    assert run("--version").text.startswith("civtools, version 0.")
    assert "_CIVTOOLS_COMPLETE" in run("completion", "zsh").stdout
    words = {"_CIVTOOLS_COMPLETE": "zsh_complete", "COMP_WORDS": "civtools for", "COMP_CWORD": "1"}
    assert "forecast" in CliRunner().invoke(program, [], env=words, prog_name="civtools").stdout


def start(*arguments, **options):
    command = [sys.executable, "-m", "civtools", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


@pytest.mark.parametrize("command", ["hex", "map", "inspect", "history"])
def test_a_closed_pipe_ends_quietly(here, command):
    with start(command, "DEMO.SVE") as process:
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait() == 141


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_any_console_encoding(here, encoding):
    run("patch", "DEMO.SVE", "civs.6.name=Grèk░", "--in-place")
    with start("inspect", "DEMO.SVE", env={**os.environ, "PYTHONIOENCODING": encoding}) as process:
        output, errors = process.communicate()
    assert process.returncode == 0
    assert errors == b""
    assert "Grèk░".encode(encoding, "backslashreplace") in output


def sparse(name, size):
    with open(name, "wb") as file:
        file.truncate(size)


def map_bomb():
    """One full table of the longest words, over and over."""
    body = bytes.fromhex("4001c8000b") + lzw.encode(b"\x07" * 1_700_000, 11)[:2336] * 28
    Path("DEMO.MAP").write_bytes(b"X0" + len(body).to_bytes(2, "little") + body)


def state(data):
    Path("a").write_bytes(data)


def zip_bomb(name, *members):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for member in members:
            archive.writestr(member, bytes(70 * limits.MIB))


def xz_with_a_huge_dictionary():
    data = bytearray(lzma.compress(b"{}"))
    data[16] = 40
    data[20:24] = zlib.crc32(data[12:20]).to_bytes(4, "little")
    return data


YAML_BOMB = "%YAML 1.1\n---\n- &0 [x]\n" + "".join(
    f"- &{n + 1} [{f'*{n},' * 9}]\n" for n in range(12)
)


def state_bomb():
    import sqlite3

    run("sync", "record", "a.journal", "DEMO.SVE")
    run("sync", "record", "b.journal", "DEMO.MAP", "--tick", "180", "--ignore", "game.turn")
    deflater = zlib.compressobj(1)
    bomb = b"".join(deflater.compress(bytes(limits.MIB)) for _ in range(600)) + deflater.flush()
    connection = sqlite3.connect("a.journal", isolation_level=None)
    connection.execute("UPDATE states SET packed = ?, id = ?", (bomb, sha256(bomb).digest()))
    connection.execute("UPDATE holds SET state = (SELECT id FROM states)")
    connection.close()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the caps on memory and time need Linux")
@pytest.mark.parametrize(
    ("prepare", "command", "message"),
    [
        (lambda: sparse("DEMO.SVE", 1 << 32), "inspect DEMO.SVE", "too large"),
        (map_bomb, "map DEMO.SVE", "more pixels"),
        (lambda: sparse("a.json", limits.STATE_BYTES + 1), "diff a.json a.json", "too large"),
        (lambda: sparse("a", limits.BINARY_STATE_BYTES + 1), "diff a a", "too large"),
        (lambda: sparse("a.json", limits.EXPORT_BYTES + 1), "import a.json", "too large"),
        (
            lambda: sparse("a.txt", limits.CHECKSUM_LOG_BYTES + 1),
            "sync compare a.txt .",
            "too large",
        ),
        (
            lambda: sparse("a.txt", limits.EDIT_LIST_BYTES + 1),
            "patch DEMO.SVE --from a.txt",
            "too large",
        ),
        (lambda: Path("a.json").write_text("[" * 1_000_000), "diff a.json a.json", "deeper"),
        (
            lambda: Path("a.json").write_text("[" * 101 + "1" + "]" * 101),
            "diff a.json a.json",
            "deeper",
        ),
        (
            lambda: Path("a.json").write_text("9" * 1_000_000),
            "diff a.json a.json",
            "not valid JSON",
        ),
        (lambda: state(gzip.compress(bytes(limits.MIB)) * 5000), "diff a a", "unpacks to more"),
        (lambda: state(bz2.compress(bytes(limits.MIB)) * 5000), "diff a a", "unpacks to more"),
        (lambda: state(lzma.compress(bytes(limits.MIB)) * 5000), "diff a a", "unpacks to more"),
        (lambda: state(xz_with_a_huge_dictionary()), "diff a a", "limit"),
        (lambda: zip_bomb("a", *"abcdefghijklmno"), "diff a a", "unpacks to more"),
        (lambda: zip_bomb("a.zip", "X.SVE"), "inspect a.zip", "too large"),
        (lambda: state(zip_of(dict.fromkeys(map(str, range(10_001)), b""))), "diff a a", "10,000"),
        (lambda: state(reduce(lambda d, _: gzip.compress(d), range(6), b"")), "diff a a", "times"),
        (lambda: state(b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'), "diff a a", "entities"),
        (lambda: state(b"<a>" * 100_000 + b"</a>" * 100_000), "diff a a", "deeper"),
        (lambda: state(b"[a]\nx=1\n" * 99 + b"[/a]\n" * 99), "diff a a --format ini", "deeper"),
        (lambda: state(YAML_BOMB.encode()), "diff a a", "aliases"),
        (lambda: state(b"%YAML 1.1\n---\n" + b"[" * 500 + b"]" * 500), "diff a a", "deeper"),
        (
            lambda: Image.new("1", (9000, 9000)).save("a.png"),
            "new --map a.png --civ Romans@9,9 -o N.SVE",
            "pixels",
        ),
        (
            lambda: sparse("a.csv", limits.EDIT_LIST_BYTES + 1),
            "patch DEMO.SVE --from a.csv",
            "too large",
        ),
        (lambda: os.mkfifo("a.json"), "diff a.json a.json", "not a regular file"),
        (state_bomb, "sync compare a.journal b.journal --ignore game.turn", "packed state"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused_under_caps(here, prepare, command, message):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (400 * limits.MIB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    prepare()
    with start(*command.split(), preexec_fn=cap, text=True) as process:
        errors = process.communicate(timeout=60)[1]
    assert process.returncode == 2, errors
    assert message in errors, errors


def test_json_at_the_depth_limit_is_diffed():
    old, new = 1, 2
    for _ in range(limits.JSON_DEPTH):
        old, new = [old], [new]
    assert len(civtools.diff(old, new).changes) == 1


@needs_shared
def test_the_main_job_on_a_game_that_someone_played(here):
    source = SHARED / "saves" / "crowded" / "CIVIL9.SVE"
    assert "1500 AD" in run("inspect", source).text
    edits = ("treasury=900", "start_x=12", "diplomacy.Mongols.vendetta=true")
    patched = run("patch", source, *(f"civs.Greeks.{edit}" for edit in edits), "-o", "EDIT.SVE")
    assert "Greeks hold a vendetta against Mongols" in patched.text
    assert "450 gold" in run("replay", "EDIT.SVE", "--city", "Athens", "-o", "AFTER.SVE").text
    assert "Argos: owner Greeks -> French" in run("diff", "EDIT.SVE", "AFTER.SVE").text


def test_no_repeated_option_is_dropped():
    for names, command in all_commands(program):
        for option in command.params:
            if isinstance(option, click.Option) and not (option.multiple or option.is_flag):
                result = run(*names, option.opts[0], "1", option.opts[-1], "2")
                assert "given more than once" in result.stderr, (names, option.name)


def test_several_cities_fall_in_order_within_one_turn(here, demo):
    told = run("replay", "DEMO", "--city", "Peking", "--city", "Athens", "-o", "BOTH", "--json")
    chained = civtools.replay(civtools.replay(demo, "Peking").after, "Athens").after
    assert civtools.load("BOTH.SVE") == chained
    document = json.loads(told.stdout)
    assert [each["split"] for each in document["captures"]] == [None, document["split"]]


@pytest.mark.parametrize(
    ("command", "shown", "hidden"),
    [
        ("inspect DEMO Rome", "Rome", "Ostia"),
        ("inspect DEMO greeks", "Alexander", "Caesar"),
        ("inspect DEMO units Romans", "Catapult", "Trireme"),
        ("inspect DEMO Romans cities", "Ostia", "Athens"),
        ("inspect DEMO wonders Romans", "no wonders", "Colossus"),
        ("forecast DEMO Athens", "split the Greeks by continents", "Babylon"),
        ("forecast DEMO Babylonians", "split the Babylonians by distance", "Athens"),
        ("forecast DEMO Sparta", "Sparta has no Palace", "Athens"),
        ("replay DEMO Athens", "Civil war", "CIVIL9"),
        ("replay DEMO Athens --report x.html", "The save was not written", "Nothing"),
        ("history DEMO --since 1600BC", "Colossus", "Rome"),
        ("history DEMO --since turn121", "declare war", "Colossus"),
        ("patch DEMO human.gold=1 -o EDIT.SVE", "only CIVIL0 to CIVIL9", "Nothing"),
        ("patch DEMO human.gold=1 -o civil3.sve", "Wrote", "CIVIL9"),
        ("check D*.SVE", "DEMO.SVE: no problems found", "Error"),
    ],
)
def test_what_comes_naturally(here, command, shown, hidden):
    text = run(*command.split()).text
    assert shown in text, text
    assert hidden not in text, text


def test_a_healthy_save_takes_one_line(here):
    run("patch", "DEMO.SVE", "civs.2.city_count=1", "--in-place")
    (line,) = run("check", "DEMO.SVE").stdout.splitlines()
    assert line == "DEMO.SVE: no problems found"


def test_a_report_for_a_bug_tracker(here):
    run("patch", "DEMO", "Ur.name=@a|`<b>", "Ur.size=0", "--raw", "--in-place")
    result = run("check", here / "DEMO.SVE", "--markdown")
    assert result.exit_code == 1
    assert str(here) not in result.stdout
    assert f"civtools {run('--version').text.split()[-1]}" in result.text
    assert "Invalid size for `` @a|`<b>: `` 0" in result.text


def test_options_are_spelled_with_hyphens():
    parameters = [each for _, command in all_commands(program) for each in command.params]
    options = [name for each in parameters for name in each.opts if name.startswith("-")]
    assert [name for name in options if "_" in name] == []
