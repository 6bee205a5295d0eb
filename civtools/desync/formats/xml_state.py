"""XML as a state."""

import re
from typing import TYPE_CHECKING, Any, Self

from civtools.common import limits
from civtools.common.discounts import Discount
from civtools.common.errors import CivError
from civtools.common.path_syntax import split_path
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.document_building import NamedParts, number_or_text, object_of
from civtools.desync.formats.document_state import DocumentState
from civtools.desync.formats.trimming import Trimmed

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_OPENING = re.compile(
    rb"[\s\xef\xbb\xbf\xff\xfe]*<((?P<declaration>\?xml|!DOCTYPE)|!--|[A-Za-z_][\w:.-]*[\s/>])"
)
_FALSE_UTF_16 = re.compile(rb"""(\xef\xbb\xbf)?<\?xml[^>]{0,60}encoding=["']utf-16["']""", re.I)
_COMMENT = re.compile(r"<!--.*?-->|<\?(?!xml\s).*?\?>", re.S)
# A namespace, as a path has it where it was written by an earlier version.
_ESCAPED_NAMESPACE = re.compile(r"%7B.*?%7D", re.I)
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_WHITE_SPACE = " \t\r\n"


def _split_name(name: str) -> tuple[str, str]:
    """Split a name into its namespace, which may be empty, and its own part."""
    namespace, _, local = name.removeprefix("{").rpartition("}")
    return namespace, local


def _value_of(element: "Element", outer_namespace: str, keeps_spaces: bool, depth: int) -> Any:
    """Read an element. Names lose their namespaces, which are told where they change."""
    if depth > limits.XML_DEPTH:
        raise CivError(f"it is nested deeper than the limit of {limits.XML_DEPTH}", "too-large")
    namespace, _ = _split_name(element.tag)
    parts = _attributes_of(element)
    if namespace != outer_namespace:
        parts.insert(0, ("@xmlns", namespace))
    if _XML_SPACE in element.attrib:
        keeps_spaces = element.get(_XML_SPACE) == "preserve"

    texts = [element.text or "", *(child.tail or "" for child in element)]
    if not keeps_spaces and _is_indentation(texts):
        texts = [""] * len(texts)
    text, *tails = texts
    if not parts and not tails:
        return number_or_text(text)
    if text:
        parts.append(("#text", number_or_text(text)))
    for child, tail in zip(element, tails, strict=True):
        _, name = _split_name(child.tag)
        parts.append((name, _value_of(child, namespace, keeps_spaces, depth + 1)))
        if tail:
            parts.append(("#text", tail))
    return object_of(parts)


def _attributes_of(element: "Element") -> NamedParts:
    parts: NamedParts = []
    for name, value in sorted(element.items()):
        namespace, local = _split_name(name)
        parts.append((f"@{local}", number_or_text(value)))
        if namespace:
            parts.append((f"@xmlns-{local}", namespace))
    return parts


def _is_indentation(texts: list[str]) -> bool:
    """Tell whether the texts around an element's children only lay them out."""
    whole = "".join(texts)
    has_children = len(texts) > 1
    return not whole.strip(_WHITE_SPACE) and (has_children or "\n" in whole)


def _without_namespaces(options: CompareOptions) -> CompareOptions:
    return options._replace(
        ignore=tuple(_ESCAPED_NAMESPACE.sub("", path) for path in options.ignore),
        unordered=tuple(_ESCAPED_NAMESPACE.sub("", path) for path in options.unordered),
    )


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

    def root(self) -> "Element":
        """Parse the XML, without its comments."""
        from defusedxml import DefusedXmlException, ElementTree

        # .NET declares UTF-16 in the text that it makes, and programs then save that as UTF-8.
        encoding = "utf-8" if _FALSE_UTF_16.match(self.data) else None
        try:
            parser = ElementTree.DefusedXMLParser(encoding=encoding)
            parser.feed(self.data)
            root: Element = parser.close()
        except DefusedXmlException:
            cause = "its XML declares entities, which are never expanded"
            raise CivError(cause, "bad-format") from None
        except (ElementTree.ParseError, ValueError, LookupError) as error:
            raise CivError(f"not valid XML: {error}", "bad-format") from None
        return root

    def parse(self) -> Any:
        """Read the elements into objects."""
        root = self.root()
        _, name = _split_name(root.tag)
        return {name: _value_of(root, "", keeps_spaces=False, depth=1)}

    def trimmed(self, options: CompareOptions) -> Trimmed:
        """Give the document as if the ignored elements had never been in it."""
        options = _without_namespaces(options)
        ignore = map(split_path, options.ignore)
        unordered = map(split_path, options.unordered)
        return Trimmed(self.value, ignore, unordered, loose=True, mends_order=True)

    def matches(self, options: CompareOptions) -> bool:
        """Tell whether an ignored or unordered path leads to a value."""
        return super().matches(_without_namespaces(options))

    def text_discounts(self, old_text: str, new_text: str) -> set[Discount]:
        """Tell whether the comments differ."""
        if _COMMENT.findall(old_text) != _COMMENT.findall(new_text):
            return {"comments"}
        return set()

    def proves_whole(self, renewed_parts: int) -> bool:
        """Say yes, as XML that is cut short does not parse."""
        return True
