"""Quoting whatever we print for pasting."""

from __future__ import annotations

import os
import shlex
import subprocess
from collections.abc import Iterable


def typed(words: Iterable[str]) -> str:
    """Words of a command, quoted for the shell that they will be pasted into."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
