"""select_attributes: any evaluator with any search, on all rows and by fold, and its check."""

from __future__ import annotations

import math
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, listed, whole_number
from wekabridge._types import DataLike
from wekabridge.data import (
    Dataset,
    class_counts,
    class_index,
    column_names,
    feature_columns,
    names_of,
    type_flag,
)
from wekabridge.evaluation import Agreement, Task, weka_versions
from wekabridge.jvm import Found, Scheme, Selector, build, command_line, handles
from wekabridge.metrics import TOLERANCE, difference, note_on_default_positive
from wekabridge.preprocessing._entropy import has_native_merits, native_merits, usable_rows
from wekabridge.preprocessing._printed import as_number, printed_values
from wekabridge.preprocessing._selection import Selection, rows_of
from wekabridge.splits import DesignRequest

_NATIVE = "Native Python"
_RERUN = "A rerun, in which Weka alone read the data from an ARFF file,"


class Check(NamedTuple):
    """One of Weka's values beside the same from another source."""

    name: str
    weka: float
    other: float

    @property
    def gap(self) -> float:
        return difference(self.weka, self.other)

    @property
    def agrees(self) -> bool:
        return self.gap <= TOLERANCE


def select_attributes(
    data: DataLike,
    evaluator: str = "CfsSubsetEval",
    search: str | None = None,
    *,
    folds: int | None = None,
    seed: int = 1,
    as_is: bool = False,
) -> Selection:
    """Select or rank columns, as the Explorer's panel Select attributes does.

    Native Python checks information gain, gain ratio and symmetrical uncertainty, and a rerun
    checks the other evaluators. To test a model on selected columns, use
    :class:`AttributeSelector`, which selects again in each fold.

    Parameters
    ----------
    data : Dataset, or anything that :func:`load` takes
        The rows. Their class may have labels or be numeric.
    evaluator : str, default="CfsSubsetEval"
        One of Weka's attribute evaluators, with its options.
    search : str, optional
        One of Weka's searches, with its options. By default it is Ranker for an evaluator of
        single attributes, and BestFirst for one of subsets.
    folds : int, optional
        Also select on the training rows of so many folds, to see how stable the selection is.
    seed : int, default=1
        The seed that divides the rows into folds.
    as_is : bool, default=False
        Take the table as Weka would: leave no identifier out, and stop for no leak.

    Returns
    -------
    Selection
        The selected columns, their merits and Weka's text.

    Examples
    --------
    >>> import wekabridge as wb
    >>> wb.select_attributes("iris", "CfsSubsetEval", "BestFirst").selected
    ['petallength', 'petalwidth']
    """
    selector = Selector.of(evaluator, search)
    evaluator, search = (command_line(build(part)) for part in selector)
    name = selector.evaluator.short_name
    if not -(2**31) <= (seed := whole_number(seed, "seed")) < 2**31:
        raise InputError(f"The seed of a selection must fit in 32 bits, and {seed} does not.")
    if folds is None and seed != 1:
        raise InputError("The seed only divides the rows into folds. Ask for folds too.")
    if folds is not None and selector.makes_columns:
        raise InputError(f"{name} makes other columns in each fold, so leave out the folds.")
    task = Task.of(data, DesignRequest(), is_tested=False, as_is=as_is)
    _check_suits(selector.evaluator, task)
    table, by_fold, folds_text = usable_rows(selector.evaluator, task.data), None, ""
    if folds is not None:
        folds = whole_number(folds, "folds")
        splits = DesignRequest(folds, seed=seed).design_for(table).all_splits()
        folds_text, tallies = selector.by_fold(table, [split.train for split in splits], seed)
        by_fold = _fold_table(tallies, table, folds)
    found = selector.on_all_rows(table)
    is_native = has_native_merits(selector.evaluator, table)
    checks = (
        _native_checks(selector, table, found)
        if is_native
        else _rerun_checks(selector, table, found.text)
    )
    text = _run_information(task, evaluator, search, folds) + found.text + folds_text
    return Selection(
        [found.names[index] for index in found.selected],
        None if math.isnan(found.merit) else abs(found.merit),
        _ranking(selector, table, found, by_fold),
        by_fold,
        evaluator,
        search,
        table.target,
        folds,
        seed,
        _notes(task, len(task.data) - len(table)),
        weka_versions(selector),
        text.rstrip() + "\n",
        Agreement(
            sum(check.agrees for check in checks),
            max((check.gap for check in checks if check.agrees), default=0.0),
            disagreements=tuple(check.name for check in checks if not check.agrees),
        ),
        _NATIVE if is_native else _RERUN,
        task,
    )


def _check_suits(evaluator: Scheme, task: Task) -> None:
    if not handles(evaluator, "NUMERIC_CLASS"):
        task.require_labels(evaluator.short_name, "use CfsSubsetEval or ReliefFAttributeEval")
    if (texts := names_of(task.data, "string")) and not handles(evaluator, "STRING_ATTRIBUTES"):
        raise InputError(
            f"{evaluator.short_name} cannot judge the text in {listed(texts)}. Leave it out with "
            f"{type_flag(texts[0], 'ignore')} (types=), or first turn it into words, with the "
            "filter 'StringToWordVector -P word_' in `wekabridge filter` or apply_filters."
        )


def _fold_table(tallies: Floats, data: Dataset, folds: int) -> pd.DataFrame:
    names = pd.Index(column_names(data), name="column")
    if tallies.shape[1] == 1:
        counts = pd.DataFrame(tallies.astype(int), names, ["folds"]).drop(data.target)
        return counts.sort_values("folds", ascending=False, kind="stable")
    means, squares = np.hsplit(tallies / folds, 2)
    values = np.hstack([means, np.sqrt(np.maximum(squares - means**2, 0))])
    table = pd.DataFrame(values, names, ["merit", "rank", "merit_std", "rank_std"])
    return table[table["rank"] > 0].sort_values("rank", kind="stable")


def _ranking(
    selector: Selector, data: Dataset, found: Found, by_fold: pd.DataFrame | None
) -> pd.Series:
    if by_fold is not None:
        title = "Folds that selected it" if "folds" in by_fold else "Average merit"
        return by_fold.iloc[:, 0].rename(title)
    names = pd.Index(found.names, name="column")
    if found.merits:
        return pd.Series(list(found.merits.values()), names[list(found.merits)], name="Merit")
    alone = pd.Series(selector.merits_alone(data), names, name="Merit by itself")
    return alone.iloc[feature_columns(data)].sort_values(ascending=False, kind="stable")


def _notes(task: Task, unused_rows: int) -> list[str]:
    classes, counts = task.summary.classes, class_counts(task.data)
    idle = "" if task.is_numeric else note_on_default_positive(classes, counts)
    notes = [note for note in task.notes if note != idle]  # a selection has no positive class
    if unused_rows:
        notes.append(f"{unused_rows:,} row(s) have no class, and played no part in the selection.")
    return notes


def _run_information(task: Task, evaluator: str, search: str, folds: int | None) -> str:
    mode = "evaluate on all training data" if folds is None else f"{folds}-fold cross-validation"
    fields = {
        "Evaluator": evaluator,
        "Search": search,
        "Relation": task.data.relation,
        "Instances": len(task.data),
        "Attributes": len(task.data.attributes),
        "Class column": task.data.target,
        "Left out": ", ".join(task.left_out),
        "As is": "yes" if task.summary.as_is else "",
        "Evaluation mode": mode,
    }
    lines = (f"{name + ':':<13} {value}" for name, value in fields.items() if value)
    return "\n".join(["=== Run information ===", "", *lines])


def _native_checks(selector: Selector, data: Dataset, found: Found) -> list[Check]:
    ours = native_merits(selector.evaluator, data, found.merits)
    return [
        Check(f"Merit of {found.names[index]}", merit, own)
        for (index, merit), own in zip(found.merits.items(), ours, strict=True)
    ]


def _rerun_checks(
    selector: Selector, data: Dataset, text: str, folds: int = 0, seed: int = 1
) -> list[Check]:
    with tempfile.TemporaryDirectory(prefix="wekabridge-") as folder:
        data.save(arff := Path(folder, "data.arff"))
        again = selector.in_stock_weka(arff, class_index(data), folds, seed)
    first, second = (printed_values(each.splitlines()) for each in (text, again))
    return [
        Check(name, as_number(first.get(name)), as_number(second.get(name)))
        for name in first | second
    ]


def checked_again(found: Selection) -> tuple[list[Check], list[Check]]:
    """Its merits against native Python, and all its printed values against a rerun."""
    selector = Selector.of(found.evaluator, found.search)
    data = usable_rows(selector.evaluator, rows_of(found))
    is_native = has_native_merits(selector.evaluator, data)
    return (
        _native_checks(selector, data, selector.on_all_rows(data)) if is_native else [],
        _rerun_checks(selector, data, found.summary(), found.folds or 0, found.seed),
    )
