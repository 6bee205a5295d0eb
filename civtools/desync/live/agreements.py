"""How far a monitor's game has been compared with each peer's."""

from bisect import bisect_left, insort
from collections import defaultdict
from dataclasses import dataclass, field


@dataclass
class _SinceAgreement:
    """What has happened since a peer last agreed: the ticks that it sent, and own ticks sampled."""

    unmatched: list[int] = field(default_factory=list)
    own_ticks: int = 0


class Agreements:
    """The ticks on which some `peers`, and any that join them, have agreed with this game."""

    def __init__(self, peers: set[str]) -> None:
        self._since = {peer: _SinceAgreement() for peer in peers}
        self._agreeing: dict[int, set[str]] = defaultdict(set)
        self._agreed_by_all: list[int] = []
        self._first_desync: int | None = None
        self._latest_own = -1

    @property
    def last_agreed(self) -> int | None:
        """The latest tick that all have agreed on, before any desync."""
        count = len(self._agreed_by_all)
        if self._first_desync is not None:
            count = bisect_left(self._agreed_by_all, self._first_desync)
        return self._agreed_by_all[count - 1] if count else None

    def note_own(self, tick: int) -> None:
        """Note that this game has sampled a tick."""
        self._latest_own = tick
        for since in self._since.values():
            since.own_ticks += 1

    def note_unmatched(self, peer: str, tick: int) -> None:
        """Note that a peer has sent a tick which this game has not sampled, so far."""
        insort(self._since.setdefault(peer, _SinceAgreement()).unmatched, tick)

    def note_agreement(self, peer: str, tick: int) -> None:
        """Note that a peer has this game's checksum at a tick."""
        self._since[peer] = _SinceAgreement()
        self._agreeing[tick].add(peer)
        if self._agreeing[tick] >= self._since.keys():
            del self._agreeing[tick]
            insort(self._agreed_by_all, tick)

    def note_desync(self, tick: int) -> None:
        """Note that two checksums differ at a tick."""
        if self._first_desync is None or tick < self._first_desync:
            self._first_desync = tick

    def note_reload(self, tick: int) -> None:
        """Forget a tick and all later ones."""
        del self._agreed_by_all[bisect_left(self._agreed_by_all, tick) :]
        for later in [each for each in self._agreeing if each >= tick]:
            del self._agreeing[later]
        if self._first_desync is not None and self._first_desync >= tick:
            self._first_desync = None
        self._since = {peer: _SinceAgreement() for peer in self._since}
        self._latest_own = tick - 1

    def peer_apart_for(self, ticks: int) -> str | None:
        """Find a peer with so many ticks that this game has passed, while sampling as many."""
        for peer, since in self._since.items():
            passed = bisect_left(since.unmatched, self._latest_own)
            if min(passed, since.own_ticks) >= ticks:
                return peer
        return None
