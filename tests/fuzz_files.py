"""The fuzzer's targets for files other than a save's own, and for the editor's requests."""

import base64
import gzip
import io
import json
import lzma
import sqlite3
import tempfile
import warnings
import zlib
from contextlib import chdir, closing
from functools import cache
from pathlib import Path

import msgpack
from PIL import Image

import civtools
from civformats.picture import decode
from civtools.desync.discover import ticks
from civtools.desync.formats.registry import recognise
from civtools.desync.formats.wrappers import zip_of
from civtools.desync.journal.backlog import pack_files, unpack
from civtools.desync.options import CompareOptions
from tests.mutating import STEPS, mutate
from tests.support import DEMO, ROOT, run, snapshot

load = cache(civtools.load)

STATES = {
    ".json": '{"u": [{"id": 1, "hp": 0.5}, {"id": 2, "name": "b"}], "rng": [1, 2], "t": null}',
    ".xml": '<?xml version="1.0"?><g><u id="1">a<hp>5</hp></u><u id="2"/><!-- c --></g>',
    ".yaml": "---\nu:\n  - &one {id: 1, hp: 0.5}\n  - *one\n? [a]\n: !tag |\n  text\n",
    ".sav": '[g]\nturn=1\nu={"id","hp"\n1,"a,b"\n2,8\n}\n; c\n[u]\nx="y"\n[u]\nx=2\n',
    ".cfg": '[side]\n\t[u]\n\t\thp="8\nmore"\n\t[/u]\n\t[u]\n\tid=2\n\t[/u]\n[/side]\n',
    ".txt": "one\ntwo 2\nthree\n",
    ".log": "---\nu:\n  - id: 1\n    hp: 0.50\n  - [a, {b: 'c'}]\ng: !t {u: 1}\n",
    ".dump": "0 u={\n\tpos: <1.5, 0x1p2>\n}\n\n1 v={\n\thp 12:00:01\n}\n2 w\n3 x\n",
}
WRAPPERS = [
    *[bytes] * 12,
    gzip.compress,
    lambda data: lzma.compress(data, preset=0),
    lambda data: base64.b64encode(gzip.compress(data)),
    lambda data: b"HEAD\0" + zlib.compress(data),
    lambda data: zip_of({"a/u.json": b"[1]", "a/g": data}),
]
RULES = ["u.*.hp", "**.id", "g.u.0", "u.id=1", "unordered u", "/\\d/", "lines.2", "bytes.1-4", "*"]
RULES += ["mask /\\d+/", "unordered side.u", "g.u.*", "packing.header"]


def retype(dice, text):
    """Move pieces of a text about, which keeps far more of it readable than random bytes do."""
    for _ in range(dice.choice((1, 1, 2, 4))):
        at, source = dice.randrange(len(text)), dice.randrange(len(text))
        piece = text[source : source + dice.choice((1, 1, 1, 5, 20))]
        text = text[:at] + piece + text[at + dice.choice((0, 1, 1, len(piece))) :]
    return text


def states(dice, _):
    (suffix, text), wrap = dice.choice(list(STATES.items())), dice.choice(WRAPPERS)
    data = wrap(retype(dice, text).encode())
    data = mutate(dice, data) if dice.random() < 0.3 else data
    compare_options = CompareOptions(key_order=dice.random() < 0.2).with_rules(
        dice.sample(RULES, dice.randrange(3))
    )
    old, new = (recognise(suffix, each, compare_options) for each in (wrap(text.encode()), data))
    found = old.diff(new, compare_options)
    assert found.equal == (old.checksum(compare_options) == new.checksum(compare_options))
    assert unpack(pack_files(new.files), compare_options).checksum(compare_options) == new.checksum(
        compare_options
    )
    assert json.dumps(found.to_json()) and str(found)


@cache
def binary_states():
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(
            "PRAGMA page_size = 512; CREATE TABLE u (id INTEGER PRIMARY KEY, hp, raw);"
            "INSERT INTO u VALUES (1, 0.5, x'00'), (2, 'b', NULL); CREATE INDEX i ON u (hp);"
        )
        image = database.serialize()
    packed = msgpack.packb({"u": [{"id": 1, "hp": 0.5}, {2: b"x"}], "t": msgpack.Timestamp(1)})
    return [(".db", image), (".msgpack", packed), (".dat", packed)]


def databases(dice, _):
    suffix, data = dice.choice(binary_states())
    options = CompareOptions().with_rules(dice.sample(RULES, dice.randrange(3)))
    old, new = (recognise(suffix, each) for each in (data, mutate(dice, data)))
    found = old.diff(new, options)
    assert found.equal == (old.checksum(options) == new.checksum(options))
    assert json.dumps(found.to_json()) and str(found)


def logs_and_noise(dice, _):
    text = dice.choice([*STATES.values(), '{"t": 1}\n{"t": 1, "a": 2}\n{"t": 2}\n'])
    Path("a.log").write_bytes(text.encode())
    Path("b.log").write_bytes(retype(dice, text).encode())
    options = dice.choice([{"tick_line": r"(\d+)"}, {"tick_field": "t"}, None])
    if options:
        assert str(civtools.sync_compare(["a.log", "b.log"], **options))
        return
    Path("rules").write_text(str(civtools.sync_noise("a.log", "b.log")), "utf-8")
    assert civtools.diff("a.log", "b.log", ignore_from="rules").equal


def rules(dice, _):
    lines = retype(dice, "\n".join([*dice.sample(RULES, 3), dice.choice(STEPS)[:50]]))
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        compare_options = CompareOptions().with_rules(filter(None, lines.splitlines()))
        suffix, text = dice.choice(list(STATES.items()))
        state = recognise(suffix, text.encode())
        assert state.diff(state, compare_options).equal


def file_names(dice, _):
    frame = dice.choice(
        ["game-T{0}-Y-{1}.sav.xz", "{0}", "tick{0}_p2.json", "v1.{0}.{1}", "d_0a{0}f", "{1}.1.{0}"]
    )
    names = [frame.format(tick, 4000 - 50 * tick) for tick in range(4)]
    names += [retype(dice, dice.choice(names)) for _ in range(3)]
    for tick in ticks.ticks_by_name(tuple(names), dice.random() < 0.5, is_hex=False).values():
        assert ticks.part_name(tick, dice.random() < 0.5)


@cache
def table(section):
    return run("inspect", DEMO, section, "--csv").stdout


def tables(dice, _):
    head, *rows = table(dice.choice(("civs", "cities", "units", "unit_types"))).splitlines()
    cells = dice.choice(rows).split(",")
    cells[dice.randrange(len(cells))] = dice.choice([*cells, *STEPS])
    text = f"{head}\n{','.join(cells)}"
    data = (retype(dice, text) if dice.random() < 0.3 else text).encode()
    Path("x.csv").write_bytes(mutate(dice, data) if dice.random() < 0.2 else data)
    if run("patch", DEMO, "--from", "x.csv").exit_code:
        raise civtools.CivError("refused")


def patch_files(dice, _):
    """A damaged patch is refused or applied, and a readable one never damages the save."""
    name = dice.choice(("v1.patch", "v1-raw.patch"))
    version, *lines = (ROOT / "tests" / "stored" / name).read_text("utf-8").splitlines()
    text = retype(dice, "\n".join([version, *dice.sample(lines, 6)]))
    data = text.encode(dice.choice(("utf-8", "utf-8-sig", "utf-16")))
    edits = civtools.read_edits(io.BytesIO(mutate(dice, data) if dice.random() < 0.2 else data))
    raw = "raw" in name
    after = civtools.patch(load(DEMO), edits, raw=raw, skip_missing=dice.random() < 0.7).after
    assert raw or civtools.check(after).ok


@cache
def picture():
    Image.new("RGB", (80, 50), "green").save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def pictures(dice, _):
    Path("x.png").write_bytes(mutate(dice, picture()))
    if run("new", "--map", "x.png", "--civ", "Romans@9,9", "-o", "N.SVE", "--force").exit_code:
        raise civtools.CivError("refused")


@cache
def zipped():
    return zip_of({"civ/A.SVE": DEMO.read_bytes(), "civ/A.MAP": b"X0", "readme": b"hello"})


def zips(dice, _):
    whole, cut = zipped(), dice.choice((60, len(zipped()) - 250))
    head, tail = whole[:cut], whole[cut:]
    Path("x.zip").write_bytes(mutate(dice, head) + tail if cut == 60 else head + mutate(dice, tail))
    with warnings.catch_warnings(action="ignore", category=civtools.DamagedMapWarning):
        assert len(civtools.load("x.zip").sve) == len(load(DEMO).sve)


def zips_in_place(dice, _):
    """Patching the saves of a damaged zip either changes nothing, or can be undone."""
    sve, map_data = load(DEMO).sve_bytes(), load(DEMO).map_bytes()
    whole = zip_of({"A.SVE": sve, "A.MAP": map_data, "B.SVE": sve, "B.MAP": map_data})
    cut = len(whole) - dice.choice((30, 120, 250))
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("x.zip").write_bytes(
            whole[:cut] + mutate(dice, whole[cut:]) if dice.random() < 0.9 else whole
        )
        before = snapshot(Path())
        written = [
            each.written for each in civtools.patch_all(["x.zip"], ["gold=7"], in_place=True)
        ]
        backups = [each.backups[0].read_bytes() for each in written if each.backups]
        assert backups == [sve] * len(backups)
        assert backups or snapshot(Path()) == before


def bundles(dice, _):
    names = ["last-agreed-1.json", "first-divergent-2.json"]
    files = {f"peer{peer}/{name}": STATES[".json"].encode() for peer in (1, 2) for name in names}
    name = dice.choice(list(files))
    if dice.random() < 0.5:
        files[name] = mutate(dice, files[name])
    else:
        files[mutate(dice, name.encode()).decode(errors="replace")] = files.pop(name)
    Path("bundle.zip").write_bytes(zip_of(files))
    civtools.sync_compare(["bundle.zip"])


def earth_maps(dice, _):
    data = load(DEMO).map_bytes()
    if dice.random() < 0.5:
        data = bytes(decode(data).pixels)
    name = dice.choice(["MAP.PIC", "LONE.MAP"])
    Path(name).write_bytes(mutate(dice, data))
    assert civtools.new(world=name).after.has_map


def backups(dice, _):
    """Whatever lies beside a save, `undo` brings back a backup of it, or changes nothing."""
    endings = ["", ".txt", ".pending", ".bak1", ".bak2", ".bak2-undone", ".bak0", ".bak01"]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for _ in range(dice.randrange(1, 7)):
            name = dice.choice(["A", "a", "B"]) + dice.choice([".SVE", ".sve", ".MAP"])
            data = DEMO.with_suffix(name[-4:].upper()).read_bytes()
            Path(name + dice.choice(endings)).write_bytes(dice.choice([data, data, b"", data[:99]]))
        before = snapshot(Path())
        result = run("undo", "A.SVE")
        if result.exit_code:
            assert snapshot(Path()) == before, list(before)
            raise civtools.CivError(result.stderr)
        assert "B.SVE" not in result.stdout
