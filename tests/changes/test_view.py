"""A diff as a document."""

import civtools
from civtools.changes.diff import Change, Diff, LazyList
from civtools.changes.view import change_spans, comparison_blocks, diff_blocks
from civtools.output.text import render_text
from tests.support import assert_snapshot


def test_a_diff_of_saves(demo):
    edits = ["Ostia.owner=Greeks", "Greeks.gold=9", "Chinese.advances=all"]
    found = civtools.diff(demo, civtools.patch(demo, edits).after)
    assert_snapshot("diff-view", render_text(comparison_blocks("A.SVE", "B.SVE", found), 80))


def test_the_expanded_diff_has_every_path(demo):
    found = civtools.diff(demo, civtools.replay(demo, "Athens").after)
    text = render_text(found.to_document(), expand=True)
    assert [change.path for change in found.changes if change.path not in text] == []


def test_a_diff_of_other_states_is_plain_lines():
    assert str(civtools.diff({"a": 1, "b": 2}, {"a": 3, "b": 4})) == "a: 1 -> 3\nb: 2 -> 4"


def test_a_long_diff_says_how_many_changes_are_hidden():
    found = Diff([Change(f"x{index}", "changed", 0, 1, "") for index in range(45)])
    assert str(found).endswith("x39: 0 -> 1\n... and 5 more")
    assert render_text(found.to_document(), expand=True).endswith("x44: 0 -> 1")


def million_changes(built):
    def members():
        for index in range(1_000_000):
            built.append(index)
            yield Change(f"grid.{index}", "changed", 0, 1, "")

    return Diff([Change("grid", "grouped", None, None, "grid", members=LazyList(10**6, members))])


def test_a_group_is_not_built_while_it_is_collapsed():
    built = []
    assert str(million_changes(built)) == "grid"
    assert built == []


def test_a_limit_caps_an_expanded_group():
    built = []
    text = render_text(diff_blocks(million_changes(built), limit=2), expand=True)
    assert text.endswith("grid.1: 0 -> 1\n... and 999,998 more")
    assert built == [0, 1]


def test_a_move_is_one_line_with_both_tiles_and_its_unit(demo):
    changes = civtools.patch(demo, ["human.units.6.position=20,16"]).diff.changes
    (span,) = change_spans(change for change in changes if change.address[-1] in ("x", "y"))
    assert span.places == [(21, 17), (20, 16)]
    assert span.path == "civs.1.units.6"
