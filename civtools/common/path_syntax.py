"""The path syntax: steps joined by dots, with `*` as a wildcard."""

import re
from urllib.parse import unquote

from civtools.common.errors import UnknownNameError

ALL = "*"
ROOT = "."
_EMPTY_KEY = "%"
_SPECIAL = re.compile(r"[^A-Za-z0-9_,@+-]")
_BRACKETED_INDEX = re.compile(r"\[(\d+|\*)\]")


def split_path(path: str) -> tuple[str, ...]:
    """Split a path into its steps. `a.b[3]` is read as `a.b.3`. Steps stay escaped."""
    if path.strip() == ROOT:
        return ()
    steps = _BRACKETED_INDEX.sub(r".\1", path.strip()).split(".")
    if path.strip().startswith("["):
        del steps[0]
    if not steps or not all(steps):
        raise UnknownNameError(f"{path[:80]!r} is not a valid path: it has an empty step")
    return tuple(steps)


def join_path(*steps: str) -> str:
    """Join steps into a path, skipping empty ones. With no steps, return the root."""
    return ".".join(step for step in steps if step) or ROOT


def escape(key: str) -> str:
    """Return any text as one step, with %XX for characters that a path or shell would misread."""
    return _SPECIAL.sub(_percent_encode, key) or _EMPTY_KEY


def _percent_encode(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode(errors="surrogatepass"))


def unescape(step: str) -> str:
    """Return the text that `escape` encoded as a step."""
    if step == _EMPTY_KEY:
        return ""
    try:
        return unquote(step, errors="surrogatepass")
    except UnicodeError:
        raise UnknownNameError(f"{step[:80]!r} has an invalid % escape") from None
