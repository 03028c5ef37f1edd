"""Weka alone runs an experiment from ARFF files. No data crosses through our transfer code."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge.jvm._calls import ThreadPool, calls_java, run
from wekabridge.jvm._runtime import java
from wekabridge.jvm._scoring import numeric_values_of, values_of
from wekabridge.metrics import MetricValues


class StockRun:
    """One of the test methods is called for each repeat, or for each given split."""

    @calls_java
    def __init__(self, training: Path, test: Path, class_index: int) -> None:
        self._data = run(java("Rerun").read(str(training), class_index))
        is_same = test == training
        self._test = self._data if is_same else run(java("Rerun").read(str(test), class_index))

    @calls_java
    def class_weights(self) -> list[float]:
        return list(self._data.attributeStats(self._data.classIndex()).nominalWeights)

    @calls_java
    def start(self, schemes: Sequence[str], costs: str | None, *, keep_weightless: bool) -> None:
        """``schemes`` has each split's command line, and ``costs`` is a matrix in Weka's syntax."""
        self._schemes = " ".join(set(schemes))
        self._has_costs = costs is not None
        matrix = None if costs is None else java("weka.classifiers.CostMatrix").parseMatlab(costs)
        self._rerun = java("Rerun")(self._data, matrix, list(schemes), keep_weightless)

    @calls_java
    def cross_validate(self, folds: int, seed: int) -> None:
        self._run(self._rerun.crossValidate(folds, seed))

    @calls_java
    def split(self, percent: float, seed: int, *, shuffle: bool) -> None:
        self._run(self._rerun.split(float(percent), shuffle, seed))

    @calls_java
    def test_on_file(self) -> None:
        self._run(self._rerun.testOn(self._test))

    @calls_java
    def test_on_rows(self, training: Ints, test: Ints) -> None:
        self._run(self._rerun.testOn(training.tolist(), self._test, test.tolist()))

    @calls_java
    def predictions(self) -> Floats:
        """A row for each: the actual class and the decision (or NaN), the weight, the scores."""
        return np.array(self._rerun.predictions()).reshape(-1, 3 + self._data.numClasses())

    @calls_java
    def values(self) -> MetricValues:
        evaluation = self._rerun.evaluation
        if self._data.classAttribute().isNumeric():
            return numeric_values_of(evaluation)
        return values_of(evaluation, evaluation, has_costs=self._has_costs, has_priors=True)

    def _run(self, task: Any) -> None:
        """Quietly, since the first run has already shown what Weka complains of."""
        with ThreadPool() as pool:
            pool.run([java("Packages").inTurn(self._schemes, task)])
