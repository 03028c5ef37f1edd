"""Why a fitted model gave some rows their scores."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, WekaBridgeWarning
from wekabridge.data import (
    Attribute,
    ColumnSummary,
    Dataset,
    ReadOptions,
    align,
    cell_text,
    class_counts,
    column_cells,
    column_names,
    feature_columns,
    find_column,
    find_label,
    has_numeric_class,
    sample_of,
    select_columns,
    take_rows,
    typical_row,
)
from wekabridge.decisions._explanation import RowReasons
from wekabridge.decisions._shapley import BLENDS, shapley_values
from wekabridge.estimators import decided_classes, model_in
from wekabridge.evaluation import answers_as_it_is, own_positive
from wekabridge.io import load_like, load_with
from wekabridge.jvm import Model, path_of
from wekabridge.metrics import positive_class

_CELLS_AT_ONCE = 2_000_000
#: To find a typical row among.
FEWEST_ROWS = 20
_LONGEST_TEXT = 40


@dataclass(frozen=True, eq=False)
class Reasoner:
    """A fitted model, with the rows that it is asked about."""

    #: The columns that the model learned from, without the class.
    rows: Dataset
    answers: Callable[[Dataset], tuple[Floats, Ints]]
    #: A numeric class has none.
    classes: list[Any]
    positive: int
    in_weka: Model | None

    @classmethod
    def of(cls, estimator: Any, data: Any, positive: Any = None) -> Reasoner:
        if (model := model_in(estimator)) is not None:
            rows = _in_columns_of(model, estimator, data)
            classes = [] if has_numeric_class(model.header) else model.header.classes
            answers, own = model.answers, model.trained_for
        else:
            rows, (classes, own) = _features(estimator, data), decided_classes(estimator)

            def answers(data: Dataset) -> tuple[Floats, Ints]:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore", WekaBridgeWarning)  # blends look like drift
                    return answers_as_it_is(estimator, _as_fitted(estimator, data), classes)

        if positive is not None and not classes:
            raise InputError("A model that predicts a number has no positive class.")
        if (positive := own_positive(estimator) if positive is None else positive) is not None:
            index = find_label(positive, classes)
        else:
            index = own.positive if own else _rarest_class(data, classes) if classes else 0
        return cls(_with_empty_texts(rows), answers, classes, index, model)

    @cached_property
    def typical(self) -> Floats:
        """From the training rows if the model has their summary, and else from these rows."""
        history = self.in_weka.history if self.in_weka else None
        if history is not None and history.columns:
            cells = typical_row(history.columns)
        elif len(self.rows) < FEWEST_ROWS:
            raise InputError(
                "Reasons are measured from a typical row, which this model does not record. Give "
                f"it at least {FEWEST_ROWS} rows to find one in, with the rows to explain."
            )
        else:
            sample = sample_of(self.rows)
            columns = enumerate(sample.attributes)
            cells = typical_row([ColumnSummary.of(a, column_cells(sample, i)) for i, a in columns])
        for index, column in enumerate(self.rows.attributes):
            if column.kind == "string":
                cells[index] = column.labels.index("")
        return cells

    @property
    def typical_score(self) -> float:
        return float(self.scores(self.typical[None])[0])

    def scores(self, cells: Floats) -> Floats:
        """For the positive class, or the predicted number."""
        values = csr_array(cells) if self.rows.is_sparse else cells
        scores, _ = self.answers(Dataset(self.rows.attributes, values, np.ones(len(cells))))
        return scores[:, self.positive]

    def contributions(self, rows: Ints) -> Floats:
        """What each column adds to the typical row's score, for each of these rows."""
        width = len(self.typical)
        step = max(1, _CELLS_AT_ONCE // (BLENDS * width))
        parts = (self._cells(rows[start : start + step]) for start in range(0, len(rows), step))
        found = [shapley_values(self.scores, cells, self.typical) for cells in parts]
        return np.concatenate([np.empty((0, width)), *found])

    def largest(self, rows: Ints, count: int) -> pd.DataFrame:
        """The ``count`` largest reasons of each row as text. A column that adds nothing is none."""
        contributions, columns = self.contributions(rows), self.rows.attributes
        orders = np.argsort(-np.abs(contributions), axis=1, kind="stable")[:, :count]
        texts = [
            [
                f"{columns[i].name} = {_text(columns[i], cells[i])} ({added[i]:+.3g})"
                if added[i]
                else ""
                for i in order
            ]
            for cells, added, order in zip(self._cells(rows), contributions, orders, strict=True)
        ]
        return pd.DataFrame(texts, rows, [f"reason_{n + 1}" for n in range(orders.shape[1])])

    def flagged(self, most: int, count: int) -> pd.DataFrame:
        """The flagged rows with the highest scores, each with its largest reasons."""
        scores, decisions = self.answers(self.rows)
        rows = np.flatnonzero(decisions == self.positive)
        rows = rows[np.argsort(-scores[rows, self.positive], kind="stable")[:most]]
        table = self.largest(rows, count).rename_axis("row")
        table.insert(0, "score", scores[rows, self.positive])
        return table

    def of_row(self, number: int) -> RowReasons:
        if not 0 <= number < len(self.rows):
            raise InputError(
                f"There is no row {number}. They count from 0 to {len(self.rows) - 1}."
            )
        row, columns = take_rows(self.rows, rows := np.array([number])), self.rows.attributes
        scores, (decision,) = self.answers(row)
        values = {
            "value": list(map(_text, columns, self._cells(rows)[0])),
            "typical": list(map(_text, columns, self.typical)),
            "contribution": self.contributions(rows)[0],
        }
        table = pd.DataFrame(values, pd.Index(column_names(row), name="column"))
        path = None if self.in_weka is None else path_of(self.in_weka, row)
        return RowReasons(
            number,
            float(scores[0, self.positive]),
            self.typical_score,
            [*self.classes, None][decision] if self.classes else float(decision),
            table.sort_values("contribution", key=abs, ascending=False, kind="stable"),
            None if path is None else [f"{step.column} {step.test(6)}" for step in path],
        )

    @property
    def label(self) -> Any:
        return self.classes[self.positive] if self.classes else None

    def _cells(self, rows: Ints) -> Floats:
        cells = self.rows.values[rows]
        return np.asarray(cells.toarray() if self.rows.is_sparse else cells)


def _features(estimator: Any, data: Any) -> Dataset:
    """By name if it was fitted with names. Else they are all the columns, or all but the class."""
    table = load_with(data, ReadOptions(), needs_class=False)
    if (names := getattr(estimator, "feature_names_in_", None)) is not None:
        columns = [find_column(name, column_names(table)) for name in names]
    elif len(table.attributes) == (width := estimator.n_features_in_):
        columns = list(range(width))
    elif len(columns := feature_columns(table)) != width:
        raise InputError(
            f"The model was fitted on {width} columns without names, and these rows have "
            f"{len(columns)} besides their class."
        )
    return replace(select_columns(table, columns), target_index=None)


def _in_columns_of(model: Model, estimator: Any, data: Any) -> Dataset:
    if model.has_column_names:
        return align(load_like(data, model.header), model.header, with_class=False)
    rows = _features(estimator, data)
    pairs = zip(rows.attributes, column_names(model.header), strict=False)
    named = replace(rows, attributes=tuple(replace(column, name=name) for column, name in pairs))
    return align(named, model.header, with_class=False)


def _as_fitted(estimator: Any, rows: Dataset) -> Any:
    frame = rows.to_frame()
    return frame if hasattr(estimator, "feature_names_in_") else frame.to_numpy()


def _rarest_class(data: Any, classes: list[Any]) -> int:
    """For a model that does not say what it was trained for."""
    rows = load_with(data, ReadOptions(), needs_class=False)
    labels = () if rows.target_index is None else rows.attributes[rows.target_index].choices
    if len(labels) < 2 or not set(labels) <= set(classes):
        raise InputError(
            "Neither the model nor these rows show which class the reasons are for. Name it with "
            "--positive (positive= in Python)."
        )
    return classes.index(labels[positive_class(None, rows.classes, class_counts(rows))])


def _with_empty_texts(rows: Dataset) -> Dataset:
    """A text is set against no text at all."""
    attributes = (
        replace(a, labels=(*a.labels, "")) if a.kind == "string" and "" not in a.labels else a
        for a in rows.attributes
    )
    return replace(rows, attributes=tuple(attributes))


def _text(column: Attribute, cell: float) -> str:
    text = "?" if np.isnan(cell) else " ".join(cell_text(column, cell).split())
    return text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 3]}..."
