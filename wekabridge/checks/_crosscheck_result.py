"""The result of crosscheck, and its document."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from wekabridge import report
from wekabridge._pickling import pickled
from wekabridge.checks._rerun import Rerun
from wekabridge.evaluation import (
    AGREES,
    BY_CONVENTION,
    DISAGREES,
    BaseEvaluation,
    Evaluation,
    RegressionEvaluation,
    data_blocks,
    note_blocks,
    notes_on,
    numeric_plots,
    precise,
    provenance,
    run_of,
    slider_blocks,
    task_of,
    toolkits_in_use,
)
from wekabridge.metrics import (
    METRICS,
    Scores,
    headline_among,
    measures_of,
)
from wekabridge.preprocessing import Selection, ranking_plot, relation_of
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

    def __init__(self, table: pd.DataFrame, found: Selection) -> None:
        self.table, self.notes, self._selection = table, found.notes, found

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
