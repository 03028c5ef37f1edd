"""Predictions: what every metric, check and plot is a function of."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from wekabridge._arrays import Bools, Floats, Ints
from wekabridge._errors import InputError, listed, warn
from wekabridge._files import PathLike
from wekabridge._pickling import pickled
from wekabridge._types import Label
from wekabridge.data import (
    Dataset,
    ReadOptions,
    class_codes,
    column_cells,
    column_names,
    find_label,
    label_text,
)

if TYPE_CHECKING:
    import pandas as pd


#: Weka's Evaluation fails on a row whose scores are further apart than probabilities can be.
_WIDEST_MARGIN = 1 + 1e-6
ARRAYS = ("actual", "scores", "predicted", "weights", "folds", "rows")


_Predictions = TypeVar("_Predictions", bound="Predictions")


def decide(scores: Floats) -> Ints:
    """Weka's rule: the first class with the largest score, or -1 if no score is above 0."""
    return np.where(scores.max(axis=1) > 0, scores.argmax(axis=1), -1).astype(np.int32)


def decide_at(threshold: float, scores: Floats, positive: int) -> Ints:
    """The positive class from this score up, and below it the best of the others."""
    others = np.where(np.arange(scores.shape[1]) == positive, -1, scores).argmax(axis=1)
    return np.where(scores[:, positive] >= threshold, positive, others).astype(np.int32)


def check_finite(scores: Floats, rows: Ints) -> None:
    if not np.isfinite(scores).all():
        row = rows[np.argmin(np.isfinite(scores).all(axis=1))]
        raise InputError(
            f"The scores of row {row + 1} are not all finite, so they cannot be ranked. "
            "Look for infinite or huge values in the data."
        )


def declared_classes(labels: Any) -> list[Any]:
    """A Categorical's categories; otherwise the sorted labels."""
    import pandas as pd

    return list(pd.Categorical(labels).categories.tolist())


def encode_labels(labels: Any, classes: Sequence[Any]) -> Ints:
    """Each label's position in ``classes``; -1 for a missing one."""
    import pandas as pd

    if np.ndim(labels) != 1:
        raise InputError(f"Expected one label per row, but the shape is {np.shape(labels)}.")
    codes, distinct = pd.factorize(np.asarray(labels, dtype=object))
    positions = [*(find_label(label, classes) for label in distinct), -1]
    return np.asarray(np.take(positions, codes), dtype=np.int32)


def checked_weights(weights: ArrayLike | None, size: int) -> Floats:
    result = np.ones(size) if weights is None else np.asarray(weights, dtype=float)
    if result.shape != (size,) or not (np.isfinite(result) & (result >= 0)).all():
        raise InputError(f"Expected {size} weights, each finite and not negative.")
    return result


@pickled
@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    """One score per class for each tested row.

    Get them from an evaluation, :meth:`from_arrays` or :meth:`from_csv`.

    Attributes
    ----------
    classes : tuple
        The labels, in declared order.
    actual, predicted : ndarray of shape (n,)
        Indices into ``classes``. -1 is a missing class, or a row that was left unclassified.
    scores : ndarray of shape (n, n_classes)
        The score of each class, in the order of ``classes``.
    weights : ndarray of shape (n,)
        The weight of each row.
    folds, rows : ndarray of shape (n,)
        Each prediction's fold, and its row in the data, both counted from 0.
    decimals : int or None
        The precision of the scores, if they were read from rounded text.

    Examples
    --------
    >>> import wekabridge as wb
    >>> predictions = wb.Predictions.from_arrays([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1])
    >>> predictions.classes, predictions.predicted.tolist()
    ((0, 1), [1, 1, 1, 0])
    """

    classes: tuple[Any, ...]
    actual: Ints
    scores: Floats
    predicted: Ints
    weights: Floats
    folds: Ints
    rows: Ints
    decimals: int | None = None
    #: Each row's cells in the columns that the costs come from, if they differ by row.
    _cost_values: Floats | None = None
    #: The folds are this many repeats of one test, one after another.
    _repeats: int = 1

    def __post_init__(self) -> None:
        if self.scores.shape != (len(self), len(self.classes)):
            raise InputError(
                f"{len(self)} rows and the classes {listed(self.classes)} need scores of shape "
                f"{(len(self), len(self.classes))}, not {self.scores.shape}."
            )
        check_finite(self.scores, self.rows)

    def __len__(self) -> int:
        return len(self.actual)

    def __repr__(self) -> str:
        return f"<Predictions: {len(self)} rows, classes {listed(self.classes)}>"

    def _repr_html_(self) -> str:
        return str(self.to_frame()._repr_html_())

    @classmethod
    def from_arrays(
        cls,
        actual: ArrayLike,
        scores: ArrayLike,
        classes: Sequence[Any] | None = None,
        *,
        positive: Label | None = None,
        predicted: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        folds: ArrayLike | None = None,
    ) -> Predictions:
        """Build predictions from any toolkit's output.

        Parameters
        ----------
        actual : array-like of shape (n,)
            The true labels. None or NaN is missing.
        scores : array-like of shape (n, n_classes), or (n,) for two classes
            Probabilities. A single column is that of ``positive``.
        classes : sequence, optional
            The label of each score column. By default a DataFrame's column names, or else the
            sorted labels, which is scikit-learn's order.
        positive : label, optional
            Whose probability a single column is. Needed unless the labels are 0/1 or -1/1.
        predicted : array-like of shape (n,), optional
            The decisions, if they are not simply the class with the largest score.
        weights : array-like of shape (n,), optional
            The weight of each row. By default each row weighs 1.
        folds : array-like of shape (n,), optional
            The fold in which each row was tested. By default there is one fold.

        Returns
        -------
        Predictions
            The predictions, for :class:`wekabridge.metrics.Scores` or
            :func:`wekabridge.crosscheck`.
        """
        size = len(np.asarray(actual))
        if classes is None:
            seen = declared_classes(np.asarray(actual))
            names = list(getattr(scores, "columns", []))
            named = set(map(label_text, seen)) <= set(map(label_text, names))
            classes = names if named else seen
            if not named and np.ndim(scores) == 2 and declared_classes(actual) != seen:
                raise InputError(
                    "The labels are declared in another order than the sorted one. Say which class "
                    "each score column belongs to with classes= (in scikit-learn, model.classes_)."
                )
        if not size or len(set(map(label_text, classes))) < len(classes):
            raise InputError("Predictions need at least one row, and classes that differ.")
        table = np.array(scores, dtype=float)
        if table.ndim == 1:
            table = _both_columns(table, classes, positive)
        if table.ndim != 2 or (table < 0).any() or (np.ptp(table, axis=1) > _WIDEST_MARGIN).any():
            raise InputError(
                "Scores must be from 0 to 1, with one column per class. Divide percentages by 100. "
                "For other scores, use wekabridge.metrics.roc_auc and its like."
            )
        decisions = decide(table) if predicted is None else encode_labels(predicted, classes)
        fold_numbers = np.zeros(size, np.int32) if folds is None else np.asarray(folds)
        if len(table) == size and (len(decisions) != size or fold_numbers.shape != (size,)):
            raise InputError(f"predicted and folds must have {size} entries, as actual does.")
        return cls(
            tuple(c.item() if isinstance(c, np.generic) else c for c in classes),
            encode_labels(actual, classes),
            table,
            decisions,
            checked_weights(weights, size),
            np.unique(fold_numbers, return_inverse=True)[1].astype(np.int32),
            np.arange(size),
        )

    @classmethod
    def from_csv(
        cls,
        path: PathLike,
        *,
        positive: Label | None = None,
        target: str | int | None = None,
        **options: Any,
    ) -> Predictions:
        """Read predictions that Weka printed, or a table of the actual class and the scores.

        Parameters
        ----------
        path : path
            Weka's output as plain text, CSV, HTML or XML, or a table with a column ``actual`` and a
            column ``p_<label>`` for each class, such as :meth:`to_csv` writes.
        positive : label, optional
            Whose score a lone column is.
        target : str or int, optional
            A table's column of true classes, if it has none of the usual names.
        **options
            How to read a table, as for :func:`wekabridge.load`, such as ``separator=";"``.

        Returns
        -------
        Predictions
            The predictions, for :class:`wekabridge.metrics.Scores` or
            :func:`wekabridge.crosscheck`.
        """
        from wekabridge.metrics._prediction_files import PredictionFile, naming_file
        from wekabridge.metrics._prediction_tables import table_arguments

        file = PredictionFile(path, target, ReadOptions(**options))
        with naming_file(path):
            if (fields := file.as_printed()) is not None:
                return cls(**fields)
        table, target_name = file.as_table()
        with naming_file(path):
            arguments, rows = table_arguments(table, positive, target_name)
            predictions = cls.from_arrays(**arguments)
        return predictions if rows is None else replace(predictions, rows=rows)

    def to_frame(self) -> pd.DataFrame:
        """Give the predictions as a table.

        Returns
        -------
        DataFrame
            The columns are row, fold, actual, predicted and weight, and then ``p_<label>`` for each
            class.
        """
        import pandas as pd

        columns = {"row": self.rows, "fold": self.folds}
        for name, codes in (("actual", self.actual), ("predicted", self.predicted)):
            columns[name] = pd.Categorical.from_codes(codes, list(self.classes))
        scores = {f"p_{label_text(c)}": self.scores[:, i] for i, c in enumerate(self.classes)}
        return pd.DataFrame({**columns, "weight": self.weights, **scores})

    def to_csv(self, path: PathLike) -> None:
        """Write the columns of :meth:`to_frame` at full precision, for any other toolkit.

        Parameters
        ----------
        path : path
            The file to write.
        """
        from wekabridge.metrics._prediction_files import write_table

        codes = [np.where(c < 0, np.nan, c) for c in (self.actual, self.predicted)]
        cells = np.column_stack([self.rows, self.folds, *codes, self.weights, self.scores])
        write_table(path, [label_text(label) for label in self.classes], cells)


def _both_columns(scores: Floats, classes: Sequence[Any], positive: Any) -> Floats:
    texts = sorted(label_text(label).casefold() for label in classes)
    if positive is None and texts in (["0", "1"], ["-1", "1"], ["false", "true"]):
        positive = texts[1]
    if len(classes) != 2 or positive is None:
        raise InputError(
            f"One column of scores needs two classes, and the positive one named (--positive, or "
            f"positive= in Python). The classes are {listed(classes)}."
        )
    both = np.column_stack([1 - scores, scores])
    return both if find_label(positive, classes) else both[:, ::-1].copy()


def take_predictions(predictions: _Predictions, keep: Bools | Ints | slice) -> _Predictions:
    arrays = {n: a for n, a in vars(predictions).items() if isinstance(a, np.ndarray)}
    return replace(predictions, **cast(Any, {name: array[keep] for name, array in arrays.items()}))


def cost_values_of(predictions: Predictions) -> Floats | None:
    return predictions._cost_values


def with_cost_values(predictions: Predictions, values: Floats | None) -> Predictions:
    return replace(predictions, _cost_values=values)


def repeats_of(predictions: Predictions) -> int:
    return predictions._repeats


def with_repeats(predictions: _Predictions, repeats: int) -> _Predictions:
    return replace(predictions, _repeats=repeats)


def scorable(predictions: Predictions) -> Predictions:
    """Without the rows that have no class or no weight."""
    keep = (predictions.actual >= 0) & (predictions.weights > 0)
    return predictions if keep.all() else take_predictions(predictions, keep)


def rows_among(predictions: Predictions, marked: Any) -> int:
    """A row that several repeats test counts once."""
    rows = predictions.rows[marked]
    return len(np.unique(rows) if repeats_of(predictions) > 1 else rows)


def warn_of_unscorable(predictions: Predictions) -> None:
    counts = {
        "a missing class": rows_among(predictions, predictions.actual < 0),
        "weight 0": rows_among(predictions, predictions.weights == 0),
    }
    if reasons := [f"{count} with {what}" for what, count in counts.items() if count]:
        warn(f"Some rows are left out of the metrics: {' and '.join(reasons)}.")


def predictions_on(
    data: Dataset,
    tests: Sequence[Ints],
    scores: Floats,
    cost_columns: Sequence[str] = (),
    predicted: Ints | None = None,
) -> Predictions:
    """``tests`` has the rows of each fold, and ``scores`` theirs, one fold after another."""
    rows, names = np.concatenate(tests), column_names(data)
    values = [column_cells(data, names.index(name))[rows] for name in cost_columns]
    return Predictions(
        tuple(data.classes),
        class_codes(data)[rows],
        scores,
        decide(scores) if predicted is None else predicted,
        data.weights[rows],
        np.repeat(np.arange(len(tests), dtype=np.int32), list(map(len, tests))),
        rows,
        _cost_values=np.column_stack(values) if values else None,
    )
