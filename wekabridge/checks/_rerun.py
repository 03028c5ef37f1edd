"""The check of a whole run: Weka alone reads the data, divides it, trains and scores."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wekabridge._arrays import Floats
from wekabridge._errors import InputError
from wekabridge.checks._restated_costs import restated
from wekabridge.data import class_index, column_names
from wekabridge.evaluation import (
    BaseEvaluation,
    Task,
    WekaLearner,
    learner_of,
    run_of,
    task_of,
)
from wekabridge.jvm import OUR_CLASSES, Scheme, Split, StockRun
from wekabridge.metrics import MetricValues, Predictions
from wekabridge.report import joined
from wekabridge.schemes import TrainingRows, stated_costs
from wekabridge.splits import Design


class Rerun(NamedTuple):
    """``fault`` says where the rerun's predictions part from ours; it is empty if they do not."""

    values: MetricValues
    predictions: int
    gap: float
    fault: str
    #: What was done, and by whom.
    account: str


def rerun_of(result: Any) -> Rerun:
    task, learner = _rerunnable(result)
    design, seeds = task.design, run_of(result).seeds
    splits = design.all_splits(seeds)
    schemes = learner.schemes(task, splits)
    stock = _reading(design)
    costs = task.stated_costs
    if costs is not None:
        is_own_table = design.training is design.data
        sizes = stock.class_weights() if is_own_table else TrainingRows(design.data).sizes.tolist()
        costs = restated(costs, design.data.classes, sizes, column_names(design.training))
    lines = [str(_with_restated_costs(scheme, task.summary.classes)) for scheme in schemes]
    stock.start(lines, costs, keep_weightless=learner.keep_weightless)
    _test(stock, design, seeds, splits)
    theirs = stock.predictions()
    gap, fault = _compared(result.predictions, theirs)
    fault = _leak_in(design, splits) or fault
    return Rerun(stock.values(), len(theirs), gap, fault, _account(design, schemes, learner))


def _rerunnable(result: Any) -> tuple[Task, WekaLearner]:
    is_evaluation = isinstance(result, BaseEvaluation)
    task, learner = (task_of(result), learner_of(result)) if is_evaluation else (None, None)
    if task is None or learner is None:
        raise InputError(
            "A rerun needs the data and the model, and these predictions do not hold them. Give it "
            "a result as evaluate or compare returned it, not a stored, pickled or thresholded one."
        )
    if not isinstance(learner, WekaLearner):
        raise InputError(
            "Weka cannot rerun a model that is trained in Python. Leave out rerun=True to check "
            "the scoring of its predictions."
        )
    return task, learner


def _reading(design: Design) -> StockRun:
    with tempfile.TemporaryDirectory(prefix="wekabridge-") as folder:
        training = test = Path(folder, "training.arff")
        design.training.save(training)
        if design.test is not design.training:
            design.test.save(test := Path(folder, "test.arff"))
        return StockRun(training, test, class_index(design.training))


def _with_restated_costs(scheme: Scheme, classes: Sequence[Any]) -> Scheme:
    scheme = scheme.map_members(lambda member: _with_restated_costs(member, classes))
    if (stated := stated_costs(scheme)) is None:
        return scheme
    return scheme.with_option(
        "cost-matrix", restated(stated.costs, classes, stated.sizes, stated.columns)
    )


def _test(stock: StockRun, design: Design, seeds: Sequence[int], splits: Sequence[Split]) -> None:
    mode = design.weka_mode
    if mode is None:
        for split in splits:
            stock.test_on_rows(*split)
        return
    for seed in seeds:
        if mode.kind == "folds":
            stock.cross_validate(int(mode.amount), seed)
        elif mode.kind == "test set":
            stock.test_on_file()
        else:
            stock.split(mode.amount, seed, shuffle=mode.kind == "split")


def _compared(ours: Predictions, theirs: Floats) -> tuple[float, str]:
    if len(theirs) != len(ours):
        return np.inf, f"Weka made {len(theirs):,} predictions, and the result has {len(ours):,}."
    own = np.column_stack([ours.actual, ours.predicted, ours.weights, ours.scores])
    gaps = np.abs(np.nan_to_num(theirs, nan=-1) - np.nan_to_num(own, nan=-1)).max(axis=1)
    if not gaps.any():
        return 0.0, ""
    first = int(np.flatnonzero(gaps)[0])
    return float(gaps.max()), (
        f"{np.count_nonzero(gaps):,} of {len(ours):,} predictions differ from Weka's, first for "
        f"row {ours.rows[first] + 1} in fold {ours.folds[first]}."
    )


def _leak_in(design: Design, splits: Sequence[Split]) -> str:
    """Splits that Weka was handed could not differ from ours, so they are checked apart."""
    if design.weka_mode is not None or design.test is not design.training:
        return ""
    units = np.arange(len(design.training)) if design.groups is None else design.groups
    for fold, (train, test) in enumerate(splits):
        if np.isin(units[test], units[train]).any():
            return f"Fold {fold} tests on rows, or groups, that it also trains on."
    return ""


def _account(design: Design, schemes: Sequence[Scheme], learner: WekaLearner) -> str:
    divided = "divided the rows itself" if design.weka_mode else "took the splits from wekabridge"
    sentences = [
        f"In a rerun, Weka read an ARFF file that wekabridge wrote, {divided}, trained, and scored "
        "with its own Evaluation."
    ]
    ours = {p.short_name for s in schemes for p in s.walk() if p.name.startswith(OUR_CLASSES)}
    if ours:
        sentences.append(f"It used {joined(sorted(ours))} from wekabridge's plugin.")
    if len(set(schemes)) > 1:
        sentences.append("The settings that follow each fold's rows came from wekabridge.")
    if not (learner.keep_weightless or design.training.weights.all()):
        sentences.append("Rows of weight 0 were left out of its training too.")
    return " ".join(sentences)
