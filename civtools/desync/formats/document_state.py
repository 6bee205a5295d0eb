"""What the formats share that are read into objects and lists."""

import re
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from typing import Any, ClassVar, Self

from civtools.common.changes import Diff
from civtools.common.errors import concerning
from civtools.common.jsondata import canonical_text, ordered_text
from civtools.common.path_syntax import ALL, split_path
from civtools.desync.compare_options import CompareOptions
from civtools.desync.diff.documents import DiffOptions, diff_documents
from civtools.desync.formats.document_paths import Trimmed, explain_miss, path_of, select
from civtools.desync.formats.state import State
from civtools.desync.formats.text_state import TextState

_NUMBER = re.compile(r"-?\d[\d.e+-]{0,30}", re.ASCII)


def typed(text: str) -> str | int | float:
    """Make a number of a text, but only if the number is written just so again."""
    if _NUMBER.fullmatch(text):
        try:
            number = int(text) if text.lstrip("-").isdecimal() else float(text)
        except ValueError:
            return text
        return number if repr(number) == text else text
    return text


def gather(parts: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Make an object of named parts. A name that stands several times gets a list."""
    parts = list(parts)
    if len(whole := dict(parts)) == len(parts):
        return whole
    lists = defaultdict(list)
    for name, part in parts:
        lists[name].append(part)
    whole = {name: items if items[1:] else items[0] for name, items in lists.items()}
    runs = [
        (name, len(list(run))) for name, run in groupby(name for name, _ in parts if name != "#")
    ]
    # Lists alone would lose how different names take turns.
    if len(runs) > len(lists.keys() - {"#"}):
        whole["#order"] = " ".join(f"{name}*{count}" for name, count in runs)
    return whole


class DocumentState(State):
    is_loose: ClassVar[bool] = False
    order_counts: ClassVar[bool] = False

    def __init__(self, files: dict[str, bytes]) -> None:
        super().__init__(files)
        self.value = self.parse()

    @abstractmethod
    def parse(self) -> Any:
        """Read `data` into what JSON could hold."""

    def value_through(self, compare_options: CompareOptions) -> Any:
        return self.value

    def _trimmed(self, compare_options: CompareOptions) -> Trimmed:
        trimmed = Trimmed(self.value_through(compare_options), ())
        for steps in compare_options.paths_in_turn() if compare_options.in_turn else ():
            trimmed = Trimmed(trimmed.value, [steps])
        ignore = map(split_path, () if compare_options.in_turn else compare_options.ignore)
        return Trimmed(
            trimmed.value, ignore, map(split_path, compare_options.unordered), self.is_loose
        )

    def canonical(self, compare_options: CompareOptions) -> bytes:
        write = ordered_text if compare_options.key_order or self.order_counts else canonical_text
        return write(self._trimmed(compare_options).value).encode()

    def differences(self, new: Self, compare_options: CompareOptions) -> Diff:
        sides = self._trimmed(compare_options), new._trimmed(compare_options)
        keys = {
            id(found): field
            for path, field in compare_options.keys
            for side in sides
            for _, found in select(side.value, split_path(path), self.is_loose)
        }
        unordered = sides[0].unordered | sides[1].unordered
        manner = DiffOptions(
            keys, unordered, compare_options.key_order or self.order_counts, self.is_loose
        )
        idle = [
            f"The key {path}={field} matches nothing."
            for path, field in compare_options.keys
            if not keys
        ]
        return Diff(diff_documents(sides[0].value, sides[1].value, manner), notes=idle)

    def matches(self, compare_options: CompareOptions) -> bool:
        paths = map(split_path, (*compare_options.ignore, *compare_options.unordered))
        return any(any(select(self.value, steps, self.is_loose)) for steps in paths)

    def get(self, path: str) -> Any:
        steps = split_path(path)
        found = {path_of(keys): each for keys, each in select(self.value, steps, self.is_loose)}
        if not found:
            with concerning(path=path):
                raise explain_miss(self.value, steps)
        return found if ALL in path or len(found) > 1 else found.popitem()[1]

    def plainer(self) -> State | None:
        return TextState.recognise("", self.data)
