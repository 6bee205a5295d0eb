"""The format in the languages of other tools."""

from civtools.analysis.reference.c_header import c_header
from civtools.analysis.reference.descriptions import edition_named
from civtools.analysis.reference.json_schema import json_schema
from civtools.analysis.reference.kaitai import kaitai_struct
from civtools.common.name_match import normalize_name, unknown_name

# The usual file suffix of each language.
SUFFIXES = {"kaitai": ".ksy", "c": ".h", "json": ".json"}


def schema(language: str, *, edition: str | None = None) -> str:
    """Return the SVE's layout for `kaitai` or `c`, or the `json` Schema of an export.

    A layout is for the English edition by default. The JSON Schema then accepts all editions.
    """
    chosen = None if edition is None else edition_named(edition)
    match normalize_name(language):
        case "kaitai":
            return kaitai_struct(chosen or edition_named("english"))
        case "c":
            return c_header(chosen or edition_named("english"))
        case "json":
            return json_schema(chosen)
    raise unknown_name("schema", language, SUFFIXES)
