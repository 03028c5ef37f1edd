"""Choice: the model that choose picked, and how far the picking can be trusted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from wekabridge._pickling import pickled
from wekabridge.decisions._candidates import NO_MODEL
from wekabridge.decisions._goal import Goal
from wekabridge.estimators import model_in
from wekabridge.evaluation import Evaluation, note_blocks, run_of
from wekabridge.jvm import Model, Split
from wekabridge.metrics import METRICS, Predictions, Rule, measures_of
from wekabridge.report import (
    Block,
    Code,
    Document,
    Heading,
    Medium,
    Paragraph,
    Plot,
    Reportable,
    Sliders,
    Table,
    class_sentence,
    members,
    metric_text,
    ranking_blocks,
    score_finding,
    score_tables,
)
from wekabridge.splits import Design

if TYPE_CHECKING:
    import pandas as pd

    from wekabridge.estimators import ThresholdClassifier

_BLOCKS = 40
_FEW_ROWS = 20


@pickled
class Verdict(NamedTuple):
    """The metric on the outer folds, beside that of the best trivial policy."""

    metric: str
    title: str
    value: float
    interval: tuple[float, float]
    trivial: float
    #: What the trivial policy does, as words that follow "the trivial policy of".
    trivial_policy: str
    beats_trivial: bool

    @classmethod
    def on(
        cls, tested: Predictions, goal: Goal, design: Design, splits: Sequence[Split]
    ) -> Verdict:
        from scipy.special import stdtrit

        # As in Nadeau and Bengio's test, this allows for the training rows that the folds share.
        widening = np.sqrt(
            1 + len(np.unique(tested.rows)) / np.mean([len(s.train) for s in splits])
        )

        def margin(rival: Predictions | None) -> float:
            error, freedom = goal.error_of(tested, rival, design.groups, _BLOCKS)
            return float(stdtrit(freedom, 0.975) * error * widening)

        (policy, trivial), value, metric = goal.trivial(tested), goal.value(tested), goal.metric
        low, high = value - (reach := margin(None)), value + reach
        if metric.name in METRICS and metric.higher_is_better:  # these cannot pass 1
            high = min(high, 1)
        return cls(
            metric.name,
            metric.title,
            value,
            (low, high),
            goal.value(trivial),
            "giving every row the same scores" if metric.of_scores else policy.description,
            bool(goal.merit(tested) - goal.merit(trivial) > margin(trivial)),
        )


@pickled
class Choice(Reportable):
    """The result of :func:`choose`.

    Attributes
    ----------
    model : ThresholdClassifier
        The winner, calibrated and fitted on all the rows. Its ``save`` writes a model file.
    winner : str
        Its name among the candidates.
    estimate : Evaluation
        The outer folds' test of the whole choosing. Each fold made its own choice.
    metric : str
        The name of what it went by.
    value : float
        That metric in ``estimate``.
    interval : tuple of float
        Its 95% confidence interval.
    trivial : float
        That metric for the best policy that needs no model. It gives every row the same class or,
        with costs by row, decides from the row's costs and the shares of the classes.
    beats_trivial : bool
        Whether the 95% interval of the gain on that policy lies above 0.
    table : DataFrame
        For each candidate: its value on the inner folds of all rows, which flatters the winner,
        the number of outer folds that chose it, and what became of it.
    notes : list of str
        What was done to the columns, and what could mislead.

    Examples
    --------
    >>> import wekabridge as wb
    >>> choice = wb.choose("iris", base=["NaiveBayes"], folds=3)
    >>> list(choice.table.index)
    ['ZeroR', 'NaiveBayes']
    """

    def __init__(
        self,
        model: ThresholdClassifier,
        winner: str,
        estimate: Evaluation,
        table: pd.DataFrame,
        verdict: Verdict,
        notes: list[str],
    ) -> None:
        self.model, self.winner, self.estimate, self.table = model, winner, estimate, table
        self.metric, self.value, self.interval = verdict.metric, verdict.value, verdict.interval
        self.trivial, self.beats_trivial = verdict.trivial, verdict.beats_trivial
        self._verdict = verdict
        self.notes = [*notes, *run_of(estimate).task.notes]
        measures = measures_of(estimate)
        rare = len(np.unique(measures.rows.rows[measures.rows.actual == measures.positive]))
        if rare < _FEW_ROWS:
            self.notes.append(
                f"Only {rare} rows of {estimate.positive} were tested, so the interval is rough, "
                "and may be too narrow."
            )

    def __repr__(self) -> str:
        return f"<Choice of {self.winner}: {self.metric} {metric_text(self.metric, self.value)}>"

    def _shown(self, value: float) -> str:
        is_large = self.metric == "total_cost" and abs(value) >= 100
        return f"{value:,.0f}" if is_large else metric_text(self.metric, value)

    def _finding(self) -> str:
        verdict = self._verdict
        value, low, high, trivial = map(self._shown, (self.value, *self.interval, self.trivial))
        estimate = (
            f"{verdict.title} on the outer folds, which took no part in the choosing: {value} "
            f"(95% interval {low} to {high})."
        )
        policy = f"the trivial policy of {verdict.trivial_policy} ({trivial})"
        if self.beats_trivial:
            return f"The choice is {self.winner}. {estimate} That beats {policy}."
        finding = f"Nothing was shown to beat {policy}. {estimate}"
        if self.winner == NO_MODEL:
            return finding
        return f"{finding} The inner folds favoured {self.winner}, but do not rely on it."

    def _candidates(self) -> Table:
        rows = [
            [
                name,
                "" if np.isnan(value) else self._shown(value),
                str(won),
                status.partition(": ")[0],
            ]
            for name, value, won, status in self.table.itertuples()
        ]
        caption = (
            f"{self._verdict.title} on the inner folds of all rows, which flatters the winner, and "
            "how many outer folds chose each candidate. ZeroR knows only the class shares."
        )
        return Table(["Candidate", self._verdict.title, "Won", "Outcome"], rows, caption, (0, 3))

    def __json__(self) -> dict[str, Any]:
        return (
            members(self, "winner metric value interval trivial beats_trivial table notes")
            | members(self.estimate, "ok test_mode target positive per_class")
            | {"threshold": self.model.threshold_}
        )

    def __document__(self, medium: Medium) -> Document:
        return Document(
            f"Choice for {self.estimate.target}", list(self._blocks(page=medium == "page"))
        )

    def _blocks(self, *, page: bool) -> Iterator[Block]:
        estimate, finding = self.estimate, Paragraph(self._finding(), "finding")
        model = cast(Model, model_in(self.model))
        rule = cast(Rule, model.rule).describe(model.header.classes)
        if page:
            yield finding
            yield Heading("The candidates")
        yield self._candidates()
        failures = self.table.status[self.table.status.str.contains(": ")]
        yield from (Paragraph(f"{name} {status}", "note") for name, status in failures.items())
        if not page:
            yield finding
        about = f"{class_sentence(estimate.target)} The outer test was {estimate.test_mode}."
        yield Paragraph(rule + about)
        if page:
            yield Heading("On the outer folds")
        yield Paragraph(score_finding(estimate).text)
        if page:
            yield from score_tables(estimate)
            yield from ranking_blocks(estimate)
            yield Sliders({"The choosing": measures_of(estimate)})
        yield Plot(
            estimate.plot_precision_recall, f"The precision-recall curve of {estimate.positive}."
        )
        if self.metric == "total_cost":
            yield Plot(estimate.plot_cost, "The cost of each threshold on the outer folds.")
        yield Plot(estimate.plot_reliability, "Whether the calibrated scores are probabilities.")
        yield from note_blocks(self.notes, page=page)
        yield Paragraph(estimate.confirmation, "" if estimate.ok else "alert")
        if page:
            yield Heading("The model")
            yield Code(model.scheme)
