"""`sync watch`: comparing states with other players, live."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from civtools.common.errors import CivError, FileName
from civtools.desync.compare_options import CompareOptions, Ignored
from civtools.desync.divergence import Comparison
from civtools.desync.journal.journal import Journal

if TYPE_CHECKING:
    from queue import SimpleQueue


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
    **options: Any,
) -> Comparison:
    """Compare the states that a game writes into a folder with other players', live.

    It returns at the first divergence, or once the tick `until` is agreed. `say` is given the
    session's news, and what is put into `notes` goes to all peers. The other options are
    `settings`, `secret`, `fewest_peers`, `forget`, `until`, `timeout`, `settle`, `reload_wait`,
    and those of `sync_compare`.
    """
    # The network's modules take long to import, and no other call needs them.
    import asyncio

    from civtools.desync.live.joiner import Joiner
    from civtools.desync.live.link import Address
    from civtools.desync.live.listener import Listener
    from civtools.desync.live.watcher import Options

    if (listen is None) == (join is None):
        raise CivError("a peer either listens or joins", "bad-argument")
    address = Address.parse(str(listen if join is None else join))
    own = {key: options.pop(key) for key in Options._fields if key in options}
    terms = Options(Path(folder), name, address, CompareOptions.of(ignore, **options), **own)
    terms.validate()
    with Journal(journal, create=True) as book:
        book.set("folders", json.dumps([str(terms.folder.resolve())]))
        watcher = (Listener if join is None else Joiner)(terms, book, say)
        watcher.typed = notes or watcher.typed
        return asyncio.run(watcher.run())
