"""What scikit-learn says of the same predictions, by the calls that its users would make."""

from __future__ import annotations

import warnings

import numpy as np
from sklearn import metrics

from wekabridge.metrics import OVERALL, WEIGHTED, MetricValues, Predictions

#: For more than two classes, the value that each toolkit gives without being asked for an average.
DEFAULT_AVERAGE = "default average"


def sklearn_values(rows: Predictions) -> MetricValues:
    """``rows`` all have a class and a weight. An unclassified one gets argmax's answer, class 0."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of undefined metrics, which the cross-check explains
        return _values(rows)


def _values(rows: Predictions) -> MetricValues:
    size, y, called = len(rows.classes), rows.actual, np.maximum(rows.predicted, 0)
    labels, weights = list(range(size)), {"sample_weight": rows.weights}
    one_hot = y[:, None] == labels
    found: MetricValues = {
        ("accuracy", OVERALL): metrics.accuracy_score(y, called, **weights),
        ("balanced_accuracy", OVERALL): metrics.balanced_accuracy_score(y, called, **weights),
        ("kappa", OVERALL): metrics.cohen_kappa_score(y, called, **weights),
        ("macro_f1", OVERALL): metrics.f1_score(y, called, average="macro", **weights),
        ("mae", OVERALL): metrics.mean_absolute_error(one_hot * 1.0, rows.scores, **weights),
        ("rmse", OVERALL): metrics.mean_squared_error(one_hot * 1.0, rows.scores, **weights) ** 0.5,
        ("mcc", WEIGHTED): metrics.matthews_corrcoef(y, called, **weights),
    }
    if size > 1 and rows.scores.min() >= 0 and rows.scores.max() < 1 + 1e-9:  # it takes no others
        probabilities = np.minimum(rows.scores, 1)  # it refuses a rounding error above 1
        briers = [
            metrics.brier_score_loss(y == label, probabilities[:, label], pos_label=True, **weights)
            for label in labels
        ]
        found["brier", OVERALL] = sum(briers) if size > 2 else np.mean(briers)
        found["log_loss", OVERALL] = metrics.log_loss(y, probabilities, labels=labels, **weights)
    per_class = metrics.precision_recall_fscore_support(y, called, labels=labels, **weights)
    averages = metrics.precision_recall_fscore_support(y, called, average="weighted", **weights)
    for name, values, average in zip(
        ("precision", "recall", "f1"), per_class, averages, strict=False
    ):
        found |= {(name, label): values[label] for label in labels} | {(name, WEIGHTED): average}
    confusion = metrics.confusion_matrix(y, called, labels=labels, **weights)
    for label in labels:
        truth, score = y == label, rows.scores[:, label]
        fp_rate, tp_rate, thresholds = metrics.roc_curve(
            truth, score, drop_intermediate=False, **weights
        )
        precision, recall, ascending = metrics.precision_recall_curve(truth, score, **weights)
        found |= {
            ("confusion", label): confusion[label],
            ("fp_rate", label): metrics.recall_score(~truth, called == label, **weights),
            ("specificity", label): metrics.recall_score(~truth, called != label, **weights),
            ("mcc", label): metrics.matthews_corrcoef(truth, called == label, **weights),
            ("roc_auc", label): metrics.roc_auc_score(truth, score, **weights),
            ("prc_auc", label): metrics.average_precision_score(truth, score, **weights),
            ("roc_curve", label): np.column_stack([thresholds, fp_rate, tp_rate])[1:],
            ("pr_curve", label): np.column_stack([ascending, recall[:-1], precision[:-1]])[::-1],
        }
    # As indicator columns, because its multi-class form refuses rows that do not sum to 1.
    occurs = one_hot.any(axis=0)
    for name, area in (
        ("roc_auc", metrics.roc_auc_score),
        ("prc_auc", metrics.average_precision_score),
    ):
        if occurs.sum() > 1:
            found[name, WEIGHTED] = area(
                one_hot[:, occurs], rows.scores[:, occurs], average="weighted", **weights
            )
        if size > 2:
            found[name, DEFAULT_AVERAGE] = area(one_hot, rows.scores, **weights)
    return found
