"""XML as a state."""

import io
import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

from civtools.changes.ignored import IgnoredKind
from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.formats.document import NamedParts, number_or_text, object_of
from civtools.desync.formats.document_state import DocumentState

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_OPENING = re.compile(
    rb"[\s\xef\xbb\xbf\xff\xfe]*<((?P<declaration>\?xml|!DOCTYPE)|!--|[A-Za-z_][\w:.-]*[\s/>])"
)
# .NET declares UTF-16 in the text that it generates, and programs then save that as UTF-8.
_FALSE_UTF_16 = re.compile(rb"""(\xef\xbb\xbf)?<\?xml[^>]{0,60}encoding=["']utf-16["']""", re.I)
_COMMENT = re.compile(r"<!--.*?-->|<\?(?!xml\s).*?\?>", re.S)
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class XmlState(DocumentState):
    """An XML document. Attributes are `@name` in paths, and the order of elements counts."""

    kind = "XML"
    suffixes = (".xml",)
    is_loose = True
    order_counts = True
    has_end_marker = True

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        """Read an `.xml` file, or any other that starts with a tag and parses."""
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

    def parse(self) -> Any:
        """Return the elements as objects, without the comments."""
        from xml.etree import ElementTree

        from defusedxml import DefusedXmlException
        from defusedxml.ElementTree import DefusedXMLParser

        def events(parser: ElementTree.XMLParser) -> Iterator[tuple[str, Any]]:
            return ElementTree.iterparse(io.BytesIO(self.data), ("start", "end"), parser)

        encoding = "utf-8" if _FALSE_UTF_16.match(self.data) else None
        # For each open element: its namespace, whether it preserves spaces, and its children.
        stack: list[tuple[str, bool, NamedParts]] = [("", False, [])]
        try:
            # Entities are declared before the root, so the slower, defused parser can stop there.
            next(events(DefusedXMLParser(encoding=encoding)))
            for event, element in events(ElementTree.XMLParser(encoding=encoding)):
                if event == "start":
                    _open_element(element, stack)
                else:
                    _close_element(element, stack)
        except DefusedXmlException:
            raise CivError("its XML declares entities, which are not read", "bad-format") from None
        except (ElementTree.ParseError, ValueError, LookupError) as error:
            raise CivError(f"not valid XML: {error}", "bad-format") from None
        return dict(stack[0][2])

    def text_discounts(self, old_text: str, new_text: str) -> set[IgnoredKind]:
        """Report whether the comments differ."""
        return {"comments"} if _COMMENT.findall(old_text) != _COMMENT.findall(new_text) else set()


@lru_cache(maxsize=4096)
def _split_name(name: str) -> tuple[str, str]:
    """Split `{namespace}name` into its two parts."""
    namespace, _, local = name.rpartition("}")
    return namespace[1:], local


def _open_element(element: "Element", stack: list[tuple[str, bool, NamedParts]]) -> None:
    if len(stack) > limits.XML_DEPTH:
        raise CivError(f"it is nested deeper than the limit of {limits.XML_DEPTH}", "too-large")
    space = element.get(_XML_SPACE)
    preserves_spaces = stack[-1][1] if space is None else space == "preserve"
    stack.append((_split_name(element.tag)[0], preserves_spaces, []))


def _close_element(element: "Element", stack: list[tuple[str, bool, NamedParts]]) -> None:
    """Add a finished element to its parent's children. A namespace is kept where it changes."""
    namespace, preserves_spaces, children = stack.pop()
    outer_namespace, _, siblings = stack[-1]
    parts: NamedParts = [] if namespace == outer_namespace else [("@xmlns", namespace)]
    for key, text in sorted(element.items()):
        key_namespace, name = _split_name(key)
        parts.append((sys.intern(f"@{name}"), number_or_text(text)))
        if key_namespace:
            parts.append((f"@xmlns-{name}", key_namespace))

    first, *tails = texts = [element.text or "", *(child.tail or "" for child in element)]
    if not preserves_spaces and not "".join(texts).strip(" \t\r\n"):
        # Only white space with a line break is indentation.
        first, *tails = ["" if "\n" in text else text for text in texts]
    value: Any = number_or_text(first)
    if parts or children:
        parts += [("#text", value)] if first else []
        for child, tail in zip(children, tails, strict=True):
            parts += [child, ("#text", tail)] if tail else [child]
        value = object_of(parts)
    siblings.append((_split_name(element.tag)[1], value))
    # A full tree of elements would double the memory.
    del element[:]
