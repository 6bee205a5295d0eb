import os

import pytest
from hypothesis import HealthCheck, settings

import civtools
from tests.browsing import BROWSER, QUIET
from tests.support import DEMO

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def demo():
    return civtools.load(DEMO)


@pytest.fixture
def here(tmp_path, monkeypatch, demo):
    """An empty working folder but for DEMO.SVE and DEMO.MAP."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    demo.write("DEMO.SVE")
    return tmp_path


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.name == "test_watch.py" or item.path.parent.name == "editor":
            item.add_marker("slow")


def pytest_sessionfinish(session):
    """`.ci/run` has everything that a test can need, so a skip there is a fault."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CIVTOOLS_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=QUIET)
