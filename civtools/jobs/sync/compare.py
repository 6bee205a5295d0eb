"""`sync compare` and `bundle`: the first tick at which sources part ways."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from civtools.analysis.diff.save_state import SaveState
from civtools.common.errors import CivError, FileName
from civtools.common.files import FileNames, Written, paths_of, require_suffix, write_file
from civtools.desync.bundle import BUNDLED_STATE, make_bundle
from civtools.desync.compare_options import CompareOptions, Ignored
from civtools.desync.divergence import Comparison, Explained, compare
from civtools.desync.sources import Source, open_sources
from civtools.storage.finding import find_saves, holds_saves

if TYPE_CHECKING:
    from civtools.model.save import Save


def sync_compare(sources: FileNames, ignore: Ignored = (), **options: Any) -> Comparison:
    """Find the first tick at which journals, folders or checksum logs differ, and diff it."""
    with open_sources(paths_of(sources), CompareOptions.of(ignore, **options)) as (
        peers,
        compare_options,
    ):
        found = compare(peers, compare_options)
        return found._replace(explanations=list(_explanations(found, peers)))


def _explanations(found: Comparison, peers: list[Source]) -> Iterator[Explained]:
    """Explain a capture from the peer that lacks it, or else from the last agreed tick."""
    saves: dict[str, Save] = {}
    for name in found.diffs[0][:2] if found.diffs else ():
        peer = next(peer for peer in peers if peer.name == name)
        for tick in (found.first_divergence, found.last_agreed):
            if tick is not None and isinstance(state := peer.state(tick), SaveState):
                saves[name if tick == found.first_divergence else f"tick {tick}"] = state.save
    if not saves:
        return
    from civtools.analysis.explain.explain import explain_step

    a, b, agreed = *found.diffs[0][:2], f"tick {found.last_agreed}"
    for pairs in (((a, b), (b, a)), ((agreed, a), (agreed, b))):
        explained = []
        for old, new in (pair for pair in pairs if saves.keys() >= {*pair}):
            with suppress(CivError):
                told = explain_step(saves[old], saves[new])
                if any(capture.turn is not None for capture in told.captures):
                    explained.append(Explained(old, new, told))
        yield from explained
        if explained:
            return


def sync_bundle(
    sources: FileNames,
    output: FileName,
    ignore: Ignored = (),
    *,
    force: bool = False,
    **options: Any,
) -> Written:
    """Write a zip for a bug report: the last agreed and first divergent states, and the diff."""
    target = require_suffix(Path(output), ".zip")
    if target.is_file() and holds_saves(target):
        games = (each for each in find_saves(target) if not BUNDLED_STATE.match(each.name))
        if game := next(games, None):
            raise CivError(f"it holds {game.name}, which would be lost", "bad-name", file=target)
    with open_sources(paths_of(sources), CompareOptions.of(ignore, **options)) as (
        peers,
        compare_options,
    ):
        return write_file(target, make_bundle(peers, compare_options), force=force)
