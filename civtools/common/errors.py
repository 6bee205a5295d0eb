"""What can go wrong, as data: a code, the file and the path concerned, and a cause in words.

No cause names a flag or a command. Each front end adds its own advice, by the code or the subcode.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

# Programs rely on these: never rename one. docs/library.md tells what each means.
Code = Literal[
    "bad-argument",
    "bad-format",
    "bad-journal",
    "bad-name",
    "bad-peer",
    "bad-source",
    "bad-syntax",
    "bad-value",
    "changed",
    "cut-off",
    "damaged-save",
    "desync",
    "exists",
    "foreign-city",
    "ignores-differ",
    "impossible",
    "incomplete",
    "io-error",
    "is-backup",
    "missing-map",
    "needs-secret",
    "no-such-file",
    "no-tick",
    "one-state",
    "out-of-range",
    "several-games",
    "stale-counters",
    "tick-recorded",
    "too-large",
    "unknown-name",
    "which-backup",
    "which-tick",
    "would-damage",
]
FileName = str | os.PathLike[str]


class CivError(Exception):
    """An error of civtools: something could not be done.

    `code` tells the kind of failure. `file` and `path` tell where it lies, as far as it has a
    place: `path` is one within a save, an export or a state. `subcode` narrows the code for advice.
    """

    code: Code = "impossible"

    def __init__(
        self,
        cause: str,
        code: Code | None = None,
        *,
        file: FileName | None = None,
        path: str | None = None,
        subcode: str = "",
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.code = code or self.code
        self.file = _as_text(file)
        self.path = path
        self.subcode = subcode

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.path, self.cause) if part)

    def __reduce__(self) -> tuple[Any, ...]:
        # By default, pickle calls the class with `args`, which not every subclass takes.
        return _without_init, (type(self), self.args), self.__dict__

    def to_json(self) -> dict[str, Any]:
        """Give the error as JSON data."""
        return {"code": self.code, "file": self.file, "path": self.path, "message": self.cause}


def _as_text(file: FileName | None) -> str | None:
    if file is None:
        return None
    return os.fspath(file)


def _without_init(kind: type[CivError], args: tuple[Any, ...]) -> CivError:
    return kind.__new__(kind, *args)


class UnknownNameError(CivError, LookupError):
    """A name or path matches nothing, or more than one thing."""

    code: Code = "unknown-name"


class OutOfRangeError(CivError, IndexError):
    """An index, position or link leads nowhere. In the rules, that means a damaged save."""

    code: Code = "out-of-range"


class MissingMapError(CivError):
    """The work needs the MAP, and the save came without one."""

    code: Code = "missing-map"


@contextmanager
def error_context(
    file: FileName | None = None, *, path: str | None = None, detail: str = ""
) -> Iterator[None]:
    """Give the errors of a block the file and path that they lack, and a detail such as a line."""
    try:
        yield
    except CivError as error:
        if error.file is None:
            error.file = _as_text(file)
            error.path = error.path or path
            if detail:
                error.cause = f"{detail}: {error.cause}"
        raise


@contextmanager
def refusing_damage() -> Iterator[None]:
    """Report a link that leads the rules nowhere as what it is: damage in the save."""
    try:
        yield
    except OutOfRangeError as error:
        raise CivError(f"the save is damaged: {error}", "damaged-save") from None
