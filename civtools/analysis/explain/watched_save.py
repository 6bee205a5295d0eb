"""A save that remembers which step wrote each of its bytes."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from civtools.model.save import Save
from civtools.paths.nodes import Span


class ReplayStage(NamedTuple):
    """One step of one capture. They sort in the order in which they ran."""

    order: int
    capture: int
    title: str
    writeup_steps: tuple[int, ...]


class _WatchedBytes(bytearray):
    stage: ReplayStage | None = None

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        # Each write: its step, where it began, and the bytes before and after.
        self.writes: list[tuple[ReplayStage, int, bytes, bytes]] = []

    def __setitem__(self, key: Any, value: Any) -> None:
        span = key if isinstance(key, slice) else slice(key, key + 1)
        old = bytes(self[span])
        super().__setitem__(key, value)
        if self.stage:
            self.writes.append((self.stage, span.start, old, bytes(self[span])))


class WatchedSave(Save):
    buffer_type = _WatchedBytes

    def __init__(self, original: Save) -> None:
        super().__init__(original.sve_bytes(), original.map_file, original.edition)
        self.pixels[:] = original.pixels
        self.stages: list[ReplayStage] = []
        self._buffers: list[Any] = [self.sve, self.pixels]
        self._index: dict[tuple[int, int], list[tuple[ReplayStage, int]]] = {}

    def begin(self, capture: int, title: str, writeup_steps: tuple[int, ...]) -> None:
        self.stages.append(ReplayStage(len(self.stages), capture, title, writeup_steps))
        for buffer in self._buffers:
            buffer.stage = self.stages[-1]

    def author(self, spans: Iterable[Span], other: Save) -> ReplayStage | None:
        """Find the first step among those that last wrote a byte in which `other` differs."""
        if not self._index:
            self._build_index()
        authors = []
        for in_map, start, size, mask in spans:
            ours, theirs = self._buffers[in_map], other.pixels if in_map else other.sve
            for offset, bits in zip(
                range(start, start + size), mask or b"\xff" * size, strict=True
            ):
                if wrong := (ours[offset] ^ theirs[offset]) & bits:
                    writes = self._index.get((in_map, offset), [])
                    # Setting one flag writes its neighbours too, as they were.
                    flips = [write for write in writes if mask and write[1] & wrong]
                    authors += [stage for stage, _ in (flips or writes)[-1:]]
        return min(authors, default=None)

    def _build_index(self) -> None:
        for in_map, buffer in enumerate(self._buffers):
            for stage, start, old, new in buffer.writes:
                is_whole = (int.from_bytes(old) ^ int.from_bytes(new)).bit_count() > 1
                for offset, (a, b) in enumerate(zip(old, new, strict=True), start):
                    bits = 0xFF if is_whole else a ^ b
                    self._index.setdefault((in_map, offset), []).append((stage, bits))
