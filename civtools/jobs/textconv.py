"""`textconv`: one file of a pair as lines of text, for `git diff`."""

from pathlib import Path

from civtools.analysis.textconv import file_as_text
from civtools.common.errors import FileName


def textconv(file: FileName) -> str:
    """List an SVE or a MAP as lines of text. Git hands over each alone, so no partner is read.

    For a file that cannot be listed, the text has the reason and a hash: a failure would end
    `git log -p`.
    """
    return file_as_text(Path(file))
