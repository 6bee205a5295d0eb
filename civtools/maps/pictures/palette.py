"""The old location of `analysis.palette`, from which the editor still imports it."""

from civtools.analysis.palette import *  # noqa: F403
