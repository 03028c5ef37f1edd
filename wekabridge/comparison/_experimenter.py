"""The result files of Weka's Experimenter."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

from wekabridge._errors import InputError, listed, shown
from wekabridge._shell import typed
from wekabridge.comparison._outside_scores import OutsideScores, Question
from wekabridge.comparison._results import INDEX
from wekabridge.evaluation import name_of
from wekabridge.metrics import METRICS, by_counts, find_metric

#: The Experimenter's column for each of our metrics.
_COLUMNS = {
    "accuracy": "Percent_correct",
    "precision": "IR_precision",
    "recall": "IR_recall",
    "f1": "F_measure",
    "roc_auc": "Area_under_ROC",
    "prc_auc": "Area_under_PRC",
    "fp_rate": "False_positive_rate",
    "specificity": "True_negative_rate",
    "mcc": "Matthews_correlation",
    "kappa": "Kappa_statistic",
    "rmse": "Root_mean_squared_error",
    "mae": "Mean_absolute_error",
    "correlation": "Correlation_coefficient",
    "rae": "Relative_absolute_error",
    "rrse": "Root_relative_squared_error",
    "total_cost": "Total_cost",
    "average_cost": "Average_cost",
}
_PERCENTAGES = ("accuracy", "rae", "rrse")
_COUNTS = {
    "tp": "Num_true_positives",
    "fn": "Num_false_negatives",
    "fp": "Num_false_positives",
    "tn": "Num_true_negatives",
}
_SIZES = ["Number_of_testing_instances", "Number_of_training_instances"]
#: These tell apart the columns that Weka itself writes. Any other has no known direction.
_LOWER = re.compile(
    r"(?i)_error$|_incorrect$|_unclassified$|false_|_cost$|_time_|^serialized|scheme_entropy$"
    r"|^size_of|^measure(TreeSize|NumLeaves|NumRules)$"
)
_HIGHER = re.compile(
    r"(?i)_correct$|true_|^kappa|_gain$|^kb_|ir_|f_measure$|correlation|area_under|^coverage"
    r"|^log_likelihood$"
)
#: Its files keep six decimals.
_ROUNDING = 1e-4


def is_from_experimenter(table: pd.DataFrame) -> bool:
    return {"Key_Dataset", "Key_Scheme"} <= set(table)


def experimenter_scores(table: pd.DataFrame, where: str, metric: str | None) -> OutsideScores:
    """Class metrics under our names are the minority's. Those under Weka's names stay Weka's."""
    notes = []
    is_averaged = not {"Num_Fold", "Num_Run"}.isdisjoint(table)
    if "Key_Total_instances" in table:
        sizes = table.Key_Total_instances.astype(float)
        table = table[sizes == sizes.groupby(table.Key_Dataset.astype(str)).transform("max")]
        notes.append(f"{where} holds learning curves, which are compared at their largest size.")
    theirs = table.select_dtypes("number").rename(columns=lambda n: str(n).removeprefix("Avg_"))
    theirs = theirs.loc[:, ~theirs.columns.str.match("Key_|Dev_|Date_time|Num_Fold|Num_Run")]
    theirs = theirs.set_axis(_keys(table, where)).astype(float)
    ours = pd.DataFrame({name: theirs[own] for name, own in _COLUMNS.items() if own in theirs})
    for name in ours.columns.intersection(_PERCENTAGES):
        ours[name] /= 100
    signs = {name: _sign_of_column(_COLUMNS[name]) for name in ours} | {
        name: _sign_of_column(name) for name in theirs
    }
    scores = OutsideScores(pd.concat([ours, theirs], axis=1), signs, has_folds=True, notes=notes)
    if set(_SIZES) <= set(theirs):
        tested, trained = (theirs[size].groupby("dataset").mean() for size in _SIZES)
        scores.test_to_training = tested / trained
    if is_averaged:
        scores.untestable = "the file has only means, which hide how the folds vary"
    if {*_COUNTS.values(), "Number_correct"} <= set(theirs):
        _turn_to_minority(scores, metric, is_averaged=is_averaged)
    elif of_class := [name for name in ours if name in METRICS and METRICS[name].per_class]:
        notes.append(f"Without the counts, {listed(of_class)} may not be the minority's.")
    if not scores.questions:
        scores.values = scores.values.dropna(axis=1, how="all")
    return scores


def _sign_of_column(column: str) -> int:
    return -1 if _LOWER.search(column) else 1 if _HIGHER.search(column) else 0


def _keys(table: pd.DataFrame, where: str) -> pd.MultiIndex:
    classes = table.Key_Scheme.astype(str).map(lambda name: name.rpartition(".")[2])
    options = table.get("Key_Scheme_options", classes.str[:0]).astype(object).fillna("")
    has_variants = options.groupby(classes).transform("nunique") > 1
    schemes = classes.where(~has_variants, (classes + " " + options.astype(str)).map(name_of))
    columns = [table.Key_Dataset.astype(str), schemes, table.get("Key_Run", 1)]
    keys = pd.DataFrame(dict(zip(INDEX, [*columns, table.get("Key_Fold", 1)], strict=True)))
    if len(twice := keys[keys.duplicated()]):
        dataset, scheme = twice.iloc[0, :2]
        raise InputError(
            f"{where} has the same run of {shown(scheme)} on {shown(dataset)} more than once. The "
            "Experimenter names a data set by its @relation, so either two files have that "
            "relation, or a file or a scheme is listed twice. Mend that, and run it again."
        )
    return pd.MultiIndex.from_frame(keys)


def _turn_to_minority(scores: OutsideScores, metric: str | None, *, is_averaged: bool) -> None:
    """Weka counts for one class, by default the first. Of two, that gives the other's counts."""
    values = scores.values
    counts = pd.DataFrame({name: values[column] for name, column in _COUNTS.items()})
    own, total = counts.tp + counts.fn, counts.sum(axis=1)
    share = own.groupby("dataset").transform("sum") / total.groupby("dataset").transform("sum")
    adds_up = (counts.tp + counts.tn - values.Number_correct).abs() < _ROUNDING
    has_two = adds_up.groupby("dataset").transform("all")
    is_turned = has_two & (share > 0.5)
    counts.loc[is_turned] = counts.loc[is_turned, ["tn", "fp", "fn", "tp"]].to_numpy()
    counted = _by_counts(counts)
    values[list(counted)] = counted
    values["balanced_accuracy"] = ((values.recall + values.specificity) / 2).where(has_two)
    scores.signs |= {name: METRICS[name].sign for name in (*counted, "balanced_accuracy")}
    if "prc_auc" in values:
        # The weighted mean of both classes' areas gives the other's, but only fold by fold.
        both = np.nan if is_averaged else values.get("Weighted_avg_area_under_PRC", np.nan)
        other = (both * total - values.prc_auc * own) / (total - own)
        values["prc_auc"] = values.prc_auc.mask(is_turned, other)
    scores.pooled = _by_counts(counts.groupby(INDEX[:3]).sum())
    if is_turned.any():
        scores.notes.append(
            f"On {_datasets(is_turned)}, Weka measured the majority, so the minority's metrics "
            "are worked out from its counts."
        )

    # Of three classes or more, one that has over a third of the rows cannot be the smallest.
    is_large = ~has_two & (share > 1 / 3 + _ROUNDING)
    of_class = [name for name in values if name in METRICS and METRICS[name].per_class]
    if is_large.any():
        main = find_metric(metric or ("total_cost" if "total_cost" in values else "roc_auc"))
        if main is not None and main.name in of_class:
            cause = (
                f"On {_datasets(is_large)}, Weka measured {main.title} for one of several classes, "
                "and not for the smallest. Go by a metric of all the classes, such as --metric "
                f"kappa, or by that class's, with {typed(['--metric', _COLUMNS[main.name]])}."
            )
            scores.questions.append(Question(cause, {"metric": "kappa"}))
        values.loc[is_large, of_class] = np.nan
        large = values.index[is_large].unique("dataset")
        scores.pooled.loc[scores.pooled.index.isin(large, "dataset")] = np.nan
    if (is_open := ~has_two & ~is_large).any():
        scores.notes.append(
            f"On {_datasets(is_open)}, class metrics are for the one of several classes that "
            "Weka measured, which is the first by default."
        )


def _by_counts(counts: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(by_counts(*counts.to_numpy().T), counts.index)


def _datasets(rows: pd.Series) -> str:
    return listed(rows.index[rows].unique("dataset"))
