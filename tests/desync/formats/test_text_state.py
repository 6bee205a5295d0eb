"""Text: all of it counts, and a guessed structure only names the place."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import civtools
from civtools.desync.diff.line_pairing import pair_lines
from civtools.desync.formats.registry import recognise
from tests.desync.games import diff_of, small_diff, texts_of, write

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(
    ("case", "options", "texts"),
    [
        ("log-order", {}, ['lines.3: "unit1.move=3" moved here from line 2']),
        (
            "text-taken-for-ini",
            {},
            ['lines.5 (unit a): removed "stunned=1"', 'lines.6 (unit b): added "stunned=1"'],
        ),
        ("latin1", {}, ['lines.2: "gold=5" -> "gold=6"']),
        (
            "clock-prefix",
            {"masks": r"^\[.*?\]"},
            ['lines.5: "[E][sync.cpp:20]: Armies: [11]" -> "[E][sync.cpp:20]: Armies: [12]"'],
        ),
    ],
)
def test_a_small_case(case, options, texts):
    assert [change.text for change in small_diff(case, **options).changes] == texts


def test_a_change_is_named_by_its_indentation():
    found = small_diff("dump-context")
    (change,) = found.changes
    assert "unitID: 10 > pos)" in change.text
    assert [hint.kind for hint in found.hints] == ["float_drift"]


@pytest.mark.parametrize(
    "dump",
    [
        "FRA={\narmy={\nsize=1\n}\nnavy={\nsize=8\n}\n}\n",
        "FRA=\n{\n\tarmy=\n\t{\n\t\tsize=1\n\t}\n\tnavy=\n\t{\n\t\tsize=8\n\t}\n}\n",
    ],
)
def test_a_change_is_named_by_its_braces(dump):
    (text,) = texts_of(dump, dump.replace("8", "9"))
    assert text.endswith('(FRA > navy > size): "size=8" -> "size=9"')


def test_an_inserted_entry_is_one_change_and_its_shifts_are_another():
    added, shifted, last = small_diff("rng-trace").changes
    assert added.path == "lines.101-105"
    assert added.new.splitlines()[0][-5:] == "Mech9"
    assert shifted.kind == "grouped"
    assert len(shifted.members) == 19
    assert last.kind == "removed"
    entries = [f"unit {name}\n  hp 10\n  x 0\n" for name in "abcd"]
    assert texts_of("".join(entries[:1] + entries[2:]), "".join(entries)) == [
        'lines.4-6: added "unit b" and 2 more lines'
    ]


@pytest.mark.parametrize(
    ("old", "new", "is_drift"),
    [
        ("x 0.30000000000000004 y", "x 0.3 y", True),
        ("v=1.000000E-05", "v=1.0000001E-05", True),
        ("1.5000000f", "1.5000001f", True),
        ("X: 12,345678", "X: 12,345679", True),
        ("0x1.999999999999ap-4", "0x1.999999999999bp-4", True),
        ('<u x="0.30000001000"/>', '<u x="0.300000042"/>', True),
        ("[u]\nx=3605.709830", "[u]\nx=3605.710074", True),
        ("x 0.3", "x 0.4", False),
        ("id 16777216000000000000", "id 16777216000000000001", False),
        ("x 0.30000001 hp 1", "x 0.3 hp 2", False),
    ],
)
def test_a_float_drifts_in_any_spelling(old, new, is_drift):
    assert ("float_drift" in [hint.kind for hint in diff_of(old, new).hints]) == is_drift


def test_text_that_is_no_utf_8_keeps_its_bytes_apart():
    assert texts_of(b"K\xf6ln", b"K\xfcln") == [r'lines.1: "K\\xf6ln" -> "K\\xfcln"']
    assert texts_of(b"\x1b[1mgold 1", b"\x1b[1mgold 2")[0].startswith("lines.1")


def test_only_the_user_can_say_that_order_does_not_count():
    old, new = "[s]\na=1\nb=2\n", "[s]\nb=2\n\na=1\n"
    assert diff_of(old, new, ".ini")
    assert diff_of(old, new, format="ini").discounted == ["key_order"]
    old, new = "---\na: 1\nb: 2\n", "---\nb: 2\na: 1\n"
    assert bool(diff_of(old, new))
    assert not bool(diff_of(old, new, ".yaml"))


TABLE = '[g]\nt=1\nu={"id","at"\n%s}\n\n[h]\nx=1\n'
TAGS = "[side]\n\t[u]\n\t\tid=%s\n\t[/u]\n\t[u]\n\t\tid=%s\n\t[/u]\n[/side]\n"


@pytest.mark.parametrize(
    ("old", "new", "options"),
    [
        (TABLE % "1,5\n2,6\n", TABLE % "1,77\n2,8\n", {"ignore": "g.u.*.at"}),
        (TABLE % "1,5\n", TABLE % "1,77\n", {"ignore": "g.u.*.at"}),
        (TABLE % "1,5\n2,6\n", TABLE % "", {"ignore": "g.u.*"}),
        (TABLE % "1,5\n2,6\n3,7\n", TABLE % "1,5\n3,7\n", {"ignore": "g.u.id=2"}),
        (TABLE % "1,5\n2,6\n", TABLE % "2,6\n1,5\n", {"unordered": "g.u"}),
        (TABLE % "1,5\n", "[h]\nx=1\n", {"ignore": "g"}),
        (TAGS % (1, 2), TAGS % (2, 1), {"unordered": "side.u"}),
        (TAGS % (1, 2), TAGS % (3, 4), {"ignore": "**.id"}),
        (
            "---\nu:\n  - id: 1\n    at: 5\nk: é\n",
            "---\nu:\n  - id: 1\nk: é\n",
            {"ignore": "u.*.at"},
        ),
        ("---\nu:\n  - a\n  - b\nk: 1\n", "---\nu:\n  - b\n  - a\nk: 1\n", {"unordered": "u"}),
        ("a\nb\nc\nd", "a\nx\ny\nd", {"ignore": "lines.2-3"}),
        ("took 5 ms of 7", "took 66 ms of 7", {"masks": r"took (?P<only>\d+)"}),
    ],
)
def test_a_rule_takes_out_its_place_and_no_more(old, new, options):
    assert diff_of(old, new, **options).discounted == ["rules"]
    assert diff_of(old, f"{new} ", **options)


def test_masks_in_a_file_of_rules():
    write(".", {"rules": "\ufeffmask /\\d+ ms/\r\n", "newer": "# civtools rules, version 3\n"})
    assert not diff_of("took 5 ms", "took 6 ms", ignore_from="rules")
    with pytest.raises(civtools.CivError, match="up to version 2, not 3"):
        diff_of("", "", ignore_from="newer")


PIECES = ["[a]", "[/a]", "---", "x=1", " x=1", 'x="1"', "x: 1", "# c", "", "u 2", "u 3", "}", "é"]
texts = st.lists(st.sampled_from(PIECES), max_size=7)


@settings(max_examples=500)
@given(texts, st.data())
def test_two_texts_are_the_same_only_if_their_lines_are(lines, data):
    other = data.draw(st.permutations(lines + data.draw(texts)[:1]))
    old, new = (recognise("", "\n".join(each).encode()) for each in (lines, other))
    assert old.diff(new).equal == (old.data == new.data)


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES), max_size=25), st.lists(st.sampled_from(PIECES), max_size=25)
)
def test_the_pairing_turns_the_old_lines_into_the_new(old, new):
    pairing = pair_lines(old, new)
    lines = list(old)
    for old_index, new_index in pairing.changed:
        lines[old_index] = new[new_index]
    gone = {index for run in pairing.removed for index in run}
    lines = [line for index, line in enumerate(lines) if index not in gone]
    for index in sorted(index for run in pairing.added for index in run):
        lines.insert(index, new[index])
    assert lines == new


def test_a_text_that_yamls_two_parsers_disagree_on_is_still_compared():
    assert len(diff_of(*(f"---\nu:\n  - [!, {{b: {value}}}]\n" for value in "cd"), ".log")) == 1


@pytest.mark.parametrize(
    "block",
    [
        "actor = {{\n  id = {}\n  pos = {{\n    x = {}\n  }}\n}}\n",
        "actor=\n{{\nx={1}\nid={0}\n}}\n",
        'actor = {{ id = {} name = "a rather long name for an actor" x = {} }}\n',
    ],
)
def test_a_change_in_a_block_names_its_id(block):
    old, new = (block.format(76, 1) + block.format(77, x) + block.format(78, 1) for x in (1, 2))
    (text,) = texts_of(old, new)
    assert "(actor id=77" in text


def test_an_unnamed_block_does_not_take_the_id_of_its_neighbor():
    text = "actors = {\n{\nid = 1\nx = 1\n}\n{\nid = 2\nx = %d\n}\n}\n"
    assert "id=2" in texts_of(text % 1, text % 2)[0]
