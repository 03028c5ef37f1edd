"""The command line: arguments in, one library call, output out."""

from __future__ import annotations

import importlib
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

import click

from wekabridge._errors import InputError, WekaBridgeError, WekaBridgeWarning, suggestion
from wekabridge._version import __version__
from wekabridge.cli._printing import tell
from wekabridge.cli._short_jobs import take_over_process
from wekabridge.cli._streams import guarded_streams

#: Each command is the function of its name in one of these modules.
_COMMANDS = {
    "compare": "_compare",
    "choose": "_decisions",
    "evaluate": "_experiments",
    "sweep": "_experiments",
    "learning-curve": "_learning_curve",
    "study": "_compare",
    "crosscheck": "_validation",
    "replay": "_validation",
    "profile": "_data",
    "convert": "_data",
    "filter": "_preprocessing",
    "resample": "_preprocessing",
    "select": "_preprocessing",
    "cluster": "_cluster",
    "train": "_models",
    "predict": "_models",
    "assess": "_in_use",
    "card": "_in_use",
    "explain": "_decisions",
    "schemes": "_catalogue",
    "demo": "_demo",
    "doctor": "_setup",
    "plugin": "_setup",
}


class _LazyGroup(click.Group):
    """Imports only the command that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _COMMANDS:
            advice = suggestion(cmd_name, _COMMANDS) or " `wekabridge --help` lists them."
            raise InputError(f"There is no command {cmd_name!r}.{advice}")
        module = importlib.import_module(f"wekabridge.cli.{_COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command


@click.group(cls=_LazyGroup, context_settings={"show_default": True, "max_content_width": 100})
@click.version_option(__version__, message="wekabridge %(version)s")
def _root() -> None:
    """Run Weka on imbalanced data, and cross-check its metrics."""


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run a command, and exit with 0, 1 (a check or run failed), 2 (bad input) or 130 (Ctrl-C)."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    if arguments is None:
        take_over_process()
    with guarded_streams() as output:
        code = _run(words)
        output.flush()
        if output.failure:
            tell(f"error: Cannot write to standard output: {output.failure}.")
    sys.exit(code or (1 if output.failure else 0))


def _run(words: list[str]) -> int | str | None:
    try:
        with warnings.catch_warnings():
            _show_warnings_plainly()
            with _root.make_context("wekabridge", list(words), obj=words) as context:
                _root.invoke(context)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except SystemExit as stop:
        return stop.code
    except click.ClickException as error:
        error.show()
        return 2
    except WekaBridgeError as error:
        tell(f"error: {error}")
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 130
    return 0


def _show_warnings_plainly() -> None:
    shown: set[str] = set()

    def show(message: Warning | str, *_: Any, **__: Any) -> None:
        if str(message) not in shown:
            shown.add(str(message))
            tell(f"warning: {message}")

    warnings.simplefilter("always", WekaBridgeWarning)
    warnings.showwarning = show
