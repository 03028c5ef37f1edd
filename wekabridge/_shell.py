"""Quoting whatever we print for pasting."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
from collections.abc import Iterable


def typed(words: Iterable[str], *, posix: bool = False) -> str:
    """Words of a command, quoted for the shell that they will be pasted into.

    ``posix`` is for a script that says which shell it needs.
    """
    return shlex.join(words) if posix or os.name != "nt" else " ".join(map(_for_windows, words))


def _for_windows(word: str) -> str:
    quoted = subprocess.list2cmdline([word])
    if quoted.startswith('"') or not re.search(r"[&|<>^();,'`{}]", word):
        return quoted
    # That function leaves bare what only a shell acts on.
    return '"' + re.sub(r"(\\+)$", r"\1\1", quoted) + '"'


def as_argument(path: str) -> str:
    """A file's name, written so that it is not taken for an option."""
    return f"./{path}" if path.startswith("-") else path
