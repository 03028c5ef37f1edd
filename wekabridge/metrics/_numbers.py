"""Predictions of a numeric class, and the sums from which Weka's metrics of them follow."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._files import PathLike
from wekabridge._pickling import pickled
from wekabridge.data import Dataset, class_index, column_cells
from wekabridge.metrics._counts import ratio, running_sum
from wekabridge.metrics._predictions import Predictions, check_finite, repeats_of, take_predictions

if TYPE_CHECKING:
    import pandas as pd


@pickled
@dataclass(frozen=True, eq=False, repr=False)
class NumericPredictions(Predictions):
    """The predicted number for each tested row.

    Attributes
    ----------
    actual, predicted : ndarray of shape (n,)
        The numbers. NaN is a missing class, or a row for which the model had no answer.
    means : ndarray of shape (n,)
        The mean class of the rows that the model of each row's fold was trained on.
    weights, folds, rows : ndarray of shape (n,)
        As in :class:`Predictions`.
    """

    actual: Floats  # type: ignore[assignment]
    predicted: Floats  # type: ignore[assignment]
    means: Floats = field(kw_only=True)

    @classmethod
    def on(
        cls, data: Dataset, tests: Sequence[Ints], predicted: Floats, means: Sequence[float]
    ) -> NumericPredictions:
        """``tests`` has the rows of each fold, and ``means`` its training mean."""
        rows, sizes = np.concatenate(tests), list(map(len, tests))
        return cls(
            classes=(),
            actual=column_cells(data, class_index(data))[rows],
            scores=predicted[:, None],
            predicted=predicted,
            weights=data.weights[rows],
            folds=np.repeat(np.arange(len(tests), dtype=np.int32), sizes),
            rows=rows,
            means=np.repeat(means, sizes),
        )

    def __post_init__(self) -> None:
        check_finite(np.nan_to_num(self.scores, nan=0, posinf=np.inf, neginf=np.inf), self.rows)

    def __repr__(self) -> str:
        return f"<NumericPredictions: {len(self)} rows>"

    def to_frame(self) -> pd.DataFrame:
        """Give the predictions as a table.

        Returns
        -------
        DataFrame
            The columns are row, fold, actual, predicted and weight.
        """
        import pandas as pd

        columns = (self.rows, self.folds, self.actual, self.predicted, self.weights)
        return pd.DataFrame(
            dict(zip("row fold actual predicted weight".split(), columns, strict=True))
        )

    def to_csv(self, path: PathLike) -> None:
        """Write the columns of :meth:`to_frame` at full precision, for any other toolkit.

        Parameters
        ----------
        path : path
            The file to write.
        """
        from wekabridge.metrics._prediction_files import write_table

        columns = (self.rows, self.folds, self.actual, self.predicted, self.weights)
        write_table(path, (), np.column_stack(columns))


def mean_class(data: Dataset, rows: Ints) -> float:
    """The weighted mean over these rows, summed in their order as Weka does."""
    cells, weights = column_cells(data, class_index(data))[rows], data.weights[rows]
    is_known = ~np.isnan(cells)
    return float(ratio(running_sum((cells * weights)[is_known]), running_sum(weights[is_known])))


class NumericTally:
    """Each sum runs in the order of the rows, and so has Weka's last digit."""

    def __init__(self, predictions: NumericPredictions) -> None:
        self.predictions, self.repeats = predictions, repeats_of(predictions)
        #: The predictions that have a class, and those of them that have an answer too.
        self.rows = take_predictions(predictions, ~np.isnan(predictions.actual))
        self.answered = take_predictions(self.rows, ~np.isnan(self.rows.predicted))
        self.total_weight = running_sum(self.rows.weights)
        unanswered = running_sum(self.rows.weights[np.isnan(self.rows.predicted)])
        self.answered_weight = self.total_weight - unanswered

    def correlation(self) -> float:
        """Pearson's. It is 0 if either side is constant."""
        rows = self.answered
        x, y, w = rows.actual, rows.predicted, rows.weights

        def spread(first: Floats, second: Floats) -> float:
            product = running_sum(w * first) * running_sum(w * second)
            return running_sum(w * first * second) - float(ratio(product, self.answered_weight))

        variances = spread(x, x) * spread(y, y)
        return 0.0 if variances <= 0 else float(spread(x, y) / np.sqrt(variances))

    def mae(self) -> float:
        return self._mean_error(self.answered.predicted, 1, self.answered_weight)

    def rmse(self) -> float:
        return float(np.sqrt(self._mean_error(self.answered.predicted, 2, self.answered_weight)))

    def rae(self) -> float:
        return float(ratio(self.mae(), self._mean_error(self.answered.means, 1, self.total_weight)))

    def rrse(self) -> float:
        squared = self._mean_error(self.answered.means, 2, self.total_weight)
        return float(ratio(self.rmse(), np.sqrt(squared)))

    def _mean_error(self, guesses: Floats, power: int, weight: float) -> float:
        rows = self.answered
        return float(
            ratio(running_sum(rows.weights * np.abs(guesses - rows.actual) ** power), weight)
        )
