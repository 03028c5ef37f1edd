"""Choice: the model that choose delivers, and how far it can be trusted."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from wekabridge._pickling import pickled
from wekabridge.decisions._candidates import NO_MODEL, STACKED
from wekabridge.decisions._verdict import Verdict
from wekabridge.evaluation import Evaluation, note_blocks, run_of
from wekabridge.jvm import Model
from wekabridge.metrics import Rule, measures_of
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

if TYPE_CHECKING:
    import pandas as pd

    from wekabridge.estimators import ThresholdClassifier

BEST_MEMBER = "best member"
_FEW_ROWS = 20


@pickled
class Choice(Reportable):
    """The result of :func:`choose`.

    Attributes
    ----------
    winner : str
        Its name: "Stack", "ZeroR" for the trivial policy, or one of the candidates that were named.
    estimate : Evaluation
        Its test on the outer folds. Among named candidates, each fold made its own choice.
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
        Whether a one-sided test at the 5% level shows a gain on that policy.
    table : DataFrame
        For each candidate or member: its value on the inner folds of all rows, which flatters the
        winner, the number of outer folds that it answered for, and what became of it. Then come
        its own value and PRC area on the outer folds (``outer`` and ``outer_prc_auc``), and its
        ``weight`` in the stack.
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
        model: Model,
        winner: str,
        estimate: Evaluation,
        table: pd.DataFrame,
        verdict: Verdict,
        notes: list[str],
    ) -> None:
        self._model: Model | ThresholdClassifier = model
        self.winner, self.estimate, self.table = winner, estimate, table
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

    @property
    def model(self) -> ThresholdClassifier:
        """What is delivered, fitted on all the rows. Its ``save`` writes a model file."""
        if isinstance(self._model, Model):
            from wekabridge.estimators import estimator_of  # late, since it loads scikit-learn

            self._model = estimator_of(self._model)
        return cast("ThresholdClassifier", self._model)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_model": self.model}

    def __repr__(self) -> str:
        return f"<Choice of {self.winner}: {self.metric} {metric_text(self.metric, self.value)}>"

    def _shown(self, value: float) -> str:
        is_large = self.metric == "total_cost" and abs(value) >= 100
        return f"{value:,.0f}" if is_large else metric_text(self.metric, value)

    @property
    def prc_auc(self) -> float:
        """The PRC area of the positive class in ``estimate``."""
        return measures_of(self.estimate).value("prc_auc")

    @property
    def best_member(self) -> str | None:
        """The member of the stack that did best alone on the outer folds. None without a stack."""
        return next(iter(self.table.index[self.table.status == BEST_MEMBER]), None)

    def _finding(self) -> str:
        verdict = self._verdict
        value, low, high, trivial = map(self._shown, (self.value, *self.interval, self.trivial))
        estimate = f"{verdict.title} on held-out rows: {value} (95% interval {low} to {high})."
        if self.metric != "prc_auc":
            area = metric_text("prc_auc", self.prc_auc)
            estimate += f" PRC area for {self.estimate.positive}: {area}."
        policy = f"the trivial policy of {verdict.trivial_policy}"
        if self.beats_trivial:
            name = "the stack" if self.best_member else self.winner
            return f"{estimate} The choice is {name}, and it beats {policy} ({trivial})."
        finding = f"{estimate} Nothing was shown to beat {policy}"
        if self.winner == NO_MODEL:
            return f"{finding}, so that policy is delivered."
        return (
            f"{finding} ({trivial}). The inner folds favoured {self.winner}, but do not rely on it."
        )

    def _candidates(self) -> Table:
        columns: dict[str, tuple[str, Callable[[float], str]]] = {
            "weight": ("Weight", "{:.2f}".format),
            "outer": (self._verdict.title, self._shown),
            "outer_prc_auc": ("PRC area", partial(metric_text, "prc_auc")),
        }
        caption = "Each one alone, on the outer folds. ZeroR is the trivial policy."
        if not self.best_member:
            columns |= {self.metric: ("On inner folds", self._shown), "folds_won": ("Won", str)}
            caption += " The last columns are from the choosing, and flatter the winner."
        if self.metric == "prc_auc":
            del columns["outer_prc_auc"]
        table = self.table.reindex(columns=list(columns)).dropna(axis=1, how="all")
        cells = [
            ["" if np.isnan(value) else columns[key][1](value) for value in table[key]]
            for key in table
        ]
        outcomes = [status.partition(": ")[0] for status in self.table.status]
        return Table(
            ["Model", *(columns[key][0] for key in table), "Outcome"],
            [list(row) for row in zip(table.index, *cells, outcomes, strict=True)],
            caption,
            (0, len(cells) + 1),
        )

    def _alternatives(self) -> Iterator[Paragraph]:
        won, folds = self.table.folds_won[self.winner], self.table.folds_won.sum()
        if (best := self.best_member) and self.winner == STACKED:
            yield Paragraph(
                f"The best single member was {best}, with {self._shown(self.table.outer[best])}. "
                "It was singled out on these very rows, so it may do worse on new ones."
            )
        elif best:
            yield Paragraph(
                f"The stack scored {self._shown(self.table.outer[STACKED])}, and these rows do not "
                "show that to be a gain. To have a stack all the same, use `wekabridge train` with "
                "--scheme Stack and a --threshold."
            )
        elif won < folds:
            yield Paragraph(
                f"The estimate is of this way of choosing, which took {self.winner} in {won} of "
                f"{folds} outer folds."
            )
        failures = self.table.status[self.table.status.str.contains(": ")]
        yield from (Paragraph(f"{name} {status}", "note") for name, status in failures.items())

    def __json__(self) -> dict[str, Any]:
        return (
            members(self, "winner metric value interval trivial beats_trivial table notes")
            | members(self, "prc_auc best_member")
            | members(self.estimate, "ok test_mode target positive per_class")
            | {"threshold": cast(Rule, delivered_by(self).rule).cut}
        )

    def __document__(self, medium: Medium) -> Document:
        return Document(
            f"Choice for {self.estimate.target}", list(self._blocks(page=medium == "page"))
        )

    def _blocks(self, *, page: bool) -> Iterator[Block]:
        estimate, model = self.estimate, delivered_by(self)
        rule = cast(Rule, model.rule).describe(model.header.classes)
        if self.winner == NO_MODEL:
            rule = "The model follows the trivial policy."
        yield Paragraph(self._finding(), "finding")
        if page:
            yield Heading("The candidates")
        yield self._candidates()
        yield from self._alternatives()
        about = f"{class_sentence(estimate.target)} The outer test was {estimate.test_mode}."
        yield Paragraph(rule + about)
        if page:
            yield Heading("On the outer folds")
        yield Paragraph(score_finding(estimate).text)
        if page:
            yield from score_tables(estimate)
            yield from ranking_blocks(estimate)
            yield Sliders({self.winner: measures_of(estimate)})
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


def delivered_by(choice: Choice) -> Model:
    """Its Weka model with its rule. The command needs no more, and so no scikit-learn."""
    if isinstance(choice._model, Model):
        return choice._model
    from wekabridge.estimators import model_in

    return cast(Model, model_in(choice._model))
