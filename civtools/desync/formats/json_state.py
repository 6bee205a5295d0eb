"""A JSON document as a state."""

import codecs
import json
import re
from decimal import Decimal
from typing import Any, Self

from civtools.changes.ignored import IgnoredKind
from civtools.common.errors import CivError
from civtools.common.jsondata import parse_json
from civtools.desync.formats.document_state import DocumentState

_OPENING = re.compile(rb"\s*[\[{]")
_SURE_OPENING = re.compile(rb'[\s\[]*\{\s*"')


class JsonState(DocumentState):
    """A JSON document."""

    kind = "JSON"
    suffixes = (".json",)
    has_end_marker = True

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        """Read a `.json` file, or any other that opens with a bracket and parses."""
        if suffix in cls.suffixes:
            return cls.of_data(data)
        # Without its zeros, the start of UTF-16 reads like UTF-8.
        start = data[:200].replace(b"\0", b"").lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16)
        if not _OPENING.match(start):
            return None
        try:
            return cls.of_data(data)
        except CivError as error:
            # One document a line is text. One that is cut short must not pass for that.
            if _SURE_OPENING.match(start) and "Extra data" not in error.cause:
                raise
            return None

    def parse(self) -> Any:
        """Read the document, refusing a repeated key."""
        return parse_json(self.data)

    def text_discounts(self, old_text: str, new_text: str) -> set[IgnoredKind]:
        """Return whether two numbers that make one float have different digits."""
        old, new = (
            json.loads(text, parse_float=Decimal, parse_constant=str)
            for text in (old_text, new_text)
        )
        if old != new:
            return {"long_decimals"}
        return set()
