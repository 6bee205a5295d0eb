"""The definitions of the tables."""

import pytest

import civtools
from civtools.analysis.inspect.tables import CITIES, CIVS, TABLES, UNITS
from civtools.output.document import spans

each_table = pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)


@each_table
def test_each_column_is_found_by_its_title(table):
    assert [table.find(column.title) for column in table.columns] == list(table.columns)


@each_table
def test_each_editable_column_has_the_value_at_its_path(table, demo):
    for entry in table.entries(demo)[-2:]:
        for column in table.columns:
            if column.field and (value := column.value(entry)) is not None:
                edited = civtools.patch(demo, {column.path(entry): str(value)})
                assert edited.after == demo, column.key


@pytest.mark.parametrize(
    ("table", "name", "key"),
    [
        (CIVS, "gold", "treasury"),
        (CIVS, "pop", "population"),
        (CITIES, "-food", "food_surplus"),
        (CITIES, "shields", "shield_surplus"),
        (CITIES, "stored food", "stored_food"),
    ],
)
def test_a_column_is_found_by_the_start_of_its_name(table, name, key):
    assert table.find(name).key == key


def test_an_ambiguous_column_name_is_rejected():
    with pytest.raises(civtools.CivError, match="stored"):
        CITIES.find("stored")


@pytest.mark.parametrize("descending", [False, True])
def test_empty_cells_are_sorted_last(demo, descending):
    entries = CITIES["turns_to_finish"].sort(CITIES.entries(demo), descending)
    assert [entry.record.title for entry in entries[-2:]] == ["Babylon", "Athens"]


def test_a_name_links_to_its_record_and_tile(demo):
    (span,) = spans(CITIES["name"].cell(CITIES.entries(demo)[0]))
    assert span.path == "cities.0"
    assert span.places == [(18, 20)]


def test_a_packed_defender_has_every_cell_but_no_paths(demo):
    demo.cities["Rome"].garrison = ["veteran Militia", "none"]
    (packed,) = (entry for entry in UNITS.entries(demo) if not entry.has_fields)
    values = {column.key: column.value(packed) for column in UNITS.columns}
    assert values.items() >= {"type": "Militia", "home": "Rome", "veteran": True}.items()
    assert not any(column.path(packed) for column in UNITS.columns)
