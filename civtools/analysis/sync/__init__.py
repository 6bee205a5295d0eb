"""The `sync` commands: the desync finder, with Civilization's saves as one more format."""

from civtools.analysis.diff.save_state import register_saves

register_saves()
