"""XML as a state."""

import re
from typing import TYPE_CHECKING, Any, Self

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.desync.formats.document_state import DocumentState, gather, typed

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_OPENING = re.compile(rb"[\s\xef\xbb\xbf\xff\xfe]*<(\?xml|!--|!DOCTYPE|[A-Za-z_][\w:.-]*[\s/>])")


def _plain(element: "Element", depth: int) -> Any:
    if depth > limits.XML_DEPTH:
        raise CivError(f"it is nested deeper than the limit of {limits.XML_DEPTH}", "too-large")
    text = element.text or ""
    if not (len(element) or element.attrib):
        return typed(text)
    parts: list[tuple[str, Any]] = [
        (f"@{name}", typed(each)) for name, each in sorted(element.items())
    ]
    parts += [("#text", typed(text))] * bool(text.strip())
    for child in element:
        parts.append((child.tag, _plain(child, depth + 1)))
        parts += [("#text", child.tail)] * bool((child.tail or "").strip())
    return gather(parts)


class XmlState(DocumentState):
    """Attributes are `@name` in paths. The order of elements counts, and comments do not."""

    kind = "XML"
    suffixes = (".xml",)
    is_loose = order_counts = True

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        opening = _OPENING.match(data[:400].replace(b"\0", b""))
        try:
            return cls.of_data(data) if opening or suffix in cls.suffixes else None
        except CivError as error:
            is_declared = opening and opening[1] in (b"?xml", b"!DOCTYPE")
            if is_declared or suffix in cls.suffixes or error.code == "too-large":
                raise
            return None

    def parse(self) -> Any:
        from defusedxml import DefusedXmlException, ElementTree

        try:
            root = ElementTree.fromstring(self.data)
        except DefusedXmlException:
            raise CivError(
                "its XML declares entities, which are never expanded", "bad-format"
            ) from None
        except (ElementTree.ParseError, ValueError, LookupError) as error:
            raise CivError(f"not valid XML: {error}", "bad-format") from None
        return {root.tag: _plain(root, 1)}

    def proves_whole(self, renewed_parts: int) -> bool:
        return True
