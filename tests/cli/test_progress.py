"""The progress bar."""

import io
import sys

import pytest

from civtools.cli.main import civtools as program
from civtools.cli.progress import with_progress_bar
from tests.support import run


class Terminal(io.StringIO):
    def isatty(self):
        return True

    @property
    def visible(self):
        """The text that was last written over the current line."""
        return self.getvalue().split("\r")[-2].strip()


def test_the_bar_shows_only_while_an_item_is_produced(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    while_producing = (terminal.visible for _ in range(2))
    seen = [(item, terminal.visible) for item in with_progress_bar("Checking", while_producing, 2)]
    assert seen == [
        ("Checking [                ] 0/2", ""),
        ("Checking [########        ] 1/2", ""),
    ]
    assert terminal.visible == ""


def test_the_bar_is_erased_after_an_interrupt(monkeypatch):
    def interrupted():
        yield 1
        raise KeyboardInterrupt

    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with pytest.raises(KeyboardInterrupt):
        list(with_progress_bar("Checking", interrupted(), 2))
    assert terminal.visible == ""


def test_checking_a_folder_shows_a_bar_on_a_terminal(here, demo, monkeypatch):
    demo.write("COPY.SVE")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    program.main(["check", "."], standalone_mode=False)
    assert "Checking [" in terminal.getvalue()


def test_redirected_output_has_no_bar(here, demo):
    demo.write("COPY.SVE")
    assert "Checking" not in run("check", ".").output
