"""`list`: which save is which."""

from civtools.analysis.listing import Listing, saves_by_game
from civtools.common.errors import FileName


def list_saves(*places: FileName) -> Listing:
    """Tell which save is which, in files, folders and zips. By default, in the working folder."""
    return Listing(row for row, _ in saves_by_game(*places))
