"""A JSON document as a state."""

import json
from typing import Any, Self

from civtools.common.errors import CivError, concerning
from civtools.common.jsondata import canonical_text, parse_json
from civtools.common.path_syntax import ALL, split_path
from civtools.desync.diff.changes import Diff
from civtools.desync.diff.documents import diff_documents
from civtools.desync.formats.document_paths import explain_miss, select, without
from civtools.desync.formats.state import IgnoredPaths, State


class JsonState(State):
    kind = "JSON"
    suffixes = (".json",)

    def __init__(self, files: dict[str, bytes]) -> None:
        super().__init__(files)
        self.value = parse_json(files[".json"])

    @classmethod
    def from_value(cls, value: object) -> Self | None:
        if not isinstance(value, dict | list | tuple | str | int | float | None):
            return None
        try:
            data = json.dumps(value).encode()
        except (TypeError, ValueError, RecursionError) as error:
            raise CivError(f"the state cannot be written as JSON: {error}", "bad-format") from None
        return cls({".json": data})

    def proves_whole(self, renewed_parts: int) -> bool:
        return isinstance(self.value, dict | list)

    def visible(self, ignore: IgnoredPaths) -> Any:
        """Return the document without what is ignored."""
        value = self.value
        for path in ignore:
            value = without(value, split_path(path))
        return value

    def canonical(self, ignore: IgnoredPaths) -> bytes:
        return canonical_text(self.visible(ignore)).encode()

    def differences(self, new: Self, ignore: IgnoredPaths) -> Diff:
        return Diff(diff_documents(self.visible(ignore), new.visible(ignore)))

    def has(self, path: str) -> bool:
        return any(select(self.value, split_path(path)))

    def get(self, path: str) -> Any:
        steps = split_path(path)
        found = dict(select(self.value, steps))
        if not found:
            with concerning(path=path):
                raise explain_miss(self.value, steps)
        return found if ALL in steps or len(found) > 1 else found.popitem()[1]
