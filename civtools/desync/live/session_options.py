"""The options of one peer in a live session."""

import ipaddress
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from civtools.common.errors import CivError
from civtools.desync.journal.records import require_name
from civtools.desync.live import messages
from civtools.desync.live.messages import PeerError
from civtools.desync.options import DEFAULT_OPTIONS, CompareOptions

LOOPBACK = "127.0.0.1"


class Address(NamedTuple):
    """A host and a port."""

    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `HOST:PORT`, or `PORT` for this machine."""
        host, _, port = text.rpartition(":")
        if not (port.isdecimal() and len(port) <= 5 and int(port) <= 0xFFFF):
            raise CivError(
                f"{text!r} is not an address", "bad-argument", hint="use PORT or HOST:PORT"
            )
        host = host.strip("[]")
        if host.lower() in ("", "localhost"):
            host = LOOPBACK
        return cls(host, int(port))

    @property
    def is_loopback(self) -> bool:
        """Whether it surely cannot be reached from another machine."""
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return False

    def __str__(self) -> str:
        if ":" in self.host:
            return f"[{self.host}]:{self.port}"
        return f"{self.host}:{self.port}"


class SessionOptions(NamedTuple):
    """The options of one peer in a live session.

    folder: where its game writes states.
    settings: what must be the same for all peers, besides the ignore rules.
    fewest_peers: how many peers must agree on a state before it is dropped.
    forget: the peers for which states are kept no longer.
    until: the tick whose agreement ends the session.
    timeout: the seconds of silence after which a peer counts as gone.
    settle: the seconds that a file must rest, where its content cannot show that it is whole.
    reload_wait: the seconds that the others have to follow a peer's reload.
    """

    folder: Path
    name: str
    address: Address
    compare_options: CompareOptions = DEFAULT_OPTIONS
    settings: Mapping[str, str] = {}
    secret: str = ""
    fewest_peers: int = 2
    forget: Sequence[str] = ()
    until: int | None = None
    timeout: float = 30.0
    settle: float = 2.0
    reload_wait: float = 10.0

    def hello(self, former_name: str, run_id: str) -> messages.Message:
        """Return a joiner's first message, with all that the peers must have in common."""
        return {
            "type": "hello",
            "name": self.name,
            "former": former_name,
            "run": run_id,
            "ignore": self.compare_options.checksum_rules,
            "settings": list(self.settings.items()),
        }

    def validate(self) -> None:
        """Refuse options with which no session could start, before anything is written."""
        if not self.folder.is_dir():
            raise CivError("there is no such folder", "no-such-file", file=self.folder)
        if not self.address.is_loopback and not self.secret:
            raise CivError(
                f"{self.address} can be reached from other machines, so it needs a shared secret",
                "needs-secret",
            )
        if self.compare_options.tick_line or self.compare_options.peer_pattern:
            cause = "a live session takes one peer's folder, with a file or a folder for each tick"
            raise CivError(cause, "bad-argument")
        require_name(self.name)
        try:
            messages.decode(messages.encode(self.hello(self.name, "0" * 64)))
        except PeerError:
            cause = "a setting or ignore rule is too long, or there are too many"
            raise CivError(cause, "bad-argument") from None
