"""XML as a state."""

import re
from typing import TYPE_CHECKING, Any, Self

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.formats.document_building import NamedParts, number_or_text, object_of
from civtools.desync.formats.document_state import DocumentState

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_OPENING = re.compile(
    rb"[\s\xef\xbb\xbf\xff\xfe]*<((?P<declaration>\?xml|!DOCTYPE)|!--|[A-Za-z_][\w:.-]*[\s/>])"
)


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

    def parse(self) -> Any:
        """Read the elements into objects, without the comments."""
        from defusedxml import DefusedXmlException, ElementTree

        try:
            root = ElementTree.fromstring(self.data)
        except DefusedXmlException:
            cause = "its XML declares entities, which are never expanded"
            raise CivError(cause, "bad-format") from None
        except (ElementTree.ParseError, ValueError, LookupError) as error:
            raise CivError(f"not valid XML: {error}", "bad-format") from None
        return {root.tag: _value_of(root, depth=1)}

    def proves_whole(self, renewed_parts: int) -> bool:
        """Say yes, as XML that is cut short does not parse."""
        return True
