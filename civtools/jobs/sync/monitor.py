"""`SyncMonitor`: hunting desyncs from inside a game that is written in Python."""

from collections.abc import Iterable
from typing import Unpack

from civtools.analysis.diff.save_state import register_saves
from civtools.common.errors import FileName
from civtools.desync.formats.values import Converter
from civtools.desync.live.monitor import DesyncError as DesyncError
from civtools.desync.live.monitor import Monitor
from civtools.desync.options import CompareKeywords, CompareOptions, Ignored


class SyncMonitor(Monitor):
    """Journals a state every `interval` ticks, and compares it with the peers' checksums.

    `convert` turns the game's own classes into data. With `enabled=False` no file is made, and no
    state is asked for.
    """

    def __init__(
        self,
        journal: FileName,
        *,
        name: str,
        peers: Iterable[str],
        interval: int = 1,
        ignore: Ignored = (),
        enabled: bool = True,
        convert: Converter | None = None,
        **keywords: Unpack[CompareKeywords],
    ) -> None:
        register_saves()
        super().__init__(
            journal,
            name=name,
            peers=peers,
            interval=interval,
            options=CompareOptions.of_call(SyncMonitor, ignore, keywords),
            enabled=enabled,
            convert=convert,
        )
