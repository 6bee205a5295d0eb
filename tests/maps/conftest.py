"""Fixtures for the tests of pages."""

import pytest


@pytest.fixture
def visit(browser, tmp_path):
    """Return a function that opens a page. The test fails if the page logs or fetches anything."""
    page = browser.new_page()
    file = tmp_path / "page.html"
    problems = []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: problems.append(what))
    page.on("request", lambda request: request.url == file.as_uri() or problems.append(request.url))

    def open_page(html, width=1300):
        file.write_text(html, "utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert problems == []
