import pytest

from civtools.web.standalone import standalone_editor
from tests.browsing import PYODIDE, Editor, served


@pytest.fixture
def editor(browser):
    context, trouble = browser.new_context(viewport={"width": 1300, "height": 850}), []
    page = context.new_page()
    page.set_default_timeout(15_000)
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda line: "net::" in line.text or trouble.append(line.text))
    yield Editor(page)
    context.close()
    assert trouble == []


@pytest.fixture
def opened(editor, here, demo):
    demo.write("CIVIL0.SVE")
    with served(here) as address:
        editor.page.goto(address)
        editor.press("CIVIL0.SVE", exact=False)
        yield editor


@pytest.fixture(scope="session")
def one_file(tmp_path_factory):
    """The address of the one-file editor, on disk."""
    file = tmp_path_factory.mktemp("page") / "editor.html"
    file.write_text(standalone_editor(PYODIDE), "utf-8")
    return file.as_uri()
