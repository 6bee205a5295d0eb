"""MkDocs hooks that add the Markdown files outside `docs` to the site."""

import os
import re
from pathlib import Path

from mkdocs.structure.files import File

DOCS = Path(__file__).resolve().parent
# Each file, and where it appears in the site.
OUTSIDE_PAGES = {
    DOCS.parent / "README.md": DOCS / "index.md",
    DOCS.parent / "CHANGELOG.md": DOCS / "changelog.md",
    DOCS.parent / "formats" / "README.md": DOCS / "reference" / "file-formats.md",
    DOCS.parent / "LICENSE": DOCS / "license.txt",
}
_EDITOR_LINK = "<!-- link to the editor -->"
SOURCES = {page: source for source, page in OUTSIDE_PAGES.items()}


def on_files(files, config):
    for source, page in OUTSIDE_PAGES.items():
        name = page.relative_to(DOCS).as_posix()
        files.append(File.generated(config, name, content=source.read_text("utf-8")))


def on_page_markdown(markdown, page, **_):
    """Rewrite links between files of the repository as links between pages of the site."""
    location = DOCS / page.file.src_uri
    source = SOURCES.get(location, location)

    def rewrite(match):
        target = (source.parent / match[0]).resolve()
        return Path(os.path.relpath(OUTSIDE_PAGES.get(target, target), location.parent)).as_posix()

    # The Pages workflow puts the editor beside the manual. On GitHub, there is nothing to link to.
    editor = Path(os.path.relpath(DOCS / "civtools.html", location.parent)).as_posix()
    markdown = markdown.replace(_EDITOR_LINK, f'<a href="{editor}">Open it now</a>.')
    return re.sub(r"(?<=\]\()[^)#:\s]+(?=[#)])", rewrite, markdown)
