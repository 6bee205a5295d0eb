"""Inspect, patch, diff and replay saved games of Sid Meier's Civilization (1991)."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from civtools.common.errors import CivError as CivError
    from civtools.desync.diff.changes import Change as Change
    from civtools.desync.diff.changes import Diff as Diff
    from civtools.jobs.check.check import check as check
    from civtools.jobs.check.findings import Finding as Finding
    from civtools.jobs.diff.diff import diff as diff
    from civtools.jobs.edit.edit import free_slot as free_slot
    from civtools.jobs.edit.edit import recount as recount
    from civtools.jobs.edit.edit import redraw_view as redraw_view
    from civtools.jobs.edit.session import Edited as Edited
    from civtools.jobs.export.export import export_json as export_json
    from civtools.jobs.forecast import forecast as forecast
    from civtools.jobs.get import get as get
    from civtools.jobs.history import history as history
    from civtools.jobs.import_ import import_json as import_json
    from civtools.jobs.patch.patch import patch as patch
    from civtools.jobs.repair import repair as repair
    from civtools.jobs.replay.replay import Replay as Replay
    from civtools.jobs.replay.replay import replay as replay
    from civtools.jobs.sync import DesyncError as DesyncError
    from civtools.jobs.sync import SyncMonitor as SyncMonitor
    from civtools.model.loading import load as load
    from civtools.model.save import Save as Save

# Each is imported when it is first used, so that a command loads only what it needs.
_MODULES = {
    "jobs.check.check": ["check"],
    "jobs.check.findings": ["Finding"],
    "jobs.history": ["history"],
    "desync.diff.changes": ["Change", "Diff"],
    "jobs.diff.diff": ["diff"],
    "jobs.patch.patch": ["patch"],
    "jobs.edit.session": ["Edited"],
    "jobs.edit.edit": ["free_slot", "recount", "redraw_view"],
    "common.errors": ["CivError"],
    "jobs.export.export": ["export_json"],
    "jobs.import_": ["import_json"],
    "jobs.forecast": ["forecast"],
    "model.loading": ["load"],
    "model.save": ["Save"],
    "jobs.get": ["get"],
    "jobs.repair": ["repair"],
    "jobs.replay.replay": ["Replay", "replay"],
    "jobs.sync": ["DesyncError", "SyncMonitor"],
}


def __dir__() -> list[str]:
    return sorted(name for names in _MODULES.values() for name in names)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"civtools.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'civtools' has no attribute {name!r}")
