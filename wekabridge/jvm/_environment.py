"""Keeping the environment from ending Python, as Java does if it cannot start."""

from __future__ import annotations

import locale
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from wekabridge._errors import WekaBridgeError

#: Java reads the first before our flags, and would let the second override them.
_OF_OPTIONS = ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS")
_OURS = ("WEKABRIDGE_HEAP", "WEKABRIDGE_JAVA_HOME")
_TRIAL_SECONDS = 60


def users_options() -> str:
    return " ".join(os.environ.get(name, "") for name in _OF_OPTIONS).strip()


def collector_flags() -> list[str]:
    """Java refuses to have two collectors, so ours gives way."""
    return [] if re.search(r"-XX:[+-]Use\w+GC\b", users_options()) else ["-XX:+UseParallelGC"]


@contextmanager
def environment_for_java() -> Iterator[None]:
    """The user's options come before ours, and Java reads the names of files as Python does."""
    changes = {
        "JAVA_TOOL_OPTIONS": users_options(),
        "_JAVA_OPTIONS": "",
        "JDK_JAVA_OPTIONS": "",  # only the trial would read them
    }
    if sys.platform == "linux" and sys.getfilesystemencoding() == "utf-8":
        if locale.getencoding().lower() not in ("utf-8", "utf8"):
            changes["LC_ALL"] = "C.UTF-8"
    before = {name: os.environ.get(name) for name in changes}
    _set({name: value or None for name, value in changes.items()})
    try:
        yield
    finally:
        _set(before)


def _set(variables: dict[str, str | None]) -> None:
    for name, value in variables.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def check_java_starts(library: str, flags: Sequence[str]) -> None:
    """If anything is unusual, try in another process, where a failure does no harm."""
    settings = [name for name in (*_OF_OPTIONS, *_OURS) if os.environ.get(name)]
    if not (settings or _has_memory_limit() or not library.isascii()):
        return
    program = Path(library).parents[2] / "bin" / ("java.exe" if os.name == "nt" else "java")
    try:
        with environment_for_java():
            trial = subprocess.run(
                [program, *flags, "-version"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=_TRIAL_SECONDS,
                check=False,
            )
        said = trial.stdout.decode(errors="replace")
        if not trial.returncode and "Runtime Environment" in said:
            return
    except subprocess.TimeoutExpired:
        said = f"It was still waiting after {_TRIAL_SECONDS} seconds."
    except OSError:  # a runtime need not have the program
        return
    lines = [line for line in said.splitlines() if not line.startswith("Picked up")]
    causes = " and ".join(settings) or "the locale and the limit on memory"
    raise WekaBridgeError(f"Java cannot start. Check {causes}. Java says: {' '.join(lines[:3])}")


def _has_memory_limit() -> bool:
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY
