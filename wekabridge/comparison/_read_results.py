"""Results that were computed elsewhere: the Experimenter's, or a plain table of scores."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekabridge._errors import InputError, listed, shown
from wekabridge._files import PathLike
from wekabridge._types import Frame
from wekabridge.comparison._cells import CellResult
from wekabridge.comparison._comparison import Comparison
from wekabridge.comparison._results import NotKept, Results, metric_among
from wekabridge.data import ReadOptions, as_pandas
from wekabridge.evaluation import name_of
from wekabridge.io import read_frame
from wekabridge.metrics import METRICS, Metric, find_metric
from wekabridge.splits import DesignSummary

#: Our name for each of the Experimenter's columns that we have a metric for.
_FROM_EXPERIMENTER = {
    "Percent_correct": "accuracy",
    "IR_precision": "precision",
    "IR_recall": "recall",
    "F_measure": "f1",
    "Area_under_ROC": "roc_auc",
    "Area_under_PRC": "prc_auc",
    "False_positive_rate": "fp_rate",
    "True_negative_rate": "specificity",
    "Matthews_correlation": "mcc",
    "Kappa_statistic": "kappa",
    "Mean_absolute_error": "mae",
    "Root_mean_squared_error": "rmse",
}
#: Words in the names of other columns in which more is worse.
_WORSE = re.compile(
    r"(?i)error|loss|time|second|cost|size|incorrect|unclassified|false|scheme_entropy|brier"
    r"|(?<![a-z])(r?mse|mae|mape|fpr|fnr|fdr|eer|ece)(?![a-z])"
)
#: The names of rows that sum up a table.
_SUMMARY = r"(?i)\s*(mean|average|avg|median|total|std|sd)\.?( rank)?s?\s*"
_KEYS = {
    "dataset": ("dataset", "data", "problem", "task"),
    "scheme": ("scheme", "method", "algorithm", "classifier", "model", "learner", "remedy"),
    "seed": ("seed", "run", "repeat", "repetition"),
    "fold": ("fold", "split"),
}
_IR_CLASS = (
    "The Experimenter gives precision, recall, F1 and the areas for one class: the first, unless "
    "the experiment was set up otherwise. That need not be the minority."
)
_RATIO = "ratio of test to training rows"


def read_results(
    source: PathLike | Frame,
    *,
    metric: str | None = None,
    baseline: str | None = None,
    lower_is_better: bool = False,
    **options: Any,
) -> Comparison:
    """Give results from elsewhere the same tests, tables and diagrams as our own.

    Parameters
    ----------
    source : path or DataFrame
        A result file of Weka's Experimenter, as ARFF or CSV, or a plain table. A plain table has
        the columns "data set" and "scheme", perhaps "run" and "fold", and one for each metric. It
        may instead have a row for each data set and a column for each scheme.
    metric : str, optional
        The column that the tests and the ranks go by. By default it is the total cost, or else the
        ROC area, or else the first.
    baseline : str, optional
        The scheme to test against. By default it is the first.
    lower_is_better : bool, default=False
        Set it if the table holds losses. A column that is named like one of our metrics keeps that
        metric's direction, and one that is named as an error, a time or a size is a loss anyway.
    **options
        How to read the file, as for :func:`load`, such as ``separator=";"``.

    Returns
    -------
    Comparison
        It has no predictions, and so no curves. The Experimenter's other columns are metrics under
        their own names, such as "Elapsed_Time_training".

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"data set": list("xyz"), "A": [0.7, 0.8, 0.9], "B": [0.6, 0.9, 0.5]})
    >>> read_results(table).ranks().mean_ranks.round(2).to_dict()
    {'A': 1.33, 'B': 1.67}
    """
    if isinstance(source, str | os.PathLike):
        where, table = Path(source).name, read_frame(source, ReadOptions(**options))
    else:
        where, table = "the table", as_pandas(source)
    if not isinstance(table, pd.DataFrame):
        raise InputError("Give the results as a file or a DataFrame.")
    if {"Key_Dataset", "Key_Scheme"} <= set(table):
        rows, notes = _from_experimenter(table), [_IR_CLASS]
    else:
        rows = _from_plain_table(table, where)
        is_summary = rows.dataset.str.fullmatch(_SUMMARY)
        left_out = listed(rows.dataset[is_summary].unique())
        notes = [f"The row {left_out} is taken for a summary, and left out."] if left_out else []
        rows = rows[~is_summary]
    if rows.empty:
        raise InputError(f"{where} has no rows of results.")
    names = [name for name in rows if name not in (*_KEYS, _RATIO)]
    if _RATIO not in rows and rows.fold.nunique() > 1:
        notes.append(f"The t-test takes the folds of {where} for those of cross-validation.")
    metrics = {
        name: METRICS.get(name)
        or Metric(
            name, name, NotKept(), higher_is_better=not (lower_is_better or _WORSE.search(name))
        )
        for name in names
    }
    for word, sign in (("higher", 1), ("lower", -1)):
        assumed = [name for name in names if name not in METRICS and metrics[name].sign == sign]
        if assumed and _RATIO not in rows:
            notes.append(f"In {listed(assumed)}, {word} is taken to be better.")
    cells, designs = _cells(rows, names, where)
    results = Results(
        cells, designs, metrics, metric_among(metrics, metric), source=where, notes=notes
    )
    return Comparison(results.by(baseline=baseline))


def _from_experimenter(table: pd.DataFrame) -> pd.DataFrame:
    classes = table.Key_Scheme.astype(str).map(lambda name: name.rpartition(".")[2])
    options = table.get("Key_Scheme_options", classes.str[:0]).astype(object).fillna("")
    has_variants = options.groupby(classes).transform("nunique") > 1
    schemes = classes.where(~has_variants, (classes + " " + options.astype(str)).map(name_of))
    keys = {"dataset": table.Key_Dataset.astype(str), "scheme": schemes}
    keys |= {"seed": table.get("Key_Run", 1), "fold": table.get("Key_Fold", 1)}
    values = table.select_dtypes("number").dropna(axis=1, how="all")
    values = values.loc[:, ~values.columns.str.match("Key_|Date_time")]
    ours = values.filter(_FROM_EXPERIMENTER).rename(columns=_FROM_EXPERIMENTER)
    if "accuracy" in ours:
        ours["accuracy"] /= 100
    with suppress(AttributeError):  # a file may have only some of the columns
        hits = table.Num_true_positives + table.Num_true_negatives
        if np.allclose(hits, table.Number_correct):  # as is so with two classes
            ours["balanced_accuracy"] = (ours.recall + ours.specificity) / 2
    with suppress(AttributeError):
        tested, trained = (
            sizes.groupby([keys["dataset"], schemes]).transform("mean")
            for sizes in (table.Number_of_testing_instances, table.Number_of_training_instances)
        )
        ours[_RATIO] = tested / trained
    return pd.concat([pd.DataFrame(keys), ours, values], axis=1)


def _from_plain_table(table: pd.DataFrame, where: str) -> pd.DataFrame:
    if not isinstance(table.index, pd.RangeIndex):
        table = table.reset_index()
    table = table.rename(columns=str)
    folded = {re.sub(r"[\W_]|name$", "", name.casefold()).removesuffix("s"): name for name in table}
    found = {
        next(folded[w] for w in words if w in folded): key
        for key, words in _KEYS.items()
        if folded.keys() & words
    }
    table = table.rename(columns=found)
    texts = [name for name in table.select_dtypes(exclude="number") if name not in _KEYS]
    for key, name in zip(("dataset", "scheme"), table.columns, strict=False):
        if (
            key not in table
            and name in texts
            and (key == "dataset" or table.dataset.duplicated().any())
        ):
            table = table.rename(columns={name: key})
            texts.remove(name)
    values = [name for name in table if name not in (*_KEYS, *texts)]
    if "dataset" not in table or not values or ("scheme" not in table and texts):
        cause = (
            f"{listed(texts)} holds text, where numbers are needed"
            if texts
            else f"its columns are {listed(table)}"
        )
        raise InputError(
            f"Cannot find results in {where}: {cause}. Give it the columns 'data set', 'scheme' "
            "and a score, or a row for each data set and a column for each scheme."
        )
    if "scheme" not in table:
        table, values = (
            table.melt([k for k in _KEYS if k in table], values, "scheme", "score"),
            ["score"],
        )
    known = {name: metric.name for name in values if (metric := find_metric(name))}
    table = table.assign(**{key: 1 for key in _KEYS if key not in table})
    return table[[*_KEYS, *values]].rename(columns=known).astype({"dataset": str, "scheme": str})


def _cells(
    rows: pd.DataFrame, metrics: list[str], where: str
) -> tuple[list[CellResult], dict[str, DesignSummary]]:
    if len(twice := rows[rows.duplicated(list(_KEYS))]):
        raise InputError(
            f"{where} has several results for {shown(twice.scheme.iloc[0])} on "
            f"{shown(twice.dataset.iloc[0])}. Tell them apart with a column 'run' or 'fold'."
        )
    rows = rows.assign(seed=pd.factorize(rows.seed)[0] + 1, fold=pd.factorize(rows.fold)[0])
    # Some programs count the folds straight through all the runs.
    rows["fold"] = rows.groupby(["dataset", "seed"]).fold.rank(method="dense").astype(int)
    cells, designs = [], {}
    for dataset, own in rows.groupby("dataset", sort=False):
        folds = own.fold.unique()
        designs[dataset] = DesignSummary(
            "read",
            f"{own.seed.nunique()} run(s) of {len(folds)} fold(s) in {where}",
            seeded=False,
            untestable="the results have no folds" if len(folds) == 1 and _RATIO not in own else "",
        )
        for (scheme, seed), run in own.groupby(["scheme", "seed"], sort=False):
            by_fold = run.set_index("fold").reindex(folds)[metrics].astype(float)
            values = dict(zip(metrics, np.vstack([by_fold.mean(), by_fold]).T, strict=True))
            ratio = run[_RATIO].mean() if _RATIO in run else 1 / max(1, len(folds) - 1)
            cells.append(
                CellResult(dataset, scheme, seed, len(folds), values=values, test_to_training=ratio)
            )
    return cells, designs
