"""YAML as a state. It is read from its events, so that no tag can make an object."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.jsondata import TOO_DEEP
from civtools.desync.formats.document_building import key_text, number_or_text
from civtools.desync.formats.document_state import DocumentState

_OPENING = re.compile(rb"(\xef\xbb\xbf)?(%YAML|---\r?\n)")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
# Against the limit on aliases, so many characters of a text count as one more value.
_CHARACTERS_PER_VALUE = 64


class _Anchor(NamedTuple):
    """A value that aliases can repeat, with how many values it holds and how many levels."""

    value: Any
    size: int
    height: int


class _Builder:
    """Builds values from a parser's events, within the limits on depth and aliases."""

    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, _Anchor] = {}
        self._values = 0
        self._aliased_values = 0
        self._deepest = 0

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
            return _mapping_of(self.values_until("MappingEndEvent", inner_depth))
        self._values += len(event.value) // _CHARACTERS_PER_VALUE
        is_quoted = bool(event.style)
        if is_quoted:
            return event.value
        return _WORDS.get(event.value, number_or_text(event.value))


def _mapping_of(keys_and_values: list[Any]) -> dict[str, Any]:
    keys = [key_text(key) for key in keys_and_values[::2]]
    mapping = dict(zip(keys, keys_and_values[1::2], strict=True))
    if len(mapping) < len(keys):
        raise CivError("a key stands twice in one mapping", "bad-format")
    return mapping


class YamlState(DocumentState):
    """A YAML document, or several as a list. A tag becomes an object with that one key."""

    kind = "YAML"
    suffixes = (".yaml", ".yml")

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        """Read what is marked as YAML by its suffix or its first line, if it parses."""
        if suffix not in cls.suffixes and not _OPENING.match(data):
            return None
        try:
            return cls.of_data(data)
        except CivError as error:
            if error.code == "too-large":
                raise
            # Some games have a dialect of their own under this name, which is then text.
            return None

    def parse(self) -> Any:
        """Read the documents into objects and lists."""
        import yaml

        # PyYAML has its C parser only where it was built with libyaml.
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        try:
            builder = _Builder(yaml.parse(self.data, loader))
            documents = builder.values_until("StreamEndEvent", depth=0)
        except yaml.YAMLError as error:
            one_line = " ".join(str(error).split())
            raise CivError(f"not valid YAML: {one_line}", "bad-format") from None
        if len(documents) == 1:
            return documents[0]
        return documents
