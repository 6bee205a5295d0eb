"""MessagePack as a state."""

import re
from typing import Any, ClassVar, Self

from civtools.common import limits
from civtools.common.changes import Diff
from civtools.common.errors import CivError
from civtools.common.jsondata import TOO_DEEP
from civtools.desync.formats.bytes_state import BytesState
from civtools.desync.formats.document import object_with_any_keys
from civtools.desync.formats.document_state import DocumentState
from civtools.desync.formats.values import as_word
from civtools.desync.options import CompareOptions

# A map whose first key is a text.
_OPENING = re.compile(rb"([\x81-\x8f]|\xde..)[\xa1-\xbf\xd9]", re.S)


class _Pairs(list[tuple[Any, Any]]):
    """A map as it was read, before its keys are made texts."""


class MessagePackState(DocumentState):
    """A MessagePack document that its suffix, or the user, declares to be one."""

    kind = "MessagePack"
    suffixes: ClassVar[tuple[str, ...]] = (".msgpack", ".mpk")

    def parse(self) -> Any:
        """Read the one document."""
        import msgpack

        try:
            value = msgpack.unpackb(self.data, strict_map_key=False, object_pairs_hook=_Pairs)
        except (ValueError, msgpack.UnpackException) as error:
            cause = f"not valid MessagePack: {error or type(error).__name__}"
            raise CivError(cause, "bad-format") from None
        return _as_json_data(value, depth=0)

    def proves_whole(self, renewed_parts: int) -> bool:
        """Say yes, as a document that is cut short does not parse."""
        return True


class GuessedMessagePackState(MessagePackState):
    """Bytes that read as a MessagePack map. They all count, unless a rule names a path in it."""

    kind = "bytes"
    suffixes = (".bin",)
    order_counts = True

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        """Read what opens as a map with texts for keys, and parses to its last byte."""
        if not _OPENING.match(data):
            return None
        try:
            return cls.of_data(data)
        except CivError:
            return None

    def _as_bytes(self) -> BytesState:
        return BytesState.of_data(self.data)

    def canonical(self, options: CompareOptions) -> bytes:
        """Give the bytes, or the document if the rules go by that."""
        if _has_document_rules(options):
            return super().canonical(options)
        return self._as_bytes().canonical(options)

    def differences(self, new: Self, options: CompareOptions) -> Diff:
        """Find the values that differ, or else the bytes."""
        if _has_document_rules(options):
            return super().differences(new, options)
        in_bytes = self._as_bytes().differences(new._as_bytes(), options)
        if in_bytes.equal or options.ignore:
            return in_bytes
        return super().differences(new, options) or in_bytes

    def matches(self, options: CompareOptions) -> bool:
        """Tell whether a rule leads to a value, or to some bytes."""
        return super().matches(options) or self._as_bytes().matches(options)


def _has_document_rules(options: CompareOptions) -> bool:
    return any(not path.startswith("bytes.") for path in (*options.ignore, *options.unordered))


def _as_json_data(value: Any, depth: int) -> Any:
    if depth > limits.JSON_DEPTH:
        raise CivError(TOO_DEEP, "too-large")
    if isinstance(value, _Pairs):
        entries = [
            (type(key).__name__, _as_json_data(key, depth + 1), _as_json_data(item, depth + 1))
            for key, item in value
        ]
        record = object_with_any_keys(entries)
        if record is None:
            raise CivError("a key stands twice in one map", "bad-format")
        return record
    if type(value) is list:
        return [_as_json_data(item, depth + 1) for item in value]
    if value is None or isinstance(value, str | int | float):
        return value
    # What is left is bytes, a time stamp, or a type of the game's own.
    return as_word(value) or f"<{value!r}>"
