"""The names from `analysis.palette` that the editor and the replay's map still import from here."""

from civtools.analysis.palette import *  # noqa: F403
