"""Writing the folders of made-up games."""

from pathlib import Path

import civtools

SMALL = Path(__file__).parent / "small"


def write(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def both(shared, a=None, b=None):
    """Write the folders a and b, each with some files of its own."""
    return [write("a", shared | (a or {})), write("b", shared | (b or {}))]


def diff_of(old, new, suffix=".sav", **options):
    write(".", {f"a{suffix}": old, f"b{suffix}": new})
    found = civtools.diff(f"a{suffix}", f"b{suffix}", **options)
    checksums = {civtools.sync_checksum(f"{side}{suffix}", **options) for side in "ab"}
    assert found.equal == (len(checksums) == 1)
    return found


def texts_of(old, new, suffix=".sav", **options):
    return [change.text for change in diff_of(old, new, suffix, **options).changes]


def small_diff(case, **options):
    return civtools.diff(*sorted((SMALL / case).iterdir()), **options)
