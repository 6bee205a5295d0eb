"""Write the generated tables of the docs: `python -m tests.reference`."""

import re

from civformats.editions import ENGLISH
from civformats.history import ENTRIES
from civformats.layers import LAYERS, PICTURE_WIDTH
from civformats.sve import CITY, UNIT
from civtools.analysis.audit.audit import PAIR_RULES, SINGLE_SAVE_RULES
from civtools.analysis.reference.descriptions import describe, type_name
from civtools.editing.repair.repair import REPAIRABLE_CODES
from civtools.model.tables import TERRAIN
from civtools.validation.codes import CODES
from tests.support import ROOT

PAGES = (
    ROOT / "formats" / "README.md",
    ROOT / "docs" / "reference" / "checks.md",
    ROOT / "docs" / "guides" / "audit.md",
)


def table(headers, rows):
    lines = [headers, ["---"] * len(headers), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def notes_on(field, doc):
    return describe(field, doc, quote="`")


def fields(record, offset_format):
    rows = [
        (format(offset, offset_format), f"`{name}`", f"`{type_name(field)}`", notes_on(field, doc))
        for name, (offset, field, doc) in record.members.items()
    ]
    return table(("Offset", "Field", "Type", "Notes"), rows)


def payload(record):
    members = list(record.members.items())[1:]
    return ", ".join(
        f"`{name}` {type_name(field)}{f' ({doc})' if doc else ''}"
        for name, (_, field, doc) in members
    )


def audit_rule(rule):
    first_sentence = rule.verify.__doc__.split(".")[0].removeprefix("Find ")
    since = ", since the earlier save" if rule in PAIR_RULES else ""
    return f"`{rule.code}`", rule.grade, first_sentence + since


def generated():
    sve = ENGLISH.layout
    origins = {name: divmod(layer.offset, PICTURE_WIDTH)[::-1] for name, layer in LAYERS.items()}
    return {
        "sve": fields(sve, "#06x"),
        "city": fields(CITY, "d"),
        "unit": fields(UNIT, "d"),
        "unit_type": fields(sve.members["unit_types"].field.item, "d"),
        "history": table(
            ("Kind", "Event", "Payload"),
            [
                (int(kind), f"`{kind.name.lower()}`", payload(record))
                for kind, record in ENTRIES.items()
            ],
        ),
        "layers": table(
            ("Origin", "Layer", "Notes"),
            [
                ("{}, {}".format(*origins[name]), f"`{name}`", notes_on(*layer[1:]))
                for name, layer in LAYERS.items()
            ],
        ),
        "terrain": table(("Pixel", "Terrain"), TERRAIN.items()),
        "audit": table(
            ("Code", "Grade", "Finds"),
            [
                ("`other-writer`", "impossible", "a save that the remake CivOne wrote"),
                *map(audit_rule, [*SINGLE_SAVE_RULES, *PAIR_RULES]),
            ],
        ),
        "codes": table(
            ("Code", "Severity", "Meaning", "Repaired"),
            [(f"`{code}`", *CODES[code], "yes" * (code in REPAIRABLE_CODES)) for code in CODES],
        ),
    }


def refreshed(page):
    tables = generated()
    pattern = r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)"
    return re.sub(
        pattern, lambda m: f"{m[1]}\n{tables[m[2]]}\n{m[3]}", page.read_text("utf-8"), flags=re.S
    )


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(refreshed(page), "utf-8", newline="\n")
