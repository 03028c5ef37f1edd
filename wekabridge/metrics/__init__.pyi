from ._costs import (
    checked_matrix,
    cost_matrix,
    is_bare_matrix,
    matrix_rows,
    matrix_text,
    read_cost_file,
)
from ._counts import confusion_matrix, f_score, ratio, running_sum, weighted_average
from ._curves import (
    Ranking,
    area_under,
    breakeven,
    prc_auc,
    precision_recall_curve,
    roc_auc,
    roc_curve,
)
from ._figures import OVERALL, TOLERANCE, WEIGHTED, Figures, Key, difference, native_figures, same
from ._prediction_files import read_predictions
from ._predictions import (
    ARRAYS,
    Predictions,
    check_finite,
    decide,
    encode_labels,
    scorable,
    take_predictions,
)
from ._scores import Scores, measures_of
from ._table import HEADLINE, METRICS, Measures, metric_named, titles_of
from ._tally import default_positive

__all__ = [
    "ARRAYS",
    "HEADLINE",
    "METRICS",
    "OVERALL",
    "TOLERANCE",
    "WEIGHTED",
    "Figures",
    "Key",
    "Measures",
    "Predictions",
    "Ranking",
    "Scores",
    "area_under",
    "breakeven",
    "check_finite",
    "checked_matrix",
    "confusion_matrix",
    "cost_matrix",
    "decide",
    "default_positive",
    "difference",
    "encode_labels",
    "f_score",
    "is_bare_matrix",
    "matrix_rows",
    "matrix_text",
    "measures_of",
    "metric_named",
    "native_figures",
    "prc_auc",
    "precision_recall_curve",
    "ratio",
    "read_cost_file",
    "read_predictions",
    "roc_auc",
    "roc_curve",
    "running_sum",
    "same",
    "scorable",
    "take_predictions",
    "titles_of",
    "weighted_average",
]
