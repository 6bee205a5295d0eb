"""What the tests of pages share."""

import pytest


@pytest.fixture
def visit(browser, tmp_path):
    """Every test also holds that the page logs nothing and fetches nothing."""
    page, trouble, file = browser.new_page(), [], tmp_path / "page.html"
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: trouble.append(what))
    page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))

    def open_page(html, width=1300):
        file.write_text(html, "utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert trouble == []
