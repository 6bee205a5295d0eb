"""The address of a live session."""

import ipaddress
from typing import NamedTuple, Self

from civtools.common.errors import CivError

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
            raise CivError(f"{text!r} is no address: write PORT or HOST:PORT", "bad-argument")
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
