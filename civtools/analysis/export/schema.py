"""The parts of the JSON format that export and import share."""

from collections.abc import Mapping

from civformats.layers import LAYERS, LEFTOVER_ORIGINS
from civtools.model.names import Names
from civtools.model.vocabulary import Vocabulary
from civtools.save import Save

FORMAT = "civtools-save"
# Version 2 adds the Russian edition and these keys, and version 3 the Windows edition.
# A save is written as the lowest version that can hold it.
VERSIONS = (1, 2, 3)
ADDED_IN_VERSION_2 = ("padding", "damaged_map")

# Tables whose records are keyed by name. Other fields refer to a record by that key.
NAMED_TABLES = {"civs": "civ", "cities": "city", "unit_types": "unit_type"}

MAP_LAYERS = {
    **{name: layer.offset for name, layer in LAYERS.items()},
    **{f"leftover{number}": origin for number, origin in enumerate(LEFTOVER_ORIGINS, start=1)},
}


def names_from_keys(save: Save, keys: Mapping[str, Mapping[int, str]]) -> Names:
    """Return the vocabularies of an export.

    References use the document's keys, so that a user can change a `name` freely.
    """
    given = {}
    for index_type, by_slot in keys.items():
        # A record that is keyed by its slot number has no name.
        named = {slot: key for slot, key in by_slot.items() if key != str(slot)}
        given[index_type] = Vocabulary(index_type.replace("_", " "), named)
    return Names(save, given)
