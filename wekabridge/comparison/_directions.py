"""Whether higher or lower is better, for the names that other programs give their metrics.

A whole name must be known. One word of it proves nothing, as in "cost_savings" or "f1_drop".
"""

from __future__ import annotations

import re

import pandas as pd

from wekabridge.metrics import find_metric

#: Words that say where a metric was measured or how it was averaged, and leave its direction alone.
_QUALIFIERS = frozenset(
    "test testing train training val valid validation cv oof holdout mean avg average median macro "
    "micro weighted samples binary ovr ovo score percent pct".split()
)
#: Beyond our own table. A name stands here without its qualifiers and separators.
_HIGHER = frozenset(
    "acc bacc balancedacc auc auroc aucroc auprc aucpr prauc ap fmeasure f2 fbeta sensitivity "
    "tpr tnr ppv npv jaccard gmean geometric matthewscorrcoef cohenkappa topkaccuracy r2 rsquared "
    "correlation correlationcoefficient pearson spearman explainedvariance d2absoluteerror "
    "d2logloss d2brier".split()
)
_LOWER = frozenset(
    "error errors errorrate loss logloss brierloss crossentropy hammingloss zerooneloss cost fpr "
    "fnr fdr eer ece mse msle rmsle mape smape rae rrse maxerror absoluteerror squarederror "
    "rootsquarederror squaredlogerror rootsquaredlogerror absolutepercentageerror "
    "relativeabsoluteerror rootrelativesquarederror poissondeviance gammadeviance".split()
)
_EFFORTS = frozenset("time times fittime predicttime runtime seconds size modelsize".split())


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.casefold().replace("²", "2"))


def core_of(name: str) -> str:
    """Such as "f1" for "mean_test_f1_macro". A plain "score" has an empty core."""
    return "".join(word for word in words_of(name) if word not in _QUALIFIERS)


def sign_by_name(name: str) -> int:
    """1 if higher is better, -1 if lower is, and 0 if the name is no known metric's."""
    words, core = words_of(name), core_of(name)
    if "neg" in words:  # scikit-learn negates its losses
        return 1
    bare = "_".join(word for word in words if word not in _QUALIFIERS)
    if ours := find_metric(name) or find_metric(bare) or find_metric(core):
        return ours.sign
    if core in _HIGHER or "".join(words) == "fscore" or is_plain_score(name):
        return 1
    return -1 if core in _LOWER | _EFFORTS else 0


def sign_of(name: str, values: pd.Series) -> int:
    """As by the name, unless the values contradict it."""
    sign, has_negative, has_positive = sign_by_name(name), (values < 0).any(), (values > 0).any()
    if "neg" in words_of(name):
        return 0 if has_positive else 1
    if sign < 0 and has_negative:  # as from scoring={"mae": "neg_mean_absolute_error"}
        return 0 if has_positive else 1
    return sign


def is_plain_score(name: str) -> bool:
    return "score" in words_of(name) and not core_of(name)


def is_aside(name: str) -> bool:
    """Whether it measures effort, or the fit to the training rows, and so is no default."""
    return core_of(name) in _EFFORTS or not {"train", "training"}.isdisjoint(words_of(name))
