"""When a demo may say that something helps: only if the gain stands out from the folds' noise."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from wekabridge._arrays import Floats
from wekabridge.evaluation import Evaluation
from wekabridge.metrics import METRICS
from wekabridge.statistics import corrected_t_test

_LEVEL = 0.05
#: Stricter, because a course tries some thirty models, of which none should pass by luck.
_LEVEL_AGAINST_CHANCE = 0.01
_FEWEST_FOLDS = 3


def _is_gain(gains: Floats, level: float) -> bool:
    defined = gains[~np.isnan(gains)]
    if len(defined) < _FEWEST_FOLDS:
        return False
    t, p = corrected_t_test(defined, 1 / (len(gains) - 1))
    return t > 0 and p <= level


def beats_chance(result: Evaluation) -> bool:
    return _is_gain(result.per_fold.roc_auc.to_numpy() - 0.5, _LEVEL_AGAINST_CHANCE)


def beats(result: Evaluation, rivals: Iterable[Evaluation], metric: str, tries: int = 1) -> bool:
    """Whether it beats chance and every rival. Being one of many ``tries`` raises the bar."""
    own, sign = result.per_fold[metric], 1 if METRICS[metric].higher_is_better else -1
    return beats_chance(result) and all(
        _is_gain(sign * (own - rival.per_fold[metric]).to_numpy(), _LEVEL / tries)
        for rival in rivals
    )
