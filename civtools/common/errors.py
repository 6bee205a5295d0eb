"""Errors as data: a code, the file and path concerned, and a cause in words.

A cause never names a flag or a command. Each front end adds its own advice, based on the code or
the subcode.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

# Programs rely on these codes, so never rename one. They are listed in docs/reference/library.md.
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
# The subcode of an error about a civ, city or unit that another save may well have.
MISSING = "missing"


class CivError(Exception):
    """The base class of all civtools errors.

    `code` is the kind of failure. `file` and `path` are its location, if it has one; `path` is a
    path within a save, an export or a state. `subcode` refines the code, for choosing advice.
    `hint` says what to do next. `cause` ends with it, and the command line gives it its own line.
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
        hint: str = "",
    ) -> None:
        self.hint = hint
        self.cause = f"{cause}; {hint}" if hint else cause
        super().__init__(self.cause)
        self.code = code or self.code
        self.file = _as_text(file)
        self.path = path
        self.subcode = subcode

    @property
    def problem(self) -> str:
        """The cause without the hint."""
        return self.cause.removesuffix(f"; {self.hint}")

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.path, self.cause) if part)

    def __reduce__(self) -> tuple[Any, ...]:
        # By default, pickle calls the class with `args`, which not every subclass accepts.
        return _without_init, (type(self), self.args), self.__dict__

    def to_json(self) -> dict[str, Any]:
        """Return the error as JSON data."""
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
    """An index, position or link is out of range. In the rules, this means a damaged save."""

    code: Code = "out-of-range"


class MissingMapError(CivError):
    """The operation needs the MAP, and the save does not have one."""

    code: Code = "missing-map"


@contextmanager
def error_context(
    file: FileName | None = None, *, path: str | None = None, detail: str = ""
) -> Iterator[None]:
    """Add a file, a path and a detail such as a line number to errors that have no file yet."""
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
def damage_errors() -> Iterator[None]:
    """Report an out-of-range link that the rules encounter as damage in the save."""
    try:
        yield
    except OutOfRangeError as error:
        raise CivError(f"the save is damaged: {error}", "damaged-save") from None
