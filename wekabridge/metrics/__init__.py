"""Weka's metrics in NumPy, independent of both Java and scikit-learn. Undefined is NaN."""

from wekabridge.metrics._counts import confusion_matrix, f_score
from wekabridge.metrics._curves import (
    breakeven,
    prc_auc,
    precision_recall_curve,
    roc_auc,
    roc_curve,
)
from wekabridge.metrics._scores import Scores

__all__ = [
    "Scores",
    "breakeven",
    "confusion_matrix",
    "f_score",
    "prc_auc",
    "precision_recall_curve",
    "roc_auc",
    "roc_curve",
]
