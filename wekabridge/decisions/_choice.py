"""Choice: the model that choose delivers, and how far it can be trusted."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from wekabridge._pickling import pickled
from wekabridge.decisions._candidates import NO_MODEL, STACKED
from wekabridge.decisions._verdict import Verdict
from wekabridge.evaluation import (
    Evaluation,
    check_blocks,
    checked,
    in_sentence,
    note_blocks,
    run_of,
    slider_blocks,
    sought,
    table_title,
)
from wekabridge.jvm import Model
from wekabridge.metrics import METRICS, Rule, measures_of
from wekabridge.report import (
    Block,
    Code,
    Document,
    Folded,
    Heading,
    Medium,
    Paragraph,
    Plot,
    Reportable,
    Sliders,
    Table,
    confusion_blocks,
    cost_matrix_blocks,
    data_name,
    members,
    metric_text,
    ranking_blocks,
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
        ``weight`` in the stack, as a share of all the weights.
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
        verdict, model = self._verdict, delivered_by(self)
        value, low, high, trivial = map(self._shown, (self.value, *self.interval, self.trivial))
        title = in_sentence(METRICS[self.metric]) if self.metric in METRICS else verdict.title
        estimate = f"{title} on held-out rows is {value} (95% interval {low} to {high})"
        policy = f"the trivial policy of {verdict.trivial_policy}"
        name = "the stack" if self.best_member else self.winner
        if self.winner == NO_MODEL:
            return (
                f"Use no model. Nothing was shown to beat {policy}, so that policy is delivered. "
                f"The {estimate}."
            )
        if not self.beats_trivial:
            return (
                f"Do not rely on {name}, which the inner folds favoured. Its {estimate}, and was "
                f"not shown to beat the {trivial} of {policy}."
            )
        rule = cast(Rule, model.rule).describe(model.header.classes)
        own = measures_of(self.estimate).for_positive()
        return (
            f"Use {name}. Its {estimate}, which beats the {trivial} of {policy}. {rule} That finds "
            f"{own['recall']:.0%} of the rows of {self.estimate.positive}, with a precision of "
            f"{own['precision']:.0%}."
        )

    def _candidates(self) -> Table:
        columns: dict[str, tuple[str, Callable[[float], str]]] = {
            "weight": ("Weight", "{:.2f}".format),
            "outer": (self._verdict.title, self._shown),
            "outer_prc_auc": ("PRC area", partial(metric_text, "prc_auc")),
        }
        caption = "ZeroR is the trivial policy."
        if not self.best_member:
            columns |= {self.metric: ("On inner folds", self._shown), "folds_won": ("Won", str)}
            caption += " The last columns are from the choosing, and flatter the winner."
        if self.metric == "prc_auc":
            del columns["outer_prc_auc"]
        table = self.table.reindex(columns=list(columns)).dropna(axis=1, how="all")
        if "weight" in table:
            table["weight"] = _hundredths(table.weight)
        cells = [
            ["" if np.isnan(value) else columns[key][1](value) for value in table[key]]
            for key in table
        ]
        outcomes = [status.partition(": ")[0] for status in self.table.status]
        return Table(
            ["Model", *(columns[key][0] for key in table), "Outcome"],
            [list(row) for row in zip(table.index, *cells, outcomes, strict=True)],
            " ".join([caption, *self._alternatives()]),
            (0, len(cells) + 1),
            title=table_title(run_of(self.estimate).task, self.estimate.test_mode),
            winners=[list(table.index).index(self.winner if self.beats_trivial else NO_MODEL)],
        )

    def _alternatives(self) -> Iterator[str]:
        won, folds = self.table.folds_won[self.winner], self.table.folds_won.sum()
        if self.best_member and self.winner == STACKED:
            yield "The best member was singled out on these very rows, and may do worse on others."
        elif self.best_member:
            yield (
                "To have a stack all the same, use `wekabridge train` with --scheme Stack and a "
                "--threshold."
            )
        elif won < folds:
            yield (
                f"The answer's estimate is of this way of choosing, which took {self.winner} in "
                f"{won} of {folds} outer folds."
            )

    def __json__(self) -> dict[str, Any]:
        return (
            members(self, "winner metric value interval trivial beats_trivial table notes")
            | members(self, "prc_auc best_member")
            | members(self.estimate, "ok test_mode target positive per_class")
            | {"threshold": cast(Rule, delivered_by(self).rule).cut}
        )

    def __document__(self, medium: Medium) -> Document:
        task = run_of(self.estimate).task
        title = f"{data_name(task.relation)}: which model should find {sought(task)}?"
        return Document(title, list(self._blocks(page=medium == "page")))

    def _blocks(self, *, page: bool) -> Iterator[Block]:
        estimate, run = self.estimate, run_of(self.estimate)
        yield checked(self._finding(), run.agreement)
        yield self._candidates()
        failures = self.table.status[self.table.status.str.contains(": ")]
        yield from (Paragraph(f"{name} {status}", "note") for name, status in failures.items())
        if page:
            yield Heading("The decisions on held-out rows")
            yield from confusion_blocks(estimate)
            yield from cost_matrix_blocks(estimate)
            yield from ranking_blocks(estimate)
            yield Folded("Every metric", list(score_tables(estimate)))
            yield Heading("The curves")
        yield Plot(
            estimate.plot_precision_recall, f"The precision-recall curve of {estimate.positive}."
        )
        if self.metric == "total_cost":
            yield Plot(estimate.plot_cost, "The cost of each threshold on the outer folds.")
        yield Plot(estimate.plot_reliability, "Whether the calibrated scores are probabilities.")
        yield from slider_blocks(Sliders({self.winner: run.measures}), page=page)
        yield from note_blocks(self.notes, page=page)
        yield from check_blocks(run.agreement, {self.winner: run}, page=page)
        if page:
            yield Folded("The command line of the model", [Code(delivered_by(self).scheme)])


def _hundredths(shares: pd.Series) -> pd.Series:
    """Rounded so that they still add up to 1: the largest remainders are rounded up."""
    whole, rest = divmod(100 * shares, 1)
    spare = round(100 - whole.sum())
    return (whole + (rest.rank(method="first", ascending=False) <= spare)) / 100


def delivered_by(choice: Choice) -> Model:
    """Its Weka model with its rule. The command needs no more, and so no scikit-learn."""
    if isinstance(choice._model, Model):
        return choice._model
    from wekabridge.estimators import model_in

    return cast(Model, model_in(choice._model))
