"""The requests that the editor's page sends, and the replies that it gets.

`python -m tests.web.typedefs` writes these types, the blocks and the addresses into
`front/protocol.d.ts`, so that tsc checks the page against them.
"""

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict

from civtools.maps.viewer.types import Place, Split, World
from civtools.web.encoding import EncodedPair
from civtools.web.protocol_addresses import Address, NewGameAddress, Parameter
from civtools.web.protocol_blocks import Block, Destination, ExportKind, Step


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
    """Show a panel. `shown` is the key of the world that the page has, which is not sent again.

    A `hurried` view leaves out the slow blocks that are not worked out yet.
    """

    op: Literal["view"]
    panel: Address
    game: NotRequired[GameRef | None]
    shown: NotRequired[str]
    hurried: NotRequired[bool]


class PanelView(TypedDict):
    """A panel, as `Panel` describes it."""

    title: str
    blocks: Sequence[Block]
    lit: Sequence[Place]
    layer: str
    wide: bool
    split: Split | None
    address: Address | None
    picks: Parameter | None


class ViewReply(TypedDict):
    """A panel, and the world if the page lacks it.

    `shown` is the key of the game's own world, and empty while the map shows another. The other
    keys come with an open game: `about` has its civ and date, and `remarks` and `changed` tell of
    its last step.
    """

    panel: PanelView
    world: World | None
    shown: str
    title: NotRequired[str]
    about: NotRequired[str]
    remarks: NotRequired[list[str]]
    changed: NotRequired[bool]


class RiotsRequest(TypedDict):
    """Find the cities that will riot, which takes too long to do with each edit."""

    op: Literal["riots"]
    game: GameRef


class RiotsReply(TypedDict):
    """The slots of the cities that will riot."""

    riots: list[int]


class NewGameRequest(TypedDict):
    """Start a game, and open it under the key `file` of the reply."""

    op: Literal["new"]
    plan: NewGameAddress


class NewGameReply(OpenReply):
    """A new game, which lies in no file yet."""

    file: str


class PictureRequest(TypedDict):
    """Read a picture that had a `size` as terrain. `points` is its shrunk RGB, in base64."""

    op: Literal["picture"]
    size: tuple[int, int]
    points: str


class PictureReply(TypedDict):
    """A layer of terrain in base64, and what had to be made to fit."""

    terrain: str
    remarks: list[str]


class ExportRequest(TypedDict):
    """Make a file about what a `panel` shows. A scenario takes a PNG in base64, and a briefing."""

    op: Literal["export"]
    kind: ExportKind
    game: GameRef
    panel: Address
    picture: str
    briefing: str


class SaveRequest(TypedDict):
    """Write the game, unless another has arrived where it is to go."""

    op: Literal["save"]
    game: GameRef
    to: Destination


class SaveReply(TypedDict):
    """The key of the file that was written, which the page goes on with, and a message."""

    file: str
    text: str


class PollRequest(TypedDict):
    """Ask whether anything else has written a save."""

    op: Literal["poll"]
    game: NotRequired[GameRef | None]


class PollReply(TypedDict):
    """A stamp for each save, which changes when it is written.

    The open game is `stale` if its file holds another save by now, which may be of the same game.
    """

    stamps: dict[str, str]
    stale: bool
    is_same_game: bool


class CarryRequest(TypedDict):
    """Open a later save of a game, for the unsaved edits to be made on it."""

    op: Literal["carry"]
    game: GameRef
    file: str


class CarryReply(OpenReply):
    """The later save, the steps for it, and a sentence on each edit that no longer applies."""

    steps: list[Step]
    left_out: list[str]


class PackRequest(TypedDict):
    """Give the edited game as a zip, which the page can hand over if the host stops."""

    op: Literal["pack"]
    game: GameRef


class PackReply(TypedDict):
    """The name of a file, and its bytes in base64."""

    name: str
    data: str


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
    | RiotsRequest
    | NewGameRequest
    | PictureRequest
    | ExportRequest
    | SaveRequest
    | PollRequest
    | CarryRequest
    | PackRequest
)
Reply = (
    AddedReply
    | OpenReply
    | RestoreReply
    | ViewReply
    | RiotsReply
    | NewGameReply
    | PictureReply
    | SaveReply
    | PollReply
    | CarryReply
    | PackReply
    | ErrorReply
)


class Replies(TypedDict):
    """The reply to each kind of request, by its `op`, unless the request fails."""

    drop: AddedReply
    sample: AddedReply
    open: OpenReply
    restore: RestoreReply
    view: ViewReply
    riots: RiotsReply
    new: NewGameReply
    picture: PictureReply
    export: PackReply
    save: SaveReply
    poll: PollReply
    carry: CarryReply
    pack: PackReply
