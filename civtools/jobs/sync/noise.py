"""`sync noise`: the rules under which two runs of the same game agree."""

from pathlib import Path
from typing import Unpack

from civtools.analysis.diff.save_state import register_saves
from civtools.common.errors import FileName
from civtools.desync.noise import Noise as Noise
from civtools.desync.noise import find_noise
from civtools.desync.options import CompareKeywords, CompareOptions, Ignored


def sync_noise(
    a: FileName, b: FileName, ignore: Ignored = (), **keywords: Unpack[CompareKeywords]
) -> Noise:
    """Find what differs between two runs that should agree, or two states, as ignore rules."""
    register_saves()
    options = CompareOptions.of_call(sync_noise, ignore, keywords)
    return find_noise(Path(a), Path(b), options)
