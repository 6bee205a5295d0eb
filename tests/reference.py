"""Write the generated tables of the docs: `python -m tests.reference`."""

import inspect
import re
import textwrap
from collections import Counter
from functools import cache

import click

from civformats.editions import ENGLISH
from civformats.history import ENTRIES
from civformats.layers import LAYERS, PICTURE_WIDTH
from civformats.sve import CITY, UNIT
from civtools.analysis.audit.audit import PAIR_RULES, SINGLE_SAVE_RULES
from civtools.analysis.reference.descriptions import describe, type_name
from civtools.cli.main import COMMANDS_BY_PURPOSE
from civtools.cli.main import civtools as program
from civtools.editing.repair.repair import REPAIRABLE_CODES
from civtools.model.tables import TERRAIN
from civtools.validation.codes import CODES
from tests.support import ROOT, all_commands

MANUAL = [ROOT / "README.md", ROOT / "formats" / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PAGES = [page for page in MANUAL if "<!-- generated: " in page.read_text("utf-8")]
# An option that this many commands have is described once, at the end of the command reference.
SHARED_BY = 5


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


def markdown_text(text):
    """Escape help text, and put the options that it names into code spans."""

    def convert(match):
        return match["code"] or (f"`{match[0]}`" if match["option"] else f"&#{ord(match[0])};")

    pattern = r"(?P<code>`.*?`)|(?P<option>(?<![\w-])--?[a-z][\w-]*)|[*<|\\]"
    return re.sub(pattern, convert, " ".join(text.split()))


def help_paragraph(text):
    """Return a paragraph of a command's help. After `\\b`, click does not wrap the lines."""
    if not text.startswith("\b"):
        return markdown_text(text)
    lines = textwrap.dedent(text.removeprefix("\b\nExample:").strip("\b\n"))
    return f"```text\n{lines}\n```"


def options_of(command):
    """Return the usage and the help of each option."""
    context = click.Context(command)
    options = [each for each in command.params if isinstance(each, click.Option)]
    return list(filter(None, (option.get_help_record(context) for option in options)))


def option_table(options):
    rows = [(f"`{usage.replace('|', '/')}`", markdown_text(text)) for usage, text in options]
    return table(("Option", "Meaning"), rows).rstrip()


def command_section(names, command, shared_options):
    usage = " ".join(["civtools", *names, *command.collect_usage_pieces(click.Context(command))])
    summary, *details = inspect.cleandoc(command.help).split("\n\n")
    parts = [f"{'#' * (len(names) + 2)} {' '.join(names)}", markdown_text(summary)]
    parts += [f"Usage: `{usage}`", *map(help_paragraph, details)]
    options = options_of(command)
    if own := [option for option in options if option not in shared_options]:
        parts.append(option_table(own))
    if shared := [re.search(r"--[\w-]+", each[0])[0] for each in options if each not in own]:
        parts.append(f"[Shared options](#shared-options): {markdown_text(', '.join(shared))}.")
    return "\n\n".join(parts)


def command_reference():
    commands = list(all_commands(program))
    uses = Counter(option for _, command in commands for option in options_of(command))
    shared = [option for option, count in uses.items() if count >= SHARED_BY]
    rows, sections = [], []
    for purpose, group in COMMANDS_BY_PURPOSE.items():
        rows.append((purpose, ", ".join(f"[`{name}`](#{name})" for name in group)))
        sections.append(f"## {purpose}")
        sections += [command_section(*each, shared) for each in commands if each[0][0] in group]
    sections += ["## Shared options", option_table(shared)]
    return table(("Purpose", "Commands"), rows) + "\n" + "\n\n".join(sections) + "\n"


@cache
def generated():
    sve = ENGLISH.layout
    origins = {name: divmod(layer.offset, PICTURE_WIDTH)[::-1] for name, layer in LAYERS.items()}
    return {
        "commands": command_reference(),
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
