"""A fitted Weka classifier."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import warn
from wekabridge.data import (
    Dataset,
    align,
    class_attribute,
    content_digest,
    memory_of,
    mentioning_infinities,
    with_blank_class,
    with_memory,
)
from wekabridge.jvm._accelerators import Accelerators
from wekabridge.jvm._calls import calls_java, run
from wekabridge.jvm._runtime import java
from wekabridge.jvm._scheme import Scheme, build, check_classifies, command_line
from wekabridge.jvm._storage import Fitted
from wekabridge.jvm._transfer import buffers, from_java, ints, to_instances
from wekabridge.metrics import check_finite


class Model(Fitted):
    #: The members that are accelerated. A model that was stored and loaded has none.
    accelerated: tuple[str, ...] = ()
    #: Scores by the digest of their rows, once ``remember_scores`` was called.
    _remembered: dict[str, Floats] | None = None

    def __init__(self, java_object: Any, training: Dataset, scheme: str) -> None:
        super().__init__(java_object, training, scheme)
        self.header = with_memory(self.header, memory_of(training))
        #: The positions of the declared classes that scikit-learn's ``classes_`` lists.
        self.seen_classes = list(range(len(training.classes)))
        #: False if it was fitted on an array, whose columns got names only for Weka's sake.
        self.has_column_names = True

    def __getstate__(self) -> dict[str, Any]:
        own = {"seen_classes": self.seen_classes, "has_column_names": self.has_column_names}
        return super().__getstate__() | own | {"reading": memory_of(self.header)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self.seen_classes, self.has_column_names = state["seen_classes"], state["has_column_names"]
        if "reading" in state:  # format 1 has none
            self.header = with_memory(self.header, state["reading"])

    @classmethod
    @calls_java
    def fit(cls, scheme: Scheme, data: Dataset, rows: Ints) -> Model:
        """Train on some rows, by the same call that trains a fold."""
        check_classifies(scheme)
        stock = build(scheme)
        template = Accelerators(data).template(stock)
        for remark in template.remarks:
            warn(remark)
        with mentioning_infinities(data):
            fitted = run(java("Learning").fit(template.classifier, to_instances(data), ints(rows)))
        model = cls(fitted, data, command_line(stock))
        model.accelerated = template.accelerated
        return model

    @calls_java
    def stock_object(self) -> Any:
        """The Java object, from now on without accelerators, for whoever might look inside."""
        if self.accelerated:
            self.java_object, self.accelerated = self._stock_copy(), ()
        return self.java_object

    def _stock_copy(self) -> Any:
        return run(java("Learning").withoutAccelerators(self.java_object))

    @calls_java
    def text(self) -> str:
        """A Vote prints the class names of its members."""
        described = self._stock_copy() if self.accelerated else self.java_object
        return str(run(java("Learning").describe(described)))

    @cached_property
    def java_header(self) -> Any:
        return to_instances(self.header)

    def remember_scores(self) -> None:
        """Answer the same rows alike from now on. IBk would not: test rows widen its ranges."""
        self._remembered = {}

    def scores(self, data: Dataset) -> Floats:
        """One score per row and declared class. Columns are found by name; no class is needed."""
        with mentioning_infinities(data):
            if self._remembered is None:
                return self._scores(data)
            if (digest := content_digest(data)) not in self._remembered:
                self._remembered[digest] = self._scores(data)
        return self._remembered[digest].copy()

    @calls_java
    def _scores(self, data: Dataset) -> Floats:
        features, learning = align(data, self.header, with_class=False), java("Learning")
        is_plain = all(a.kind in ("numeric", "nominal") for a in features.attributes)
        if is_plain and not features.is_sparse and features.values.size:
            tasks = [
                learning.predict(self.java_object, self.java_header, memory, rows.stop - rows.start)
                for rows, memory in buffers(np.ascontiguousarray(features.values))
            ]
        else:
            instances = to_instances(with_blank_class(features, self.header))
            tasks = [learning.predict(self.java_object, instances)]
        scores: Floats = np.concatenate([from_java(run(task)) for task in tasks])
        scores = scores.reshape(-1, len(class_attribute(self.header).labels))
        check_finite(scores, np.arange(len(scores)))
        return scores

    @calls_java
    def members(self) -> list[Model]:
        """The fitted members of a Vote or an AdaBoostM1, or the base of a wrapper."""
        inner = java("Members").of(self.stock_object())
        return [Model(member, self.header, command_line(member)) for member in inner]

    @calls_java
    def boosting_weights(self) -> Floats:
        weights: Floats = from_java(java("Members").boostingWeights(self.java_object))
        return weights
