"""The editions of the game: what each one's SVE looks like, and how to tell it."""

from functools import cached_property

from civformats import sve
from civformats.declare import Record
from civformats.errors import FormatError


class Edition:
    """One edition, with its code page and its layout. It knows its own files."""

    def __init__(self, name: str, code_page: str, type_name_size: int) -> None:
        self.name = name
        self.code_page = code_page
        self._type_name_size = type_name_size

    @cached_property
    def layout(self) -> Record:
        return sve.layout(self.code_page, self._type_name_size)

    def recognises(self, data: bytes) -> bool:
        return len(data) == self.layout.size

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Edition {self.name}>"


ENGLISH = Edition("english", "cp437", type_name_size=12)
FRENCH = Edition("french", "cp437", type_name_size=14)
EDITIONS = {edition.name: edition for edition in (ENGLISH, FRENCH)}


def edition_of(data: bytes) -> Edition:
    """Find the edition that wrote an SVE."""
    for edition in EDITIONS.values():
        if edition.recognises(data):
            return edition
    english, french = ENGLISH.layout.size, FRENCH.layout.size
    cause = "cut short" if len(data) < english else "too long"
    raise FormatError(
        f"it has {len(data):,} bytes, and a Civilization SVE has {english:,} (French: {french:,}): "
        f"it is {cause}, or a save of another game"
    )
