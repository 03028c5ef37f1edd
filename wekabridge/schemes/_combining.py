"""Schemes that are made of other schemes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wekabridge.jvm import OUR_CLASSIFIERS, Scheme, is_a, our_class, parse

ADABOOST = "weka.classifiers.meta.AdaBoostM1"
COST_SENSITIVE = "weka.classifiers.meta.CostSensitiveClassifier"
FILTERED = "weka.classifiers.meta.FilteredClassifier"
VOTE = "weka.classifiers.meta.Vote"
STACK = OUR_CLASSIFIERS + "Stack"
MULTI_FILTER = "weka.filters.MultiFilter"


def chained(filters: Sequence[Scheme]) -> Scheme:
    if len(filters) <= 1:
        return filters[0] if filters else Scheme("weka.filters.AllFilter")
    return Scheme(MULTI_FILTER, tuple(part for f in filters for part in ("-F", f)))


def filter_steps(filters: Sequence[Scheme]) -> Iterator[Scheme]:
    for filter in filters:
        yield from filter_steps(filter.members) if filter.name == MULTI_FILTER else [filter]


def takes_weights(scheme: Scheme) -> bool:
    return is_a(scheme.name, "weka.core.WeightedInstancesHandler")


def filtered(base: Scheme, *filters: Scheme, weighted: bool = False) -> Scheme:
    steps = list(filter_steps(filters))
    if not weighted or all(map(takes_weights, steps)):
        return Scheme(FILTERED, ("-F", chained(filters)), base)
    # Weka draws a weighted bootstrap for a filter that needs one, but not inside a MultiFilter.
    for step in reversed(steps):
        base = filtered(base, step)
    return base


def voting(members: Sequence[Scheme], rule: str = "AVG") -> Scheme:
    return Scheme(VOTE, (*(part for member in members for part in ("-B", member)), "-R", rule))


def stacked(members: Sequence[Scheme], blend: str) -> Scheme:
    """With the weights that were found on inner folds."""
    listed = (part for member in members for part in ("-B", member))
    return Scheme(our_class(STACK), ("-blend", blend, *listed))


def boosted(base: Scheme) -> Scheme:
    return Scheme(ADABOOST, ("-I", "10"), base)


def effort_of(scheme: Scheme) -> float:
    """Roughly, how many models it trains. A boosted one counts double, as its trees grow larger."""
    if scheme.name == ADABOOST:
        return 2 * int(scheme.value_of("-I") or 10) * (effort_of(scheme.base) if scheme.base else 1)
    if scheme.name == STACK:
        return 100
    if scheme.name.startswith(OUR_CLASSIFIERS):
        return int(scheme.value_of("-I") or 10)
    members = [m for m in scheme.members if is_a(m.name, "weka.classifiers.Classifier")]
    return sum(map(effort_of, members)) or 1


def with_numeric_dates(base: Scheme) -> Scheme:
    """For a scheme that cannot read dates."""
    return filtered(base, parse("DateToNumeric -R first-last", "filter"))


def ensemble(name: str, base: Scheme) -> Scheme:
    return Scheme(our_class(OUR_CLASSIFIERS + name), base=base)
