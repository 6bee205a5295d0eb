from collections.abc import Iterator
from contextlib import contextmanager

from civformats.errors import CivError, FormatError

__all__ = [
    "CivError",
    "FormatError",
    "MissingMapError",
    "OutOfRangeError",
    "UnknownNameError",
    "concerning",
]


class UnknownNameError(CivError, LookupError):
    """A name or path matches nothing, or more than one thing."""


class OutOfRangeError(CivError, IndexError):
    """An index, position or link leads nowhere. In the rules, that means a damaged save."""


class MissingMapError(CivError):
    """The work needs the MAP, and the save came without one."""


@contextmanager
def concerning(subject: object) -> Iterator[None]:
    """Put the file or path in question in front of an error's message."""
    try:
        yield
    except CivError as error:
        if not str(error).startswith(f"{subject}:"):
            error.args = (f"{subject}: {error}",)
        raise
