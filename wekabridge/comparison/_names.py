"""The schemes of a comparison: what each is called, and what it is tested against."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from wekabridge._errors import InputError, listed, shown, unknown
from wekabridge._pickling import pickled
from wekabridge.evaluation import Learner, Task, learner_for, name_of, remedy_learner
from wekabridge.schemes import BASELINE, REMEDIES, STANDARD_REMEDIES, find_remedy, remedy_named


@pickled
class Role(NamedTuple):
    """The names of a scheme's remedy and of its base."""

    remedy: str
    base: str


class Pairing(NamedTuple):
    role: Role
    base: Any
    #: A name from the table of remedies, or a sampler.
    remedy: Any

    def learner(self, task: Task) -> Learner:
        if isinstance(self.remedy, str):
            return remedy_learner(self.remedy, self.base, task)
        from wekabridge.estimators import FilteredClassifier

        remedy_learner(BASELINE, self.base, task)  # which refuses a base that is not Weka's
        return learner_for(task, FilteredClassifier(self.base, [self.remedy]))


def named_schemes(models: Any, remedies: Any, base: Any) -> dict[str, Any]:
    """What the arguments of ``compare`` ask for: remedies, each as a Pairing, and then models."""
    if getattr(models, "ndim", 0):
        raise InputError("Give X and y as one data set: Dataset.from_arrays(X, y).")
    if models is None:
        return pairings(remedies, base)
    if remedies is None and base not in ("J48", ["J48"]):
        raise InputError("A base is for the standard remedies, so it cannot go with other schemes.")
    named, paired = named_models(models), {} if remedies is None else pairings(remedies, base)
    if taken := named.keys() & paired.keys():
        raise InputError(f"{listed(taken)} names both a remedy and a model. Rename the model.")
    return paired | named


def roles_of(schemes: Mapping[str, Any]) -> dict[str, Role]:
    return {name: each.role for name, each in schemes.items() if isinstance(each, Pairing)}


def baselines_of(
    schemes: Sequence[str], roles: Mapping[str, Role], baseline: str | None
) -> dict[str, str]:
    """What each scheme is tested against. A remedy's name means that remedy over the same base."""
    named = baseline if baseline in schemes else find_remedy(baseline or BASELINE) or baseline
    if baseline is not None and named in schemes:
        return dict.fromkeys(schemes, str(named))
    remedies = {scheme: roles[scheme] for scheme in schemes if scheme in roles}
    controls = {role.base: scheme for scheme, role in remedies.items() if role.remedy == named}
    if baseline is not None and not controls:
        raise unknown("scheme", baseline, schemes)
    by_base = {role.base: scheme for scheme, role in reversed(remedies.items())} | controls
    of_models = next(iter(controls.values()), schemes[0])
    return {s: by_base[remedies[s].base] if s in remedies else of_models for s in schemes}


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
