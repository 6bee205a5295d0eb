"""Inspect, patch, diff and replay saved games of Sid Meier's Civilization (1991).

Each command is a function of the same name. `__init__.pyi` lists the exports, and each is imported
on first use, so that a command loads only what it needs.
"""

from collections.abc import Callable
from functools import cache


@cache
def _loader() -> tuple[Callable[[str], object], Callable[[], list[str]], list[str]]:
    import lazy_loader

    return lazy_loader.attach_stub(__name__, __file__)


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
    return import_export(name)
