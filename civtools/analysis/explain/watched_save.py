"""A save that records which step of a replay wrote each of its bytes."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from civtools.model.paths.nodes import Span
from civtools.save import Save


class ReplayStage(NamedTuple):
    """One step of one capture. They sort in the order in which they ran."""

    order: int
    capture: int
    title: str
    writeup_steps: tuple[int, ...]


class _Write(NamedTuple):
    """One write of a step: its offset, and the bytes before and after."""

    stage: ReplayStage
    start: int
    old: bytes
    new: bytes


class _WatchedBytes(bytearray):
    """Bytes that record each write, with the current step."""

    stage: ReplayStage | None = None

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.writes: list[_Write] = []

    def __setitem__(self, key: Any, value: Any) -> None:
        span = key
        if isinstance(key, int):
            span = slice(key, key + 1)
        old = bytes(self[span])
        super().__setitem__(key, value)
        if self.stage:
            self.writes.append(_Write(self.stage, span.start, old, bytes(self[span])))

    @cached_property
    def writers(self) -> dict[int, list[tuple[ReplayStage, int]]]:
        """For each offset, the steps that wrote it, each with the bits that it meant to write."""
        writers = defaultdict(list)
        for write in self.writes:
            flipped = int.from_bytes(write.old) ^ int.from_bytes(write.new)
            # Setting one flag also rewrites its neighbors, unchanged.
            is_one_flag = flipped.bit_count() <= 1
            for index, (old, new) in enumerate(zip(write.old, write.new, strict=True)):
                meant = old ^ new if is_one_flag else 0xFF
                writers[write.start + index].append((write.stage, meant))
        return writers

    def last_writer(self, offset: int, flags: int | None) -> ReplayStage | None:
        """Return the last step that wrote a byte, preferring one that changed some `flags`."""
        writers = self.writers.get(offset, [])
        if flags is not None:
            writers = [(stage, meant) for stage, meant in writers if meant & flags] or writers
        if not writers:
            return None
        stage, _ = writers[-1]
        return stage


class WatchedSave(Save):
    """A copy of a save, on which a replay runs step by step."""

    buffer_type = _WatchedBytes

    def __init__(self, original: Save) -> None:
        super().__init__(original.padded_variables, original.map_file, original.edition)
        self.pixels[:] = original.pixels
        self.stages: list[ReplayStage] = []

    def copy(self) -> Save:  # type: ignore[override]
        """Return a copy that is not watched."""
        twin = Save(self.padded_variables, self.map_file, self.edition)
        twin.pixels[:] = self.pixels
        twin._baseline = self._baseline
        return twin

    def _watched(self, in_map: bool) -> _WatchedBytes:
        buffer = _buffer_of(self, in_map)
        assert isinstance(buffer, _WatchedBytes)
        return buffer

    def begin(self, capture: int, title: str, writeup_steps: tuple[int, ...]) -> None:
        """Start a step, to which all further writes are attributed."""
        stage = ReplayStage(len(self.stages), capture, title, writeup_steps)
        self.stages.append(stage)
        self._watched(in_map=False).stage = self._watched(in_map=True).stage = stage

    def responsible_step(self, spans: Iterable[Span], other: Save) -> ReplayStage | None:
        """Return the earliest step that was the last to write a byte in which `other` differs."""
        steps = []
        for span in spans:
            ours, theirs = self._watched(span.in_map), _buffer_of(other, span.in_map)
            for index, offset in enumerate(range(span.offset, span.offset + span.size)):
                wrong = ours[offset] ^ theirs[offset]
                flags = None
                if span.mask:
                    wrong = flags = wrong & span.mask[index]
                if wrong and (stage := ours.last_writer(offset, flags)):
                    steps.append(stage)
        return min(steps, default=None)


def _buffer_of(save: Save, in_map: bool) -> bytearray:
    if in_map:
        return save.pixels
    return save.sve
