"""The generated schemas, tried with the tools that they are for."""

import gzip
import json
import random
import shutil
import subprocess
from functools import cache
from pathlib import Path

import jsonschema
import pytest
import yaml

import civtools
from civformats.declare import Record, Text
from civformats.editions import EDITIONS
from civtools.analysis.reference.descriptions import split_tables
from tests.browsing import NODE_MODULES, needs_npm_package
from tests.support import DEMO, REAL_SAVES, ROOT, each_real_save, run, to_french

needs_gcc = pytest.mark.skipif(not shutil.which("gcc"), reason="gcc is not installed")


def scrambled(seed):
    """The sample with random bytes, so that no two fields agree by chance."""
    save = civtools.load(DEMO)
    start, end = 0x2308, 0x26C0
    noise = random.Random(seed).randbytes(len(save.sve))
    save.sve[:start], save.sve[end:] = noise[:start], noise[end:]
    return save


def saves_of(edition):
    saves = [civtools.load(path) for path in (DEMO, *REAL_SAVES)] + [scrambled(1)]
    if edition == "french":
        return [to_french(save) for save in saves if save.edition.name == "english"]
    if edition == "windows":
        return [civtools.convert(save, "windows").after for save in saves if save.has_map]
    return [save for save in saves if save.edition.name == edition] or [
        civtools.Save(scrambled(2).sve_bytes(), None, EDITIONS[edition])
    ]


def leaves(record, steps=()):
    """Yield each number or text of a layout: its names, the sizes of its tables, and its field."""
    for name, (_, field, _) in record.members.items():
        tables, item = split_tables(field)
        here = (*steps, name, *(table.count for table in tables))
        yield from leaves(item, here) if isinstance(item, Record) else [(here, item)]


def values_at(value, steps, get):
    if not steps:
        return [value]
    if isinstance(steps[0], str):
        return values_at(get(value, steps[0]), steps[1:], get)
    items = value if isinstance(value, list) else value.items
    assert len(items) == steps[0]
    return [each for item in items for each in values_at(item, steps[1:], get)]


def our_values(save):
    """Every field as construct parses it. A text is its bytes up to the first NUL."""
    parsed = save.edition.layout.parse(bytes(save.sve))
    return {
        steps: [
            value.partition(b"\0")[0] if isinstance(field, Text) else value
            for value in values_at(parsed, steps, dict.__getitem__)
        ]
        for steps, field in leaves(save.edition.layout)
    }


def from_words(words):
    return sum(word << 16 * index for index, word in enumerate(words))


@pytest.mark.slow
@needs_npm_package("kaitai-struct-compiler")
@pytest.mark.parametrize("edition", EDITIONS)
def test_kaitai_reads_every_field_as_we_do(edition):
    ksy = yaml.safe_load(run("schema", "kaitai", "--edition", edition).stdout)
    script = Path(__file__).with_name("compile_ksy.mjs")
    command = ["node", script, NODE_MODULES / "kaitai-struct-compiler"]
    module = {"__name__": "civ1_save"}
    exec(subprocess.check_output(command, input=json.dumps(ksy), text=True), module)
    for save in saves_of(edition):
        parsed = module["Civ1Save"].from_bytes(bytes(save.sve))
        for steps, expected in our_values(save).items():
            values = values_at(parsed, steps, getattr)
            if isinstance(values[0], str):
                values = [text.encode(save.edition.code_page) for text in values]
            elif not isinstance(values[0], int):
                values = [from_words(words.items) for words in values]
            assert values == expected, steps
        unit = parsed.units[1].items[0]
        assert unit.status_veteran == save.civs[1].units[0].veteran
        assert unit.status_work == save.civs[1].units[0].work


def c_program(layout):
    """A program that prints each field on a line, with texts and wide numbers in hex."""
    statements = []
    for steps, field in leaves(layout):
        loops, access = "", "save"
        for depth, step in enumerate(steps):
            if isinstance(step, str):
                access += f".{step}"
            else:
                loops += f"for (int i{depth} = 0; i{depth} < {step}; i{depth}++) "
                access += f"[i{depth}]"
        if isinstance(field, Text) or field.size > 4:
            statements.append(f"{loops}dump({access}, sizeof {access});")
        else:
            statements.append(f'{loops}printf("%lld ", (long long) {access});')
    body = '\nputs("");\n'.join([*statements, ""])
    return f"""#include <stdio.h>
#include "civ1_save.h"
static struct civ1_save save;
static void dump(const void *data, size_t size) {{
    for (size_t i = 0; i < size; i++) printf("%02x", ((const unsigned char *) data)[i]);
    printf(" ");
}}
int main(void) {{
    if (fread(&save, 1, CIV1_SAVE_SIZE, stdin) != sizeof save) return 1;
    {body}
    return CIV1_UNIT_STATUS_VETERAN != 0x20 || CIV1_UNIT_ID_MECH_INF != 12;
}}
"""


def from_c(word, field):
    if isinstance(field, Text):
        return bytes.fromhex(word).partition(b"\0")[0]
    return int.from_bytes(bytes.fromhex(word), "little") if field.size > 4 else int(word)


@pytest.mark.slow
@needs_gcc
@pytest.mark.parametrize("edition", EDITIONS)
def test_c_reads_every_field_as_we_do(here, edition):
    layout = EDITIONS[edition].layout
    assert run("schema", "c", "--edition", edition, "-o", "civ1_save.h").exit_code == 0
    Path("read.c").write_text(c_program(layout))
    strict = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
    subprocess.run(["gcc", *strict, "read.c", "-o", "read"], check=True)
    for save in saves_of(edition):
        lines = subprocess.check_output([here / "read"], input=bytes(save.sve)).splitlines()
        values = {
            steps: [from_c(word, field) for word in line.decode().split()]
            for (steps, field), line in zip(leaves(layout), lines, strict=True)
        }
        assert values == our_values(save)


@cache
def validator(edition=None):
    schema = json.loads(civtools.schema("json", edition=edition))
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


@pytest.mark.slow
@each_real_save
def test_real_exports_match_the_json_schema(path):
    validator().validate(json.loads(civtools.export_json(path)))


def test_unusual_exports_match_the_json_schema(demo):
    padded = civtools.Save.from_bytes(demo.sve_bytes() + b"\x1a", b"damaged")
    for save in (scrambled(3), to_french(demo), padded):
        validator().validate(json.loads(civtools.export_json(save)))
    stored = ROOT / "tests" / "stored" / "export-v1.json.gz"
    validator().validate(json.loads(gzip.decompress(stored.read_bytes())))


@pytest.mark.parametrize(
    "damage",
    [
        lambda export: export["civs"]["Romans"].update(treasury=40000),
        lambda export: export["civs"]["Romans"].update(government="Tyranny"),
        lambda export: export["cities"]["Rome"].pop("size"),
        lambda export: export["game"].update(gold=1),
        lambda export: export["map"]["terrain"].pop(),
        lambda export: export["history"][0].pop("civ"),
        lambda export: export.update(edition="french"),
    ],
)
def test_the_json_schema_rejects_a_wrong_export(demo, damage):
    export = json.loads(civtools.export_json(demo))
    damage(export)
    assert not validator("english").is_valid(export)
