"""Downloading the pending changes as a patch file, and applying one."""

import base64

import pytest

import civtools
from civtools.web.protocol import encode

EDITS = ["patch", "Rome.size=9", "unit_types.Legion.attack=5"]


def preview(client, game, text, **parameters):
    return client.view(game, "patch", file="mod.patch", data=encode(text), **parameters)


@pytest.mark.parametrize("kind", ["patch", "raw-patch"])
def test_a_downloaded_patch_gives_the_same_game(client, kind):
    edited = client.open("./DEMO.SVE", EDITS)
    request = {"game": edited, "panel": {"name": "save"}, "picture": "", "briefing": ""}
    text = base64.b64decode(client.ask("export", kind=kind, **request)["data"])
    view = preview(client, client.open("./DEMO.SVE"), text)
    assert "Rome: size 6 -> 9" in view.text.replace("→", "->")
    applied = client.open("./DEMO.SVE", view["Apply the patch"].step)
    assert client.edited(applied) == client.edited(edited)


def test_an_error_names_its_line_and_offers_to_skip(client):
    game = client.open("./DEMO.SVE")
    view = preview(client, game, "gold=1\r\nParis.size=2".encode("utf-16"))
    assert "line 2" in view.text
    skipping = client.view(game, **view["Skip the edits that this game lacks"].to)
    assert "Skipped Paris.size=2" in skipping.text
    assert (
        client.edited(client.open("./DEMO.SVE", skipping["Apply the patch"].step)).human.treasury
        == 1
    )


def test_a_patch_that_uses_slots_is_not_applied_to_a_newer_save(client, demo):
    civtools.patch(demo, ["game.turn+=1"]).after.write("CIVIL1.SVE")
    step = ["patch-file", "mod.patch", encode(b"human.units.4.veteran=true"), 0]
    reply = client.ask("rebase", game=client.open("./DEMO.SVE", step), file="./CIVIL1.SVE")
    assert "refers to slots" in reply["skipped"][0]
