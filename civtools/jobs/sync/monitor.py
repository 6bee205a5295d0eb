"""The monitor for a game in Python, from where saves are a state format too."""

from civtools.desync.monitor import DesyncError, SyncMonitor

__all__ = ["DesyncError", "SyncMonitor"]
