"""One connection: lines of JSON, each signed with a key that the shared secret gives."""

import asyncio
import hashlib
import hmac
import ipaddress
import secrets
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from civtools.common import limits
from civtools.common.errors import CivError, Code
from civtools.desync.live import messages
from civtools.desync.live.messages import Message, PeerError

LOOPBACK = "127.0.0.1"
_PING_SECONDS = 0.5
_QUEUE_LIMIT = 100_000
_WRONG_SECRET = b"wrong secret\n"


class RefusedError(CivError):
    """The two ends cannot play together, so trying again is no use."""

    code: Code = "bad-peer"


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Address":
        host, _, port = text.rpartition(":")
        if not (port.isdecimal() and len(port) <= 5 and int(port) <= 0xFFFF):
            raise CivError(f"{text!r} is no address: write PORT or HOST:PORT", "bad-argument")
        host = host.strip("[]") or LOOPBACK
        return cls(LOOPBACK if host.lower() == "localhost" else host, int(port))

    @property
    def is_loopback(self) -> bool:
        with suppress(ValueError):
            return ipaddress.ip_address(self.host).is_loopback
        return False

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def stretch(secret: str) -> bytes:
    """Turn a shared secret into a key.

    Slow on purpose: whoever overhears a handshake can try guesses against it.
    """
    if not secret:
        return b""
    return hashlib.pbkdf2_hmac(
        "sha256", secret.encode(errors="surrogatepass"), b"civtools sync", 200_000
    )


class Link:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, timeout: float):
        self._reader, self._writer, self._timeout = reader, writer, timeout
        self._queue: asyncio.Queue[Iterable[Message] | None] = asyncio.Queue()
        self._sender: asyncio.Task[None] | None = None
        self._keys = b"", b""
        self._sent = self._received = 0
        self.closed = asyncio.Event()

    async def shake_hands(self, key: bytes, listening: bool) -> None:
        """Fresh nonces make keys that hold for this connection and one direction alone."""
        nonce = secrets.token_hex(32)
        challenge = {"type": "challenge", "protocol": messages.PROTOCOL, "nonce": nonce}
        self._writer.write(messages.encode(challenge) + b"\n")
        answer = messages.decode(await self._line())
        if answer["type"] != "challenge" or answer["nonce"] == nonce:
            raise PeerError("it did not open with a challenge of its own")
        if answer["protocol"] != messages.PROTOCOL:
            raise RefusedError(
                f"it speaks protocol {answer['protocol']}, and this is {messages.PROTOCOL}"
            )
        nonces = (nonce + answer["nonce"] if listening else answer["nonce"] + nonce).encode()
        down, up = (hmac.digest(key, side + nonces, "sha256") for side in (b"listener", b"joiner"))
        self._keys = (down, up) if listening else (up, down)

    async def _line(self) -> bytes:
        try:
            async with asyncio.timeout(self._timeout):
                return await self._reader.readuntil(b"\n")
        except TimeoutError:
            raise PeerError(f"it was silent for {self._timeout:g} seconds") from None
        except asyncio.LimitOverrunError:
            raise PeerError(
                f"it sent a message of more than {limits.MESSAGE_BYTES:,} bytes"
            ) from None
        except (asyncio.IncompleteReadError, OSError):
            raise PeerError("it left") from None

    @staticmethod
    def _signature(key: bytes, number: int, body: bytes) -> bytes:
        return hmac.digest(key, number.to_bytes(8) + body, "sha256").hex().encode()

    async def receive(self) -> Message:
        # A peer that floods must not keep the others from their turn.
        await asyncio.sleep(0)
        line = await self._line()
        signature, _, body = line[:-1].partition(b" ")
        if not hmac.compare_digest(signature, self._signature(self._keys[1], self._received, body)):
            if self._received:
                raise PeerError("it sent a message with a wrong signature")
            # Unsigned, or a stranger would get something to try guesses against.
            self._writer.write(_WRONG_SECRET)
            raise RefusedError("the shared secrets differ")
        self._received += 1
        return messages.decode(body)

    def send(self, batch: Iterable[Message]) -> None:
        """Queue messages for the other end.

        Never waits, so a peer that stops reading holds up nobody.
        """
        self._sender = self._sender or asyncio.create_task(self._send_all())
        self._queue.put_nowait(batch)
        if self._queue.qsize() > _QUEUE_LIMIT:
            self._writer.transport.abort()

    async def _next_batch(self) -> Iterable[Message] | None:
        try:
            async with asyncio.timeout(_PING_SECONDS):
                return await self._queue.get()
        except TimeoutError:
            return [{"type": "ping"}]

    async def _send_all(self) -> None:
        try:
            while (batch := await self._next_batch()) is not None:
                for body in map(messages.encode, batch):
                    self._writer.write(
                        self._signature(self._keys[0], self._sent, body) + b" " + body + b"\n"
                    )
                    self._sent += 1
                    async with asyncio.timeout(self._timeout):
                        await self._writer.drain()
            self._writer.write_eof()
        except OSError:
            self._writer.transport.abort()

    def _end_sending(self) -> None:
        self.send([])
        self._queue.put_nowait(None)

    async def finish(self) -> None:
        """Send what is left, and let the other end hang up: a reset could lose the last words."""
        self._end_sending()
        with suppress(TimeoutError):
            async with asyncio.timeout(self._timeout):
                await self.closed.wait()

    def close(self) -> None:
        if self._sender:
            self._sender.cancel()
        self._writer.close()
        self.closed.set()

    async def take_leave(self) -> None:
        """The same as `finish`, where no other task is reading."""
        self._end_sending()
        with suppress(CivError, TimeoutError):
            async with asyncio.timeout(self._timeout):
                while True:
                    await self.receive()
