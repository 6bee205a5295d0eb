"""YAML as a state. It is read from its events, so that no tag can make an object."""

import re
from collections.abc import Iterator
from typing import Any, Self

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.jsondata import TOO_DEEP, canonical_text
from civtools.desync.formats.document_state import DocumentState, typed

_OPENING = re.compile(rb"(\xef\xbb\xbf)?(%YAML|---\r?\n)")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


class _Builder:
    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        # Each anchor's value, with how many values it holds, and how deep.
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._count = self._aliased = self._deepest = 0

    def until(self, ending: str, depth: int) -> Iterator[Any]:
        for event in self._events:
            kind = type(event).__name__
            if kind == ending:
                return
            if not kind.startswith(("Stream", "Document")):
                yield (
                    self._alias(event, depth) if kind == "AliasEvent" else self._node(event, depth)
                )

    def _reach(self, depth: int) -> None:
        self._deepest = max(self._deepest, depth)
        if depth > limits.JSON_DEPTH:
            raise CivError(TOO_DEEP, "too-large")

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise CivError("an alias refers to itself, or to nothing", "bad-format")
        value, count, height = self._anchors[event.anchor]
        self._reach(depth + height)
        self._count += count
        self._aliased += count
        if self._aliased > limits.YAML_ALIASED_VALUES:
            cause = f"its aliases stand for more than {limits.YAML_ALIASED_VALUES:,} values"
            raise CivError(cause, "too-large")
        return value

    def _node(self, event: Any, depth: int) -> Any:
        start, deepest, inner = self._count, self._deepest, depth + 1 + bool(event.tag)
        self._deepest = 0
        self._reach(depth)
        value: Any
        if hasattr(event, "value"):
            value = event.value if event.style else _WORDS.get(event.value, typed(event.value))
            self._count += len(event.value) // 64
        elif type(event).__name__ == "SequenceStartEvent":
            value = list(self.until("SequenceEndEvent", inner))
        else:
            items = list(self.until("MappingEndEvent", inner))
            keys = [key if isinstance(key, str) else canonical_text(key) for key in items[::2]]
            if len(value := dict(zip(keys, items[1::2], strict=True))) < len(keys):
                raise CivError("a key stands twice in one mapping", "bad-format")
        value = {event.tag: value} if event.tag else value
        self._count += 1
        if event.anchor:
            self._anchors[event.anchor] = value, self._count - start, self._deepest - depth
        self._deepest = max(self._deepest, deepest)
        return value


class YamlState(DocumentState):
    kind = "YAML"
    suffixes = (".yaml", ".yml")

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        try:
            is_marked = suffix in cls.suffixes or _OPENING.match(data)
            return cls.of_data(data) if is_marked else None
        except CivError as error:
            # Some games have a dialect of their own under this name, which is then text.
            if error.code == "too-large":
                raise
            return None

    def parse(self) -> Any:
        import yaml

        try:
            events = yaml.parse(self.data, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
            documents = list(_Builder(events).until("StreamEndEvent", 0))
        except yaml.YAMLError as error:
            raise CivError(
                f"not valid YAML: {' '.join(str(error).split())}", "bad-format"
            ) from None
        return documents[0] if len(documents) == 1 else documents
