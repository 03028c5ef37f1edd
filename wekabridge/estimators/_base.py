"""What all Weka estimators share: parameters that describe a scheme until ``fit``."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state

from wekabridge._errors import InputError, listed, unknown, whole_number
from wekabridge._pickling import pickled
from wekabridge._types import DataLike, Options
from wekabridge.data import class_attribute, has_numeric_class, label_text
from wekabridge.estimators._parts import KnowsClasses
from wekabridge.io import load
from wekabridge.jvm import Scheme, SchemeKind, as_text, build, command_line, parse
from wekabridge.schemes import (
    TrainingRows,
    depends_on_class_order,
    prepare,
    reads_text,
    with_checked_costs,
)

#: The estimator that stands for a member given as text. Filled in as those classes are defined.
FROM_TEXT: dict[SchemeKind, type[WekaEstimator]] = {}


@pickled
class WekaEstimator(KnowsClasses, BaseEstimator):
    """Subclasses say in ``_describe`` which scheme their named parameters stand for."""

    _kind: ClassVar[SchemeKind]
    #: Parameters that hold one member, or a list of them, and what kind each member is.
    _member: ClassVar[dict[str, SchemeKind]] = {}
    _member_lists: ClassVar[dict[str, SchemeKind]] = {}

    options: Options | None
    classes: Any

    def _describe(self, rows: TrainingRows) -> Scheme:
        raise NotImplementedError

    def _scheme(self, rows: TrainingRows) -> Scheme:
        if self.classes is not None and rows.data is not None:
            own, given = tuple(map(label_text, self.classes)), class_attribute(rows.data).labels
            if own != given:
                raise InputError(
                    f"classes is {listed(own)}, but the data declares {listed(given)}."
                )
        scheme = self._describe(rows)
        if isinstance(self.options, list | tuple):
            scheme = scheme.with_arguments([str(as_text(word)) for word in self.options])
        elif isinstance(self.options, dict):
            for path, value in sorted(self.options.items(), key=lambda o: o[0].count("__")):
                scheme = scheme.with_option(path, value)
        elif self.options:
            raise InputError(
                "options must be a dict such as {'C': 0.1} or a list such as ['-C', '0.1'], not "
                f"{self.options!r}."
            )
        return checked_against(scheme, rows) if self._has_cost_option() else scheme

    def _has_cost_option(self) -> bool:
        return any("cost" in str(path) for path in self.options or {})

    def command_line(self, data: DataLike | None = None) -> str:
        """Give the scheme as Weka's command line, with every option spelled out.

        After ``fit``, and without ``data``, it is the command line that ran.

        Parameters
        ----------
        data : Dataset, or anything that :func:`wekabridge.load` takes, optional
            The training rows. Before ``fit``, they are needed for settings that depend on the
            classes, such as costs by label.

        Returns
        -------
        str
            The scheme's Java class and its options.
        """
        if data is None and hasattr(self, "_command_line"):
            return str(self._command_line)
        rows = TrainingRows(None if data is None else load(data))
        is_trained = data is not None and self._kind == "classifier"
        scheme = prepare(self._scheme, rows).scheme if is_trained else self._scheme(rows)
        return command_line(build(scheme))

    def _members(self, parameter: str) -> list[WekaEstimator]:
        """The estimators in a parameter, text included."""
        given = getattr(self, parameter)
        if parameter in self._member:
            return [_as_estimator(given, self._member[parameter])]
        kind = self._member_lists[parameter]
        return [_as_estimator(member, kind) for _, member in named(given)]

    def _parts(self) -> Iterator[WekaEstimator]:
        """Itself and its members at any depth, but for the samplers that run in Python."""
        yield self
        for parameter, kind in (self._member | self._member_lists).items():
            given = getattr(self, parameter)
            for _, member in [("", given)] if parameter in self._member else named(given):
                if not is_python_sampler(member):
                    yield from _as_estimator(member, kind)._parts()

    def _with_fixed_seeds(self) -> Self:
        """Make every fit alike: None becomes 1, and a RandomState draws once."""
        for part in self._parts():
            if hasattr(part, "random_state"):
                part.random_state = 1 if part.random_state is None else seed_from(part.random_state)
        return self

    def _declared_classes(self) -> list[Any] | None:
        return next((list(p.classes) for p in self._parts() if p.classes is not None), None)

    def _reads_text(self) -> bool:
        return any(reads_text(scheme) for scheme in written_schemes(self))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Get the parameters of this estimator.

        Parameters
        ----------
        deep : bool, default=True
            Also give the parameters of its members, single Weka options as ``options__C``, and the
            members of a list as ``filters__0``.

        Returns
        -------
        dict
            The value of each parameter, by its name.
        """
        params: dict[str, Any] = super().get_params(deep)
        if deep and isinstance(self.options, dict):
            params |= {f"options__{path}": value for path, value in self.options.items()}
        for parameter in self._member_lists if deep else ():
            for name, member in named(params[parameter]):
                params[f"{parameter}__{name}"] = member
                if isinstance(member, BaseEstimator):
                    params |= {
                        f"{parameter}__{name}__{k}": v for k, v in member.get_params().items()
                    }
        return params

    def set_params(self, **params: Any) -> Self:
        """Set parameters at any depth, such as ``estimators__0__options__C=0.1``.

        A member given as text becomes an estimator once one of its parameters is set.

        Parameters
        ----------
        **params : dict
            The new values, by the names that ``get_params`` uses. ``options__`` may be followed by
            any of the scheme's Weka options.

        Returns
        -------
        estimator
            The estimator itself.
        """
        for key in sorted(params, key=lambda key: key.count("__")):
            head, _, rest = key.partition("__")
            if head == "options" and rest:
                if isinstance(self.options, list | tuple):
                    raise InputError(f"To set {key}, give options as a dict, such as {{'C': 0.1}}.")
                self.options = {**(self.options or {}), rest: params[key]}
            elif head in self._member_lists and rest:
                self._set_in_list(head, rest, params[key])
            elif head in self._member and rest:
                setattr(self, head, self._members(head)[0].set_params(**{rest: params[key]}))
            elif head in self._get_param_names():
                super().set_params(**{key: params[key]})
            else:
                raise unknown(
                    f"parameter of {type(self).__name__} called", head, self._get_param_names()
                )
        return self

    def _set_in_list(self, parameter: str, path: str, value: Any) -> None:
        name, _, rest = path.partition("__")
        given = getattr(self, parameter)
        members = list(given) if isinstance(given, list | tuple) else [given]
        names = [known for known, _ in named(members)]
        positions = {str(i): i for i in range(len(names))} | {n: i for i, n in enumerate(names)}
        if name not in positions:
            raise unknown(f"member of {parameter} called", name, names)
        at = positions[name]
        if rest:
            # A copy, since the same estimator may stand in the list twice.
            member = named(members)[at][1]
            if not is_python_sampler(member):
                member = _as_estimator(member, self._member_lists[parameter])
            value = copy.deepcopy(member).set_params(**{rest: value})
        members[at] = (names[at], value) if isinstance(members[at], tuple) else value
        setattr(self, parameter, members)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        tags.input_tags.categorical = tags.input_tags.string = True
        return tags


def named(members: Any) -> list[tuple[str, Any]]:
    """Members with their names: their own if given as (name, member), or else their positions."""
    listed_members = members if isinstance(members, list | tuple) else [members]
    return [
        m if isinstance(m, tuple) and len(m) == 2 else (str(i), m)
        for i, m in enumerate(listed_members)
    ]


def is_python_sampler(member: Any) -> bool:
    """An object with ``fit_resample`` that is not ours, or a function from X and y to X and y."""
    is_sampler = hasattr(member, "fit_resample") or callable(member)
    return (
        is_sampler
        and not isinstance(member, WekaEstimator | type)
        and not hasattr(member, "jobject")
    )


def _as_estimator(member: Any, kind: SchemeKind) -> WekaEstimator:
    if isinstance(member := as_text(member), str):
        return FROM_TEXT[kind](member)
    if not isinstance(member, WekaEstimator) or member._kind != kind:
        raise InputError(
            f"Expected a Weka {kind}, as text or as one of wekabridge's estimators, not "
            f"{member!r}. Only Weka's own schemes can run inside Weka."
        )
    return member


def checked_against(scheme: Scheme, rows: TrainingRows) -> Scheme:
    """Check the parts of a written scheme that refer to classes by position."""
    if depends_on_class_order(scheme):
        rows.require_declared_order("A cost matrix or class number in a scheme")
    has_labels = rows.data is not None and not has_numeric_class(rows.data)
    return with_checked_costs(scheme, rows.classes if has_labels else None)


def seed_from(random_state: Any) -> int:
    """A whole number is Weka's seed itself. None or a RandomState draws one."""
    if isinstance(random_state, int | np.integer):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))


def written_schemes(estimator: WekaEstimator) -> list[Scheme]:
    """The schemes that it holds as text, at any depth."""
    return [parse(p.scheme, p._kind) for p in estimator._parts() if hasattr(p, "scheme")]


def with_parameters(scheme: Scheme, estimator: WekaEstimator, flags: Mapping[str, str]) -> Scheme:
    """Set the flag of each parameter. Each is a count, but for a ratio, which is at most 1."""
    for parameter, flag in flags.items():
        value = getattr(estimator, parameter)
        if parameter != "ratio" and whole_number(value, parameter) < 1:
            raise InputError(f"{parameter} must be at least 1, not {value}.")
        if parameter == "ratio" and not (isinstance(value, int | float) and 0 < value <= 1):
            raise InputError(f"ratio must be above 0 and at most 1, not {value!r}.")
        scheme = scheme.with_option(flag, value)
    return scheme
