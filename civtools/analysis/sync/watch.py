"""`sync watch`: comparing states with other players, live."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from queue import SimpleQueue
from typing import Unpack

from civtools.common.errors import CivError, FileName
from civtools.desync.comparison import Comparison
from civtools.desync.journal.journal import Journal
from civtools.desync.live.joiner import Joiner
from civtools.desync.live.listener import Listener
from civtools.desync.live.session_options import Address, SessionOptions
from civtools.desync.options import CompareKeywords, CompareOptions, Ignored


def sync_watch(
    folder: FileName,
    journal: FileName,
    *,
    name: str,
    listen: str | int | None = None,
    join: str | None = None,
    ignore: Ignored = (),
    say: Callable[[str], None] = lambda line: None,
    notes: SimpleQueue[str] | None = None,
    settings: Mapping[str, str] | None = None,
    secret: str = "",
    fewest_peers: int = 2,
    forget: Sequence[str] = (),
    until: int | None = None,
    timeout: float = 30.0,
    settle: float = 2.0,
    reload_wait: float = 10.0,
    **keywords: Unpack[CompareKeywords],
) -> Comparison:
    """Compare the states that a game writes into a folder with other players', live.

    It returns at the first divergence, or once the tick `until` is verified. `say` is given the
    session's news, and what is put into `notes` goes to all peers. The other arguments are the
    command's options, with `settings` for `--setting` and `fewest_peers` for `--peers`.
    """
    if (listen is None) == (join is None):
        raise CivError("specify exactly one of listen and join", "bad-argument")
    session = SessionOptions(
        folder=Path(folder),
        name=name,
        address=Address.parse(str(listen) if join is None else join),
        compare_options=CompareOptions.of_call(sync_watch, ignore, keywords),
        settings=settings or {},
        secret=secret,
        fewest_peers=fewest_peers,
        forget=forget,
        until=until,
        timeout=timeout,
        settle=settle,
        reload_wait=reload_wait,
    )
    session.validate()
    with Journal(journal, create=True) as opened:
        watcher = (Listener if join is None else Joiner)(session, opened, say)
        if notes is not None:
            watcher.typed_notes = notes
        return asyncio.run(watcher.run())
