"""Plain tables of scores: long, with a column for each metric, or wide, with one a scheme."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from wekabridge._errors import InputError, listed, shown, unknown
from wekabridge.comparison._directions import sign_by_name, sign_of, words_of
from wekabridge.comparison._outside_scores import OutsideScores, Question
from wekabridge.comparison._results import INDEX
from wekabridge.comparison._score_frames import FIT_TIME
from wekabridge.metrics import find_metric

#: The names that each key's column may have, the surest first.
_KEYS = {
    "dataset": "dataset data problem task",
    "scheme": "scheme method algorithm classifier model learner remedy regressor estimator clf",
    "seed": "seed run repeat repetition",
    "fold": "fold cvfold foldid foldidx",
    "split": "split",
    "metric": "metric measure scorer",
    "tested": "ntest testrow",
    "trained": "ntrain trainrow",
}
#: What pandas and our own reader call an index or a column that has no name.
_UNNAMED = re.compile(r"level_\d+|index|Unnamed: [\d.]+|x\d|__index_level_\d+__")
_ORDER = "order of the index"
_SUMMARY_WORDS = frozenset(
    "mean means average averages avg median total totals sum overall std stdev sd deviation "
    "variance min max best worst count rank ranks ranking win wins tie ties draws loss losses "
    "wtl friedman pvalue".split()
)
_FILLERS = frozenset("of all no number times score standard dev".split())
#: Words in the name of a column that describes the data sets, or another column.
_OTHER_WORDS = re.compile(
    r"ir|imbalance|ratio|minority|positives|negatives|rows|instances|examples|samples|features"
    r"|attributes|atts|classes|size|id|year|std|stdev|sd|sem|ci|rank|diff|difference|delta|gain"
    r"|improvement|time|seconds|(fold|split)\d*"
)
_LAYOUTS = (
    "Give it the columns 'data set', 'scheme' and a score, or a row for each data set and a "
    "column for each scheme."
)


def table_scores(
    table: pd.DataFrame,
    where: str,
    metric: str | None,
    schemes: Sequence[str] | None,
    *,
    rows_are_splits: bool,
) -> OutsideScores:
    """``rows_are_splits`` says what rows without names are. Otherwise they are data sets."""
    notes: list[str] = []
    table = _without_summaries(_with_keys(table, where), notes)
    rows_are_splits |= FIT_TIME in table
    has_folds = "fold" in table
    if not has_folds:
        table = table.rename(columns={"split": "fold"})
    if "fold" in table and {"train", "test"} <= set(table.fold.astype(str).str.casefold()):
        raise InputError(f"{where} has scores on training rows. Keep only those on test rows.")
    texts = [name for name in _others(table) if not pd.api.types.is_numeric_dtype(table[name])]
    numbers = [name for name in _others(table) if name not in texts and table[name].notna().any()]
    is_wide = "scheme" not in table and not _are_metrics(numbers)
    if not numbers or (is_wide and texts and schemes is None and not _are_labels(table[texts])):
        cause = f"{listed(texts)} holds text, where numbers are needed" if texts else "it has none"
        raise InputError(f"Cannot find scores in {where}: {cause}. {_LAYOUTS}")

    if is_wide and not rows_are_splits and not {"dataset", "metric", "fold", "seed"} & set(table):
        table["dataset"] = [f"row {number}" for number in range(1, len(table) + 1)]
        notes.append("Each row is taken for a data set. If the rows are folds, give --folds.")
    defaults = {"dataset": Path(where).stem, "scheme": "model", "seed": 1}
    table = table.assign(**{key: each for key, each in defaults.items() if key not in table})
    if "fold" not in table:
        table["fold"] = _fold_numbers(table, numbers, texts, where)
    ratios = None
    if {"tested", "trained"} <= set(table):
        sizes = table.groupby(table.dataset.astype(str))[["tested", "trained"]].mean()
        ratios = sizes.tested / sizes.trained

    questions = []
    if schemes is None:
        questions = _on_columns(table[numbers]) if is_wide else _on_schemes(table.scheme)
    elif is_wide:
        if strays := [name for name in schemes if name not in numbers]:
            raise unknown("column of scores", strays[0], numbers)
        numbers = list(schemes)
    values = _by_metric(table, numbers, where, (metric or "score") if is_wide else None)
    values = values.rename(columns=lambda name: _our_name(name, values))
    signs = {name: sign_of(name, values[name]) for name in values}
    if is_wide and metric is None and "metric" not in table:
        # Scores are what the layout is documented to hold, unless a name speaks against that.
        words = words_of(" ".join([Path(where).stem, *numbers]))
        if any(sign_by_name(word) < 0 or word in ("rank", "ranks") for word in words):
            signs["score"] = 0
    return OutsideScores(values, signs, ratios, has_folds, notes=notes, questions=questions)


def _others(table: pd.DataFrame) -> list[str]:
    return [name for name in table if name not in (*_KEYS, _ORDER)]


def _with_keys(table: pd.DataFrame, where: str) -> pd.DataFrame:
    """With the index as columns, and the keys under our names. A numbering becomes _ORDER."""
    levels = [
        f"level_{at}" if name is None or name in table else str(name)
        for at, name in enumerate(table.index.names)
    ]
    table = table.rename(columns=str)
    table = table.drop(columns=table.columns.intersection(levels)).reset_index(names=levels)
    if table.columns.has_duplicates:
        twice = table.columns[table.columns.duplicated()]
        raise InputError(f"{where} has several columns called {listed(twice)}. Rename them.")
    if FIT_TIME in table and not _are_labels(table.filter(["estimator"])):
        table = table.drop(columns="estimator")  # the fitted models
    folded = {"".join(words_of(n)).removesuffix("name").removesuffix("s"): n for n in table}
    for key, names in _KEYS.items():
        found = [folded[name] for name in names.split() if name in folded]
        if key == "scheme":  # a column of scores may be called "model"
            found = [
                name
                for name in found
                if not pd.api.types.is_float_dtype(table[name]) or _is_whole(table[name])
            ]
        if found:
            table = table.rename(columns={found[0]: key})
    indexes = [name for name in _others(table) if name in levels or _UNNAMED.fullmatch(name)]
    table = table.astype(dict.fromkeys(table.select_dtypes("category"), object))
    table = _with_numbers(table, indexes)
    if numberings := [name for name in indexes if _is_whole(table[name])]:
        # A file's own rows are numbered too, and that says less than an index that it stored.
        table = table.drop(columns=numberings).assign(**{_ORDER: table[numberings[-1]]})

    labels = [name for name in _others(table) if _are_labels(table[[name]])]
    rest = [name for name in _others(table) if name not in labels]
    if labels and "metric" not in table and _are_metrics(table[labels[-1]].astype(str).unique()):
        table = table.rename(columns={labels.pop(): "metric"})
    lacking = [key for key in ("dataset", "scheme") if key not in table]
    if len(rest) > 1 and not any(map(sign_by_name, rest)):
        lacking = [key for key in lacking if key != "scheme"]  # the columns are the schemes
    elif len(lacking) > len(labels) and _are_metrics(rest):
        lacking = lacking[-1:]
    return table.rename(columns=dict(zip(labels, lacking, strict=False)))


def _is_whole(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column) and bool((column.dropna() % 1 == 0).all())


def _are_labels(columns: pd.DataFrame) -> bool:
    """Whether they hold names, and not numbers with some text among them."""
    return all(
        pd.api.types.infer_dtype(column.astype(object)) in ("string", "mixed-integer")
        and column.astype(str).str.match(r"\s*-?\d*[.,]\d").mean() < 0.5
        for _, column in columns.items()
    )


def _are_metrics(names: Sequence[str]) -> bool:
    return FIT_TIME in names or all(map(sign_by_name, names))


def _is_summary(name: object) -> bool:
    words = set(words_of(str(name)))
    is_abbreviated = words in ({"w", "t", "l"}, {"w", "l"}, {"p", "value"})
    return is_abbreviated or bool(words & _SUMMARY_WORDS and words <= _SUMMARY_WORDS | _FILLERS)


def _without_summaries(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    table = table.dropna(how="all", subset=table.columns.drop(_ORDER, errors="ignore"))
    for key in table.columns.intersection(["dataset", "seed", "fold", "split"]):
        if summaries := list(filter(_is_summary, table[key].unique())):
            notes.append(f"The rows {listed(summaries)} sum up the others, and are left out.")
            table = table[~table[key].isin(summaries)]
    # A summary such as 3/1/0 had made its column text.
    return _with_numbers(table.reset_index(drop=True), _others(table))


def _with_numbers(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    for name in names:
        with suppress(ValueError, TypeError):
            table[name] = pd.to_numeric(table[name])
    return table


def _fold_numbers(
    table: pd.DataFrame, numbers: list[str], texts: list[str], where: str
) -> pd.Series:
    """A scheme's rows are its splits, in the order of the index, if all have equally many."""
    keys = [key for key in ("dataset", "scheme", "seed", "metric") if key in table]
    groups = table.sort_values(table.columns.intersection([_ORDER]).tolist(), kind="stable")
    groups = groups.groupby(keys, sort=False, dropna=False)
    if (sizes := groups.size()).max() == 1:
        return groups.cumcount()
    if apart := [name for name in texts if groups[name].nunique().max() > 1]:
        raise InputError(
            f"In {where}, the column {shown(apart[0])} tells apart several results of a scheme. "
            "Keep the rows of one of its values, or make it part of the scheme's name."
        )
    if (sizes.groupby("dataset").nunique() > 1).any() or sizes.min() == 1:
        return pd.Series(0, table.index)  # so that the repeated row is named
    for name in numbers:
        is_sorted = groups[name].is_monotonic_increasing | groups[name].is_monotonic_decreasing
        if len(sizes) > 1 and is_sorted.all() and groups[name].nunique().min() > 4:
            raise InputError(
                f"{where} is sorted by {shown(name)}, so its splits cannot be paired. Give it a "
                "column 'fold' before you sort it."
            )
    return groups.cumcount()


def _by_metric(
    table: pd.DataFrame, numbers: list[str], where: str, wide_metric: str | None
) -> pd.DataFrame:
    """``wide_metric`` is what the columns hold, if they are schemes."""
    keys = [key for key in (*INDEX, "metric") if key in table]
    if blank := [key for key in keys if table[key].isna().any()]:
        raise InputError(f"{where} has a row without its {blank[0]}. Fill it in, or delete it.")
    if wide_metric is not None:
        parts = [table[keys].assign(scheme=name, value=table[name]) for name in numbers]
        table = pd.concat(parts).rename(columns={"value": wide_metric})
        numbers = [wide_metric]
    table = table.astype(dict.fromkeys({"dataset", "scheme", "metric"} & set(keys), str))
    if len(twice := table[table.duplicated(keys)]):
        raise InputError(
            f"{where} has several results for {shown(twice.scheme.iloc[0])} on "
            f"{shown(twice.dataset.iloc[0])}. Tell them apart with a column 'run' or 'fold'."
        )
    values = table.set_index(keys)[numbers].astype(float)
    if "metric" not in keys:
        return values
    if len(numbers) > 1:
        raise InputError(f"{where} has a column of metrics, so keep one of {listed(numbers)}.")
    by_metric = values[numbers[0]].unstack("metric").rename_axis(columns=None)
    return by_metric.loc[values.index.droplevel("metric").unique(), table.metric.unique()]


def _our_name(name: str, values: pd.DataFrame) -> str:
    ours = find_metric(name)
    return name if ours is None or ours.name in values else ours.name


def _on_schemes(schemes: pd.Series) -> list[Question]:
    names = list(schemes.astype(str).unique())
    return _on_strays(names, list(filter(_is_summary, names)))


def _on_columns(columns: pd.DataFrame) -> list[Question]:
    """Ask about those that are named or valued unlike the scores of a scheme."""
    names = list(columns)
    strays = [name for name in names if _is_summary(name) or _is_named_otherwise(name)]
    endings = {name: end for name in names for end in words_of(name)[1:][-1:] if find_metric(end)}
    if len(set(endings.values())) > 1:  # such as A_f1 beside A_recall
        strays += [name for name, end in endings.items() if end != next(iter(endings.values()))]
    rest = columns.drop(columns=strays)
    if rest.shape[1] > 2:  # with two, neither is the odd one
        strays += [n for n in rest if _is_valued_otherwise(rest[n], rest.drop(columns=n))]
        others, last = rest.iloc[:, :-1], rest.iloc[:, -1]
        is_mean = np.allclose(last, others.mean(axis=1), rtol=0, atol=1e-9)
        if is_mean and not others.eq(last, axis=0).all().any():
            strays.append(last.name)
    return _on_strays(names, strays)


def _is_named_otherwise(name: str) -> bool:
    is_count = re.match(r"(?i)[#%]|(n|num|no)([_. ]|$)", name)
    return bool(is_count or sign_by_name(name) or any(map(_OTHER_WORDS.fullmatch, words_of(name))))


def _is_valued_otherwise(column: pd.Series, others: pd.DataFrame) -> bool:
    is_large = column.abs().median() > 1
    are_shares = (others.abs().max() <= 1).mean() > 0.5
    are_fractions = others.apply(_is_whole).mean() < 0.5
    is_count = are_fractions and _is_whole(column) and len(column) > 2
    return bool(is_large and (are_shares or is_count))


def _on_strays(names: list[str], strays: list[str]) -> list[Question]:
    if not strays:
        return []
    cause = (
        f"{listed(dict.fromkeys(strays))} may be no scheme. Name the schemes with --scheme, and "
        "include any of those that is one."
    )
    return [Question(cause, {"schemes": [name for name in names if name not in strays] or names})]
