"""Remedies over bases: which schemes a comparison runs, and what each is called."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from wekabridge._errors import InputError, shown, unknown
from wekabridge.evaluation import WekaLearner, as_learner, name_of
from wekabridge.schemes import (
    REMEDIES,
    STANDARD_REMEDIES,
    Problem,
    find_remedy,
    remedy_named,
    remedy_recipe,
)


class Role(NamedTuple):
    """What a scheme is among remedies and bases. Pickles of a Comparison hold this class."""

    remedy: str
    base: str


@dataclass(frozen=True)
class Pairing:
    role: Role
    base: Any
    #: A name from the table of remedies, or a sampler.
    remedy: Any

    def model(self, positive: int, costs: Any) -> Any:
        base = as_learner(self.base, costs)
        if not isinstance(base, WekaLearner):
            raise InputError("The remedies run inside Weka, so their base must be a Weka scheme.")
        if isinstance(self.remedy, str):
            return WekaLearner(remedy_recipe(self.remedy, Problem(base.recipe, positive, costs)))
        from wekabridge.estimators import FilteredClassifier

        return FilteredClassifier(self.base, [self.remedy])


def pairings(remedies: Any, base: Any) -> dict[str, Pairing]:
    """With several bases, each name ends in its base, as in "SMOTE (J48)"."""
    bases, named = named_models(base), _named_remedies(remedies)
    return {
        name if len(bases) == 1 else f"{name} ({base_name})": Pairing(
            Role(name, base_name), model, remedy
        )
        for base_name, model in bases.items()
        for name, remedy in named.items()
    }


def _named_remedies(remedies: Any) -> dict[str, Any]:
    if isinstance(remedies, Mapping):
        return {str(name): _remedy(remedy) for name, remedy in remedies.items()}
    given = list(STANDARD_REMEDIES) if remedies is None else remedies
    chosen: list[Any] = []
    for remedy in given if isinstance(given, list | tuple) else [given]:
        is_all = isinstance(remedy, str) and remedy.casefold() == "all"
        chosen += [r for r in (REMEDIES if is_all else [_remedy(remedy)]) if r not in chosen]
    if not chosen:
        raise InputError("There is no remedy to compare. Leave them out for the standard ones.")
    return distinctly_named([(getattr(r, "__name__", None) or name_of(r), r) for r in chosen])


def _remedy(given: Any) -> Any:
    if isinstance(given, str):
        return remedy_named(given)
    if isinstance(given, type) or not (hasattr(given, "fit_resample") or callable(given)):
        raise InputError(
            f"A remedy is a name or a sampler object, not {shown(given)}. Give a classifier "
            "among the models."
        )
    return given


def named_models(models: Any) -> dict[str, Any]:
    if isinstance(models, Mapping):
        named = [(str(name), model) for name, model in models.items()]
    else:
        named = [
            (name_of(m), m) for m in (models if isinstance(models, list | tuple) else [models])
        ]
    if not named:
        raise InputError(
            "There is no model to compare. Leave models out for the standard remedies."
        )
    return distinctly_named(named)


def distinctly_named(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for name, item in pairs:
        numbered = (f"{name} ({number})" for number in range(2, len(pairs) + 2))
        named[name if name not in named else next(n for n in numbered if n not in named)] = item
    return named


def check_baseline(
    baseline: str | None, paired: Mapping[str, Pairing], models: Iterable[str]
) -> None:
    names = dict.fromkeys([*paired, *(pairing.role.remedy for pairing in paired.values()), *models])
    if baseline is not None and baseline not in names and find_remedy(baseline) not in names:
        raise unknown("scheme", baseline, names)
