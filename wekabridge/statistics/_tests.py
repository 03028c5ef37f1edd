"""Whether schemes really differ, on one data set and across several."""

from __future__ import annotations

import numpy as np

from wekabridge._arrays import Floats


def corrected_t_test(differences: Floats, test_to_train: float) -> tuple[float, float]:
    """t and the two-sided p of Nadeau and Bengio's test, as in Weka's PairedCorrectedTTester."""
    from scipy.special import stdtr

    if not differences.any():
        return 0.0, 1.0
    variance = differences.var(ddof=1)
    if variance == 0:
        return float(np.copysign(np.inf, differences[0])), 0.0
    t = differences.mean() / np.sqrt((1 / len(differences) + test_to_train) * variance)
    return float(t), float(2 * stdtr(len(differences) - 1, -abs(t)))


def holm(p_values: Floats) -> Floats:
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)]


def friedman_p(values: Floats) -> float:
    """For a row per data set and a column per scheme. NaN with only two schemes."""
    from scipy import stats

    if values.shape[1] <= 2:
        return np.nan
    all_tied = (values == values[:, :1]).all()
    return 1.0 if all_tied else float(stats.friedmanchisquare(*values.T).pvalue)


def signed_rank_test(differences: Floats) -> tuple[float, float]:
    """The sum of Wilcoxon's signed ranks, and its two-sided p. Zeros are left out."""
    from scipy import stats

    gaps = differences[differences != 0]
    if not len(gaps):
        return 0.0, 1.0
    return float(np.sign(gaps) @ stats.rankdata(np.abs(gaps))), float(stats.wilcoxon(gaps).pvalue)
