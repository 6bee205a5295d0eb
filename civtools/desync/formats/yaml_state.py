"""YAML as a state."""

import codecs
from typing import Any, Self

from civtools.common.errors import CivError
from civtools.desync.formats.document_state import DocumentState


class YamlState(DocumentState):
    """A YAML document, or several as a list. A tag becomes an object with that one key."""

    kind = "YAML"
    suffixes = (".yaml", ".yml")

    @classmethod
    def recognise(cls, suffix: str, data: bytes) -> Self | None:
        """Read a file that declares itself YAML and parses. Any log could start with `---`."""
        if suffix not in cls.suffixes and not data.startswith(
            (b"%YAML", codecs.BOM_UTF8 + b"%YAML")
        ):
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
        from civtools.desync.formats.yaml_reading import read_yaml

        return read_yaml(self.data)
