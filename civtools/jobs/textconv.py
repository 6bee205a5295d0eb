"""`textconv`: one file of a pair as lines of text, for `git diff`."""

import hashlib
from pathlib import Path

from civtools.analysis.textconv import list_file
from civtools.common.errors import CivError, FileName
from civtools.common.files import os_errors
from civtools.common.results import as_text


def textconv(file: FileName) -> str:
    """List an SVE or a MAP as lines of text. Git hands over each alone, so no partner is read.

    For a file that cannot be listed, the text has the reason and a hash: a failure would end
    `git log -p`.
    """
    path = Path(file)
    if not path.is_file():
        raise CivError("there is no such file", "no-such-file", file=path)
    try:
        return as_text(*list_file(path)) + "\n"
    except CivError as error:
        with os_errors(path, "read it"), path.open("rb") as whole:
            digest = hashlib.file_digest(whole, "sha256").hexdigest()
        return as_text(f"This file is not listed: {error.cause}.", f"sha256 = {digest}") + "\n"
