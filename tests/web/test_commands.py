"""The output of `open` and `standalone`, where they need no browser."""

from pathlib import Path

from tests.support import assert_output


def test_errors(here):
    Path("old").mkdir()
    Path("old/package.json").write_text('{"version": "0.1.0"}')
    assert_output(
        "editor",
        "open nowhere --no-browser",
        "standalone -o editor.txt",
        "standalone -o editor.html --pyodide old",
    )
