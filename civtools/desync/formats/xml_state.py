"""XML as a state."""

import re
from typing import Any, Self

from civtools.common.discounts import Discount
from civtools.common.errors import CivError
from civtools.common.path_syntax import split_path
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.document_state import DocumentState
from civtools.desync.formats.trimming import Trimmed
from civtools.desync.formats.xml_reading import read_xml

_OPENING = re.compile(
    rb"[\s\xef\xbb\xbf\xff\xfe]*<((?P<declaration>\?xml|!DOCTYPE)|!--|[A-Za-z_][\w:.-]*[\s/>])"
)
_FALSE_UTF_16 = re.compile(rb"""(\xef\xbb\xbf)?<\?xml[^>]{0,60}encoding=["']utf-16["']""", re.I)
_COMMENT = re.compile(r"<!--.*?-->|<\?(?!xml\s).*?\?>", re.S)
# A namespace, as a path has it where it was written by an earlier version.
_ESCAPED_NAMESPACE = re.compile(r"%7B.*?%7D", re.I)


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
