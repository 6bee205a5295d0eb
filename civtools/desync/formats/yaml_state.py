"""YAML as a state."""

import codecs
from typing import Any, Self

from civtools.common.errors import CivError
from civtools.desync.formats.document_state import DocumentState
from civtools.desync.formats.yaml_reading import read_yaml


class YamlState(DocumentState):
    """A YAML document, or several as a list. A tag becomes an object with that one key."""

    kind = "YAML"
    suffixes = (".yaml", ".yml")

    @classmethod
    def is_declared(cls, suffix: str, data: bytes) -> bool:
        """Tell whether a file says that it is YAML. A first line of `---` could be any log's."""
        return suffix in cls.suffixes or data.removeprefix(codecs.BOM_UTF8).startswith(b"%YAML")

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        """Read what says that it is YAML, if it parses."""
        if not cls.is_declared(suffix, data):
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
        return read_yaml(self.data)
