"""The editor's startup time, and the time from an edit to the frame that shows it, in Chromium."""

import statistics
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import sync_playwright

import civtools
from civtools.web.standalone import standalone_editor
from tests.benchmark.timing import row
from tests.browsing import BROWSER, PYODIDE, QUIET, Editor, served, spot

# From the user's event until the reply has arrived and the next frame has been drawn.
STOPWATCH = """event => {
  window.lap = new Promise(done => addEventListener(event, () => {
    const start = performance.now();
    new MutationObserver((_, observer) => {
      if (document.body.ariaBusy === "true") return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    }).observe(document.body, { attributeFilter: ["aria-busy"] });
  }, { capture: true, once: true }));
}"""
ROUNDS = 9


def edits(editor, save):
    """Prepare each kind of edit, and yield its name, the event to time from, and its action."""
    page, city = editor.page, max(save.cities, key=lambda each: each.size)
    editor.find(f"{save.human.name} civ")
    yield "gold", "change", lambda count: editor.set("Gold", str(count))
    editor.find(f"{city.name} city")
    yield "a city's size", "change", lambda count: editor.set("Size", str(5 + count))
    editor.press("Tables")
    first = next(iter(civtools.inspect(save).cities)).name
    yield "a table cell", "change", lambda count: editor.set(f"Size of {first}", str(3 + count))
    free = [t for t in save.tiles if not (t.city or t.unit_flag) and 3 < t.position.y < 46]
    free.sort(key=lambda tile: city.position.distance(tile.position))
    land, sea = ([t.position for t in free if t.is_ocean == wet] for wet in (False, True))
    editor.press("Overview")
    editor.press("Paint")
    editor.press("Mountains")
    page.click("#whole")
    land = [place for place in land if save.tiles[place].terrain != civtools.Terrain.MOUNTAINS]
    for name, places in (("terrain", land), ("a coast", sea)):
        yield name, "pointerup", lambda count, at=places: page.mouse.click(*spot(page, *at[count]))
    editor.press("+ Unit")
    yield "a new unit", "pointerup", lambda count: page.mouse.click(*spot(page, *land[count]))


def measure(browser, host, address, path):
    page = browser.new_page(viewport={"width": 1360, "height": 860})
    editor, start = Editor(page), time.perf_counter()
    page.goto(address)
    editor.wait()
    cells = [host, f"{time.perf_counter() - start:.1f} s"]
    editor.choose_files(path, path.with_suffix(".MAP"))
    names = []
    for name, event, act in edits(editor, civtools.load(path)):
        laps = []
        for count in range(ROUNDS):
            page.wait_for_timeout(900)
            page.evaluate(STOPWATCH, event)
            act(count)
            laps.append(page.evaluate("window.lap"))
        median = statistics.median(laps)
        names.append(name)
        cells.append(f"{median:.0f} ms")
    page.close()
    return names, cells


BARE_START = """async () => {
  const { loadPyodide } = await import("./pyodide.mjs");
  (await loadPyodide()).runPython("1");
}"""


def time_the_start(browser, address):
    """Each start is in a new profile, with nothing cached. Bare Pyodide comes from loopback."""

    def ours():
        with browser.new_page() as page:
            page.goto(address)
            Editor(page).wait()

    def bare():
        with browser.new_page() as page:
            page.goto(f"http://127.0.0.1:{server.server_port}/")
            page.evaluate(BARE_START)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=PYODIDE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        row("the one-file editor's start", ours, bare, 5)
        server.shutdown()


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


def editor_table(path, folder):
    if not (BROWSER and PYODIDE.is_dir()):
        print("\nThe editor was not measured: that needs Chromium and the npm package pyodide.")
        return
    (folder / "editor.html").write_text(standalone_editor(PYODIDE), "utf-8")
    with sync_playwright() as playwright, served(path) as address:
        browser = playwright.chromium.launch(executable_path=BROWSER, args=QUIET)
        hosts = {"`open`": address, "one file": (folder / "editor.html").as_uri()}
        time_the_start(browser, hosts["one file"])
        results = [measure(browser, *host, path) for host in hosts.items()]
    head = ["Host", "Start", *(name.capitalize() for name in results[0][0])]
    print()
    for cells in (head, ["---", *["--:"] * len(head[1:])], *(cells for _, cells in results)):
        print(f"| {' | '.join(cells)} |")
