"""Any result as Markdown."""

from civtools.output.markdown import render_markdown
from civtools.output.result import Result


def to_markdown(result: Result) -> str:
    """Return a result as Markdown, for a bug tracker or a forum."""
    return render_markdown(result.to_document())
