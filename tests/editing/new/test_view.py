"""The output of `new`, and the view of the world that it generates."""

import civtools
from civtools.output.text import render_text
from tests.support import assert_output, assert_snapshot


def test_output(here):
    assert_output(
        "new",
        "new --random --seed 1",
        "new --civ Romans@10,20 Greeks@16,20 --year 1AD -o CIVIL1.SVE",
        "new",
        "new --random --year 1005BC",
        "new --civ Romans",
    )


def test_the_view_of_a_changed_world():
    save = civtools.new(random=True, seed=1).after
    world = civtools.inspect(civtools.patch(save, ["tiles.71,18.terrain=Swamp"]).after).world
    assert_snapshot("world", f"{render_text(world.to_document(), expand=True)}\n")
