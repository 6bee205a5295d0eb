"""The sample game that comes with the package."""

from importlib.resources import files

from civtools.model.save import Save


def demo() -> Save:
    """Open the sample game."""
    package = files("civsamples")
    sve, picture = (package / "DEMO.SVE").read_bytes(), (package / "DEMO.MAP").read_bytes()
    return Save.from_bytes(sve, picture)
