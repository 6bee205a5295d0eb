"""One connection: lines of JSON, each signed with a key that the shared secret gives."""

import asyncio
import hashlib
import hmac
import secrets
from collections.abc import Iterable
from contextlib import suppress

from civtools.common import limits
from civtools.common.errors import CivError, Code
from civtools.desync.live import messages
from civtools.desync.live.messages import Message, PeerError

_PING_SECONDS = 0.5
_QUEUE_LIMIT = 100_000
_WRONG_SECRET = b"wrong secret\n"


class RefusedError(CivError):
    """The two ends are incompatible, so retrying is pointless."""

    code: Code = "bad-peer"


def derive_key(secret: str) -> bytes:
    """Return the key for a shared secret.

    Slow on purpose: whoever overhears a handshake can try guesses against it.
    """
    if not secret:
        return b""
    password = secret.encode(errors="surrogatepass")
    return hashlib.pbkdf2_hmac("sha256", password, b"civtools sync", 200_000)


def _signature(key: bytes, number: int, body: bytes) -> bytes:
    """Sign a message together with its number, so that none can be repeated or dropped."""
    return hmac.digest(key, number.to_bytes(8) + body, "sha256").hex().encode()


class Link:
    """A connection to one peer, which signs what it sends and checks what it receives."""

    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, timeout: float
    ) -> None:
        self._reader = reader
        self._writer = writer
        self._timeout = timeout
        # Batches of messages to send. None ends the sending.
        self._queue: asyncio.Queue[Iterable[Message] | None] = asyncio.Queue()
        self._sender: asyncio.Task[None] | None = None
        self._sending_key = b""
        self._receiving_key = b""
        self._sent = 0
        self._received = 0
        self.closed = asyncio.Event()

    async def handshake(self, key: bytes, listening: bool) -> None:
        """Swap fresh nonces, and make keys that hold for this connection and one direction."""
        nonce = secrets.token_hex(32)
        challenge = {"type": "challenge", "protocol": messages.PROTOCOL, "nonce": nonce}
        self._writer.write(messages.encode(challenge) + b"\n")
        answer = messages.decode(await self._read_line())
        if answer["type"] != "challenge" or answer["nonce"] == nonce:
            raise PeerError("it did not open with a challenge of its own")
        if answer["protocol"] != messages.PROTOCOL:
            cause = f"it speaks protocol {answer['protocol']}, and this is {messages.PROTOCOL}"
            raise RefusedError(cause)
        # The listener's nonce goes first.
        if listening:
            nonces = (nonce + answer["nonce"]).encode()
            own_role, their_role = b"listener", b"joiner"
        else:
            nonces = (answer["nonce"] + nonce).encode()
            own_role, their_role = b"joiner", b"listener"
        self._sending_key = hmac.digest(key, own_role + nonces, "sha256")
        self._receiving_key = hmac.digest(key, their_role + nonces, "sha256")

    async def _read_line(self) -> bytes:
        try:
            async with asyncio.timeout(self._timeout):
                return await self._reader.readuntil(b"\n")
        except TimeoutError:
            raise PeerError(f"it was silent for {self._timeout:g} seconds") from None
        except asyncio.LimitOverrunError:
            cause = f"it sent a message of more than {limits.MESSAGE_BYTES:,} bytes"
            raise PeerError(cause) from None
        except (asyncio.IncompleteReadError, OSError):
            raise PeerError("it left") from None

    async def receive(self) -> Message:
        """Wait for the next message, and check its signature and its fields."""
        # A peer that floods must not keep the others from their turn.
        await asyncio.sleep(0)
        line = await self._read_line()
        signature, _, body = line.removesuffix(b"\n").partition(b" ")
        expected = _signature(self._receiving_key, self._received, body)
        if not hmac.compare_digest(signature, expected):
            if self._received > 0:
                raise PeerError("it sent a message with a wrong signature")
            # A signature would let an attacker test guesses at the secret.
            self._writer.write(_WRONG_SECRET)
            raise RefusedError("the shared secrets differ")
        self._received += 1
        return messages.decode(body)

    def send(self, batch: Iterable[Message]) -> None:
        """Queue messages for the other end.

        Never waits, so a peer that stops reading holds up nobody.
        """
        if self._sender is None:
            self._sender = asyncio.create_task(self._send_all())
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
                for message in batch:
                    await self._send_one(message)
            self._writer.write_eof()
        except OSError:
            self._writer.transport.abort()

    async def _send_one(self, message: Message) -> None:
        body = messages.encode(message)
        self._writer.write(_signature(self._sending_key, self._sent, body) + b" " + body + b"\n")
        self._sent += 1
        async with asyncio.timeout(self._timeout):
            await self._writer.drain()

    async def finish(self, is_being_read: bool = False) -> None:
        """Send what is left, and let the other end hang up, because a reset could lose some of it.

        Unless another task is reading, anything that still arrives is discarded.
        """
        # This starts the sender, if nothing has been sent yet.
        self.send([])
        self._queue.put_nowait(None)
        with suppress(CivError, TimeoutError):
            async with asyncio.timeout(self._timeout):
                while not is_being_read:
                    await self.receive()
                await self.closed.wait()

    def close(self) -> None:
        """Close the connection immediately."""
        if self._sender:
            self._sender.cancel()
        self._writer.close()
        self.closed.set()
