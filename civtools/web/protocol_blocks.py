"""The kinds of block that a panel is made of. `front/blocks.js` draws each by its `type`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict

from civtools.render.viewer.types import Place
from civtools.web.protocol_addresses import Address, Parameter, ParameterValue

# An edit: a verb, and then its arguments. Browsers keep steps in drafts, so this form must stay.
Step = Sequence[str | int | None]


class TextBlock(TypedDict):
    """A paragraph. Here and in other blocks, `tone` is a class of the style sheet."""

    type: Literal["text"]
    text: str
    tone: str


class HeadingBlock(TypedDict):
    """A heading within the panel."""

    type: Literal["heading"]
    text: str


class CodeBlock(TypedDict):
    """Commands, with a button that copies them."""

    type: Literal["code"]
    text: str


class BadgeBlock(TypedDict):
    """The letter and the colour of the civ in the slot `badge`."""

    type: Literal["badge"]
    badge: int


class PlotBlock(TypedDict):
    """One tile of the city screen, with its yields as the `note`."""

    type: Literal["plot"]
    text: str
    note: str
    tone: str


class SpotBlock(TypedDict):
    """A line that lights up its `places` on the map when it is clicked."""

    type: Literal["spot"]
    text: str
    tone: str
    places: Sequence[Place]


class RowBlock(TypedDict):
    """Blocks side by side."""

    type: Literal["row"]
    blocks: Sequence[Block]
    tone: NotRequired[str]


class FoldBlock(TypedDict):
    """Blocks that fold away under a title. A long list gets a box to filter it."""

    type: Literal["fold"]
    text: str
    blocks: Sequence[Block]
    open: bool
    note: NotRequired[str]


class TableBlock(TypedDict):
    """A table, whose `head` may be empty."""

    type: Literal["table"]
    head: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    style: str


class LinkBlock(TypedDict):
    """A link to another panel, with the badge of a civ if it has one."""

    type: Literal["link"]
    text: str
    to: Address
    badge: int | None
    tone: NotRequired[str]


class ActionBlock(TypedDict):
    """A button that makes an edit, and `then` goes to another panel.

    A tile is picked first for an empty argument of the `step`. `label` says in full what a terse
    `text` means. `key` tells the button from others when the panel is drawn again.
    """

    type: Literal["action"]
    text: str
    step: Step
    then: Address | None
    label: NotRequired[str]
    tone: NotRequired[str]
    key: NotRequired[str]


class FieldBase(TypedDict):
    """What all inputs for a field of the save have. A `raw` edit changes that field alone."""

    type: Literal["field"]
    text: str
    path: str
    key: str
    raw: NotRequired[bool]


class FlagField(FieldBase):
    """A field as a check box."""

    input: Literal["flag"]
    value: bool


class SelectField(FieldBase):
    """A field as a list of `options`, each a value and its name."""

    input: Literal["select"]
    value: str
    options: Sequence[tuple[str, str]]


class TextField(FieldBase):
    """A field as a box to type in."""

    input: Literal["text"]
    value: str


class ChoiceBlock(TypedDict):
    """A control for a parameter of the panel: a list of `options`, or else a box to type in."""

    type: Literal["choice"]
    text: str
    param: Parameter
    value: ParameterValue
    options: Sequence[tuple[ParameterValue, str]] | None


class SliderBlock(TypedDict):
    """A slider that sets a parameter of the panel to an index of `options`."""

    type: Literal["slider"]
    text: str
    param: Parameter
    value: int
    options: Sequence[str]


class Destination(TypedDict):
    """Where to save: a `slot`, or else the game's own file.

    `replaces` is the checksum of what the panel has shown to lie there, and empty if that is free.
    """

    slot: int | None
    replaces: str


class SaveBlock(TypedDict):
    """The button that saves."""

    type: Literal["save"]
    text: str
    to: Destination


class DownloadBlock(TypedDict):
    """A file to download, in base64. It takes so many `parts` to have the whole game.

    A dropped zip with the game in it also `saves` into the editor's own copy of that zip, so that
    the next download has this game too.
    """

    type: Literal["download"]
    text: str
    name: str
    data: str
    parts: int
    saves: NotRequired[Destination]


class FileBlock(TypedDict):
    """A save in the list. `file` is its key, if it can be opened."""

    type: Literal["file"]
    text: str
    note: str
    file: str | None


class BrowseBlock(TypedDict):
    """The button that adds saves from this computer."""

    type: Literal["browse"]


class WelcomeBlock(TypedDict):
    """The ways to open a first save, and the drafts that this browser has kept."""

    type: Literal["welcome"]


FieldBlock = FlagField | SelectField | TextField
Block = (
    TextBlock
    | HeadingBlock
    | CodeBlock
    | BadgeBlock
    | PlotBlock
    | SpotBlock
    | RowBlock
    | FoldBlock
    | TableBlock
    | LinkBlock
    | ActionBlock
    | FieldBlock
    | ChoiceBlock
    | SliderBlock
    | SaveBlock
    | DownloadBlock
    | FileBlock
    | BrowseBlock
    | WelcomeBlock
)
Cell = Block | str | int
