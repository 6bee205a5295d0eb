"""The requests that the editor's page sends, and the replies that it gets.

`python -m tests.web.typedefs` writes these types, the blocks and the addresses into
`front/protocol.d.ts`, so that tsc checks the page against them.
"""

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict

from civtools.render.viewer.types import Place, Split, World
from civtools.web.protocol_addresses import Address
from civtools.web.protocol_blocks import Block, Step

# The bytes of an SVE and of its MAP, in base64. A lone SVE has no MAP.
EncodedPair = tuple[str, str | None]


class GameRef(TypedDict):
    """A game with its edits. The page sends it with each request, so the host needs no memory.

    `base` is the checksum of the save as it was opened. `steps` lead from that to the present, and
    `saved` to what lies in the file. `file` is a key of the catalog.
    """

    file: str
    base: str
    steps: Sequence[Step]
    saved: Sequence[Step]


class DropRequest(TypedDict):
    """Add files to the catalog. Each is given by its name, in base64."""

    op: Literal["drop"]
    files: dict[str, str]


class SampleRequest(TypedDict):
    """Add the sample to the catalog."""

    op: Literal["sample"]


class AddedReply(TypedDict):
    """The keys of the saves that were added."""

    files: list[str]


class OpenRequest(TypedDict):
    """Read a save of the catalog."""

    op: Literal["open"]
    file: str


class OpenReply(TypedDict):
    """A save's checksum, and its bytes: with those, a draft outlasts the host's process."""

    base: str
    pair: EncodedPair


class RestoreRequest(TypedDict):
    """Take the bytes of a draft's save again."""

    op: Literal["restore"]
    pair: EncodedPair


class RestoreReply(TypedDict):
    """The checksum of the restored save."""

    base: str


class ViewRequest(TypedDict):
    """Show a panel. `shown` is the key of the world that the page has, which is not sent again."""

    op: Literal["view"]
    panel: Address
    game: NotRequired[GameRef | None]
    shown: NotRequired[str]


class PanelView(TypedDict):
    """A panel. `lit` are the tiles to light up, and `layer` is the map's best layer for it."""

    title: str
    blocks: Sequence[Block]
    lit: Sequence[Place]
    layer: str


class ViewReply(TypedDict):
    """A panel, and the world if the page lacks it.

    `shown` is the key of the game's own world, and empty while the map shows another. The other
    keys come with an open game: `remarks` and `changed` are about its last step.
    """

    panel: PanelView
    world: World | None
    shown: str
    title: NotRequired[str]
    remarks: NotRequired[list[str]]
    changed: NotRequired[bool]
    unit_types: NotRequired[list[str]]


class SplitsRequest(TypedDict):
    """Find the capitals whose fall would split their civ."""

    op: Literal["splits"]
    game: GameRef


class CapitalSplit(Split):
    """A split, with the slot of its capital and a sentence about it."""

    city: int
    text: str


class SplitsReply(TypedDict):
    """The capitals whose fall would split their civ."""

    splits: list[CapitalSplit]


class SaveRequest(TypedDict):
    """Write the game into a slot, or else over its own file. A slot in use needs `force`."""

    op: Literal["save"]
    game: GameRef
    slot: NotRequired[int | None]
    force: NotRequired[bool]


class SaveReply(TypedDict):
    """The key of the file that was written, which the page goes on with, and a message."""

    file: str
    text: str


class PollRequest(TypedDict):
    """Ask whether anything else has written a save."""

    op: Literal["poll"]
    game: NotRequired[GameRef | None]


class PollReply(TypedDict):
    """When each save was written. The open game is `stale` if its file holds another by now."""

    stamps: dict[str, str]
    stale: bool


class Failure(TypedDict):
    """The code and the cause of a `CivError`. Any other error has the code "internal"."""

    code: str
    message: str


class ErrorReply(TypedDict):
    """The reply to any request that has failed."""

    error: Failure


Request = (
    DropRequest
    | SampleRequest
    | OpenRequest
    | RestoreRequest
    | ViewRequest
    | SplitsRequest
    | SaveRequest
    | PollRequest
)
Reply = (
    AddedReply
    | OpenReply
    | RestoreReply
    | ViewReply
    | SplitsReply
    | SaveReply
    | PollReply
    | ErrorReply
)


class Replies(TypedDict):
    """The reply to each kind of request, by its `op`, unless the request fails."""

    drop: AddedReply
    sample: AddedReply
    open: OpenReply
    restore: RestoreReply
    view: ViewReply
    splits: SplitsReply
    save: SaveReply
    poll: PollReply
