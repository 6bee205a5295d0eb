"""Sectioned text that the user has declared to be INI, so that its layout does not count."""

from typing import Any, Self

from civtools.desync.formats.document_state import DocumentState
from civtools.desync.formats.outline import SectionReader
from civtools.desync.formats.text_reading import decoded
from civtools.desync.formats.text_state import visible_text
from civtools.desync.options import CompareOptions


class IniState(DocumentState):
    """Sectioned text. Its paths are `section` and `section.key`, and other lines are under `#`."""

    kind = "sections"
    suffixes = (".ini",)
    is_loose = True

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        """Return None. Any log can look like INI, so the user must choose this format."""
        return None

    def parse(self) -> Any:
        """Read the sections into objects."""
        return SectionReader(decoded(self.data)).outline.document.value

    def _without_line_rules(self, options: CompareOptions) -> str:
        line_rules = CompareOptions(ignore_lines=options.ignore_lines, masks=options.masks)
        return "\n".join(visible_text(decoded(self.data), None, line_rules).lines)

    def _visible_value(self, options: CompareOptions) -> Any:
        if not (options.ignore_lines or options.masks):
            return self.value
        return SectionReader(self._without_line_rules(options)).outline.document.value

    def matches(self, options: CompareOptions) -> bool:
        """Return whether a rule matches a path or a line."""
        return super().matches(options) or self._without_line_rules(options) != decoded(self.data)
