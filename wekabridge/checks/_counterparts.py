"""side_by_side: each remedy in Weka and in scikit-learn, on identical folds."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, cast

import numpy as np
import pandas as pd
from sklearn.ensemble import AdaBoostClassifier, VotingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from wekabridge._errors import InputError
from wekabridge._pickling import pickled
from wekabridge._types import ColumnLike, CostsLike, DataLike, FoldsLike, Label
from wekabridge.checks._combinations import recomputed
from wekabridge.data import (
    Attribute,
    Dataset,
    class_counts,
    column_cells,
    names_of,
    take_rows,
    with_columns,
)
from wekabridge.estimators import SMOTE, CostSensitiveClassifier, FilteredClassifier
from wekabridge.evaluation import (
    Evaluation,
    Task,
    evaluate_each,
    provenance,
    run_of,
    slider_blocks,
    toolkits_in_use,
)
from wekabridge.metrics import (
    TOLERANCE,
    Costs,
    RowCosts,
    Scores,
    difference,
    measures_of,
    titles_of,
)
from wekabridge.report import (
    Answer,
    Block,
    Document,
    Folded,
    Heading,
    Medium,
    Paragraph,
    Reportable,
    Sliders,
    Table,
    class_name,
    data_name,
    members,
    number,
)
from wekabridge.splits import DesignRequest

_METRICS = ("accuracy", "recall", "precision", "roc_auc")
_REASONS = {
    "AdaBoostM1": (
        "With two classes and the same stumps, both give each round the same weight, and so the "
        "same decisions; scikit-learn then scales the probabilities differently. Its stumps split "
        "nominal and missing values otherwise, and with more classes its SAMME goes on where "
        "AdaBoostM1 stops at an error of 0.5."
    ),
    "Cost reweighting": (
        "Both weight each row by the cost of missing its class and fit an almost unpenalised "
        "logistic regression, so only the optimisers and the filling of missing values differ."
    ),
    "Vote": (
        "Both average the probabilities, but the members differ: Weka's NaiveBayes counts labels "
        "where GaussianNB sees 0/1 columns, and IBk smooths its vote."
    ),
    "SMOTE": (
        "Weka gives every minority row its share of new rows and draws a gap per column, where "
        "imbalanced-learn picks rows at random and draws one gap per row; the generators differ "
        "too."
    ),
}


@pickled
class SideBySide(Reportable):
    """The result of :func:`side_by_side`: the same methods in Weka and in scikit-learn.

    Attributes
    ----------
    table : DataFrame
        By method: the share of equal decisions, each metric from Weka and from scikit-learn with
        their gap, and the known reason for it.
    recomputed : DataFrame
        By combination rule: the largest difference between Weka's scores and those recomputed
        natively from its fitted members, over all folds, and whether they are equal.
    positive : label
        The class that the metrics are for.
    target : str or None
        The name of the class column.
    test_mode : str
        The test design, in words.

    Examples
    --------
    >>> import wekabridge as wb
    >>> wb.side_by_side("iris", split=50).positive
    'Iris-setosa'
    """

    def __init__(
        self,
        table: pd.DataFrame,
        recomputed: pd.DataFrame,
        positive: Label,
        test_mode: str,
        target: str,
        results: Mapping[str, Scores],
    ) -> None:
        self._results = results
        self.target = target
        self.test_mode = test_mode
        self.table = table
        self.recomputed = recomputed
        self.positive = positive

    @property
    def ok(self) -> bool:
        """Whether everything that is the same mathematics came out equal."""
        return bool(self.recomputed.equal.all())

    def __repr__(self) -> str:
        return f"<SideBySide: {', '.join(self.table.index)}; ok={self.ok}>"

    def __json__(self) -> dict[str, Any]:
        return members(self, "ok test_mode target positive table recomputed")

    def __document__(self, medium: Medium) -> Document:
        runs = (run_of(r) for r in self._results.values() if isinstance(r, Evaluation))
        source = data_name(next((run.task.relation for run in runs), ""))
        title = f"{source}: do Weka and scikit-learn decide alike?"
        return Document(title, [self._answer(), *self._blocks(page=medium == "page")])

    def _answer(self) -> Answer:
        if not self.ok:
            return Answer("A recomputed combination DISAGREES with Weka.", ok=False)
        equal = self.table.equal_decisions.dropna()
        shares = " to ".join(dict.fromkeys(f"{share:.1%}" for share in (equal.min(), equal.max())))
        alike = f"Weka's methods and their counterparts decide alike on {shares} of the rows. "
        return Answer(
            (alike if len(equal) else "")
            + "Every combination rule, recomputed natively from its members, equals Weka's."
        )

    def _blocks(self, *, page: bool) -> Iterator[Block]:
        metrics = [name.removesuffix("_gap") for name in self.table if name.endswith("_gap")]
        rows = [
            [
                method,
                f"{row.equal_decisions:.1%}",
                *(f"{number(row[f'weka_{m}'])} / {number(row[f'sklearn_{m}'])}" for m in metrics),
            ]
            for method, row in self.table.dropna(subset="equal_decisions").iterrows()
        ]
        about = class_name(self.target, self.positive)
        caption = f"Weka / scikit-learn for {about}, by {self.test_mode}."
        header = ["Method", "Equal decisions", *titles_of(metrics)]
        yield Table(header, rows, caption, title="Each method in both toolkits")
        if page:
            yield Heading("Where they can differ")
        yield from (
            Paragraph(f"{method}: {reason}", "note") for method, reason in self.table.reason.items()
        )
        rows = [
            [name, f"{gap:.2g}", "yes" if equal else "NO"]
            for name, gap, equal in self.recomputed.itertuples()
        ]
        header, title = ["Rule", "Largest difference", "Equal"], "Recomputed from its members"
        table = Table(header, rows, title=title)
        yield from slider_blocks(
            Sliders({n: measures_of(r) for n, r in self._results.items()}), page=page
        )
        yield Folded("The combination rules", [table]) if page and self.ok else table
        if page:
            yield provenance({}, toolkits_in_use())


def side_by_side(
    data: DataLike,
    folds: FoldsLike | None = None,
    seed: int = 1,
    *,
    split: float | None = None,
    shuffle: bool = True,
    repeats: int = 1,
    test: DataLike | None = None,
    groups: ColumnLike | None = None,
    time: ColumnLike | None = None,
    costs: CostsLike = "balanced",
    positive: Label | None = None,
    as_is: bool = False,
) -> SideBySide:
    """Run AdaBoostM1, cost reweighting, Vote and SMOTE beside their Python counterparts.

    SMOTE's counterpart needs imbalanced-learn.

    Parameters
    ----------
    data : Dataset, or anything that :func:`load` takes
        The rows to train and test on.
    folds, seed, split, shuffle, repeats, test, groups, time : optional
        The test design, as for :func:`evaluate`.
    costs : dict, str or matrix, default="balanced"
        The costs that both toolkits reweight by, as for :class:`CostSensitiveClassifier`. They
        cannot differ by row.
    positive : label, optional
        The class that the metrics are for, as for :func:`evaluate`.
    as_is : bool, default=False
        Take the table as Weka would, as for :func:`evaluate`.

    Returns
    -------
    SideBySide
        The metrics of each method in both toolkits, with the known reason for each gap.

    Examples
    --------
    >>> side_by_side("iris", split=50).ok
    True
    """
    request = DesignRequest(folds, split, shuffle, test, groups, time, seed, repeats)
    task = Task.of(data, request, costs, positive, as_is=as_is).with_tables(_with_dates_as_numbers)
    design, label, matrix = task.design, task.label, cast(Costs, task.costs)
    if isinstance(matrix, RowCosts):
        raise InputError(
            "scikit-learn's class weights cannot come from a column. Give fixed costs."
        )
    if names_of(design.data, "string", "relational"):
        raise InputError("The toolkits tokenize text differently. Turn it into numbers first.")
    unpriced = task.with_costs(None)  # the costs are for training here, and not for scoring
    rows: dict[str, dict[str, Any]] = {}
    scored: dict[str, Scores] = {}
    for name, weka_model, counterpart in _pairs(design.data, matrix, label):
        try:
            if counterpart is None:
                raise InputError("install an imbalanced-learn that works with your scikit-learn.")
            results = evaluate_each(unpriced, [(name, weka_model), (name, counterpart)])
        except InputError as error:
            rows[name] = {"reason": f"Skipped: {error}"}
            continue
        scored |= {f"{name} in Weka": results[0], f"{name} in scikit-learn": results[1]}
        weka, other = (measures_of(result).for_positive() for result in results)
        alike = results[0].predictions.predicted == results[1].predictions.predicted
        rows[name] = {"equal_decisions": alike.mean(), "reason": _REASONS[name]}
        for metric in _METRICS:
            rows[name] |= {f"weka_{metric}": weka[metric], f"sklearn_{metric}": other[metric]}
            rows[name][f"{metric}_gap"] = weka[metric] - other[metric]
    columns = [
        "equal_decisions",
        *(c for m in _METRICS for c in (f"weka_{m}", f"sklearn_{m}", f"{m}_gap")),
        "reason",
    ]
    table = pd.DataFrame(rows.values(), pd.Index(rows, name="method"), columns)
    gaps: dict[str, float] = {}
    for train, tested in design.all_splits():
        for name, weka_scores, ours in recomputed(
            take_rows(design.training, train), take_rows(design.test, tested), matrix
        ):
            gaps[name] = max(gaps.get(name, 0), difference(weka_scores, ours))
    largest = pd.Series(gaps).rename_axis("combination")
    return SideBySide(
        table,
        pd.DataFrame({"difference": largest, "equal": largest <= TOLERANCE}),
        label,
        design.summary.describe(*design.seeds),
        design.data.target,
        scored,
    )


def _with_dates_as_numbers(data: Dataset) -> Dataset:
    """So that both toolkits get the same columns."""
    dates = {i: a for i, a in enumerate(data.attributes) if a.kind == "date"}
    return with_columns(
        data, {i: (Attribute(a.name), column_cells(data, i)) for i, a in dates.items()}
    )


def _pairs(data: Dataset, costs: Any, positive: Any) -> Iterator[tuple[str, Any, Any]]:
    def filled(*steps: Any) -> Any:
        return make_pipeline(SimpleImputer(), *steps)

    def logistic(**options: Any) -> list[Any]:
        # scikit-learn 1.10 replaces C with its inverse.
        slight = {"alpha": 1e-8} if "alpha" in LogisticRegression().get_params() else {"C": 1e8}
        return [
            StandardScaler(with_mean=not data.is_sparse),
            LogisticRegression(max_iter=2000, tol=1e-8, **slight, **options),
        ]

    stump = DecisionTreeClassifier(max_depth=1, criterion="entropy")
    yield "AdaBoostM1", "AdaBoostM1", filled(AdaBoostClassifier(stump, n_estimators=10))

    missing_cost = (costs - np.diag(costs)).sum(axis=1)
    weights = {
        c: w for c, w, n in zip(data.classes, missing_cost, class_counts(data), strict=True) if n
    }
    # scikit-learn looks up a label such as "1" as a number.
    weights |= {int(c): w for c, w in weights.items() if re.fullmatch("[+-]?[0-9]+", str(c))}
    yield (
        "Cost reweighting",
        CostSensitiveClassifier("Logistic", costs),
        filled(*logistic(class_weight=weights)),
    )

    members = [
        ("bayes", GaussianNB()),
        ("logistic", make_pipeline(*logistic())),
        ("neighbour", make_pipeline(MinMaxScaler(), KNeighborsClassifier(1))),
    ]
    yield (
        "Vote",
        "Vote -B NaiveBayes -B Logistic -B IBk",
        filled(VotingClassifier(members, voting="soft")),
    )

    try:
        from imblearn import over_sampling, pipeline
    except ImportError:  # it is absent, or too old for this scikit-learn
        doubled = None
    else:
        sampler = over_sampling.SMOTE(
            sampling_strategy=lambda y: {positive: 2 * int((y == positive).sum())}
        )
        doubled = pipeline.make_pipeline(SimpleImputer(), sampler, *logistic())
    yield "SMOTE", FilteredClassifier("Logistic", [SMOTE(100, label=positive)]), doubled
