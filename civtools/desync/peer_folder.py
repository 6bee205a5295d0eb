"""One peer's files: a whole folder, or its share of a folder that several peers write into."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from civtools.common.files import os_errors

_WORDS = "p|player|peer|client|host|server"
# Tried in turn, until one finds several peers.
_USUAL_PATTERNS = (
    rf"(?i)(?<![a-z])((?:{_WORDS})\d+|host|server|client)(?![a-z0-9])",
    r"(?i)(?<![a-z])((?:player|peer|client)[_-]\d+)(?![a-z0-9])",
)


class PeerFolder(NamedTuple):
    """A folder. Where it is shared, `pattern` finds the peer in each name, and this is `peer`."""

    path: Path
    pattern: str = ""
    peer: str = ""

    @property
    def name(self) -> str:
        """The name by which the peer goes."""
        return self.peer or self.path.resolve().name

    def own_name(self, name: str) -> str | None:
        """Name a file as every peer's would be named. Another peer's file gives None."""
        span = _peer_span(name, self.pattern) if self.pattern else None
        if span is None:
            return name
        start, end = span
        if name[start:end] != self.peer:
            return None
        return f"{name[:start]}peer{name[end:]}"


def _peer_span(name: str, pattern: str) -> tuple[int, int] | None:
    match = re.search(pattern, name)
    if not match:
        return None
    group = 1 if match.re.groups else 0
    return match.span(group) if match[group] else None


def peers_sharing(folder: Path, pattern: str | None) -> list[PeerFolder]:
    """Find the peers whose files lie in one folder, by a pattern or by the usual words."""
    with os_errors(folder, "read the folder"):
        names = sorted(os.listdir(folder))
    for each in [pattern] if pattern else _USUAL_PATTERNS:
        spans = {name: _peer_span(name, each) for name in names}
        peers = sorted({name[slice(*span)] for name, span in spans.items() if span})
        if len(peers) < 2:
            continue
        if all((folder / peer).is_dir() for peer in peers):
            return [PeerFolder(folder / peer) for peer in peers]
        return [PeerFolder(folder, each, peer) for peer in peers]
    return []
