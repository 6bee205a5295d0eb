"""What export and import agree on."""

from collections.abc import Mapping

from civformats.layers import LAYERS, LEFTOVER_ORIGINS
from civtools.model.names import Names
from civtools.model.vocabulary import Vocabulary
from civtools.save import Save

FORMAT = "civtools-save"
# Version 2 adds the Russian edition and these keys. A save that needs none is written as version 1.
VERSIONS = (1, 2)
ADDED_IN_VERSION_2 = ("padding", "damaged_map")

# Tables whose records are listed under their names. Other fields refer to them by those.
NAMED_TABLES = {"civs": "civ", "cities": "city", "unit_types": "unit_type"}

MAP_LAYERS = {
    **{name: layer.offset for name, layer in LAYERS.items()},
    **{f"leftover{number}": origin for number, origin in enumerate(LEFTOVER_ORIGINS, start=1)},
}


def names_from_keys(save: Save, keys: Mapping[str, Mapping[int, str]]) -> Names:
    """Make the vocabularies of an export.

    References go by the document's keys, so that a hand can change a `name` freely.
    """
    given = {}
    for index_type, by_slot in keys.items():
        # A record that is listed under its number has no name.
        named = {slot: key for slot, key in by_slot.items() if key != str(slot)}
        given[index_type] = Vocabulary(index_type.replace("_", " "), named)
    return Names(save, given)
