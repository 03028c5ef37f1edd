"""Results that were computed elsewhere. No verdict rests on a guess at what they are."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekabridge._errors import InputError, listed, shown, unknown, whole_number
from wekabridge._files import PathLike, check_size
from wekabridge._types import Frame
from wekabridge.comparison._cells import CellResult
from wekabridge.comparison._comparison import Comparison
from wekabridge.comparison._directions import core_of, is_aside, is_plain_score
from wekabridge.comparison._experimenter import experimenter_scores, is_from_experimenter
from wekabridge.comparison._outside_scores import OutsideScores, Question, unsettled
from wekabridge.comparison._ranks import WITH_COUNTS
from wekabridge.comparison._results import INDEX, NotKept, Results
from wekabridge.comparison._score_frames import flat_frame
from wekabridge.comparison._score_tables import table_scores
from wekabridge.data import ReadOptions
from wekabridge.io import read_frame
from wekabridge.metrics import METRICS, Metric, find_metric
from wekabridge.splits import DesignSummary

#: More folds than this in one run are as likely to be those of several runs, counted through.
_MOST_USUAL_FOLDS = 10
#: An index is no feature, so a reader leaves it out. Here it names the data sets or the folds.
_KEEPING_THE_INDEX = {"x0": "string", "unnamed: 0": "string"}
_SPLIT = ["dataset", "seed", "fold"]


def read_results(
    source: PathLike | Frame | Mapping[str, Any],
    *,
    metric: str | None = None,
    baseline: str | None = None,
    lower_is_better: bool | None = None,
    schemes: Sequence[str] | None = None,
    folds: int | None = None,
    split: float | None = None,
    **options: Any,
) -> Comparison:
    """Give results from elsewhere the same tests, tables and diagrams as our own.

    If the results leave open which way is better, how the rows were split, or which columns are
    schemes, the call stops and names the keywords that settle it.

    Parameters
    ----------
    source : path, DataFrame or dict
        A result file of Weka's Experimenter, as ARFF or CSV, or a plain table. A plain table has
        the columns "data set" and "scheme", perhaps "run" and "fold", and one for each metric. It
        may instead have a row for each data set and a column for each scheme. A dict holds what
        scikit-learn's ``cross_validate`` returns: by model, or by data set and then by model.
    metric : str, optional
        The column that the tests and the ranks go by. By default it is the total cost, or else the
        ROC area, or else the first. If the columns are schemes, it names what they hold.
    baseline : str, optional
        The scheme to test against. By default it is the first.
    lower_is_better : bool, optional
        The direction of ``metric``, or without one, of every column that is not named like a
        known metric. A plain "score" is better when higher, unless this says otherwise.
    schemes : list of str, optional
        The schemes to compare. By default they are all.
    folds : int, optional
        Say that the scores are those of cross-validation with this many folds, perhaps repeated.
    split : float, optional
        Say that the scores are those of random splits that trained on this percentage of the rows.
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
    stated = _stated_ratio(folds, split)
    if schemes is not None:
        schemes = [schemes] if isinstance(schemes, str) else list(dict.fromkeys(map(str, schemes)))
    if isinstance(source, str | os.PathLike):
        check_size(source)
        reading = replace(ReadOptions(**options), trained_types=_KEEPING_THE_INDEX)
        where, table = Path(source).name, read_frame(source, reading)
    elif given := ReadOptions(**options).given():
        raise InputError(f"{listed(given)} is for reading a file, and these results are not one.")
    else:
        where, table = "the table", flat_frame(source)
    if table.empty or schemes == []:
        raise InputError(f"{where} has no rows of results.")
    if is_from_experimenter(table):
        scores = experimenter_scores(table, where, metric)
    else:
        are_splits = stated is not None or isinstance(source, Mapping)
        scores = table_scores(table, where, metric, schemes, rows_are_splits=are_splits)
    values = _numbered(_of_schemes(scores.values, schemes), where)
    ratios = _ratios(scores, values, stated, folds, where)
    main = _main_metric(scores, metric)
    metrics = _metrics(scores, main, lower_is_better, for_all=metric is None)
    if scores.questions:
        raise unsettled(scores.questions)
    cells, designs = _cells(scores, values[list(metrics)], ratios, main, where)
    results = Results(cells, designs, metrics, metrics[main], source=where, notes=scores.notes)
    return Comparison(results.by(baseline=baseline))


def _of_schemes(values: pd.DataFrame, schemes: Sequence[str] | None) -> pd.DataFrame:
    if schemes is None:
        return values
    known = values.index.unique("scheme")
    if strays := [name for name in schemes if name not in known]:
        raise unknown("scheme", strays[0], known)
    return values[values.index.isin(schemes, "scheme")]


def _numbered(values: pd.DataFrame, where: str) -> pd.DataFrame:
    """With each run's folds counted from 1, since some programs count straight through the runs."""
    if values.empty:
        raise InputError(f"{where} has no rows of results.")
    keys = values.index.to_frame(index=False)
    keys["fold"] = pd.factorize(keys.fold)[0]
    keys["fold"] = keys.groupby(["dataset", "seed"]).fold.rank(method="dense").astype(int)
    return values.set_axis(pd.MultiIndex.from_frame(keys)).replace([np.inf, -np.inf], np.nan)


def _stated_ratio(folds: int | None, split: float | None) -> float | None:
    if folds is not None and split is not None:
        raise InputError("Give --folds or --split, and not both.")
    if folds is not None:
        if whole_number(folds, "folds") < 2:
            raise InputError(f"Cross-validation has two folds or more, not {folds}.")
        return 1 / (folds - 1)
    if split is not None and not 1 <= split < 100:
        raise InputError(f"The split is the percentage to train on, such as 66, not {split}.")
    return None if split is None else (100 - split) / split


def _ratios(
    scores: OutsideScores, values: pd.DataFrame, stated: float | None, folds: int | None, where: str
) -> pd.Series:
    """By data set, the ratio of test rows to training rows, which the t-test needs. NaN if open."""
    counts = values.index.to_frame(index=False).groupby("dataset").fold.max()
    if scores.test_to_training is not None:
        if stated is not None and not np.allclose(scores.test_to_training, stated, rtol=0.1):
            raise InputError(f"The sizes in {where} contradict --folds or --split. Leave it out.")
        return scores.test_to_training
    if folds is not None and len(odd := counts[counts % folds > 0]):
        raise InputError(
            f"{where} has {odd.iloc[0]} score(s) for a run on {shown(odd.index[0])}, which cannot "
            f"be those of {folds} folds."
        )
    if stated is not None:
        return pd.Series(stated, counts.index)
    is_open = (counts > _MOST_USUAL_FOLDS) | ((counts > 1) & (not scores.has_folds))
    if is_open.any() and len(values.index.unique("scheme")) > 1:
        common = int(np.gcd.reduce(counts[counts > 1]))
        likely = next((k for k in (10, 5) if common % k == 0), common)
        answer = {"folds": likely} if likely > 1 and counts.min() > 1 else {"split": 66}
        cause = (
            f"The t-test needs to know how the {counts[is_open].iloc[0]} splits in {where} were "
            "drawn. For cross-validation, repeated or not, give its number of folds with --folds. "
            "For random splits, give the percentage that was trained on with --split."
        )
        scores.questions.append(Question(cause, answer))
    return (1 / (counts - 1)).mask(is_open | (counts == 1))


def _main_metric(scores: OutsideScores, wanted: str | None) -> str:
    values = scores.values
    names = sorted(values, key=is_aside)
    if wanted is None:
        if len(values.index.unique("scheme")) > 1:  # what all schemes share describes the data
            is_shared = values.groupby(_SPLIT).nunique().max() < 2
            names.sort(key=lambda name: is_shared[name] and not scores.signs[name])
        usual = (n for core in ("totalcost", "rocauc") for n in names if core_of(n) == core)
        return str(next((name for name in usual if not is_aside(name)), names[0]))
    if wanted in names:
        return wanted
    ours = find_metric(wanted)
    if ours is not None and ours.name in names:
        return ours.name
    if alike := [name for name in names if name == f"test_{wanted}"]:
        return str(alike[0])
    raise unknown("metric", wanted, names)


def _metrics(
    scores: OutsideScores, main: str, lower_is_better: bool | None, *, for_all: bool
) -> dict[str, Metric]:
    """Those whose direction is known or stated. ``for_all`` states it for more than ``main``."""
    signs = {name: scores.signs[name] for name in scores.values}
    if lower_is_better is not None:
        stated = -1 if lower_is_better else 1
        names = [n for n in (signs if for_all else [main]) if not signs[n] or is_plain_score(n)]
        if not names and signs[main] != stated:
            raise InputError(
                f"In {shown(main)}, {'higher' if lower_is_better else 'lower'} is better. Leave "
                "the direction out, or rename the column if it holds something else."
            )
        signs |= dict.fromkeys(names, stated)
    elif is_plain_score(main) and signs[main]:
        scores.notes.append("A higher score is better. For losses, give --lower-is-better.")
    if not signs[main]:
        cause = (
            f"It is not known which way {shown(main)} is better. Give --higher-is-better or "
            "--lower-is-better (lower_is_better=False or True)."
        )
        if len(signs) > 1 and not any(signs.values()):
            cause += " If the columns are data sets, transpose the table."
        which = {"metric": main} if for_all and len(signs) > 1 else {}
        scores.questions.append(Question(cause, which | {"lower_is_better": False}))
    differing = scores.values.groupby(_SPLIT).nunique().max() > 1
    if left_out := [name for name, sign in signs.items() if not sign and differing[name]]:
        scores.notes.append(
            f"The direction of {listed(left_out)} is not known. To go by one of them, give "
            "--metric with --higher-is-better or --lower-is-better."
        )
    return {name: _metric(name, sign) for name, sign in signs.items() if sign}


def _metric(name: str, sign: int) -> Metric:
    if (ours := METRICS.get(name)) is None:
        return Metric(name, name, NotKept(), higher_is_better=sign > 0)
    return (
        ours if ours.sign == sign else replace(ours, compute=NotKept(), higher_is_better=sign > 0)
    )


def _on_shared_splits(scores: OutsideScores, values: pd.DataFrame, main: str) -> pd.DataFrame:
    """A mean over other splits than a rival's would compare the splits, and not the schemes."""
    # Beside the counts of its fold, an undefined value is a result, and no gap.
    has_value = values.notna() | (not scores.pooled.empty)
    rivals = has_value.groupby(["dataset", "scheme"]).any().groupby("dataset").sum()
    needed = rivals.loc[values.index.get_level_values("dataset")].to_numpy()
    is_shared = has_value.groupby(_SPLIT).transform("sum") == needed
    by_dataset = is_shared[main].groupby("dataset", sort=False)
    if len(apart := by_dataset.any().loc[lambda shares: ~shares]):
        raise InputError(
            f"On {shown(apart.index[0])}, no run and fold has a result for every scheme, so the "
            "results cannot be paired. Number them alike, or choose schemes with --scheme."
        )
    if len(uneven := by_dataset.all().loc[lambda is_whole: ~is_whole]):
        scores.notes.append(
            f"On {listed(uneven.index)}, some scheme lacks some splits, so all are compared on "
            "those that they share."
        )
    return values.where(is_shared)[(is_shared & (needed > 0)).any(axis=1) | is_shared[main]]


def _cells(
    scores: OutsideScores, values: pd.DataFrame, ratios: pd.Series, main: str, where: str
) -> tuple[list[CellResult], dict[str, DesignSummary]]:
    values = _on_shared_splits(scores, values, main)
    pooled = values.groupby(INDEX[:3]).mean()
    for name in scores.pooled.columns.intersection(pooled.columns):
        pooled[name] = scores.pooled[name]
    seeds = {seed: number for number, seed in enumerate(values.index.unique("seed"), 1)}
    cells, designs = [], {}
    for dataset, own in values.groupby("dataset", sort=False):
        runs, folds, ratio = own.index.unique("seed"), own.index.unique("fold"), ratios[dataset]
        untestable = ""
        if np.isnan(ratio):
            untestable = "the results have no folds"
            if len(runs) * len(folds) > 1:
                untestable = "it is not known how the rows were split (give --folds or --split)"
        designs[dataset] = DesignSummary(
            "read" if scores.pooled.empty else WITH_COUNTS,
            f"{len(runs)} run(s) of {len(folds)} fold(s) in {where}",
            seeded=False,
            untestable=scores.untestable or untestable,
        )
        for (scheme, seed), run in own.groupby(["scheme", "seed"], sort=False):
            by_fold = run.droplevel(INDEX[:3]).reindex(folds)
            columns = np.vstack([pooled.loc[dataset, scheme, seed], by_fold]).T
            cells.append(
                CellResult(
                    dataset,
                    scheme,
                    seeds[seed],
                    len(folds),
                    values=dict(zip(values, columns, strict=True)),
                    test_to_training=ratio,
                )
            )
    return cells, designs
