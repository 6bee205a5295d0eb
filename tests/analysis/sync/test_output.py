"""The output of the `sync` commands."""

from tests.desync.games import both, write
from tests.support import assert_output


def test_output(here):
    states = {f"tick{tick}.json": f'{{"gold": {tick}, "clock": 1}}' for tick in (1, 2, 3)}
    both(states, b={"tick2.json": '{"gold": 2, "clock": 5}'})
    write("same", states)
    write("short", {"tick1.json": states["tick1.json"]})
    write("stray", states | {"readme.txt": "hello"})
    assert_output(
        "sync",
        "sync compare a b",
        "sync compare a b --markdown",
        "sync compare a same",
        "sync compare a short",
        "sync compare a stray",
        "sync noise a b -o noise.txt",
        "sync compare a b --ignore-from noise.txt",
        "sync record a.journal a",
        "sync log a.journal",
        "sync prune a.journal same",
        "sync bundle a b -o case.zip",
        "sync checksum a/tick1.json",
        "diff a/tick2.json b/tick2.json",
        "diff a/tick1.json b/tick1.json",
    )
