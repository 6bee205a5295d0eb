"""The kinds of block that a panel is made of. `front/blocks.js` draws each by its `type`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict

from civtools.maps.viewer.types import Place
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


class CopyBlock(TypedDict):
    """A button that copies the `content`."""

    type: Literal["copy"]
    text: str
    content: str


class Plot(TypedDict):
    """One of a city's tiles. `text` says all about it, and a click takes the `step`."""

    offset: tuple[int, int]
    food: int
    shields: int
    trade: int
    text: str
    tone: str
    step: Step | None


class LandBlock(TypedDict):
    """The tiles around the city `at` a place, as they look on the map."""

    type: Literal["land"]
    at: Place
    plots: Sequence[Plot]


class Citizen(TypedDict):
    """One of a city's people. `icon` names one of the city screen's icons."""

    icon: str
    text: str
    step: Step | None


class CitizensBlock(TypedDict):
    """A city's people, in a row."""

    type: Literal["citizens"]
    people: Sequence[Citizen]


class AdvanceNode(TypedDict):
    """An advance in the tree. `across` runs from 0 to 1, and `needs` are indexes of others."""

    text: str
    label: str
    tone: Literal["known", "open", "closed"]
    tier: int
    across: float
    needs: Sequence[int]
    step: Step


class AdvancesBlock(TypedDict):
    """The tree of advances."""

    type: Literal["advances"]
    nodes: Sequence[AdvanceNode]


class Curve(TypedDict):
    """A line of a chart, with its `points` and `dashes` as SVG takes them."""

    text: str
    color: str
    points: str
    dashes: str


class ChartBlock(TypedDict):
    """Lines within a `box` of left, top, width and height. `cursor` is an x to mark."""

    type: Literal["chart"]
    text: str
    box: tuple[float, float, float, float]
    curves: Sequence[Curve]
    dates: Sequence[str]
    low: int
    high: int
    cursor: float | None


class TechnicalBlock(TypedDict):
    """Blocks that show only while the Technical switch is on."""

    type: Literal["technical"]
    blocks: Sequence[Block]


class SlowBlock(TypedDict):
    """Blocks that take long to work out. Right after an edit there are none, and the old stay."""

    type: Literal["slow"]
    key: str
    blocks: Sequence[Block] | None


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
    """A link to another panel, with the badge of a civ if it has one, or that civ's `unit`.

    In a switch, the link to what is shown is `pressed`.
    """

    type: Literal["link"]
    text: str
    to: Address
    badge: int | None
    unit: NotRequired[int]
    pressed: NotRequired[bool]
    label: NotRequired[str]
    key: NotRequired[str]
    tone: NotRequired[str]


class ActionBlock(TypedDict):
    """A button that makes an edit, and `then` goes to another panel.

    A tile is picked first for an empty argument of the `step`, and `footprint` has the width and
    height of what goes there. `label` says in full what a terse `text` means. `key` tells the
    button from others when the panel is drawn again.
    """

    type: Literal["action"]
    text: str
    step: Step
    then: Address | None
    footprint: NotRequired[tuple[int, int]]
    label: NotRequired[str]
    tone: NotRequired[str]
    key: NotRequired[str]


class MenuBlock(TypedDict):
    """A list in which each choice is an edit. `chosen` is the index of the one that is in force."""

    type: Literal["menu"]
    text: str
    options: Sequence[tuple[str, Step]]
    chosen: int | None


class FieldBase(TypedDict):
    """What all inputs for fields of the save have. A `raw` edit changes no other field."""

    type: Literal["field"]
    text: str
    paths: Sequence[str]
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


class SheetColumn(TypedDict):
    """A column of a sheet. A click on it leads `to` the table sorted by it."""

    text: str
    to: Address
    order: Literal["none", "ascending", "descending"]
    options: Sequence[tuple[str, str]]


class SheetRow(TypedDict):
    """A row of a sheet. A list among its cells has only its own option: its column has all."""

    key: str
    cells: Sequence[Cell]


class SheetBlock(TypedDict):
    """A table whose rows can be selected. `keys` has those of all its pages."""

    type: Literal["sheet"]
    columns: Sequence[SheetColumn]
    rows: Sequence[SheetRow]
    keys: Sequence[str]
    chosen: Sequence[str]


class ChoiceBlock(TypedDict):
    """A control for a parameter of the panel: a list of `options`, or else a box to type in."""

    type: Literal["choice"]
    text: str
    param: Parameter
    value: ParameterValue
    options: Sequence[tuple[ParameterValue, str]] | None


class SliderBlock(TypedDict):
    """A slider that sets a parameter of the panel to an index of `options`, and can play them."""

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


ExportKind = Literal["view", "report", "gif", "scenario"]


class ExportBlock(TypedDict):
    """A button that makes a file to show to others."""

    type: Literal["export"]
    text: str
    kind: ExportKind


class BriefingBlock(TypedDict):
    """The box for a scenario's briefing, which starts with the `text`."""

    type: Literal["briefing"]
    text: str


class StartBlock(TypedDict):
    """The button that starts the new game which the panel shows."""

    type: Literal["start"]
    text: str


class PictureBlock(TypedDict):
    """The button that takes a picture for a new world, and shrinks it to a `size`."""

    type: Literal["picture"]
    size: tuple[int, int]


class Dot(TypedDict):
    """A city on a small map."""

    x: int
    y: int
    owner: int


class SmallMap(TypedDict):
    """A save's layer of terrain, in base64, and its cities."""

    terrain: str
    cities: Sequence[Dot]


class FileBlock(TypedDict):
    """A save in the list. `file` is its key, if it can be opened."""

    type: Literal["file"]
    text: str
    note: str
    file: str | None
    map: SmallMap | None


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
    | CopyBlock
    | LandBlock
    | CitizensBlock
    | AdvancesBlock
    | ChartBlock
    | TechnicalBlock
    | SlowBlock
    | MenuBlock
    | SheetBlock
    | ExportBlock
    | BriefingBlock
    | StartBlock
    | PictureBlock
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
