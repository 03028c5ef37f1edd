"""A fitted Weka classifier."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import warn
from wekabridge._migrations.models import upgraded_model
from wekabridge.data import (
    Dataset,
    Drift,
    align,
    class_codes,
    class_count,
    content_digest,
    drift_of,
    feature_columns,
    has_numeric_class,
    memory_of,
    mentioning_infinities,
    names_of,
    with_blank_class,
    with_memory,
)
from wekabridge.jvm._accelerators import Accelerators, may_stand_in
from wekabridge.jvm._calls import calls_java, fit_threads, run
from wekabridge.jvm._folds import FitRecord, record_of
from wekabridge.jvm._history import History
from wekabridge.jvm._members import is_ensemble, weighted_members
from wekabridge.jvm._runtime import java
from wekabridge.jvm._scheme import Scheme, build, check_suits_class, command_line
from wekabridge.jvm._storage import Fitted
from wekabridge.jvm._trained_for import TrainedFor
from wekabridge.jvm._transfer import buffers, doubles, from_java, ints, to_instances
from wekabridge.metrics import Rule, check_finite, cost_values

_MOST_HASHES = 1024
_FEWEST_KNOWN_NEW = 5


class Model(Fitted):
    #: The members that are accelerated. A model that was stored and loaded has none.
    accelerated: tuple[str, ...] = ()
    #: How its scores become decisions, if not by the largest.
    rule: Rule | None = None
    #: None for a model from Weka, which does not say.
    trained_for: TrainedFor | None = None
    #: None for the model of a fold, one from Weka, and one from a file of format 3 or earlier.
    history: History | None = None
    #: The smallest hashes of its training rows, sorted. They show whether new data has those rows.
    training_hashes: list[int] | None = None
    #: The rows of each class that it was given. A model that was stored and loaded has none.
    _class_counts: Ints | None = None
    #: Scores by the digest of their rows, once ``score_as_weka_tests`` was called.
    _test_scores: dict[str, Floats] | None = None

    def __init__(self, java_object: Any, training: Dataset, scheme: str) -> None:
        super().__init__(java_object, training, scheme)
        self.header = with_memory(self.header, memory_of(training))
        #: The positions of the declared classes that scikit-learn's ``classes_`` lists.
        self.seen_classes = list(range(class_count(training)))
        #: False if it was fitted on an array, whose columns got names only for Weka's sake.
        self.has_column_names = True

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {
            "seen_classes": self.seen_classes,
            "has_column_names": self.has_column_names,
            "reading": memory_of(self.header),
            "witnesses": self.training_hashes,
            "rule": self.rule and self.rule.as_json(),
            "task": self.trained_for and self.trained_for.as_json(),
            "card": self.history and self.history.as_json(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        state = upgraded_model(state)
        self.seen_classes, self.has_column_names = state["seen_classes"], state["has_column_names"]
        self.header = with_memory(self.header, state["reading"])
        self.training_hashes = state["witnesses"]
        self.rule = state["rule"] and Rule.from_json(state["rule"])
        self.trained_for = state["task"] and TrainedFor.from_json(state["task"])
        self.history = state["card"] and History.from_json(state["card"])

    def with_rule(self, rule: Rule | None) -> Model:
        """The same Java model with another decision rule."""
        twin = Model.__new__(Model)
        vars(twin).update(vars(self), rule=rule)
        return twin

    @classmethod
    @calls_java
    def fit(cls, scheme: Scheme, data: Dataset, rows: Ints) -> Model:
        """Train on some rows, to the same bits as a fold, but on several threads."""
        check_suits_class(scheme, data)
        stock = build(scheme)
        template = Accelerators(data).template(stock)
        for note in template.notes:
            warn(note)
        with mentioning_infinities(data):
            task = java("Learning").fit(template.classifier, to_instances(data), ints(rows))
            fitted = run(task, fit_threads() if may_stand_in() else 1)
        model = cls(fitted, data, command_line(stock))
        model.accelerated = template.accelerated
        if (hashes := _row_hashes(data)) is not None:
            model.training_hashes = np.unique(hashes[rows])[:_MOST_HASHES].tolist()
        model._class_counts = np.bincount(
            class_codes(data)[rows] + 1, minlength=class_count(data) + 1
        )[1:]
        return model

    def share_seen(self, data: Dataset) -> float:
        """An estimate of the share of these rows that equal a training row; NaN if unknown."""
        hashes = _row_hashes(align(data, self.header, with_class=False))
        if not self.training_hashes or hashes is None or not len(hashes):
            return np.nan
        if len(self.training_hashes) == _MOST_HASHES:
            # Only the smallest hashes are kept, so only rows up to the last can be judged.
            hashes = hashes[hashes <= self.training_hashes[-1]]
            if len(hashes) < _FEWEST_KNOWN_NEW:
                return np.nan
        return float(np.isin(hashes, self.training_hashes).mean())

    def drift(self, given: Dataset, features: Dataset) -> Drift:
        """How the ``given`` rows differ from its training rows. ``features`` are those, aligned."""
        if self.history is None:
            return Drift()
        return drift_of(given, features, self.history.columns, self.history.sampled)

    @calls_java
    def record(self, seconds: float) -> FitRecord:
        is_known = self._class_counts is not None and not has_numeric_class(self.header)
        counts = None if not is_known else doubles(self._class_counts)
        return record_of(java("Fit").of(self.java_object, counts))._replace(seconds=seconds)

    @calls_java
    def tree(self) -> str | None:
        """In Graphviz's language; None if the model is no tree."""
        graph = run(java("Learning").tree(self.java_object))
        return None if graph is None else str(graph)

    def answers(self, data: Dataset) -> tuple[Floats, Ints]:
        """The scores and the decisions, under its rule. A numeric class has its number."""
        if has_numeric_class(self.header):
            numbers: Any = self.scores(data)
            return numbers, numbers[:, 0]
        rule = self.rule or Rule()
        values = (
            cost_values(rule.costs, align(data, self.header, with_class=False))
            if rule.costs is not None
            else None
        )
        scores = rule.scores(self.scores(data))
        return scores, rule.decide(scores, values)

    @calls_java
    def stock_object(self) -> Any:
        """The Java object, whose accelerators are replaced for good by Weka's own classes."""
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

    def score_as_weka_tests(self) -> None:
        """For the model of a fold: from now on, rows affect the later ones of the same call.

        They do so in Weka's Evaluation, where each widens the ranges of IBk's distance. The scores
        are kept too, since a fold asks for decisions and scores of the same rows.
        """
        self._test_scores = {}

    def scores(self, data: Dataset) -> Floats:
        """One score per row and declared class. Columns are found by name; no class is needed.

        A row's scores depend on that row alone, and scoring leaves the model as it was.
        """
        with mentioning_infinities(data):
            if self._test_scores is None:
                return self._scores(data)
            if (digest := content_digest(data)) not in self._test_scores:
                self._test_scores[digest] = self._scores(data)
        return self._test_scores[digest].copy()

    @calls_java
    def _scores(self, data: Dataset) -> Floats:
        features, learning = align(data, self.header, with_class=False), java("Learning")
        as_weka_tests = self._test_scores is not None
        is_plain = all(a.kind in ("numeric", "nominal") for a in features.attributes)
        if is_plain and not features.is_sparse and features.values.size:
            tasks = [
                learning.predict(
                    self.java_object,
                    self.java_header,
                    memory,
                    rows.stop - rows.start,
                    as_weka_tests,
                )
                for rows, memory in buffers(np.ascontiguousarray(features.values))
            ]
        else:
            instances = to_instances(with_blank_class(features, self.header))
            tasks = [learning.predict(self.java_object, instances, as_weka_tests)]
        scores: Floats = np.concatenate([from_java(run(task)) for task in tasks])
        scores = scores.reshape(-1, class_count(self.header))
        if not has_numeric_class(self.header):  # for which NaN is Weka's way not to answer
            check_finite(scores, np.arange(len(scores)))
        return scores

    @calls_java
    def members(self) -> list[Model]:
        """The fitted members of a Vote or an AdaBoostM1, or the base of a wrapper."""
        inner = java("Members").of(self.stock_object())
        return [Model(member, self.header, command_line(member)) for member in inner]

    @cached_property
    @calls_java
    def ensemble(self) -> list[tuple[Model, float]]:
        """Copies of the members that vote on its answer, with their weights. Others have none."""
        members = weighted_members(self._stock_copy()) if is_ensemble(self.java_object) else []
        return [(self._like(member), weight) for member, weight in members]

    def _like(self, member: Any) -> Model:
        model = Model(member, self.header, command_line(member))
        model.seen_classes, model.has_column_names = self.seen_classes, self.has_column_names
        return model

    @calls_java
    def boosting_weights(self) -> Floats:
        weights: Floats = from_java(java("Members").boostingWeights(self.java_object))
        return weights


def _row_hashes(data: Dataset) -> Ints | None:
    """A hash of each row's features. None for texts and bags, whose codes differ by table."""
    if data.is_sparse or names_of(data, "string", "relational"):
        return None
    hashes = np.zeros(len(data), np.uint64)
    for column in feature_columns(data):
        cells = np.nan_to_num(data.values[:, column] + 0.0, nan=np.inf)
        hashes = (hashes ^ cells.view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(32)
    return (hashes >> np.uint64(16)).astype(np.int64)  # few enough bits for any reader of JSON
