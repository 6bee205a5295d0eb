"""Reading the states of an older journal's comparison as they are read today."""

from collections.abc import Sequence

from civtools.common.errors import CivError
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.registry import state_from_files
from civtools.desync.formats.state import NativeState, State
from civtools.desync.sources import Source, all_ticks


def as_read_today(state: State, options: CompareOptions) -> State:
    """Read a state again from its files, without an older journal's way of reading."""
    if isinstance(state, NativeState):
        return state
    try:
        return state_from_files(state.files, options._replace(legacy=None)) or state
    except CivError:
        return state


def reread(sources: Sequence[Source], options: CompareOptions) -> list[Source]:
    """Make the checksums anew at each tick where all peers have their states, in unequal bytes."""
    checksums = [dict(source.checksums) for source in sources]
    renewed = set()
    for tick in all_ticks(sources):
        present = {index: each for index, each in enumerate(sources) if tick in each.checksums}
        digests = {source.digest(tick) for source in present.values()}
        if None in digests or len(digests) == 1:
            continue
        renewed.add(tick)
        for index, source in present.items():
            state = source.state(tick)
            assert state, "it has a digest"
            checksums[index][tick] = as_read_today(state, options).checksum(options)
    return [
        _renewed(source, own, renewed, options)
        for source, own in zip(sources, checksums, strict=True)
    ]


def _renewed(
    source: Source, checksums: dict[int, str], ticks: set[int], options: CompareOptions
) -> Source:
    def read(tick: int) -> State | None:
        state = source.state(tick)
        if state and tick in ticks:
            return as_read_today(state, options)
        return state

    return source._replace(checksums=checksums, state=read)
