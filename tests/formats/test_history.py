"""The event log."""

from civformats import history


def test_a_history_entry_has_its_kind_and_turn_high_byte_first():
    data = history.build_entry(history.Kind.SUMMARY, 0x123, cities=7, population=0x0102)
    assert data.hex() == "b123070102"
    (entry,) = history.read_entries(data + b"\x10")
    assert entry.turn == 0x123
    assert entry.fields().population == 0x0102
