"""Real `sync watch` processes on loopback, and a hand-driven peer that can misbehave."""

import asyncio
import json
import os
import queue
import re
import subprocess
import sys
import threading
import time
from contextlib import asynccontextmanager

from civtools.desync.journal.journal import Journal
from civtools.desync.live.link import Link

PATIENCE = 40


class Peer:
    def __init__(self, home, name, *options, game=None, secret=""):
        """`game` names the folder and the journal, where they are not the peer's namesakes."""
        self.folder, self.journal = home / (game or name), home / f"{game or name}.journal"
        self.folder.mkdir(exist_ok=True)
        command = [
            "sync",
            "watch",
            self.folder,
            "--name",
            name,
            "--journal",
            self.journal,
            *options,
        ]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "civtools", *map(str, command)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, "COLUMNS": "500", "CIVTOOLS_SECRET": secret},
            text=True,
        )
        self.output = ""
        self._lines = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(line)
        self._lines.put("")

    def expect(self, pattern):
        """Wait for a line that has not been looked at yet."""
        while True:
            try:
                line = self._lines.get(timeout=PATIENCE)
            except queue.Empty:
                line = ""
            self.output += line
            assert line, f"no {pattern!r} in:\n{self.output}"
            if match := re.search(pattern, line):
                return match

    def write(self, *ticks, value=0):
        for tick in ticks:
            (self.folder / f"tick{tick}.json").write_text(json.dumps({"tick": tick, "gold": value}))

    def type(self, line):
        print(line, file=self.process.stdin, flush=True)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        with Journal(self.journal) as journal:
            while not condition(journal):
                assert time.monotonic() < deadline, self.output
                time.sleep(0.05)

    def ends(self):
        status = self.process.wait(PATIENCE)
        self._reader.join()
        while not self._lines.empty():
            self.output += self._lines.get()
        assert "Traceback" not in self.output
        return status

    def kill(self):
        self.process.kill()
        self.ends()
        self.process.stdin.close()
        self.process.stdout.close()


@asynccontextmanager
async def impostor(port, name="mallory"):
    """A peer that has joined by the rules."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    link = Link(reader, writer, PATIENCE)
    await link.handshake(b"", listening=False)
    link.send(
        [
            {
                "type": "hello",
                "name": name,
                "former": name,
                "run": "0" * 64,
                "ignore": [],
                "settings": [],
            }
        ]
    )
    assert (await link.receive())["type"] == "welcome"
    try:
        yield link, writer
    finally:
        link.close()
