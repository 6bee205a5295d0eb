"""The panels that plan an attack, repeat a capture and vary a field."""

import civtools
from civtools.common.wording import format_percent


def test_picking_units_changes_the_chances(client, demo):
    game = client.open("./DEMO.SVE")
    view = client.view(
        game, **client.view(game, "city", slot=demo.cities["Sparta"].slot)["Plan an attack"].to
    )
    assert "462 gold to incite" in view.text
    for button in ("Add Catapult", "One more Catapult", "Veteran", "Add Legion"):
        view = client.view(game, **view[button].to)
    chances = civtools.plan_assault(demo, "Sparta", "2 veteran Catapult, Legion").assault
    assert f"{format_percent(chances.captured)} to capture it" in view.text
    assert client.view(game, **view["Replay the capture"].to).title == "The capture of Sparta"


def test_a_chain_can_be_kept(client, demo):
    step = client.view(client.open("./DEMO.SVE"), "chain", city=4)["Keep this result"].step
    expected = civtools.replay(demo, "Greeks", repeat=True).after
    assert client.edited(client.open("./DEMO.SVE", step)) == expected


def test_the_chart_has_a_bar_for_each_value(client):
    view = client.view(client.open("./DEMO.SVE"), "sweep", city=4, vary="civs.6.city_count=3..6")
    (chart,) = view.of_class("columns")
    assert [bar.attributes["class"] for bar in chart.all("i")] == ["none"] * 2 + ["continents"] * 2


def test_a_chart_of_too_many_values_is_refused(client):
    view = client.view(client.open("./DEMO.SVE"), "sweep", city=4, vary="gold=0..5000")
    assert "at most 100 values" in view.text
