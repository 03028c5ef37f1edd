"""Each scheme against its baseline on one data set: tests of significance, and intervals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from wekabridge._arrays import Floats
from wekabridge._errors import InputError
from wekabridge.comparison._results import Key, Results
from wekabridge.metrics import measures_of
from wekabridge.statistics import (
    check_level,
    corrected_interval,
    corrected_t_test,
    corrected_verdict,
    delong_interval,
    delong_test,
    true_differences,
)

ALPHA = 0.05
TESTED = ("win", "tie", "loss")


def check_alpha(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise InputError(f"alpha must be between 0 and 1, such as 0.05, not {alpha}.")


def verdict_of(lead: float, p: float, alpha: float) -> str:
    return "tie" if p > alpha else "win" if lead > 0 else "loss"


def differences(own: pd.Series, other: pd.Series | None) -> Floats:
    """By fold, where both have a value."""
    if other is None:
        return np.empty(0)
    both = np.column_stack([own, other.reindex(own.index)])
    return true_differences(*both[~np.isnan(both).any(axis=1)].T)


def verdict_on(results: Results, key: Key, own: pd.Series, other: pd.Series) -> str:
    """Of the corrected t-test on two series of the metric by fold. The first is of ``key``."""
    if key[0] in results.untestable:
        return "untested"
    leads = results.metric.sign * differences(own, other)
    return corrected_verdict(leads, results.test_to_training(key))


def _leads(results: Results, key: Key) -> Floats:
    dataset, scheme = key
    return differences(results.folds[key], results.folds.get((dataset, results.baselines[scheme])))


def _is_reversed_by_pooling(results: Results, key: Key, leads: Floats) -> bool:
    """Whether a lead comes only from leaving out the folds where the class was never predicted."""
    if not results.metric.needs_a_decision or len(leads) == len(results.folds[key]):
        return False
    pooled = results.means[results.metric.name]
    return bool((pooled[key] - pooled[key[0], results.baselines[key[1]]]) * leads.mean() < 0)


def t_tests(results: Results, alpha: float = ALPHA) -> pd.DataFrame:
    check_alpha(alpha)
    rows = {}
    for key in results.repeats:
        (dataset, scheme), own, leads = key, results.folds[key], _leads(results, key)
        t = p = np.nan
        if not results.is_done(key):
            verdict: str = results.worst(key).status
        elif scheme == results.baselines[scheme]:
            verdict = "baseline"
        elif dataset in results.untestable or len(leads) < 2:  # Weka calls a lone pair significant
            verdict = "untested"
        else:
            t, p = corrected_t_test(leads, results.test_to_training(key))
            verdict = verdict_of(results.metric.sign * t, p, alpha)
            if verdict != "tie" and _is_reversed_by_pooling(results, key, leads):
                verdict = "untested"
        rows[key] = [own.mean(), own.std(), own.isna().sum(), t, p, verdict]
    return _table(rows, "mean std undefined t p verdict")


def wins(results: Results, alpha: float = ALPHA) -> pd.DataFrame:
    verdicts = t_tests(results, alpha).verdict
    counts = {name: (verdicts == name).groupby("scheme", sort=False).sum() for name in TESTED}
    return pd.DataFrame(counts).drop(index=results.controls)


def intervals(results: Results, level: float = 1 - ALPHA) -> pd.DataFrame:
    check_level(level)

    def interval(values: Floats, key: Key) -> list[float]:
        mean = values.mean() if len(values) else np.nan
        if len(values) < 2 or key[0] in results.untestable:
            return [mean, np.nan, np.nan]
        return [mean, *corrected_interval(values, results.test_to_training(key), level)]

    rows = {
        key: interval(results.folds[key].dropna().to_numpy(), key)
        + interval(_leads(results, key), key)
        for key in results.repeats
    }
    return _table(rows, "mean low high difference difference_low difference_high")


def delong_tests(results: Results, alpha: float = ALPHA) -> pd.DataFrame:
    check_alpha(alpha)
    rows = {}
    for dataset in results.datasets:
        tested = {s: measures_of(each).rows for s, each in results.evaluations(dataset).items()}
        design = results.designs[dataset]
        is_single = dataset in results.untestable and not design.untestable
        if not is_single or design.has_groups or not tested:
            raise InputError(
                "DeLong's test needs the predictions of one test set of independent rows. Give "
                "split= or test=, without repeats or groups."
            )
        positive = results.tasks[dataset].positive
        for scheme, own in tested.items():
            if np.ptp(own.weights):
                raise InputError("DeLong's test cannot use row weights.")
            baseline = results.baselines[scheme]
            truth, scores = own.actual == positive, own.scores[:, positive]
            test = delong_test(truth, scores, tested.get(baseline, own).scores[:, positive])
            outcome = [test.first - test.second, test.z, test.p, verdict_of(test.z, test.p, alpha)]
            if scheme == baseline or baseline not in tested:
                outcome = [np.nan, np.nan, np.nan, "baseline" if scheme == baseline else "untested"]
            ends = delong_interval(truth, scores, 1 - alpha)
            rows[dataset, scheme] = [test.first, *ends, *outcome]
    return _table(rows, "roc_auc low high difference z p verdict")


def _table(rows: Mapping[Key, Sequence[Any]], columns: str) -> pd.DataFrame:
    index = pd.MultiIndex.from_tuples(rows, names=["dataset", "scheme"])
    return pd.DataFrame(list(rows.values()), index, columns.split())
