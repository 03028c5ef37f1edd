"""Pickling a value as its kind, its keys and the number of the format."""

from __future__ import annotations

import copy
import copyreg
from functools import cache
from typing import Any, TypeVar

from wekabridge._errors import InputError
from wekabridge._pickle_format import FORMAT, KINDS, build

_Class = TypeVar("_Class", bound=type)
_NUMBER = "_pickle_format"


def pickled(cls: _Class) -> _Class:
    """Pickle this class and its subclasses by their rows in ``KINDS``."""
    methods: dict[str, Any] = {"__reduce__": _reduce}
    if not issubclass(cls, tuple) and "__setstate__" not in vars(cls):
        methods["__setstate__"] = _set_state
    if any(row.left_out and row.path.endswith(f".{cls.__name__}") for row in KINDS.values()):
        methods |= {"__copy__": _copy, "__deepcopy__": _deep_copy}
    for name, method in methods.items():
        setattr(cls, name, method)
    return cls


def restore(kind: str, state: dict[str, Any] | None = None) -> Any:
    """Every pickle calls this by its path, so it must never move.

    A value that can be given its state later comes without it here, which allows for cycles.
    """
    if kind not in KINDS:
        raise _too_new(f"holds a {kind!r}, which this wekabridge does not know")
    if state is None:
        return object.__new__(KINDS[kind].cls)
    return build(kind, **_up_to_date(kind, state))


def reduced(kind: str, fields: dict[str, Any]) -> tuple[Any, ...]:
    """What ``__reduce__`` returns for a value that is built whole from its fields."""
    return restore, (kind, KINDS[kind].state_of(fields) | {_NUMBER: FORMAT})


def _reduce(self: Any) -> tuple[Any, ...]:
    cls, kind = type(self), _kind_of(type(self))
    if isinstance(self, tuple):
        return reduced(str(kind), self._asdict())  # type: ignore[attr-defined]
    state = self.__getstate__()
    if isinstance(state, dict):  # a user's subclass may have a state of any type
        state = (KINDS[kind].state_of(state) if kind else state) | {_NUMBER: FORMAT}
    if kind is None or cls is not KINDS[kind].cls:
        return copyreg.__newobj__, (cls,), state  # type: ignore[attr-defined]
    return restore, (kind,), state


def _set_state(self: Any, state: dict[str, Any]) -> None:
    kind = _kind_of(type(self))
    state = _up_to_date(kind, state)
    vars(self).update(KINDS[kind].fields_of(state) if kind else state)


def _up_to_date(kind: str | None, state: dict[str, Any]) -> dict[str, Any]:
    state = dict(state)
    number = state.pop(_NUMBER, 2)
    if number > FORMAT:
        raise _too_new(f"has format {number}, and this wekabridge reads {FORMAT}")
    if number == FORMAT or kind is None:
        return state
    from wekabridge._migrations.pickles import upgraded  # late, since it loads NumPy

    return upgraded(kind, number, state)


def _too_new(sign: str) -> InputError:
    return InputError(f"The pickle {sign}. A newer one wrote it, so upgrade wekabridge.")


def _kind_of(cls: type) -> str | None:
    """A user's subclass has the kind of the nearest class of ours."""
    for owner in cls.__mro__:
        if owner.__module__.startswith("wekabridge.") and (kind := _own_kind(owner)):
            return kind
    return None


@cache
def _own_kind(cls: type) -> str | None:
    named = (kind for kind, row in KINDS.items() if row.path.endswith(f".{cls.__name__}"))
    return next((kind for kind in named if KINDS[kind].cls is cls), None)


def _copy(self: Any) -> Any:
    """Unlike a pickle, a copy keeps the fields that are left out."""
    twin = object.__new__(type(self))
    vars(twin).update(vars(self))
    return twin


def _deep_copy(self: Any, memo: dict[int, Any]) -> Any:
    """The fields that are left out never change, so the copy shares them."""
    twin = memo[id(self)] = _copy(self)
    shared = KINDS[str(_kind_of(type(self)))].left_out
    vars(twin).update(copy.deepcopy({n: v for n, v in vars(self).items() if n not in shared}, memo))
    return twin
