"""Seeded damage to bytes, documents and saves."""

import copy

from civformats.editions import ENGLISH

ODD_VALUES = [
    None,
    True,
    -1,
    0,
    255,
    2**70,
    1.5,
    "",
    "*",
    "none",
    "\0",
    "\ud800",
    "ü" * 300,
    [],
    {},
    [[]],
    {"slot": 9},
]
STEPS = [
    *("game", "civs", "cities", "tiles", "history", "wonders", "units", "status", "name", "bytes"),
    *("new", "human", "Greeks", "Legion", "0", "1", "127", "-1", "12,30", "*", "x", "position"),
    *("", "%", "%ff", "[", "9" * 5000, "٣", "²", "\0", "a=b"),
]
LIVELY_FIELDS = (
    "turn",
    "human",
    "difficulty",
    "active_mask",
    "tribe",
    "population",
    "history_length",
    "opponents",
)


def mutate(dice, data):
    data = bytearray(data)
    for _ in range(dice.choice((1, 1, 2, 5, 20))):
        at = dice.randrange(len(data) + 1) if dice.random() < 0.8 else dice.randrange(10)
        data[at : at + dice.choice((1, 1, 1, 0, 30))] = dice.randbytes(dice.choice((1, 1, 1, 0, 4)))
    return bytes(data)


def mutate_json(dice, document):
    """Copies only what lies on the way to the change."""
    if not isinstance(document, dict | list) or not document or dice.random() < 0.12:
        return copy.deepcopy(dice.choice(ODD_VALUES))
    changed = document.copy()
    key = dice.choice(list(document) if isinstance(document, dict) else range(len(document)))
    if dice.random() < 0.08:
        value = changed.pop(key)
        if isinstance(changed, dict) and dice.random() < 0.5:
            changed[dice.choice(STEPS)] = value
    else:
        changed[key] = mutate_json(dice, document[key])
    return changed


def scramble(dice, save):
    """Most of an SVE is free slots, so most changes are aimed at what is in use."""
    members, save = ENGLISH.layout.members, save.copy()
    spans = [
        (0, len(save.sve)),
        (members["history"].offset, 300),
        (members["unit_types"].offset, 952),
    ]
    spans += [(members["cities"].offset, 28 * 30)] * 3
    spans += [(members["units"].offset + 1536 * slot, 12 * 20) for slot in range(8)]
    spans += [
        (members[name].offset, members[name].field.size)
        for name in (*LIVELY_FIELDS, "wonders", "name")
    ]
    for _ in range(dice.choice((1, 5, 30, 300))):
        start, size = dice.choice(spans)
        save.sve[start + dice.randrange(size)] = dice.choice(
            (0, 1, 7, 127, 128, 255, dice.randrange(256))
        )
    for _ in range(dice.choice((0, 5, 500)) if save.has_map else 0):
        save.pixels[dice.randrange(64000)] = dice.randrange(dice.choice((16, 256)))
    return save
