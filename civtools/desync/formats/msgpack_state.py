"""MessagePack as a state."""

import re
from typing import Any, ClassVar, Self

from civtools.changes.diff import Diff
from civtools.common.errors import CivError
from civtools.desync.formats.bytes_state import BytesState
from civtools.desync.formats.document_state import DocumentState
from civtools.desync.formats.values import Pairs, as_document
from civtools.desync.options import CompareOptions

# A map whose first key is a text.
_OPENING = re.compile(rb"([\x81-\x8f]|\xde..)[\xa1-\xbf\xd9]", re.S)


class MessagePackState(DocumentState):
    """A MessagePack document that its suffix, or the user, declares to be one."""

    kind = "MessagePack"
    suffixes: ClassVar[tuple[str, ...]] = (".msgpack", ".mpk")
    has_end_marker = True

    def parse(self) -> Any:
        """Read the one document."""
        import msgpack

        try:
            value = msgpack.unpackb(self.data, strict_map_key=False, object_pairs_hook=Pairs)
        except (ValueError, msgpack.UnpackException) as error:
            cause = f"not valid MessagePack: {error or type(error).__name__}"
            raise CivError(cause, "bad-format") from None
        return as_document(value)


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
        """Return the bytes, or the document if a rule has a path in it."""
        if _has_document_rules(options):
            return super().canonical(options)
        return self._as_bytes().canonical(options)

    def differences(self, new: Self, options: CompareOptions) -> Diff:
        """Return the values that differ, or else the bytes."""
        if _has_document_rules(options):
            return super().differences(new, options)
        in_bytes = self._as_bytes().differences(new._as_bytes(), options)
        if in_bytes.equal or options.ignore:
            return in_bytes
        return super().differences(new, options) or in_bytes

    def hidden_share(self, options: CompareOptions) -> float:
        """Return the share of the document, or else of the bytes, that the rules hide."""
        if _has_document_rules(options):
            return super().hidden_share(options)
        return self._as_bytes().hidden_share(options)

    def matches(self, options: CompareOptions) -> bool:
        """Return whether a rule leads to a value, or to some bytes."""
        return super().matches(options) or self._as_bytes().matches(options)


def _has_document_rules(options: CompareOptions) -> bool:
    return any(not path.startswith("bytes.") for path in (*options.ignore, *options.unordered))
