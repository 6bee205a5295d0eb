"""The desync finder knows no game, and a format is one class."""

import gc
import json
from pathlib import Path

import pytest

import civtools
from civtools.desync.formats import registry
from tests.support import run


class Words(civtools.DocumentState):
    kind = "words"
    suffixes = (".words",)

    def parse(self):
        return sorted(self.data.decode().split())


def test_one_class_and_one_line_add_a_format(here, monkeypatch):
    monkeypatch.setattr(registry, "FORMATS", list(registry.FORMATS))
    civtools.register_format(Words)
    for peer, texts in {"a": ("x y", "x y"), "b": ("y x", "x z")}.items():
        Path(peer).mkdir()
        for tick, text in enumerate(texts, start=1):
            Path(peer, f"{tick}.words").write_text(text)
    run("sync", "record", "a.journal", "a")
    found = json.loads(run("sync", "compare", "a.journal", "b", "--json").stdout)
    assert found["first_divergence"] == 2
    assert found["changes"][0]["text"] == '1: "y" -> "z"'


@pytest.mark.parametrize(
    ("old", "new", "retyped"),
    [(1, 2, False), (1, 1.0, True), (1, True, True), (0.0, -0.0, False), ([1], {"0": 1}, True)],
)
def test_a_retyped_value_is_told_from_a_changed_one(old, new, retyped):
    (change,) = civtools.diff({"__a": {"b": old}}, {"__a": {"b": new}}).changes
    assert change.path == "__a.b"
    assert change.kind == "changed"
    assert change.retyped == retyped


def test_no_call_switches_the_garbage_collector_off(monkeypatch, demo):
    monkeypatch.setattr(gc, "disable", lambda: pytest.fail("the collector was switched off"))
    assert not civtools.diff({"a": [1]}, {"a": [2]}).equal
    assert civtools.import_json(civtools.export_json(demo)) == demo
