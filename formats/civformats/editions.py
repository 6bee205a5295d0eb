"""The editions of the game: each one's layout, and how to recognize an SVE's by its content."""

from functools import cached_property
from typing import Any

from civformats import sve
from civformats.corruption import describe_shift, describe_text_mode
from civformats.declare import Number, Record, SkippedText, Text, is_padding
from civformats.errors import FormatError

_DOMAINS, _DIFFICULTIES = 3, 5


class Edition:
    """One edition of the game, with its code page and layout. `suffix` is that of its saves."""

    def __init__(
        self, name: str, texts: sve.Texts, *header: Any, suffix: str = ".SVE", script: str = ""
    ) -> None:
        self.name = name
        self.suffix = suffix
        self.code_page = texts.name.code_page
        self._texts, self._header = texts, header
        # The alphabet that identifies an edition with the same layout as the English one.
        self._script = frozenset(script)

    @cached_property
    def layout(self) -> Record:
        return sve.layout(self._texts, *self._header)

    def recognises(self, data: bytes) -> bool:
        """Return whether an SVE has this edition's table of unit types, in its alphabet.

        The width of that table's names differs between editions, so few rows are valid under the
        wrong one. Only a majority must be valid, which allows for mods and damage.
        """
        start, table, _ = self.layout.members["unit_types"]
        name, domain = (table.item.members[field] for field in ("name", "domain"))
        rows = range(start, start + table.size, table.item.size)
        names = [
            name.field.read(data, row)
            for row in rows
            if 0 <= domain.field.read(data, row + domain.offset) < _DOMAINS
        ]
        if 2 * sum(each[1:] != "" and each.isprintable() for each in names) <= len(rows):
            return False
        return not self._script or self._is_in_own_script(names)

    def _is_in_own_script(self, texts: list[str]) -> bool:
        letters = [letter for text in texts for letter in text if letter.isalpha()]
        return 2 * sum(letter in self._script for letter in letters) > len(letters)

    def __reduce__(self) -> str:
        """Editions are compared by identity, so a copy or a pickle refers to the same one."""
        return self.name.upper()

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Edition {self.name}>"


def _dos_texts(code_page: str, unit_name_size: int) -> sve.Texts:
    return sve.Texts(*(Text(size, code_page) for size in (14, 12, 11, 13, unit_name_size)))


_CYRILLIC = "".join(map(chr, range(0x400, 0x460)))
_WINDOWS_NAME = Text(32, "cp1252")
_VERSION = Number(2, signed=True)
# Any other number would make the game read the rest in the DOS layout.
_VERSION.highest = -1

ENGLISH = Edition("english", _dos_texts("cp437", 12))
FRENCH = Edition("french", _dos_texts("cp437", 14))
RUSSIAN = Edition("russian", _dos_texts("cp866", 12), script=_CYRILLIC)
WINDOWS = Edition(
    "windows",
    sve.Texts(
        _WINDOWS_NAME, _WINDOWS_NAME, _WINDOWS_NAME, _WINDOWS_NAME, SkippedText(12, "cp1252")
    ),
    "version" / _VERSION * "the file's version: -2, or -1 if it has no tribe_mask",
    suffix=".SAV",
)
DOS_EDITIONS = (ENGLISH, FRENCH, RUSSIAN)
EDITIONS = {edition.name: edition for edition in (*DOS_EDITIONS, WINDOWS)}


def edition_of(data: bytes) -> Edition:
    """Return the edition that wrote an SVE. The file may have padding at its end."""
    if _is_high_byte_first(data):
        raise FormatError(
            "this is a save of the Amiga game (its numbers are big-endian); "
            "only DOS and Windows saves are supported"
        )
    edition = recognised_edition(data)
    # If all unit types are damaged, only the size can identify the edition.
    edition = edition or next((e for e in DOS_EDITIONS if e.layout.size == len(data)), None)
    size = (edition or ENGLISH).layout.size
    if edition and len(data) >= size and is_padding(data[size:]):
        return edition
    layout = (edition or ENGLISH).layout
    cause = describe_text_mode(data, layout) or describe_shift(data, layout)
    if cause is None:
        cause = (
            "it is cut short"
            if len(data) < size
            else "it is too long, and the extra bytes are not padding"
        )
        if edition is None:
            cause += ", or a save of another game"
    raise FormatError(f"it has {len(data):,} bytes, but a Civilization SVE has {size:,}: {cause}")


def recognised_edition(data: bytes) -> Edition | None:
    """Return the edition whose table of unit types some data has, whatever its length."""
    if not ENGLISH.recognises(data):
        return FRENCH if FRENCH.recognises(data) else None
    # Pure ASCII cannot be Russian, and building another layout takes a millisecond.
    start, table, _ = ENGLISH.layout.members["unit_types"]
    is_ascii = data[start : start + table.size : table.item.size].isascii()
    return RUSSIAN if not is_ascii and RUSSIAN.recognises(data) else ENGLISH


def _is_high_byte_first(data: bytes) -> bool:
    members = ENGLISH.layout.members
    human, mask, difficulty = (
        int.from_bytes(data[members[name].offset :][:2], "big")
        for name in ("human", "human_mask", "difficulty")
    )
    return human < sve.CIV_SLOTS and mask == 1 << human and difficulty < _DIFFICULTIES
