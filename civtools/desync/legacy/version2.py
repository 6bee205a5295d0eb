"""How states were read for journals of format version 2.

Such a journal may have let its states go, so its checksums cannot be made anew. It therefore stays
of version 2, and whatever is compared with it is read by `Version2Reading`. That overlooks some
differences, so `rereading.py` compares again wherever the states are at hand.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.discover.tick_files import is_scratch
from civtools.desync.discover.ticks import Series, decimal_numbers, series_among
from civtools.desync.formats.bytes_state import BytesState
from civtools.desync.formats.document import (
    NamedParts,
    key_text,
    number_or_text,
    object_of,
)
from civtools.desync.formats.document_state import DocumentState
from civtools.desync.formats.ini_state import IniState
from civtools.desync.formats.json_state import JsonState
from civtools.desync.formats.outline import sections_outline
from civtools.desync.formats.reader import StateReader
from civtools.desync.formats.state import State
from civtools.desync.formats.text_reading import decoded
from civtools.desync.formats.text_state import TextState
from civtools.desync.formats.trimming import Trimmed
from civtools.desync.formats.wrappers import Unpacked, from_base64, is_compressed
from civtools.desync.formats.xml_state import XmlState
from civtools.desync.formats.yaml_reading import YamlBuilder, read_yaml
from civtools.desync.formats.yaml_state import YamlState
from civtools.desync.options import CompareOptions

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

VERSION = 2
_YAML_OPENING = re.compile(rb"(\xef\xbb\xbf)?---\r?\n")
_YAML_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


def was_scratch(name: str) -> bool:
    """Tell whether a file was passed over by its name. A game's databases were."""
    return is_scratch(name) or name.lower().endswith((".sqlite", ".sqlite3"))


def _was_text(suffix: str, data: bytes) -> bool:
    """Tell whether a file was text: valid Unicode, and without colour codes."""
    try:
        data.decode(json.detect_encoding(data))
        return suffix != ".bin" and "\x1b" not in decoded(data)
    except (UnicodeError, CivError):
        return False


class _Text(TextState):
    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        return cls.of_data(data) if _was_text(suffix, data) else None


class _Sections(IniState):
    """Whatever looked like INI, without regard to its order."""

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        if not _was_text(suffix, data):
            return None
        is_wide = json.detect_encoding(data).startswith(("utf-16", "utf-32"))
        is_named = suffix == ".ini"
        if (is_named or not is_wide) and sections_outline(decoded(data), not is_named):
            return cls.of_data(data)
        return None


class _YamlBuilder(YamlBuilder):
    def scalar(self, text: str, is_quoted: bool) -> Any:
        return text if is_quoted else _YAML_WORDS.get(text, number_or_text(text))

    def mapping(self, keys: list[Any], values: list[Any]) -> dict[str, Any]:
        mapping = dict(zip(map(key_text, keys), values, strict=True))
        if len(mapping) < len(keys):
            raise CivError("a key stands twice in one mapping", "bad-format")
        return mapping


class _Yaml(YamlState):
    """YAML, also by a first line of dashes, in which `True` is a text and 1 is "1" as a key."""

    @classmethod
    def is_declared(cls, suffix: str, data: bytes) -> bool:
        return super().is_declared(suffix, data) or bool(_YAML_OPENING.match(data))

    def parse(self) -> Any:
        return read_yaml(self.data, _YamlBuilder)


class _Xml(XmlState):
    """XML with namespaces in its names, and without its blank texts."""

    def parse(self) -> Any:
        from defusedxml import DefusedXmlException, ElementTree

        try:
            parser = ElementTree.DefusedXMLParser(encoding=self.encoding)
            parser.feed(self.data)
            root = parser.close()
        except (DefusedXmlException, ElementTree.ParseError, ValueError, LookupError) as error:
            raise CivError(f"not valid XML: {error}", "bad-format") from None
        return {root.tag: _value_of(root, depth=1)}

    def trimmed(self, options: CompareOptions) -> Trimmed:
        return DocumentState.trimmed(self, options)

    def matches(self, options: CompareOptions) -> bool:
        return DocumentState.matches(self, options)


def _value_of(element: "Element", depth: int) -> Any:
    if depth > limits.XML_DEPTH:
        raise CivError(f"it is nested deeper than the limit of {limits.XML_DEPTH}", "too-large")
    text = element.text or ""
    if len(element) == 0 and not element.attrib:
        return number_or_text(text)
    parts: NamedParts = []
    for name, value in sorted(element.items()):
        parts.append((f"@{name}", number_or_text(value)))
    if text.strip():
        parts.append(("#text", number_or_text(text)))
    for child in element:
        parts.append((child.tag, _value_of(child, depth + 1)))
        if child.tail and child.tail.strip():
            parts.append(("#text", child.tail))
    return object_of(parts)


class _Reader(StateReader):
    """Knows no zlib and no headers, and keeps nothing of a wrapper."""

    def unwrap(self, data: bytes) -> Unpacked | None:
        if is_compressed(data) or from_base64(data) is not None:
            return super().unwrap(data)
        return None

    def add_to_frame(self, state: State, key: str, value: str) -> None:
        pass


_FORMATS = (JsonState, _Xml, _Yaml, _Sections, _Text, BytesState)


@dataclass(frozen=True)
class Version2Reading:
    """How version 2 found and read states."""

    joins_files = True
    overlooks_differences = True

    def for_new_rules(self) -> "Version2Reading":
        """Give the reading itself, which is the same under any rules."""
        return self

    def recognise(self, suffixes: str, data: bytes, options: CompareOptions) -> State:
        """Read a file's content."""
        return _Reader(_FORMATS, options.format).read(suffixes, data)

    def is_passed_over(self, name: str) -> bool:
        """Tell whether a file is hidden, temporary, a backup or a database."""
        return was_scratch(name)

    def series_among(self, files: Mapping[str, Path]) -> list[Series]:
        """Sort files into series, with no hex and no dates in their names."""
        return series_among({name: decimal_numbers(name) for name in files})
