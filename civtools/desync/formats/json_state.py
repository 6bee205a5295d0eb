"""A JSON document as a state."""

import codecs
import re
from typing import Any, Self

from civtools.common.errors import CivError
from civtools.common.jsondata import parse_json
from civtools.desync.formats.document_state import DocumentState

_OPENING = re.compile(rb"\s*[\[{]")
_SURE_OPENING = re.compile(rb'[\s\[]*\{\s*"')


class JsonState(DocumentState):
    kind = "JSON"
    suffixes = (".json",)

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        if suffix in cls.suffixes:
            return cls.of_data(data)
        start = data[:200].replace(b"\0", b"").lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16)
        try:
            return cls.of_data(data) if _OPENING.match(start) else None
        except CivError as error:
            # One document a line is text. One that is cut short must not pass for that.
            if _SURE_OPENING.match(start) and "Extra data" not in error.cause:
                raise
            return None

    def parse(self) -> Any:
        return parse_json(self.data)

    def proves_whole(self, renewed_parts: int) -> bool:
        return isinstance(self.value, dict | list)


class FirstJsonState(JsonState):
    """JSON as a journal of version 1 has read it."""

    def parse(self) -> Any:
        return parse_json(self.data, parse_float=float)
