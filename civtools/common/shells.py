"""Quoting a command so that a shell passes each word on unchanged."""

import os
import re
import shlex
from subprocess import list2cmdline
from typing import Literal

Shell = Literal["powershell", "cmd", "bash"]
SHELL_NAMES: dict[Shell, str] = {
    "powershell": "PowerShell",
    "cmd": "Command Prompt",
    "bash": "bash or zsh",
}

_NEEDS_NO_QUOTES = re.compile(r"[\w./-][\w./=:-]*")
# PowerShell treats curly quotes as straight ones.
_SINGLE_QUOTES = re.compile("['\u2018-\u201b]")
_UNSAFE_IN_DOUBLE_QUOTES = re.compile(r'["\u201c-\u201e$`!%]|\\\\|\\$')
_SPECIAL_TO_CMD = re.compile(r'[()%!^"<>&|]')


def command_line(*words: object, shell: Shell | None = None) -> str:
    """Return a command to paste into a shell, by default this system's usual one."""
    if shell is None:
        shell = "powershell" if os.name == "nt" else "bash"
    return " ".join(_quoted(str(word), shell) for word in words)


def _quoted(word: str, shell: Shell) -> str:
    if _NEEDS_NO_QUOTES.fullmatch(word):
        return word
    if not _UNSAFE_IN_DOUBLE_QUOTES.search(word):
        # All shells read these quotes alike, so the command also works in a different one.
        return f'"{word}"'
    match shell:
        case "bash":
            return shlex.quote(word)
        case "powershell":
            return "'" + _SINGLE_QUOTES.sub(r"\g<0>\g<0>", word) + "'"
        case "cmd":
            return _SPECIAL_TO_CMD.sub(r"^\g<0>", list2cmdline([word]))
