"""crosscheck: Weka, native Python and scikit-learn on the same predictions."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from wekabridge._errors import InputError
from wekabridge._files import PathLike
from wekabridge._types import CostsLike, Label
from wekabridge.checks._crosscheck_result import CrossCheck, SelectionCheck
from wekabridge.checks._rerun import Rerun, rerun_of
from wekabridge.checks._sklearn_conventions import SklearnConventions
from wekabridge.checks._sklearn_numbers import OnePassCorrelation, sklearn_numeric_values
from wekabridge.checks._sklearn_values import DEFAULT_AVERAGE, sklearn_values
from wekabridge.evaluation import (
    AGREES,
    BY_CONVENTION,
    DISAGREES,
    Evaluation,
    RegressionEvaluation,
    Verdict,
    WekaConventions,
    class_of,
    judge,
    rescored,
    run_of,
)
from wekabridge.jvm import weka_numeric_values, weka_values
from wekabridge.metrics import (
    WEIGHTED,
    Key,
    Measures,
    MetricValues,
    NumericMeasures,
    NumericPredictions,
    Predictions,
    Scores,
    measures_of,
    native_values,
    numeric_values,
)
from wekabridge.preprocessing import Selection, checked_again


def crosscheck(
    result: Scores | RegressionEvaluation | Selection | Predictions | PathLike,
    *,
    costs: CostsLike | None = None,
    positive: Label | None = None,
    rerun: bool = False,
) -> CrossCheck:
    """Score the same predictions with Weka, native Python and scikit-learn, and compare.

    A difference counts as a convention only if recomputing under that convention gives the other
    toolkit's value. Anything else disagrees.

    Parameters
    ----------
    result : Evaluation, Selection, Predictions or path
        A path is a CSV file, as :meth:`Predictions.from_csv` reads it. A Selection is always rerun,
        with its folds.
    costs : dict, str or matrix, optional
        The cost of each error, as for :func:`evaluate`. An Evaluation brings its own.
    positive : label, optional
        The class that the metrics are for, as for :func:`evaluate`. An Evaluation brings its own.
    rerun : bool, default=False
        Also check how the predictions came about. Weka reads the data from an ARFF file, divides
        it if the design is one of its own, trains, and scores with its own Evaluation. Every
        prediction must then be the same. It needs an Evaluation of a model that runs in Weka.

    Returns
    -------
    CrossCheck
        Each toolkit's value of every metric, with a verdict.

    Examples
    --------
    >>> import wekabridge as wb
    >>> wb.crosscheck(wb.evaluate("NaiveBayes", "credit-g"), rerun=True).ok
    True
    """
    if isinstance(result, Selection):
        if costs is not None or positive is not None:
            raise InputError("A selection has neither costs nor a positive class.")
        return SelectionCheck(_table(_selection_rows(result), result, None), result)
    if isinstance(result, RegressionEvaluation):
        if costs is not None or positive is not None:
            raise InputError("Costs and a positive class need a class with labels.")
        again = rerun_of(result) if rerun else None
        return CrossCheck(_table(_numeric_rows(result, again), result, again), result, again)
    scores = _as_scores(result, costs, positive)
    if not len(measures_of(scores).rows):
        raise InputError(
            "No prediction has both a class and a weight, so there is nothing to check."
        )
    again = rerun_of(scores) if rerun else None
    return CrossCheck(_table(_class_rows(scores, again), scores, again), scores, again)


def _class_rows(scores: Scores, again: Rerun | None) -> Iterator[list[Any]]:
    measures = measures_of(scores)
    sizes = run_of(scores).training_sizes if isinstance(scores, Evaluation) else None
    native = native_values(measures, sizes, curves=True)
    weka = weka_values(scores.predictions, measures.costs, sizes, curves=True)
    weka |= again.values if again else {}
    sklearn = sklearn_values(measures.rows)
    on_weka = judge("Weka", weka, native, WekaConventions(scores.predictions))
    for name, label in sklearn:
        if label == DEFAULT_AVERAGE:
            native[name, label], weka[name, label] = native[name, WEIGHTED], weka[name, WEIGHTED]
            on_weka[name, label] = on_weka[name, WEIGHTED]
    on_sklearn = judge("scikit-learn", sklearn, native, SklearnConventions(measures.rows))
    return _rows(measures, (weka, native, sklearn), (on_weka, on_sklearn))


def _numeric_rows(result: RegressionEvaluation, again: Rerun | None) -> Iterator[list[Any]]:
    measures = NumericMeasures(result.predictions)
    native, sklearn = numeric_values(measures), sklearn_numeric_values(measures)
    weka = again.values if again else weka_numeric_values(result.predictions)
    on_sklearn = judge("scikit-learn", sklearn, native, OnePassCorrelation(measures))
    return _rows(measures, (weka, native, sklearn), (judge("Weka", weka, native), on_sklearn))


def _rows(
    measures: Measures | NumericMeasures,
    values: tuple[MetricValues, MetricValues, MetricValues],
    verdicts: Sequence[Mapping[Key, Verdict]],
) -> Iterator[list[Any]]:
    for key in values[1]:
        if found := [side[key] for side in verdicts if key in side]:
            worst = max((v.outcome for v in found), key=[AGREES, BY_CONVENTION, DISAGREES].index)
            reasons = " ".join(v.reason for v in found if v.outcome == worst and v.reason)
            each = [_shown(side, key, measures.repeats) for side in values]
            yield [
                key[0],
                class_of(key, measures),
                *each,
                max(v.gap for v in found),
                worst,
                reasons,
            ]


def _selection_rows(found: Selection) -> Iterator[list[Any]]:
    for source, checks in zip(("native", "rerun"), checked_again(found), strict=True):
        for c in checks:
            verdict = AGREES if c.agrees else DISAGREES
            yield [c.name, source, c.weka, c.other, None, c.gap, verdict, ""]


def _table(found: Iterable[list[Any]], result: Any, again: Rerun | None) -> pd.DataFrame:
    rows = list(found)
    if again is not None:
        counts = [float(again.predictions), float(len(result.predictions)), None]
        verdict = DISAGREES if again.fault else AGREES
        rows.append(["predictions", "rerun", *counts, again.gap, verdict, again.fault])
    columns = "metric class weka native sklearn difference verdict explanation".split()
    table = pd.DataFrame(rows, columns=columns, dtype=object)
    return table.astype({"native": float, "difference": float})


def _as_scores(result: Any, costs: Any, positive: Any) -> Scores:
    if isinstance(result, Scores):
        if costs is None and positive is None:
            return result
        if isinstance(result, Evaluation):
            return rescored(result, costs, positive)
        own_costs = measures_of(result).costs if costs is None else costs
        label = result.positive if positive is None else positive
        return Scores(result.predictions, own_costs, label)
    if isinstance(result, str | os.PathLike):
        result = Predictions.from_csv(result, positive=positive)
    if not isinstance(result, Predictions) or isinstance(result, NumericPredictions):
        raise InputError(
            f"Cannot cross-check a {type(result).__name__}. Give the result of evaluate, a CSV "
            "file, or Predictions.from_arrays(actual, scores)."
        )
    return Scores(result, costs, positive)


def _shown(values: MetricValues, key: Key, repeats: int) -> float | None:
    """The toolkits sum over all the predictions, and results give the mean over the repeats."""
    if key not in values:
        return None
    if np.ndim(values[key]) == 2:
        return float(len(values[key]))
    return float(np.sum(values[key]) / (repeats if key[0] in ("confusion", "total_cost") else 1))
