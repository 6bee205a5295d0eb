"""Inspect, patch, diff and replay saved games of Sid Meier's Civilization (1991).

Each command is a function of the same name. `__init__.pyi` lists the exports, and each is imported
on first use, so that a command loads only what it needs. An exported function checks the types of
its arguments; the command line calls the modules directly and skips that.
"""

from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

# `Save` checks its own methods. Most other exported classes are results and records.
_CHECKED_CONSTRUCTORS = ("SyncMonitor",)


@cache
def _loader() -> tuple[Callable[[str], object], Callable[[], list[str]], list[str]]:
    import lazy_loader

    return lazy_loader.attach_stub(__name__, __file__)


def _checked(function: Callable[..., object]) -> Callable[..., object]:
    from civtools.common.arguments import checked

    return checked(function)


def __dir__() -> list[str]:
    _, list_exports, _ = _loader()
    return list_exports()


def __getattr__(name: str) -> object:
    if name == "__all__":
        # A star import omits the names that would hide Python's own, or a script's.
        return [each for each in __dir__() if each not in ("hex", "map", "main", "types")]
    if name == "__version__":
        from importlib.metadata import version

        return version("civtools")
    import_export, _, _ = _loader()
    export: Any = import_export(name)
    if isinstance(export, FunctionType):
        export = _checked(export)
        # pickle finds a function by its module and name, and must find the wrapper.
        export.__module__ = __name__
    elif name in _CHECKED_CONSTRUCTORS:
        export.__init__ = _checked(export.__init__)
    globals()[name] = export
    return export
