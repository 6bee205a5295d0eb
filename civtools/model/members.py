"""Grouping the file's fields into records. The file has one array per field, not one per civ."""

from functools import cache

from civformats.declare import Member, Number, Table
from civformats.editions import Edition
from civformats.sve import HEIGHT

TOP_LEVEL_TABLES = ("cities", "unit_types", "wonders", "city_names")


def _is_per_civ(member: Member) -> bool:
    return isinstance(member.field, Table) and member.field.index_type == "civ"


@cache
def civ_members(edition: Edition, slot: int) -> dict[str, Member]:
    """Return one civ's entry in each per-civ array."""
    return {
        name: Member(member.offset + slot * member.field.item.size, member.field.item, member.doc)
        for name, member in edition.layout.members.items()
        if _is_per_civ(member)
    }


@cache
def game_members(edition: Edition) -> dict[str, Member]:
    """Return the fields that do not belong to a civ, a tile or a top-level table."""
    return {
        name: member
        for name, member in edition.layout.members.items()
        if not _is_per_civ(member) and name not in (*TOP_LEVEL_TABLES, "explored")
    }


@cache
def explored_field(edition: Edition, x: int, y: int) -> tuple[Number, int]:
    """Return the only tile field that is stored in the SVE, and its offset."""
    offset, columns, _ = edition.layout.members["explored"]
    return columns.item.item, offset + x * HEIGHT + y
