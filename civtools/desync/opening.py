"""Opening the sources that a user has named, under one set of rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.common.files import os_errors
from civtools.desync.compare_options import CompareOptions
from civtools.desync.formats.registry import native_format, states_named
from civtools.desync.formats.wrappers import is_packed
from civtools.desync.journal.database import MAGIC
from civtools.desync.journal.journal import Journal
from civtools.desync.new_rules import apply_new_rules
from civtools.desync.sources import (
    Source,
    folder_source,
    journal_source,
    journal_sources,
    log_source,
    superseded_sources,
)


class OpenSources(NamedTuple):
    """The sources to compare, and the options that their checksums are made under."""

    sources: list[Source]
    options: CompareOptions


def _first_bytes(path: Path) -> bytes:
    with os_errors(path, "read it"):
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            return file.read(len(MAGIC))


def _is_journal(path: Path) -> bool:
    return _first_bytes(path) == MAGIC


def is_source(path: Path) -> bool:
    """Tell whether a path holds a run of states: a folder, a zip of saves or a journal."""
    return path.is_dir() or len(states_named(path)) > 1 or _is_journal(path)


@contextmanager
def open_sources(paths: Sequence[Path], given: CompareOptions) -> Iterator[OpenSources]:
    """Open the peers to compare, and find the rules to go by: those given, else the journals'.

    A lone journal brings its peers.
    """
    if len({path.resolve() for path in paths}) < len(paths):
        raise CivError("the same source is named twice", "bad-source")
    with ExitStack() as stack:
        journals = {path: stack.enter_context(Journal(path)) for path in paths if _is_journal(path)}
        for journal in journals.values():
            journal.verify()
        options = _shared_options(journals, given)
        if len(paths) == 1 and journals:
            sources = journal_sources(journals[paths[0]])
        else:
            sources = _one_source_each(paths, journals, options)
            for journal in journals.values():
                sources += superseded_sources(journal, only_own=True)
        if len(sources) < 2:
            cause = "it speaks for one peer only; name another source"
            raise CivError(cause, "bad-source", file=paths[0])
        yield OpenSources(apply_new_rules(sources, options), options)


def _shared_options(journals: dict[Path, Journal], given: CompareOptions) -> CompareOptions:
    if not journals:
        return given
    stored_rules = {tuple(journal.options.checksum_rules) for journal in journals.values()}
    if len(stored_rules) > 1 and not given.checksum_rules:
        names = " and ".join(map(str, journals))
        raise CivError(f"{names} were made with different ignore rules", "ignores-differ")
    oldest = min(journals.values(), key=lambda journal: journal.db.version)
    return given.resuming(oldest.options)


def _one_source_each(
    paths: Sequence[Path], journals: dict[Path, Journal], options: CompareOptions
) -> list[Source]:
    """Read each path as one peer. Peers of the same name go by their paths instead."""
    sources = []
    for path in paths:
        if path in journals:
            sources.append(journal_source(journals[path]))
        else:
            sources.append(_folder_or_log(path, options))
    name_counts = Counter(source.name for source in sources)
    for index, path in enumerate(paths):
        if name_counts[sources[index].name] > 1:
            sources[index] = sources[index]._replace(name=str(path))
    return sources


def _folder_or_log(path: Path, options: CompareOptions) -> Source:
    is_archive_of_saves = path.is_file() and states_named(path) != [path]
    if path.is_dir() or is_archive_of_saves:
        return folder_source(path, options)
    if native_format(path) or path.suffix.lower() == ".json" or is_packed(_first_bytes(path)):
        raise CivError("this is one state, not a game's run of them", "one-state", file=path)
    return log_source(path)
