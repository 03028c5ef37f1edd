"""Running Weka's clusterers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from wekabridge._arrays import Ints
from wekabridge._errors import InputError
from wekabridge.data import Dataset, align, mentioning_infinities, names_of, type_flag
from wekabridge.jvm._calls import calls_java, run
from wekabridge.jvm._runtime import java
from wekabridge.jvm._scheme import Scheme, build, command_line
from wekabridge.jvm._storage import Fitted
from wekabridge.jvm._transfer import from_java, strings, to_instances


class FittedClusterer(Fitted):
    """A clusterer that has seen its training rows, which have no class."""

    @classmethod
    @calls_java
    def fit(cls, scheme: Scheme, features: Dataset) -> FittedClusterer:
        template = build(scheme)
        _check_can_cluster(template, scheme.short_name, features)
        with mentioning_infinities(features):
            fitted = _run_in_turn(template, java("Clusters").fit(template, to_instances(features)))
        return cls(fitted, features, command_line(template))

    @calls_java
    def clusters(self, data: Dataset) -> Ints:
        """Each row's cluster, or -1 if it is in none. Columns are found by name."""
        rows = to_instances(align(data, self.header, with_class=False))
        task = java("Clusters").assign(self.java_object, rows)
        return np.array(from_java(_run_in_turn(self.java_object, task)), np.int64)

    @calls_java
    def text(self) -> str:
        return str(run(java("Learning").describe(self.java_object)))

    @calls_java
    def evaluation(self, data: Dataset) -> str:
        """Weka's text on the clusters of rows with the training columns, and perhaps a class."""
        task = java("Clusters").evaluate(self.java_object, to_instances(data))
        return str(_run_in_turn(self.java_object, task))


def _run_in_turn(clusterer: Any, task: Any) -> Any:
    return run(java("Packages").inTurn(clusterer, task))


def _check_can_cluster(clusterer: Any, name: str, features: Dataset) -> None:
    """With too few rows, Weka finds fewer clusters without a word, or fails on a NaN."""
    inner = clusterer
    while hasattr(inner, "getClusterer"):
        inner = inner.getClusterer()
    needed = max(2, inner.getNumClusters() if hasattr(inner, "getNumClusters") else 0)
    if len(features) < needed:
        raise InputError(
            f"There are too few rows to cluster (n_samples={len(features)}). With these options, "
            f"{name} needs at least {needed:,} rows."
        )
    can, kinds = clusterer.getCapabilities().handles, java("weka.core.Capabilities$Capability")
    for kind, cure in (("string", "StringToWordVector"), ("date", "DateToNumeric")):
        columns = names_of(features, kind)
        if columns and not can(getattr(kinds, f"{kind.upper()}_ATTRIBUTES")):
            flags = " ".join(type_flag(column, "ignore") for column in columns)
            raise InputError(
                f"{name} cannot use {kind} columns. Drop them from X (on the command line, "
                f"{flags}), or turn them into numbers: FilteredClusterer -F {cure} -W {name}."
            )


@calls_java
def clusterer_output(scheme: Scheme, options: Sequence[str]) -> str:
    """What Weka's command line prints for a clusterer with these options of its evaluation."""
    words = strings([*options, *scheme.arguments()])
    task = java("Clusters").command(build(Scheme(scheme.name)), words)
    return str(_run_in_turn(str(scheme), task))
