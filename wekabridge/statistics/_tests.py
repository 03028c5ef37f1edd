"""Whether schemes really differ, on one data set and across several."""

from __future__ import annotations

import math

import numpy as np

from wekabridge._arrays import Floats

_NOISE = 1e-12
#: Up to here SciPy tries every choice of signs too, but with ties it takes a second to do so.
_MOST_ENUMERATED = 13


def corrected_t_test(differences: Floats, test_to_train: float) -> tuple[float, float]:
    """t and the two-sided p of Nadeau and Bengio's test, as in Weka's PairedCorrectedTTester."""
    from scipy.special import stdtr

    t = _corrected_t(differences, test_to_train)
    return t, float(2 * stdtr(len(differences) - 1, -abs(t))) if t else 1.0


def _corrected_t(differences: Floats, test_to_train: float) -> float:
    if not differences.any():
        return 0.0
    variance = differences.var(ddof=1)
    if variance == 0:
        return float(np.copysign(np.inf, differences[0]))
    return float(differences.mean() / np.sqrt((1 / len(differences) + test_to_train) * variance))


def corrected_verdict(leads: Floats, test_to_train: float) -> str:
    """The same test at the 5% level: "win", "tie", "loss", or "untested" for a lone pair."""
    if len(leads) < 2:
        return "untested"
    t = _corrected_t(leads, test_to_train)
    # The critical value lies between these bounds. Outside them, SciPy's slow import is spared.
    is_clear = abs(t) > 1.96 + 10.75 / (len(leads) - 1)
    if is_clear or (abs(t) > 1.95 and corrected_t_test(leads, test_to_train)[1] <= 0.05):
        return "win" if t > 0 else "loss"
    return "tie"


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
    """The sum of Wilcoxon's signed ranks, and its two-sided p.

    The ranks of zeros are split between the two sides, as Demšar (2006) has it.
    """
    from scipy import stats

    if not differences.any():
        return 0.0, 1.0
    signed = np.sign(differences) * stats.rankdata(np.abs(differences))
    lead = float(signed.sum())
    if len(signed) > _MOST_ENUMERATED:
        return lead, float(stats.wilcoxon(differences, zero_method="zsplit").pvalue)
    sums = np.zeros(1)
    for rank in signed:
        sums = np.concatenate([sums + rank, sums - rank])
    return lead, float(np.mean(np.abs(sums) >= abs(lead)))


def least_signed_rank_p(pairs: int) -> float:
    """The p of one side winning every time."""
    return min(1.0, 2.0 ** (1 - pairs))


def corrected_interval(values: Floats, test_to_train: float, level: float) -> tuple[float, float]:
    """For the mean over the folds, with the variance of Nadeau and Bengio's test."""
    from scipy.special import stdtrit

    error = np.sqrt((1 / len(values) + test_to_train) * values.var(ddof=1))
    margin = stdtrit(len(values) - 1, (1 + level) / 2) * error
    return float(values.mean() - margin), float(values.mean() + margin)


def rank_error(schemes: int, datasets: int) -> float:
    """The standard error of the difference between two mean ranks, if all schemes are alike."""
    return float(np.sqrt(schemes * (schemes + 1) / (6 * datasets)))


def critical_difference(schemes: int, datasets: int, alpha: float) -> float:
    """Nemenyi's: the least significant difference between two mean ranks."""
    from scipy.stats import studentized_range

    quantile = studentized_range.ppf(1 - alpha, schemes, np.inf) / np.sqrt(2)
    return float(quantile * rank_error(schemes, datasets))


def normal_p(z: float) -> float:
    """Two-sided."""
    return math.erfc(abs(z) / math.sqrt(2))


def without_rounding_noise(values: Floats, scale: float) -> Floats:
    """Values that differ only in the last digits of ``scale`` become equal, so that they tie."""
    order = np.argsort(values)
    ranked = values[order]
    is_new = np.diff(ranked, prepend=-np.inf) > _NOISE * scale
    return np.asarray(ranked[is_new][np.cumsum(is_new) - 1][np.argsort(order)])


def true_differences(first: Floats, second: Floats) -> Floats:
    """Those that are equal but for rounding are made equal, to each other or to 0."""
    scale = max(np.abs(first).max(initial=0), np.abs(second).max(initial=0))
    sizes = without_rounding_noise(np.append(np.abs(first - second), 0), scale)[:-1]
    return np.asarray(np.sign(first - second) * sizes)
