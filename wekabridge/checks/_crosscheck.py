"""crosscheck: Weka, native Python and scikit-learn on the same predictions."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from wekabridge import report
from wekabridge._errors import InputError
from wekabridge._files import PathLike
from wekabridge._pickling import pickled
from wekabridge._types import CostsLike, Label
from wekabridge.checks._rerun import Rerun, rerun_of
from wekabridge.checks._sklearn_conventions import SklearnConventions
from wekabridge.checks._sklearn_numbers import OnePassCorrelation, sklearn_numeric_values
from wekabridge.checks._sklearn_values import DEFAULT_AVERAGE, sklearn_values
from wekabridge.evaluation import (
    AGREES,
    BY_CONVENTION,
    DISAGREES,
    BaseEvaluation,
    Evaluation,
    RegressionEvaluation,
    Verdict,
    WekaConventions,
    class_of,
    data_blocks,
    judge,
    note_blocks,
    notes_on,
    numeric_plots,
    precise,
    provenance,
    rescored,
    run_of,
    slider_blocks,
    task_of,
    toolkits_in_use,
)
from wekabridge.jvm import weka_numeric_values, weka_values
from wekabridge.metrics import (
    METRICS,
    WEIGHTED,
    Key,
    Measures,
    MetricValues,
    NumericMeasures,
    NumericPredictions,
    Predictions,
    Scores,
    headline_among,
    measures_of,
    native_values,
    numeric_values,
)
from wekabridge.preprocessing import Selection, checked_again, ranking_plot, relation_of
from wekabridge.report import (
    Answer,
    Block,
    Document,
    Folded,
    Heading,
    Medium,
    Paragraph,
    Plot,
    Reportable,
    Sliders,
    Table,
    class_sentence,
    data_name,
    members,
    metric_text,
    model_name,
)

_HEADER = ["Metric", "Class", "Weka", "Native", "scikit-learn", "Verdict"]


@pickled
class CrossCheck(Reportable):
    """The result of :func:`crosscheck`: each value from three toolkits, with a verdict.

    Attributes
    ----------
    table : DataFrame
        Columns metric, class, weka, native, sklearn, difference, verdict and explanation. The
        verdict is "agrees" (within 1e-9), "differs by convention" or "disagrees". A curve is
        compared point by point and shown as its number of points; a row of the confusion matrix,
        cell by cell and as its sum. A toolkit that has no such value shows None.
    notes : list of str
        What could mislead in these values.

    Examples
    --------
    >>> import wekabridge as wb
    >>> predictions = wb.Predictions.from_arrays([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1])
    >>> "disagrees" in set(wb.crosscheck(predictions).table.verdict)
    False
    """

    def __init__(
        self, table: pd.DataFrame, scores: Scores | RegressionEvaluation, rerun: Rerun | None = None
    ) -> None:
        #: What a rerun did and found; empty without one.
        self._rerun = ""
        if rerun is not None:
            same = f"All {rerun.predictions:,} predictions are the same, row by row."
            self._rerun = f"{rerun.account} {rerun.fault or same}"
        self.table = table
        self.notes = (
            scores.notes
            if isinstance(scores, BaseEvaluation)
            else list(map(str, notes_on(measures_of(scores))))
        )
        self._scores = scores

    @property
    def target(self) -> str | None:
        """The name of the class column. It is None for predictions that came without their data."""
        return self._scores.target if isinstance(self._scores, BaseEvaluation) else None

    @property
    def ok(self) -> bool:
        """Whether no row disagrees."""
        return DISAGREES not in set(self.table.verdict)

    def summary(self) -> str:
        """Sum up the check.

        Returns
        -------
        str
            What was checked, and how many values got each verdict.
        """
        count = Counter(self.table.verdict)
        largest = max(self.table.difference[self.table.verdict == AGREES], default=0)
        checked = self._rerun or "All three scored the same predictions; nothing was trained again."
        return (
            f"Of {len(self.table)} values from Weka, native Python and scikit-learn, "
            f"{count[AGREES]} agree (largest difference {largest:.2g}), {count[BY_CONVENTION]} "
            f"differ by convention and {count[DISAGREES]} disagree. {checked}"
        )

    def __repr__(self) -> str:
        return f"<CrossCheck: {self.summary()}>"

    def __json__(self) -> dict[str, Any]:
        return members(self, "ok target table notes") | {"summary": self.summary()}

    def __document__(self, medium: Medium) -> Document:
        return Document(self._title, [Answer(self.summary(), ok=self.ok), *self._blocks(medium)])

    @property
    def _title(self) -> str:
        if not isinstance(self._scores, BaseEvaluation):
            return "Do the toolkits score these predictions alike?"
        relation = run_of(self._scores).task.relation
        return f"{data_name(relation)}: do the toolkits agree on {model_name(self._scores.scheme)}?"

    def _main_values(self) -> Table:
        """The headline metrics of the positive class."""
        scores, rows = self._scores, []
        measures = measures_of(scores) if isinstance(scores, Scores) else run_of(scores).measures
        names = headline_among(measures.for_positive())
        own = ("overall", str(getattr(scores, "positive", "")))
        for metric, label, *values, _, verdict, _ in self.table.itertuples(index=False):
            if metric in names and label in own and verdict == AGREES:
                texts = ("" if v is None else metric_text(metric, v) for v in values)
                rows.append([METRICS[metric].title, label, *texts, verdict])
        caption = class_sentence(self.target).strip()
        return Table(_HEADER, rows, caption, (0, 1, 5), title="The main values")

    def _blocks(self, medium: Medium) -> Iterator[Block]:
        scores, page, agrees = self._scores, medium == "page", self.table.verdict == AGREES
        yield self._main_values()
        yield from _in_full(self.table[~agrees], "The values that differ")
        agreeing = _in_full(self.table[agrees], "Each value from each toolkit")
        yield Folded(f"All {agrees.sum():,} values that agree", list(agreeing))
        if page:
            yield Heading("The predictions that were scored")
        yield from _plots(scores, page=page)
        yield from note_blocks(self.notes, page=page)
        if page:
            models = {"The model": run_of(scores)} if isinstance(scores, BaseEvaluation) else {}
            yield provenance(models, toolkits_in_use())


@pickled
class SelectionCheck(CrossCheck):
    """Of an attribute selection. The column ``class`` says what Weka's value is held against."""

    def __init__(self, found: Selection) -> None:
        native, rerun = checked_again(found)
        rows = (
            [c.name, source, c.weka, c.other, None, c.gap, AGREES if c.agrees else DISAGREES, ""]
            for source, checks in (("native", native), ("rerun", rerun))
            for c in checks
        )
        self.table, self.notes, self._selection = _table(rows, found, None), found.notes, found

    @property
    def target(self) -> str:
        return self._selection.target

    def summary(self) -> str:
        count, sources = Counter(self.table.verdict), Counter(self.table["class"])
        return (
            f"Of {len(self.table)} values, {count[AGREES]} agree and {count[DISAGREES]} disagree. "
            f"Native Python computed {sources['native']} of them again. For {sources['rerun']}, "
            "Weka alone read the data from an ARFF file, drew any folds, and selected again."
        )

    @property
    def _title(self) -> str:
        return f"{data_name(relation_of(self._selection))}: does the selection pass its checks?"

    def _blocks(self, medium: Medium) -> Iterator[Block]:
        rows = [
            [name, source, precise(weka), precise(other), verdict]
            for name, source, weka, other, *_, verdict, _ in self.table.itertuples(index=False)
        ]
        header, page = ["Value", "Check", "Weka", "Again", "Verdict"], medium == "page"
        table = Table(header, rows, text_columns=(0, 1, 4), title="Each value and its check")
        yield Folded(f"All {len(rows):,} values", [table]) if page and self.ok else table
        yield ranking_plot(self._selection)
        yield from note_blocks(self.notes, page=page)


def _in_full(values: pd.DataFrame, title: str) -> Iterator[Block]:
    """With a numbered note for each reason."""

    def texts(found: list[Any], verdict: str) -> Iterator[str]:
        return (precise(value, 6 if verdict == BY_CONVENTION else 9) for value in found)

    reasons = {text: n for n, text in enumerate(filter(None, values.explanation.unique()), 1)}
    rows = [
        [metric, label, *texts(found, verdict), verdict + (f" [{reasons[why]}]" if why else "")]
        for metric, label, *found, _, verdict, why in values.itertuples(index=False)
    ]
    keys = {
        "? is undefined.": any("?" in row[2:] for row in rows),
        "A curve is compared point by point, and shown as its number of points.": any(
            row[0].endswith("_curve") for row in rows
        ),
        "A row of the confusion matrix is shown as its sum.": "confusion" in set(values.metric),
    }
    if rows:
        yield Table(_HEADER, rows, " ".join(filter(keys.get, keys)), (0, 1, 5), title=title)
    yield from (Paragraph(f"[{n}] {text}", "note") for text, n in reasons.items())


def _plots(scores: Scores | RegressionEvaluation, *, page: bool) -> Iterator[Block]:
    if isinstance(scores, RegressionEvaluation):
        yield from numeric_plots(scores)
        return
    name = str(scores.positive)
    yield Plot(partial(report.plot_roc, {name: scores}), f"The ROC curve of {name}.")
    yield Plot(
        partial(report.plot_precision_recall, {name: scores}),
        f"The precision-recall curve of {name}.",
    )
    yield from slider_blocks(Sliders({name: measures_of(scores)}), page=page)
    if page and isinstance(scores, Evaluation):
        yield from data_blocks(task_of(scores))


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
        return SelectionCheck(result)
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
