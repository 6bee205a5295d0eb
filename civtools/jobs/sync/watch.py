"""`sync watch`: comparing states with other players, live."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from queue import SimpleQueue
from typing import Unpack

from civtools.analysis.diff.save_state import register_saves
from civtools.common.errors import FileName
from civtools.desync.comparison import Comparison
from civtools.desync.live.session import run_session
from civtools.desync.live.session_options import SessionOptions, parse_address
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

    It returns at the first divergence, or once the tick `until` is agreed. `say` is given the
    session's news, and what is put into `notes` goes to all peers. The other arguments are the
    command's options, with `settings` for `--setting` and `fewest_peers` for `--peers`.
    """
    register_saves()
    session = SessionOptions(
        folder=Path(folder),
        name=name,
        address=parse_address(listen, join),
        listens=join is None,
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
    return run_session(session, journal, say, notes)
