"""Running one peer of a live session, from start to end."""

import asyncio
from collections.abc import Callable
from queue import SimpleQueue

from civtools.common.errors import FileName
from civtools.desync.comparison import Comparison
from civtools.desync.journal.journal import Journal
from civtools.desync.live.joiner import Joiner
from civtools.desync.live.listener import Listener
from civtools.desync.live.session_options import SessionOptions


def run_session(
    options: SessionOptions,
    journal_file: FileName,
    say: Callable[[str], None],
    notes: SimpleQueue[str] | None,
) -> Comparison:
    """Listen or join, and return at the first divergence, or once the last tick is agreed."""
    options.validate()
    role = Listener if options.listens else Joiner
    with Journal(journal_file, create=True) as journal:
        journal.set_folders([str(options.folder.resolve())])
        watcher = role(options, journal, say)
        if notes is not None:
            watcher.typed_notes = notes
        return asyncio.run(watcher.run())
