"""XML as a state."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NoReturn, Self

from civtools.common import limits
from civtools.common.discounts import Discount
from civtools.common.errors import CivError
from civtools.common.path_syntax import split_path
from civtools.desync.formats.document import NamedParts, number_or_text, object_of
from civtools.desync.formats.document_state import DocumentState
from civtools.desync.formats.trimming import Trimmed
from civtools.desync.options import CompareOptions

_OPENING = re.compile(
    rb"[\s\xef\xbb\xbf\xff\xfe]*<((?P<declaration>\?xml|!DOCTYPE)|!--|[A-Za-z_][\w:.-]*[\s/>])"
)
_FALSE_UTF_16 = re.compile(rb"""(\xef\xbb\xbf)?<\?xml[^>]{0,60}encoding=["']utf-16["']""", re.I)
_COMMENT = re.compile(r"<!--.*?-->|<\?(?!xml\s).*?\?>", re.S)


class XmlState(DocumentState):
    """An XML document. Attributes are `@name` in paths, and the order of elements counts."""

    kind = "XML"
    suffixes = (".xml",)
    is_loose = True
    order_counts = True

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        """Read an `.xml` file, or any other that opens with a tag and parses."""
        if suffix in cls.suffixes:
            return cls.of_data(data)
        opening = _OPENING.match(data[:400].replace(b"\0", b""))
        if not opening:
            return None
        try:
            return cls.of_data(data)
        except CivError as error:
            if opening["declaration"] or error.code == "too-large":
                raise
            return None

    @property
    def encoding(self) -> str | None:
        """The encoding to read it in, where that is not the one that it declares."""
        # .NET declares UTF-16 in the text that it makes, and programs then save that as UTF-8.
        return "utf-8" if _FALSE_UTF_16.match(self.data) else None

    def parse(self) -> Any:
        """Read the elements into objects, without the comments."""
        return read_xml(self.data, self.encoding)

    def trimmed(self, options: CompareOptions) -> Trimmed:
        """Give the document as if the ignored elements had never been in it."""
        ignore = map(split_path, options.ignore)
        unordered = map(split_path, options.unordered)
        return Trimmed(self.value, ignore, unordered, loose=True, mends_order=True)

    def text_discounts(self, old_text: str, new_text: str) -> set[Discount]:
        """Tell whether the comments differ."""
        if _COMMENT.findall(old_text) != _COMMENT.findall(new_text):
            return {"comments"}
        return set()

    def proves_whole(self, renewed_parts: int) -> bool:
        """Say yes, as XML that is cut short does not parse."""
        return True


_TEXT = "#text"
# The parser writes a name as NAMESPACE}NAME.
_SEPARATOR = "}"
_XML_SPACE = "http://www.w3.org/XML/1998/namespace}space"
_WHITE_SPACE = " \t\r\n"
_NAMES_KEPT = 4096


def read_xml(data: bytes, encoding: str | None) -> Any:
    """Read a document. Names lose their namespaces, which are told where they change."""
    from xml.parsers import expat

    builder = _Builder()
    parser = expat.ParserCreate(encoding, _SEPARATOR)
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.texts.append
    parser.EntityDeclHandler = _refuse_declared_entity
    parser.SkippedEntityHandler = _refuse_unknown_entity
    try:
        with _without_collecting_garbage():
            parser.Parse(data, True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise CivError(f"not valid XML: {error}", "bad-format") from None
    return dict(builder.parts)


def _refuse_declared_entity(*_: object) -> NoReturn:
    raise CivError("its XML declares entities, which are never expanded", "bad-format")


def _refuse_unknown_entity(name: str, _is_parameter: bool) -> NoReturn:
    raise CivError(f"not valid XML: undefined entity &{name[:80]};", "bad-format")


@contextmanager
def _without_collecting_garbage() -> Iterator[None]:
    """Pause Python's search for cycles. A tree has none, and that saves 2 of 18 s on 50 MB."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class _Builder:
    """Takes the parser's events. `parts` are those of the element that is being read."""

    def __init__(self) -> None:
        self.parts: NamedParts = []
        # The text since the last tag.
        self.texts: list[str] = []
        self._namespace = ""
        self._keeps_spaces = False
        self._has_text = False
        # Those four as they were in each element around this one, and this one's name there.
        self._outer: list[tuple[NamedParts, str, bool, bool, str]] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        """Begin an element."""
        if len(self._outer) >= limits.XML_DEPTH:
            raise CivError(f"it is nested deeper than the limit of {limits.XML_DEPTH}", "too-large")
        if self.texts:
            self._take_text()
        namespace, name = _split_name(tag)
        self._outer.append((self.parts, self._namespace, self._keeps_spaces, self._has_text, name))
        self.parts = []
        self._has_text = False
        if namespace != self._namespace:
            self.parts.append(("@xmlns", namespace))
            self._namespace = namespace
        if attributes:
            self._take_attributes(attributes)

    def _take_attributes(self, attributes: dict[str, str]) -> None:
        for name in _in_order(tuple(attributes)):
            key, namespace = _attribute_key(name)
            self.parts.append((key, number_or_text(attributes[name])))
            if namespace:
                self.parts.append((f"@xmlns-{key[1:]}", namespace))
        if _XML_SPACE in attributes:
            self._keeps_spaces = attributes[_XML_SPACE] == "preserve"

    def _take_text(self) -> None:
        self.parts.append((_TEXT, "".join(self.texts)))
        self.texts.clear()
        self._has_text = True

    def end(self, _tag: str) -> None:
        """Finish an element, and add it to the one around it."""
        value: Any
        if self.parts:
            if self.texts:
                self._take_text()
            value = object_of(self._without_indentation() if self._has_text else self.parts)
        else:
            text = "".join(self.texts)
            self.texts.clear()
            is_indentation = "\n" in text and not (text.strip(_WHITE_SPACE) or self._keeps_spaces)
            value = "" if is_indentation else number_or_text(text)
        self.parts, self._namespace, self._keeps_spaces, self._has_text, name = self._outer.pop()
        self.parts.append((name, value))

    def _without_indentation(self) -> NamedParts:
        """Give the element's parts without its texts, if those only lay its children out."""
        parts = self.parts
        all_text = "".join([part for name, part in parts if name == _TEXT])
        content = [name for name, _ in parts if name[0] != "@"]
        has_children = content != [_TEXT]
        is_blank = not (self._keeps_spaces or all_text.strip(_WHITE_SPACE))
        if is_blank and (has_children or "\n" in all_text):
            return [(name, part) for name, part in parts if name != _TEXT]
        if content[0] == _TEXT:
            first = len(parts) - len(content)
            _, text = parts[first]
            parts[first] = (_TEXT, number_or_text(text))
        return parts


@lru_cache(maxsize=_NAMES_KEPT)
def _split_name(name: str) -> tuple[str, str]:
    """Split a name into its namespace, which may be empty, and its own part."""
    namespace, _, local = name.rpartition(_SEPARATOR)
    return namespace, local


@lru_cache(maxsize=_NAMES_KEPT)
def _attribute_key(name: str) -> tuple[str, str]:
    """Give an attribute's key, which all its records then share, and its namespace."""
    namespace, local = _split_name(name)
    return f"@{local}", namespace


@lru_cache(maxsize=_NAMES_KEPT)
def _in_order(names: tuple[str, ...]) -> list[str]:
    """Sort attributes as their names are sorted when written as {NAMESPACE}NAME."""
    return sorted(names, key=lambda name: f"{{{name}" if _SEPARATOR in name else name)
