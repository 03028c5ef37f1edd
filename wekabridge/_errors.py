"""The errors and the warning that every layer raises."""

from __future__ import annotations

import difflib
import inspect
import numbers
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

_PACKAGE = str(Path(__file__).parent)


class WekaBridgeError(Exception):
    """The base of all of wekabridge's errors.

    Attributes
    ----------
    java_trace : str
        If Java raised the cause, this is its stack trace. Otherwise it is empty.

    Examples
    --------
    >>> import wekabridge as wb
    >>> issubclass(wb.InputError, wb.WekaBridgeError)
    True
    """

    java_trace: str = ""


class InputError(WekaBridgeError, ValueError):
    """A file, scheme or argument cannot be used as given.

    It is also a ValueError. Its message says what is wrong.

    Examples
    --------
    >>> import wekabridge as wb
    >>> try:
    ...     wb.metrics.f_score(0.5, 0.5, n=0)
    ... except wb.InputError as error:
    ...     print(error)
    n must be above 0, not 0.
    """


class UnknownNameError(InputError):
    """A name that is not among the known ones."""


class HeapError(WekaBridgeError):
    """Java ran out of memory."""


class Malformed(Exception):
    """A fault in a piece of text. Its reader adds the file and the line number."""


class WekaBridgeWarning(UserWarning):
    """Something was changed, left out or guessed, and the result may depend on it.

    Examples
    --------
    >>> import wekabridge as wb
    >>> import warnings
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("error", wb.WekaBridgeWarning)  # stop rather than guess
    ...     data = wb.load("iris")
    """


def warn(message: str, category: type[Warning] = WekaBridgeWarning) -> None:
    """Issue a warning that points at the caller's own code."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def shown(value: object) -> str:
    """A value as a message quotes it."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(values: Iterable[object], most: int = 8) -> str:
    """The first few values, quoted."""
    items = list(values)
    rest = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(map(shown, items[:most])) + rest


def suggestion(mistyped: object, known: Iterable[object]) -> str:
    """A sentence with the known names nearest to a mistyped one, or nothing."""
    by_folded = {str(name).casefold(): name for name in known}
    near = difflib.get_close_matches(str(mistyped)[:200].casefold(), by_folded, n=3, cutoff=0.65)
    return f" Did you mean {' or '.join(shown(by_folded[name]) for name in near)}?" if near else ""


def unknown(what: str, mistyped: object, known: Iterable[object]) -> InputError:
    """The error for a name that is not among the known ones."""
    names = list(known)
    advice = suggestion(mistyped, names) or f" The choices are {listed(names, most=20)}."
    return UnknownNameError(f"There is no {what} {shown(mistyped)}.{advice}")


def whole_number(value: Any, name: str) -> int:
    if (
        isinstance(value, bool)
        or not isinstance(value, numbers.Integral)
        or abs(int(value)) >= 2**63
    ):
        raise InputError(f"{name} must be a whole number, not {value!r}.")
    return int(value)
