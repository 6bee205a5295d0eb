"""The editor's host with many saves, and with many edits."""

import statistics
import tempfile
import time
from pathlib import Path

from tests.benchmark.saves import copies, zipped
from tests.benchmark.timing import row
from tests.web.client import Client

# As `front/watching.js` has it.
POLL_SECONDS = 1.5


def opened(place, folder, key):
    client = Client(Path(place), Path(tempfile.mkdtemp(dir=folder)))
    return client, client.open(key)


def idle_load(place, folder):
    """The share of a core that the host spends on a page that does nothing."""
    client, game = opened(place, folder, "./GAME0.SVE")
    client.ask("poll", game=game)
    start = time.process_time()
    for _ in range(10):
        time.sleep(POLL_SECONDS)
        assert "error" not in client.ask("poll", game=game)
    return (time.process_time() - start) / (10 * POLL_SECONDS)


def time_panels(save, folder):
    many, few = (opened(copies(save, count, folder), folder, "./GAME0.SVE") for count in (2000, 5))
    starts = [
        lambda count=count: Client(
            copies(save, count, folder), Path(tempfile.mkdtemp(dir=folder))
        ).view(None, "catalog")
        for count in (2000, 5)
    ]
    row("the first Open panel, with 2,000 saves", *starts, 9)
    panels = [lambda pair=pair: pair[0].view(pair[1], "save") for pair in (many, few)]
    row("the Save panel, with 2,000 saves", *panels, 9)


def time_a_long_session(save, folder):
    client, game = opened(copies(save, 1, folder), folder, "./GAME0.SVE")

    def edit():
        game["steps"] = [*game["steps"], ["patch", f"human.gold={len(game['steps'])}"]]
        start = time.perf_counter()
        client.view(game, "game")
        return time.perf_counter() - start

    times = [edit() for _ in range(420)]
    game |= client.press_save(game, slot=-1)[1]
    for _ in range(420):
        client.ask("poll", game=game)
        times.append(edit())
    first, last = statistics.median(times[:20]), statistics.median(times[-20:])
    cells = ("an edit after 840", f"{last * 1000:.0f} ms", f"{first * 1000:.0f} ms")
    print(f"| {' | '.join(cells)} | {last / first:.2f}x |", flush=True)


def time_places(save, folder):
    time_panels(save, folder)
    time_a_long_session(save, folder)
    zip_load = idle_load(zipped(copies(save, 200, folder)), folder)
    folder_load = idle_load(copies(save, 2000, folder), folder)
    print(f"The idle editor: {zip_load:.2%} of a core on a zip, {folder_load:.2%} on a folder.")
