"""Reading YAML from its events, so that no tag can make an object."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.jsondata import TOO_DEEP
from civtools.desync.formats.document import Document, number_or_text, object_with_any_keys
from civtools.desync.formats.outline import Extent, Outline

_WORDS = {
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys(("null", "Null", "NULL", "~", ""), None),
}
# Without quotes, some version of YAML may take this for a flag, a number or a date.
_MAY_BE_NO_TEXT = re.compile(r"(?i)y|n|yes|no|on|off|=|<<|[-+]?\.(inf|nan)|[-+]?\.?\d[\w\s.:+-]*")
# Against the limit on aliases, so many characters of a text count as one more value.
_CHARACTERS_PER_VALUE = 64


class _Anchor(NamedTuple):
    """A value that aliases can repeat, with how many values it holds and how many levels."""

    value: Any
    size: int
    height: int


class YamlBuilder:
    """Builds values from a parser's events, within the limits on depth and aliases."""

    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, _Anchor] = {}
        self._values = 0
        self._aliased_values = 0
        self._deepest = 0

    def scalar(self, text: str, is_quoted: bool) -> Any:
        """Read a scalar. A text that only its quotes make one keeps the tag of a text."""
        plain = _WORDS.get(text, number_or_text(text))
        if not is_quoted:
            return plain
        if plain == text and _MAY_BE_NO_TEXT.fullmatch(text):
            return {"!!str": text}
        return text

    def mapping(self, keys: list[Any], values: list[Any]) -> dict[str, Any]:
        """Make the object of a mapping, whose keys may be of any type."""
        entries = [
            (type(key).__name__, key, value) for key, value in zip(keys, values, strict=True)
        ]
        mapping = object_with_any_keys(entries)
        if mapping is None:
            raise CivError("a key stands twice in one mapping", "bad-format")
        return mapping

    def values_until(self, ending: str, depth: int) -> list[Any]:
        """Build the values up to the event of a name."""
        values = []
        for event in self._events:
            kind = type(event).__name__
            if kind == ending:
                break
            if kind == "AliasEvent":
                values.append(self._alias(event, depth))
            elif not kind.startswith(("Stream", "Document")):
                values.append(self._node(event, depth))
        return values

    def _note_depth(self, depth: int) -> None:
        self._deepest = max(self._deepest, depth)
        if depth > limits.JSON_DEPTH:
            raise CivError(TOO_DEEP, "too-large")

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise CivError("an alias refers to itself, or to nothing", "bad-format")
        anchor = self._anchors[event.anchor]
        self._note_depth(depth + anchor.height)
        self._values += anchor.size
        self._aliased_values += anchor.size
        if self._aliased_values > limits.YAML_ALIASED_VALUES:
            cause = f"its aliases stand for more than {limits.YAML_ALIASED_VALUES:,} values"
            raise CivError(cause, "too-large")
        return anchor.value

    def _node(self, event: Any, depth: int) -> Any:
        values_before = self._values
        deepest_before = self._deepest
        self._deepest = 0
        self._note_depth(depth)
        if event.tag:
            value = {event.tag: self._content(event, depth + 2)}
        else:
            value = self._content(event, depth + 1)
        self._values += 1
        if event.anchor:
            size = self._values - values_before
            self._anchors[event.anchor] = _Anchor(value, size, height=self._deepest - depth)
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _content(self, event: Any, inner_depth: int) -> Any:
        kind = type(event).__name__
        if kind == "SequenceStartEvent":
            return self.values_until("SequenceEndEvent", inner_depth)
        if kind == "MappingStartEvent":
            keys_and_values = self.values_until("MappingEndEvent", inner_depth)
            return self.mapping(keys_and_values[::2], keys_and_values[1::2])
        self._values += len(event.value) // _CHARACTERS_PER_VALUE
        return self.scalar(event.value, is_quoted=bool(event.style))


def read_yaml(source: bytes | str, builder: type[YamlBuilder] = YamlBuilder) -> Any:
    """Read a document, or several as a list."""
    import yaml

    # PyYAML has its C parser only where it was built with libyaml.
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        documents = builder(yaml.parse(source, loader)).values_until("StreamEndEvent", depth=0)
    except (yaml.YAMLError, UnicodeError) as error:
        one_line = " ".join(str(error).split())
        raise CivError(f"not valid YAML: {one_line}", "bad-format") from None
    if len(documents) == 1:
        return documents[0]
    return documents


def yaml_outline(text: str) -> Outline | None:
    """Outline a text that reads as one YAML document without aliases."""
    import yaml

    try:
        value = read_yaml(text)
        # Only the parser in Python counts characters, where the one in C counts bytes.
        extent = _extent_of(yaml.compose(text, yaml.SafeLoader), value, set())
    except (CivError, yaml.YAMLError):
        return None
    return Outline(Document(value), extent)


def _extent_of(node: Any, value: Any, seen: set[int]) -> Extent:
    if id(node) in seen:
        raise CivError("an alias has no place of its own")
    seen.add(id(node))
    inner: Any = None
    parts: list[Extent] = []
    if node.id == "sequence" and isinstance(value, list):
        if len(node.value) != len(value):
            raise CivError("the two parsers read a list differently, as they do [!, a]")
        parts = [_extent_of(item, each, seen) for item, each in zip(node.value, value, strict=True)]
        inner = parts
    elif node.id == "mapping" and node.tag not in value:
        for (key, item), each in zip(node.value, value.values(), strict=False):
            parts.append(_extent_of(item, each, seen)._replace(start=key.start_mark.index))
        inner = dict(zip(value, parts, strict=False))
    end = node.end_mark.index
    if parts and not node.flow_style:
        # A block's own end lies in the line after it.
        end = parts[-1].end
    return Extent(node.start_mark.index, end, inner)
