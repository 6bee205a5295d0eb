"""A save's bytes as text, for requests, drafts and steps."""

import base64

from civtools.save import Save

# The bytes of an SVE and of its MAP, in base64. A lone SVE has no MAP.
EncodedPair = tuple[str, str | None]


def encode_pair(save: Save) -> EncodedPair:
    """Write a save's two files as text."""
    sve = base64.b64encode(save.sve_bytes()).decode()
    map_bytes = save.map_bytes()
    if map_bytes is None:
        return sve, None
    return sve, base64.b64encode(map_bytes).decode()


def decode_pair(pair: EncodedPair) -> Save:
    """Read the save that `encode_pair` wrote."""
    sve, encoded_map = pair
    map_bytes = None
    if encoded_map:
        map_bytes = base64.b64decode(encoded_map)
    return Save.from_bytes(base64.b64decode(sve), map_bytes)
