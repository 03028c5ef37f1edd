"""The command line: arguments in, one library call, output out."""

from __future__ import annotations

import importlib
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

from wekabridge._errors import InputError, WekaBridgeError, WekaBridgeWarning, suggestion
from wekabridge._version import __version__
from wekabridge.cli._printing import tell

#: Each command is the function of its name in one of these modules.
_COMMANDS = {
    "compare": "_experiments",
    "evaluate": "_experiments",
    "sweep": "_experiments",
    "crosscheck": "_validation",
    "replay": "_validation",
    "profile": "_data",
    "convert": "_data",
    "resample": "_data",
    "train": "_models",
    "predict": "_models",
    "schemes": "_models",
    "demo": "_demo",
    "doctor": "_setup",
    "plugin": "_setup",
}


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run a command, and exit with 0, 1 (a check or run failed), 2 (bad input) or 130 (Ctrl-C)."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            _show_warnings_plainly()
            _run(words)
    except WekaBridgeError as error:
        tell(f"error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(0)


def _run(words: list[str]) -> None:
    if words == ["--version"]:
        print(f"wekabridge {__version__}")
        return
    if words and not words[0].startswith("-") and words[0] not in _COMMANDS:
        advice = suggestion(words[0], _COMMANDS) or " `wekabridge --help` lists them."
        raise InputError(f"There is no command {words[0]!r}.{advice}")
    import typer

    from wekabridge.cli._options import invocation

    invocation[:] = words
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback(help="Weka from Python for imbalanced data, with every figure cross-checked.")(
        lambda: None
    )
    # Preparing a command takes time, so only the one that is asked for is prepared.
    for name in words[:1] if words and words[0] in _COMMANDS else _COMMANDS:
        app.command()(getattr(importlib.import_module(f"wekabridge.cli.{_COMMANDS[name]}"), name))
    app(words, prog_name="wekabridge")


def _show_warnings_plainly() -> None:
    shown: set[str] = set()

    def show(message: Warning | str, *_: Any, **__: Any) -> None:
        if str(message) not in shown:
            shown.add(str(message))
            tell(f"warning: {message}")

    warnings.simplefilter("always", WekaBridgeWarning)
    warnings.showwarning = show
