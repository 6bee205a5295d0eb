"""Converting a file to JSON or text with the user's own command."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.files import os_errors, require_within


def _split_command(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if os.name == "nt":
        # There, a backslash is part of a path.
        lexer.escape = ""
    try:
        return list(lexer) or [""]
    except ValueError as error:
        raise CivError(f"the decoding command cannot be read: {error}", "bad-argument") from None


def decode(command: str, path: Path) -> bytes:
    """Run the command, with no shell. The file is its input, and `{}` the file's path."""
    words = [word.replace("{}", str(path.absolute())) for word in _split_command(command)]
    with os_errors(path, "read it"), tempfile.TemporaryFile() as output, path.open("rb") as source:
        try:
            done = subprocess.run(
                words,
                stdin=source,
                stdout=output,
                stderr=subprocess.PIPE,
                timeout=limits.DECODING_SECONDS,
            )
        except subprocess.TimeoutExpired:
            cause = f"decoding it took more than {limits.DECODING_SECONDS} seconds"
            raise CivError(cause, "too-large") from None
        except OSError as error:
            cause = f"{words[0]!r} cannot be run: {error.strerror}"
            raise CivError(cause, "bad-argument") from None
        size = os.fstat(output.fileno()).st_size
        # Two files that both decode to nothing would pass for equal.
        if done.returncode != 0 or size == 0:
            said = done.stderr.decode(errors="replace").strip()[-300:] or "it printed nothing"
            raise CivError(f"decoding it ended with status {done.returncode}: {said}", "bad-format")
        require_within(size, limits.BINARY_STATE_BYTES)
        output.seek(0)
        return output.read()
