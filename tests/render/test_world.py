"""The data that the viewer is sent has the same keys in Python and in JavaScript."""

import re
from importlib.resources import files
from typing import is_typeddict

from civtools.render.viewer import types


def keys_in_python():
    """Give each type's keys. An optional one is in brackets, as JSDoc writes it."""
    keys = {}
    for name, declared in vars(types).items():
        # Style is only the base of the shapes.
        if is_typeddict(declared) and declared is not types.Style:
            optional = {f"[{key}]" for key in declared.__optional_keys__}
            keys[name] = declared.__required_keys__ | optional
    return keys


def keys_in_javascript():
    source = (files("civtools.render.viewer") / "types.js").read_text("utf-8")
    keys = {}
    for name, body in re.findall(r"@typedef \{object\} (\w+)(.*?)\*/", source, re.DOTALL):
        keys[name] = set(re.findall(r"@property \{.*\} (\S+)", body))
    return keys


def test_both_sides_declare_the_same_keys():
    assert {"World", "Civ", "City", "Unit", "Ground", "MapKey"} <= keys_in_python().keys()
    assert keys_in_javascript() == keys_in_python()
