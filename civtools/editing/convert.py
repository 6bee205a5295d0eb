"""Converting a save between the DOS and Windows games."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from civformats import sav
from civformats.declare import SkippedText, Text
from civformats.editions import ENGLISH, RUSSIAN, WINDOWS, Edition
from civformats.layers import LEFTOVER_ORIGINS, write_layer
from civformats.matching import Placed, matching_fields
from civformats.picture import Picture
from civformats.sve import HEIGHT, WIDTH
from civtools.common.errors import CivError
from civtools.common.results import to_jsonable
from civtools.common.wording import pluralize
from civtools.model.buffers import MapFile
from civtools.model.ids import UnitId
from civtools.model.names import unit_type_name
from civtools.output.document import Document, Headline, Notice, Table
from civtools.output.result import Result, view
from civtools.rules.sight import draw_on_minimap
from civtools.save import Save, SaveLike, opened

Platform = Literal["dos", "windows"]
PLATFORM_NAMES: dict[Platform, str] = {"dos": "DOS", "windows": "Windows"}
UNTESTED_IN_WINDOWS = (
    "The Windows game has never loaded a save from civtools, and we have no whole real SAV. "
    "Keep your original, and please send us a sample."
)
_HIGHEST_MINIMAP_VALUE = 2


class ChangedName(NamedTuple):
    """A name that the other game cannot store as it is."""

    path: str
    old: str
    new: str
    reason: str


@dataclass(frozen=True)
class Converted(Result):
    """A save, its conversion, the names that had to change, and notes on anything else."""

    before: Save
    after: Save
    names: list[ChangedName]
    notes: list[str]

    def to_json(self) -> dict[str, Any]:
        """Return both editions, the changed names and the notes as JSON data."""
        return {
            "from": self.before.edition.name,
            "to": self.after.edition.name,
            "names": to_jsonable(self.names),
            "notes": self.notes,
        }


@view
def _converted(result: Converted) -> Document:
    old, new = (save.edition.name.title() for save in (result.before, result.after))
    if old == new:
        yield Headline(f"The save is already from the {new} edition.")
        return
    names = f"{pluralize(len(result.names), 'name')} changed" if result.names else "all names kept"
    yield Headline(f"Converted from the {old} to the {new} edition, with {names}.")
    yield from losses(result)


def losses(result: Converted) -> Document:
    """Yield what a conversion could not keep."""
    if result.names:
        yield Table(("Name", "Was", "Is now", "Reason"), [list(name) for name in result.names])
    yield from map(Notice, result.notes)


def platform_of(save: Save) -> Platform:
    """Return the game that can load a save."""
    return "windows" if save.is_windows else "dos"


def other_platform(save: Save) -> Platform:
    """Return the game that cannot load a save until it is converted."""
    return "dos" if save.is_windows else "windows"


def convert(save: SaveLike, to: Platform) -> Converted:
    """Convert a save for the `dos` or `windows` game. A French save gets the English layout."""
    if to not in PLATFORM_NAMES:
        raise CivError(f"to must be 'dos' or 'windows', not {to!r}", "bad-argument")
    with opened(save) as before:
        edition = WINDOWS if to == "windows" else ENGLISH
        # The Russian edition has the English layout, and needs its own alphabet.
        if edition is before.edition or (edition, before.edition) == (ENGLISH, RUSSIAN):
            return Converted(before, before.copy(), [], [])
        after = _blank_for(before, edition)
        names = list(_copy_fields(before, after))
        notes = [UNTESTED_IN_WINDOWS] if after.is_windows else []
        # The Windows game draws its small map from `explored`, and this layer's use is unknown.
        if before.is_windows and max(after.tiles.layer("minimap")) > _HIGHEST_MINIMAP_VALUE:
            _redraw_minimap(after)
            notes.append("The small map was drawn again from what you have explored.")
        after.origin = before.origin
        after.mark_as_result(before)
        return Converted(before, after, names, notes)


def _blank_for(source: Save, edition: Edition) -> Save:
    """Return a save of an edition with another save's map, and no variables yet."""
    if edition is WINDOWS:
        pixels = bytearray(source.pixels)
        # These hold the DOS game's art, and would make the file too long for the Windows game.
        for origin in LEFTOVER_ORIGINS:
            write_layer(pixels, origin, bytes(WIDTH * HEIGHT))
        return Save(bytes(sav.blank_variables()), MapFile(b"", Picture(bytes(pixels))), edition)
    map_file = source.map_file or source.damaged_map
    if source.is_windows:
        map_file = MapFile.encode(bytes(source.pixels))
    blank = Save(bytes(edition.layout.size), map_file, edition)
    if source.has_map:
        blank.pixels[:] = source.pixels
    return blank


def _copy_fields(before: Save, after: Save) -> Iterator[ChangedName]:
    """Copy all variables, and yield each name that does not survive."""
    for old, new in matching_fields(before.edition.layout, after.edition.layout):
        if not isinstance(old.field, Text) or _is_stored_alike(old.field, new.field):
            after.sve[new.span] = before.sve[old.span]
        elif changed := _copy_name(before, old, after, new):
            yield changed


def _is_stored_alike(old: Text, new: Text) -> bool:
    return (old.size, old.code_page) == (new.size, new.code_page)


def _copy_name(before: Save, old: Placed, after: Save, new: Placed) -> ChangedName | None:
    table, index = str(old.keys[0]), int(old.keys[1])
    is_unit_type = table == "unit_types"
    name = unit_type_name(before, index) if is_unit_type else old.field.read(before.sve, old.offset)
    if isinstance(new.field, SkippedText):
        kept, reasons = UnitId(index).title, ["the Windows game has its own names for units"]
    else:
        kept, reasons = _fit(name, new.field)
        new.field.write(after.sve, new.offset, kept)
    if kept == name:
        return None
    is_of_civ = table in ("leader", "name", "adjective")
    path = f"civs.{index}.{table}" if is_of_civ else ".".join(map(str, old.keys))
    return ChangedName(path, name, kept, ", and ".join(reasons))


def _fit(name: str, field: Text) -> tuple[str, list[str]]:
    """Return the closest text that a field can hold, and the reasons for any difference."""
    encodable = "".join(_closest_letter(letter, field.code_page) for letter in name)
    reasons = [] if encodable == name else ["the game lacks some of its characters"]
    if len(encodable) >= field.size:
        reasons.append(f"shortened to {field.size - 1} characters")
    return encodable[: field.size - 1].rstrip(" "), reasons


def _closest_letter(letter: str, code_page: str) -> str:
    """Return a letter if a code page has it, or else its base without accents, or else `?`."""
    for form in (letter, unicodedata.normalize("NFKD", letter)):
        if encoded := form.encode(code_page, "ignore").strip(b" " if form != letter else b""):
            return encoded.decode(code_page)
    return "?"


def _redraw_minimap(save: Save) -> None:
    save.tiles.set_layer("minimap", bytes(WIDTH * HEIGHT))
    for place in save.tiles.where("explored", lambda civs: civs & save.game.human_mask.bits):
        draw_on_minimap(save.tiles[place])
