"""A state is a Civilization save, a JSON document, or any other bytes."""

from __future__ import annotations

import hashlib
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from civformats.layers import LAYERS, PICTURE_SIZE, read_layer
from civtools.common import limits
from civtools.common.errors import CivError, UnknownNameError, concerning
from civtools.common.files import read_file
from civtools.common.path_syntax import ALL, join_path, split_path
from civtools.desync.formats import jsondata
from civtools.model.loading import load
from civtools.model.save import Save
from civtools.paths.nodes import Span
from civtools.paths.tree import Root, get
from civtools.storage import pair

IgnoredPaths = Sequence[str]


def normal_paths(paths: Iterable[str]) -> tuple[str, ...]:
    """Ignore rules in one spelling and order, so that two peers' can be compared."""
    paths = [paths] if isinstance(paths, str) else paths
    return tuple(sorted({join_path(*split_path(path)) for path in paths}))


class State(ABC):
    kind: ClassVar[str]

    @abstractmethod
    def canonical(self, ignore: IgnoredPaths) -> bytes:
        """Equal for two states exactly where their diff is empty."""

    @abstractmethod
    def files(self) -> dict[str, bytes]:
        """The state as it was written, by suffix."""

    @abstractmethod
    def has(self, path: str) -> bool: ...

    @abstractmethod
    def get(self, path: str) -> Any: ...

    def checksum(self, ignore: IgnoredPaths = ()) -> str:
        return hashlib.sha256(self.canonical(ignore)).hexdigest()


class JsonState(State):
    kind = "JSON"

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.value = jsondata.parse_json(data)

    def visible(self, ignore: IgnoredPaths) -> Any:
        value = self.value
        for path in ignore:
            value = jsondata.without(value, split_path(path))
        return value

    def canonical(self, ignore: IgnoredPaths) -> bytes:
        return jsondata.canonical_text(self.visible(ignore)).encode()

    def files(self) -> dict[str, bytes]:
        return {".json": self.data}

    def has(self, path: str) -> bool:
        return any(jsondata.select(self.value, split_path(path)))

    def get(self, path: str) -> Any:
        steps = split_path(path)
        found = dict(jsondata.select(self.value, steps))
        if not found:
            with concerning(path=path):
                raise jsondata.explain_miss(self.value, steps)
        return found if ALL in steps or len(found) > 1 else found.popitem()[1]


class BytesState(State):
    """Its paths are `bytes.120` and `bytes.120-127`."""

    kind = "bytes"

    def __init__(self, data: bytes) -> None:
        self.data = data

    def _range(self, path: str) -> slice | None:
        match = re.fullmatch(r"bytes\.(\d{1,12})(?:-(\d{1,12}))?", path)
        if not match or int(match[1]) >= len(self.data):
            return None
        return slice(int(match[1]), int(match[2] or match[1]) + 1)

    def canonical(self, ignore: IgnoredPaths) -> bytes:
        data = bytearray(self.data)
        for span in filter(None, map(self._range, ignore)):
            data[span] = bytes(len(data[span]))
        return bytes(data)

    def files(self) -> dict[str, bytes]:
        return {".bin": self.data}

    def has(self, path: str) -> bool:
        return self._range(path) is not None

    def get(self, path: str) -> str:
        if span := self._range(path):
            return self.data[span].hex()
        raise UnknownNameError(
            f"{path}: this file is no .SVE, .MAP or .json, so it is taken as {len(self.data):,} "
            "bytes, with paths such as bytes.0-15"
        )


class SaveState(State):
    kind = "save"

    def __init__(self, save: Save) -> None:
        self.save = save

    def _spans(self, path: str) -> Iterator[Span]:
        # A name can be right for a later turn only: a city not founded yet.
        with suppress(UnknownNameError):
            for node in Root(self.save).select(split_path(path), free_slots=True):
                yield from node.spans()

    def masks(self, ignore: IgnoredPaths) -> tuple[int, int]:
        """The ignored bits of the SVE and of the picture, each as one long number."""
        masks = bytearray(len(self.save.sve)), bytearray(PICTURE_SIZE)
        for path in ignore:
            for in_map, offset, size, bits in self._spans(path):
                for index, byte in enumerate(bits or b"\xff" * size, start=offset):
                    masks[in_map][index] |= byte
        return int.from_bytes(masks[0]), int.from_bytes(masks[1])

    def buffers(self) -> list[bytearray]:
        return [self.save.sve, self.save.pixels] if self.save.has_map else [self.save.sve]

    def canonical(self, ignore: IgnoredPaths) -> bytes:
        sve, *pictures = (
            (int.from_bytes(buffer) & ~mask).to_bytes(len(buffer))
            for buffer, mask in zip(self.buffers(), self.masks(ignore), strict=False)
        )
        origins = [layer.offset for layer in LAYERS.values()]
        return sve + b"".join(read_layer(each, origin) for each in pictures for origin in origins)

    def files(self) -> dict[str, bytes]:
        map_data = self.save.map_bytes()
        return {".SVE": bytes(self.save.sve), **({".MAP": map_data} if map_data else {})}

    def has(self, path: str) -> bool:
        return any(self._spans(path))

    def get(self, path: str) -> Any:
        return get(self.save, path)


def kind_of_file(path: Path) -> type[State]:
    if pair.suffix_of(path):
        return SaveState
    return JsonState if path.suffix.lower() == ".json" else BytesState


def read_state(path: Path) -> State:
    kind = kind_of_file(path)
    if kind is SaveState:
        return SaveState(load(path))
    data = read_file(path, limits.STATE_BYTES)
    with concerning(path):
        return JsonState(data) if kind is JsonState else BytesState(data)


def state_from_files(files: dict[str, bytes]) -> State:
    if ".SVE" in files:
        return SaveState(Save.from_bytes(files[".SVE"], files.get(".MAP")))
    return JsonState(files[".json"]) if ".json" in files else BytesState(files[".bin"])


def as_state(value: object) -> State:
    """A `Save`, a `Path` to a state's file, bytes, or anything that JSON can hold."""
    if isinstance(value, State):
        return value
    if isinstance(value, Save):
        return SaveState(value)
    if isinstance(value, Path):
        return read_state(value)
    try:
        is_bytes = isinstance(value, bytes | bytearray)
        data = bytes(value) if isinstance(value, bytes | bytearray) else json.dumps(value).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise CivError(f"the state cannot be written as JSON: {error}", "bad-format") from None
    if len(data) > limits.STATE_BYTES:
        raise CivError(
            f"the state is larger than the limit of {limits.STATE_BYTES:,} bytes", "too-large"
        )
    return BytesState(data) if is_bytes else JsonState(data)
