"""Looking through a fitted model's wrappers, and into its ensemble."""

from __future__ import annotations

from typing import Any

from wekabridge.jvm._runtime import java

_META = "weka.classifiers.meta."
_FILTERING = [_META + name for name in ("FilteredClassifier", "AttributeSelectedClassifier")]
#: They hand each row to one base, and add nothing to it but a filter or costs.
_WRAPPERS = _FILTERING + [
    _META + name
    for name in (
        "CostSensitiveClassifier",
        "CVParameterSelection",
        "WeightedInstancesHandlerWrapper",
    )
]
_WEIGHTED = [_META + "AdaBoostM1", "wekabridge.classifiers.Ensemble"]
_OF_EQUALS = [_META + name for name in ("Bagging", "RandomCommittee", "RandomSubSpace", "Vote")]


def field(owner: Any, name: str) -> Any:
    """Weka has no getters for most of what a model learned."""
    return java("wekabridge.fast.Fields").get(owner, name)


def _is_any(classifier: Any, names: list[str]) -> bool:
    return isinstance(classifier, tuple(map(java, names)))


def wrappers_and_learner(classifier: Any) -> tuple[list[Any], Any]:
    """The outermost wrapper comes first."""
    wrappers = []
    while _is_any(classifier, _WRAPPERS):
        wrappers.append(classifier)
        classifier = classifier.getClassifier()
    return wrappers, classifier


def filtered_by(wrappers: list[Any], instance: Any) -> Any:
    """A row as it reaches the learner. None if a filter removes it."""
    filtering, selecting = map(java, _FILTERING)
    method = filtering.class_.getDeclaredMethod("filterInstance", java("weka.core.Instance"))
    method.setAccessible(True)
    for wrapper in wrappers:
        if instance is not None and isinstance(wrapper, filtering):
            instance = method.invoke(wrapper, [instance])
        elif instance is not None and isinstance(wrapper, selecting):
            instance = field(wrapper, "m_AttributeSelection").reduceDimensionality(instance)
    return instance


def is_ensemble(classifier: Any) -> bool:
    return _is_any(wrappers_and_learner(classifier)[1], _WEIGHTED + _OF_EQUALS)


def weighted_members(classifier: Any) -> list[tuple[Any, float]]:
    """Each member stands behind the ensemble's fitted filters, so that it takes the same rows."""
    wrappers, ensemble = wrappers_and_learner(classifier)
    members = list(java("Members").of(ensemble))
    # A booster that stops at its first member goes by that one, and gives it no weight.
    is_weighted = _is_any(ensemble, _WEIGHTED) and len(members) > 1
    weights = java("Members").boostingWeights(ensemble) if is_weighted else [1] * len(members)
    for wrapper in reversed(wrappers):
        if _is_any(wrapper, _FILTERING):
            members = [_with_base(wrapper, member) for member in members]
    return list(zip(members, map(float, weights), strict=True))


def _with_base(wrapper: Any, base: Any) -> Any:
    twin = java("wekabridge.fast.Fields").copy(wrapper.getClass(), wrapper, type(wrapper)())
    twin.setClassifier(base)
    return twin
