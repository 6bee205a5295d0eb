"""What must hold for every panel, and for every control on it."""

import shutil
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

import civtools
from civtools.web.panels.index import PANELS
from civtools.web.steps import apply_step
from tests.support import REAL_SAVES, SHARED, needs_shared
from tests.web.client import PARAMETERS, Client

NOON = (2000, 1, 1, 12, 0, 0)
PACK = ["patch", "Rome.garrison.0=Militia"]
# These redirect, and the sample has no past war.
OWN_PANELS = [name for name in PANELS if name not in ("created", "record", "past_war")]
TABS = ["overview", "game", "table", "diplomacy", "capitals", "check", "compare", "share", "save"]
# On these panels, the fields or cells are the actions.
FORMS = {"table", "diplomacy", "advances", "wonders", "unit_type", "tree"}


def view_of(client, game, name):
    return client.view(game, name, **PARAMETERS.get(name, {}))


def steps_of(view):
    """Return a step for each kind of button and menu, and for each kind of field."""
    steps = [button.step for button in view.having("data-step")]
    steps += [list(menu.options.values())[-1] for menu in view.having("data-menu")]
    for field in view.having("data-paths"):
        if field.tag == "select":
            steps.append(field.step_for(list(field.options.values())[-1]))
        elif field.attributes["type"] == "checkbox":
            steps.append(field.step_for(not field.value))
        else:
            steps.append(field.step_for("Nova" if field.value.isalpha() else 3))
    steps = [["19,19" if word is None else word for word in step] for step in steps]
    kinds = (str(step[-1]).partition("=")[0].split(".")[-1] for step in steps)
    by_kind = {
        (step[0], kind.isalpha() and kind): step for step, kind in zip(steps, kinds, strict=True)
    }
    return list(by_kind.values())


@pytest.mark.parametrize("name", OWN_PANELS)
def test_a_panel_has_one_primary_action(client, name):
    view = view_of(client, client.open("./DEMO.SVE", PACK), name)
    assert view.panel["problem"] == ""
    # The Check panel of a valid save has nothing to do.
    assert len(view.of_class("primary")) == (0 if name in {*FORMS, "check"} else 1)


@pytest.mark.slow
@pytest.mark.parametrize("name", OWN_PANELS)
def test_every_edit_has_the_same_effect_in_a_newer_save(client, demo, name):
    earlier = apply_step(demo, PACK).save
    earlier.copy().write("CIVIL0.SVE")
    later = civtools.patch(earlier, ["game.turn+=1", "Chinese.gold=1"]).after
    later.copy().write("CIVIL1.SVE")
    game = client.open("./CIVIL0.SVE")
    for step in steps_of(view_of(client, game, name)):
        reply = client.ask("rebase", game=game | {"steps": [step]}, file="./CIVIL1.SVE")
        if "error" in reply:
            assert reply["error"]["code"] != "internal", step
            continue
        assert reply["skipped"] == [], step
        rebased = client.open("./CIVIL1.SVE", *reply["steps"])
        assert client.edited(rebased) == apply_step(later, step).save, step


@pytest.mark.parametrize("name", OWN_PANELS)
def test_a_panel_is_the_same_after_a_reload(
    client, here, demo, tmp_path_factory, monkeypatch, name
):
    # The game loads CIVIL9 as an autosave, in which these Settlers finish their road.
    work = ["human.units.Settlers.work=road", "human.units.Settlers.fuel=9"]
    civtools.patch(demo, [*work, "human.units.Settlers.moves=0"]).after.write("CIVIL9.SVE")
    game = client.open("./CIVIL9.SVE", PACK)
    restarted = Client(here, tmp_path_factory.mktemp("scratch"))
    history = {"steps": [PACK], "done": 1, "saved": [], "kept": []}
    restarted.ask("restore", pair=client.ask("open", file=game["file"])["pair"], history=history)
    # A zip to download contains the current time.
    monkeypatch.setattr(zipfile, "time", SimpleNamespace(time=float, localtime=lambda _: NOON))
    assert view_of(restarted, game, name).panel == view_of(client, game, name).panel


def test_the_next_turn_is_that_of_the_file_that_the_game_was_saved_as(client, demo):
    work = ["human.units.Settlers.work=road", "human.units.Settlers.fuel=9"]
    civtools.patch(demo, [*work, "human.units.Settlers.moves=0"]).after.write("CIVIL9.SVE")
    autosave = client.open("./CIVIL9.SVE")
    _, saved = client.press_save(autosave, slot=1)
    for game, finishes in ((autosave, True), (saved, False)):
        news = [each.text for each in civtools.next_turn(game["file"]).news]
        shown = client.view(game, "overview").within("Next turn in full")
        assert set(news) <= set(shown)
        assert any(text.startswith("Settlers finish") for text in shown) == finishes


@pytest.mark.parametrize(
    "address",
    [
        {"name": "city", "slot": 99},
        {"name": "unit", "civ": 1, "slot": 99},
        {"name": "defender", "city": 0, "index": 0},
        {"name": "created"},
        {"name": "record", "path": "cities.Atlantis"},
        {"name": "tree", "path": "nowhere"},
        {"name": "replay", "city": 99},
        {"name": "replay", "city": 4, "owner": 2},
        {"name": "past_war", "war": 0},
    ],
    ids=str,
)
def test_a_subject_that_is_gone_leads_to_another_panel_with_the_reason(client, address):
    view = client.view(client.open("./DEMO.SVE"), **address)
    assert view.panel["problem"]
    assert view.panel["address"]["name"] in ("overview", "capitals", "tree")


@pytest.mark.parametrize("name", ["compare", "check", "rebase", "new"])
@pytest.mark.parametrize("file", ["CUT.SVE", "GONE.SVE"])
def test_a_save_that_cannot_be_used_has_its_reason_next_to_the_list(client, demo, name, file):
    Path("CUT.SVE").write_bytes(demo.sve_bytes()[:9000])
    parameters = {"other": f"./{file}"}
    if name == "new":
        parameters = {"source": "save", "file": f"./{file}"}
    view = client.view(client.open("./DEMO.SVE"), name, **parameters)
    siblings = [each for each in view.children if not isinstance(each, str)]
    (picker,) = view.of_class("picker")
    assert picker.all("select")[0].value == f"./{file}"
    assert file in siblings[siblings.index(picker) + 1].text


@pytest.mark.parametrize("name", TABS)
def test_no_tab_is_a_dead_end_without_a_map(client, demo, name):
    Path("LONE.SVE").write_bytes(demo.sve_bytes())
    view = client.view(client.open("./LONE.SVE"), name)
    assert view.all("button")


@pytest.mark.parametrize("name", ["advances", "civ", "table"])
def test_the_barbarians_are_named_as_themselves(client, name):
    view = client.view(client.open("./DEMO.SVE"), name, **{"slot" if name == "civ" else "civ": 0})
    chosen = [each.selected for each in view.having("data-parameter") if each.tag == "select"]
    assert "Barbarians" in [view.title, *chosen]


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [*REAL_SAVES, *SHARED.glob("damaged/*.sve"), *SHARED.glob("foreign/*.SVE")],
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_every_tab_of_a_real_save_leads_on_and_agrees_with_the_commands(path, tmp_path):
    shutil.copytree(path.parent, tmp_path / "saves")
    (tmp_path / "scratch").mkdir()
    client = Client(tmp_path / "saves", tmp_path / "scratch")
    game, save = client.open(f"./{path.name}"), civtools.load(path)
    views = {name: client.view(game, name) for name in [*TABS, "timeline"]}
    for name, view in views.items():
        assert view.all("button"), name
        assert len(view.of_class("primary")) <= 1, name
        assert not (save.has_map and view.title.startswith("Not available")), name
        assert all(each.selected for each in view.having("data-parameter") if each.tag == "select")
    if not save.has_map:
        return
    boxes = views["overview"].of_class("box")
    inspection = civtools.inspect(save)
    assert f"Score: {inspection.score.total:,}" in boxes[-1].text
    for capital in civtools.forecast(save):
        view = client.view(game, "capitals", city=capital.city.slot)
        cards = [[each.text for each in side.all("dd")] for side in view.of_class("side")]
        now = capital.now
        rebels = [str(len(now.cities)), f"{now.gold:,}", str(len(now.units))]
        assert cards[1:] == ([rebels] if now.splits else [])
        assert client.view(game, "replay", city=capital.city.slot).title.startswith("The capture")
