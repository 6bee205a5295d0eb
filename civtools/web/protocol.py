"""The requests that the editor's page sends, and their replies.

`python -m tests.web.typedefs` writes these types to `front/protocol.d.ts`, so that tsc can check
the page against them.
"""

import base64
from collections.abc import Sequence
from typing import Any, Literal, NotRequired, TypedDict

from civtools.maps.viewer.types import Place, Split, World
from civtools.save import Save

# The bytes of an SVE and its MAP, in base64. A lone SVE has no MAP.
EncodedPair = tuple[str, str | None]
# An edit: a verb, then its arguments. Browsers store steps in drafts, so this format must stay.
Step = Sequence[str | int | None]
# The `name` of a panel in `panels/index.py`, and the keyword arguments of its function.
Address = dict[str, Any]
OverwriteKind = Literal["same game", "other game", "unreadable"]
ExportKind = Literal["report", "gif", "scenario", "converted", "patch", "raw-patch"]


def encode(data: bytes) -> str:
    """Return bytes as base64 text."""
    return base64.b64encode(data).decode()


def encode_pair(save: Save) -> EncodedPair:
    """Return a save's two files as text."""
    map_bytes = save.map_bytes()
    return encode(save.sve_bytes()), None if map_bytes is None else encode(map_bytes)


def decode_pair(pair: EncodedPair) -> Save:
    """Return the save that `encode_pair` encoded."""
    sve, map_text = pair
    return Save.from_bytes(base64.b64decode(sve), base64.b64decode(map_text) if map_text else None)


class GameRef(TypedDict):
    """A game with its edits. The page sends it with each request, so the host keeps no session.

    file: its key in the catalog.
    base: the checksum of the save as it was opened.
    steps: the edits that lead from that save to the current game.
    saved: the edits that lead from that save to what the file contains.
    """

    file: str
    base: str
    steps: Sequence[Step]
    saved: Sequence[Step]


class DropRequest(TypedDict):
    """Add files to the catalog. `files` maps each name to its contents in base64.

    `time` is when they were first dropped, in milliseconds. It orders the drops, even if the page
    sends an old one again after a reload.
    """

    op: Literal["drop"]
    files: dict[str, str]
    time: NotRequired[int]


class SampleRequest(TypedDict):
    """Add the sample save to the catalog."""

    op: Literal["sample"]


class AddedReply(TypedDict):
    """The keys of the saves that were added."""

    files: list[str]


class OpenRequest(TypedDict):
    """Read a save from the catalog."""

    op: Literal["open"]
    file: str


class OpenReply(TypedDict):
    """A save's key, checksum and bytes. The bytes let a draft outlive the host's process."""

    file: str
    base: str
    pair: EncodedPair


class EditHistory(TypedDict):
    """The edits of a draft.

    done: how many of the `steps` are applied. The rest can be redone.
    saved: the steps that lead to what the file contains.
    kept: the steps that lead to what was last saved or downloaded, if anything was.
    """

    steps: Sequence[Step]
    done: int
    saved: Sequence[Step]
    kept: Sequence[Step] | None


class RestoreRequest(TypedDict):
    """Load a draft's save, and replay its edits."""

    op: Literal["restore"]
    pair: EncodedPair
    history: EditHistory


class RestoreReply(TypedDict):
    """The save's checksum, the edits that still apply, and a line on each that was refused."""

    base: str
    history: EditHistory
    refused: list[str]


class ViewRequest(TypedDict):
    """Render a panel.

    shown: the key of the world that the page already has, which is not sent again.
    defer_slow_panels: leave the slow parts of the panel empty, unless they are cached.
    """

    op: Literal["view"]
    panel: Address
    game: NotRequired[GameRef | None]
    shown: NotRequired[str]
    defer_slow_panels: NotRequired[bool]


class PanelView(TypedDict):
    """A rendered panel. `Panel` explains the fields."""

    title: str
    html: str
    highlighted: Sequence[Place]
    layer: str
    wide: bool
    split: Split | None
    address: Address | None
    picks: str | None
    problem: str


class ViewReply(TypedDict):
    """A panel, and the world if the page does not have it.

    `shown` is the key of the game's own world, or empty while the map shows another. The optional
    keys need an open game: `about` has its civ and date, and `remarks` and `changed` describe its
    last step.
    """

    panel: PanelView
    world: World | None
    shown: str
    title: NotRequired[str]
    about: NotRequired[str]
    remarks: NotRequired[list[str]]
    changed: NotRequired[bool]


class RiotsRequest(TypedDict):
    """Find the cities that will riot, which is too slow to do with each edit."""

    op: Literal["riots"]
    game: GameRef


class RiotsReply(TypedDict):
    """The slots of the cities that will riot."""

    riots: list[int]


class NewGameRequest(TypedDict):
    """Start the game that an address of the New game panel describes."""

    op: Literal["new"]
    plan: Address


class PictureRequest(TypedDict):
    """Convert a picture to terrain. `points` is its scaled RGB in base64, `size` its old size."""

    op: Literal["picture"]
    size: tuple[int, int]
    points: str


class PictureReply(TypedDict):
    """The keys of a plan for a new game that describe the picture, and remarks on it."""

    plan: Address
    remarks: list[str]


class ExportRequest(TypedDict):
    """Export what a `panel` shows. A scenario also needs a PNG in base64 and a briefing."""

    op: Literal["export"]
    kind: ExportKind
    game: GameRef
    panel: Address
    picture: str
    briefing: str


class Destination(TypedDict):
    """Where to save: a `slot`, or else the game's own file.

    `replaces` is the checksum of the files that the panel showed there, or empty if it was free.
    """

    slot: int | None
    replaces: str


class SaveRequest(TypedDict):
    """Write the game, unless the destination has changed since the panel showed it."""

    op: Literal["save"]
    game: GameRef
    to: Destination


class SaveReply(TypedDict):
    """The key of the file that was written, which becomes the open file, and a message."""

    file: str
    text: str


class PollRequest(TypedDict):
    """Ask whether another program has written a save."""

    op: Literal["poll"]
    game: NotRequired[GameRef | None]


class Overwrite(TypedDict):
    """The key of a file that used to contain the open game, and what it contains now."""

    file: str
    kind: OverwriteKind


class PollReply(TypedDict):
    """A stamp for each save, which changes when the save is written."""

    stamps: dict[str, str]
    overwrite: Overwrite | None


class RebaseRequest(TypedDict):
    """Open a later save of a game, and adapt the unsaved edits to it.

    `base` is the checksum that the save had in the preview. It is refused if it has changed since.
    """

    op: Literal["rebase"]
    game: GameRef
    file: str
    base: NotRequired[str]


class RebaseReply(OpenReply):
    """The later save, the steps for it, and a line on each edit that is not applied."""

    steps: list[Step]
    skipped: list[str]


class DescribeRequest(TypedDict):
    """Describe the last edit of a game."""

    op: Literal["describe"]
    game: GameRef


class DescribeReply(TypedDict):
    """What an edit did, in one line."""

    text: str


class PackRequest(TypedDict):
    """Pack the edited game as a zip, which the page can offer if the host stops."""

    op: Literal["pack"]
    game: GameRef


class FileReply(TypedDict):
    """The name of a file, and its bytes in base64."""

    name: str
    data: str


class Failure(TypedDict):
    """The code and message of a `CivError`. Any other exception has the code "internal"."""

    code: str
    message: str


class ErrorReply(TypedDict):
    """The reply to any request that fails."""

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
    | RebaseRequest
    | DescribeRequest
    | PackRequest
)


class Replies(TypedDict):
    """The successful reply to each request, by its `op`."""

    drop: AddedReply
    sample: AddedReply
    open: OpenReply
    restore: RestoreReply
    view: ViewReply
    riots: RiotsReply
    new: OpenReply
    picture: PictureReply
    export: FileReply
    save: SaveReply
    poll: PollReply
    rebase: RebaseReply
    describe: DescribeReply
    pack: FileReply
