"""The tests of significance and the intervals on the results of a grid."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, listed, unknown
from wekabridge._types import MetricLike
from wekabridge.comparison._lineup import Role
from wekabridge.comparison._significance import Ranks, rank, verdict_of
from wekabridge.comparison._tables import GridTables, status_of
from wekabridge.metrics import measures_of
from wekabridge.schemes import BASELINE, find_remedy
from wekabridge.statistics import (
    check_level,
    corrected_interval,
    corrected_t_test,
    delong_interval,
    delong_test,
    true_differences,
)


class GridTests(GridTables):
    """The statistics of a :class:`Comparison`."""

    def _why_untestable(self, dataset: str) -> str:
        """Why a data set's design gives the t-test nothing to work on; empty if it does."""
        subject = self._subjects[dataset]
        design = subject.design_summary
        repeats = max(len(group) for (name, _), group in self._groups.items() if name == dataset)
        if design.untestable or subject.folds * repeats > 1:
            return design.untestable
        return "it has a single split" + (", unless it is repeated" if design.seeded else "")

    def _baselines(self, baseline: str | None) -> dict[str, str]:
        """What each scheme is tested against."""
        roles = {s: role for s, role in self._framing.roles.items() if s in self.schemes}
        named = (
            baseline if baseline in self.schemes else find_remedy(baseline or BASELINE) or baseline
        )
        if named in self.schemes and baseline is not None:
            return dict.fromkeys(self.schemes, str(named))
        controls = {role.base: s for s, role in roles.items() if role.remedy == named}
        if baseline is not None and not controls:
            raise unknown("scheme", baseline, self.schemes)
        firsts = {roles[s].base: s for s in reversed(self.schemes) if s in roles} | controls
        usual = next(iter(controls.values()), self.schemes[0])
        return {s: firsts[roles[s].base] if s in roles else usual for s in self.schemes}

    def _gaps(self, key: tuple[str, str], baseline: str, metric: str) -> Floats:
        """By fold, where both have a value."""
        both = pd.concat(
            [self._by_fold(key, metric), self._by_fold((key[0], baseline), metric)], axis=1
        )
        return true_differences(*both.dropna().to_numpy(float).T)

    def _ratio(self, key: tuple[str, str]) -> float:
        return float(np.mean([entry.test_to_training for entry in self._groups[key]]))

    def significance(
        self, metric: MetricLike = "roc_auc", baseline: str | None = None, alpha: float = 0.05
    ) -> pd.DataFrame:
        """Test each scheme against a baseline, by Weka's corrected resampled t-test.

        As in Weka, folds where the metric is undefined are left out, and p is not adjusted for the
        number of schemes. The test uses the design's own ratio of test rows to training rows.

        Parameters
        ----------
        metric : str or callable, default="roc_auc"
            The metric, by its name or by the function that was given to :func:`compare`.
        baseline : str, optional
            The scheme to test against. By default it is each remedy's own base, or else the
            first scheme.
        alpha : float, default=0.05
            The level of significance.

        Returns
        -------
        DataFrame
            By data set and scheme: the ``mean`` and ``std`` over the folds, the number of
            ``undefined`` folds, ``t``, ``p``, and a ``verdict`` of "win", "tie" or "loss". It is
            "untested" for a single split, leave-one-out and the training set.
        """
        check_alpha(alpha)
        known, baselines, rows = self._metric(metric), self._baselines(baseline), {}
        untestable = {name: self._why_untestable(name) for name in self.datasets}
        for key, entries in self._groups.items():
            own, gaps = (
                self._by_fold(key, known.name),
                self._gaps(key, baselines[key[1]], known.name),
            )
            t = p = np.nan
            if status_of(entries)[0] != "done":
                verdict = status_of(entries)[0]
            elif key[1] == baselines[key[1]]:
                verdict = "baseline"
            elif untestable[key[0]] or len(gaps) < 2:  # Weka would call a lone pair significant
                verdict = "untested"
            else:
                t, p = corrected_t_test(gaps, self._ratio(key))
                verdict = verdict_of(known.sign * t, p, alpha)
            rows[key] = [own.mean(), own.std(), own.isna().sum(), t, p, verdict]
        return by_cell(rows, ["mean", "std", "undefined", "t", "p", "verdict"])

    def intervals(
        self, metric: MetricLike = "roc_auc", baseline: str | None = None, level: float = 0.95
    ) -> pd.DataFrame:
        """Confidence intervals for the mean over the folds, and for its lead on a baseline.

        They have the variance of the corrected t-test, so the second leaves out 0 exactly when
        that test is significant. For a single split, see :meth:`delong`.

        Parameters
        ----------
        metric : str or callable, default="roc_auc"
            The metric, by its name or by the function that was given to :func:`compare`.
        baseline : str, optional
            The scheme to test against. By default it is each remedy's own base, or else the
            first scheme.
        level : float, default=0.95
            The confidence level.

        Returns
        -------
        DataFrame
            By data set and scheme: ``mean``, ``low`` and ``high``, and then ``difference``,
            ``difference_low`` and ``difference_high``. The ends are NaN without several folds.
        """
        check_level(level)
        name, baselines = self._metric(metric).name, self._baselines(baseline)
        rows: dict[tuple[str, str], list[float]] = {}
        untestable = {dataset: self._why_untestable(dataset) for dataset in self.datasets}
        for key in self._groups:
            rows[key] = []
            for values in (
                self._by_fold(key, name).dropna().to_numpy(),
                self._gaps(key, baselines[key[1]], name),
            ):
                has_spread = len(values) > 1 and not untestable[key[0]]
                ends = (
                    corrected_interval(values, self._ratio(key), level)
                    if has_spread
                    else [np.nan] * 2
                )
                rows[key] += [values.mean() if len(values) else np.nan, *ends]
        return by_cell(rows, "mean low high difference difference_low difference_high".split())

    def delong(self, baseline: str | None = None, alpha: float = 0.05) -> pd.DataFrame:
        """Test each scheme's ROC area against a baseline's on one test set, by DeLong's test.

        It needs a single split of independent rows without weights. It speaks of these trained
        models, and says nothing of how they would vary with other training rows.

        Parameters
        ----------
        baseline : str, optional
            The scheme to test against. By default it is each remedy's own base, or else the
            first scheme.
        alpha : float, default=0.05
            The level of significance.

        Returns
        -------
        DataFrame
            By data set and scheme: ``roc_auc`` with its interval from ``low`` to ``high``, the
            ``difference`` from the baseline, ``z``, ``p`` and the ``verdict``.
        """
        check_alpha(alpha)
        baselines, rows = self._baselines(baseline), {}
        for dataset, subject in self._subjects.items():
            tested = {s: measures_of(e).rows for s, e in self._evaluations(dataset).items()}
            is_single = all(len(g) == 1 for (name, _), g in self._groups.items() if name == dataset)
            design = subject.design_summary
            if (
                subject.folds > 1
                or not is_single
                or design.untestable
                or design.has_groups
                or not tested
            ):
                raise InputError(
                    "DeLong's test needs the predictions of one test set of independent rows. Give "
                    "split= or test=, without repeats or groups."
                )
            for scheme, own in tested.items():
                if np.ptp(own.weights):
                    raise InputError("DeLong's test cannot use row weights.")
                other = tested.get(baselines[scheme], own)
                truth, scores = own.actual == subject.positive, own.scores[:, subject.positive]
                test = delong_test(truth, scores, other.scores[:, subject.positive])
                verdict = verdict_of(test.z, test.p, alpha)
                outcome = [test.first - test.second, test.z, test.p, verdict]
                if other is own:
                    outcome = [np.nan] * 3 + [
                        "baseline" if scheme == baselines[scheme] else "untested"
                    ]
                rows[dataset, scheme] = [
                    test.first,
                    *delong_interval(truth, scores, 1 - alpha),
                    *outcome,
                ]
        return by_cell(rows, "roc_auc low high difference z p verdict".split())

    def wins(
        self, metric: MetricLike = "roc_auc", baseline: str | None = None, alpha: float = 0.05
    ) -> pd.DataFrame:
        """Count the data sets on which each scheme wins, ties and loses against the baseline.

        Parameters
        ----------
        metric : str or callable, default="roc_auc"
            The metric, by its name or by the function that was given to :func:`compare`.
        baseline : str, optional
            The scheme to test against. By default it is each remedy's own base, or else the
            first scheme.
        alpha : float, default=0.05
            The level of significance.

        Returns
        -------
        DataFrame
            The columns ``win``, ``tie`` and ``loss``, by scheme.
        """
        verdicts = self.significance(metric, baseline, alpha).verdict
        counts = {
            name: (verdicts == name).groupby("scheme", sort=False).sum()
            for name in ("win", "tie", "loss")
        }
        return pd.DataFrame(counts).drop(index=set(self._baselines(baseline).values()))

    def _values(self, metric: Any) -> tuple[pd.DataFrame, pd.Series]:
        """The mean over the folds by data set and scheme, and which rows are pooled instead.

        A mean over only the folds where precision or F1 is defined would flatter a scheme that
        seldom predicts the class, and leave-one-out has no metric of a single fold.
        """
        known, tests = self._metric(metric), self.significance(metric)
        pooled = self.pooled.groupby(["dataset", "scheme"])[known.name].mean()
        flattered = (tests.undefined > 0) & (known.needs_a_decision | tests["mean"].isna())
        single_rows = [
            n for n, s in self._subjects.items() if s.design_summary.untestable and s.folds > 1
        ]
        is_pooled = flattered.groupby("dataset").transform("any") | tests.index.isin(
            single_rows, "dataset"
        )
        is_pooled &= not self._framing.source  # a file of results has nothing pooled
        values = tests["mean"].mask(is_pooled & ~tests.verdict.isin(["skipped", "failed"]), pooled)
        table = values.unstack().reindex(self.datasets)[self.schemes]
        return table, is_pooled.groupby("dataset").any()

    def _by_role(self, metric: Any) -> pd.DataFrame:
        """A column for each remedy and base."""
        roles = {s: self._framing.roles[s] for s in self.schemes if s in self._framing.roles}
        if not roles:
            raise InputError("This comparison is of models, and has no remedies and bases.")
        columns = pd.MultiIndex.from_tuples(roles.values(), names=Role._fields)
        return self._values(metric)[0][list(roles)].set_axis(columns, axis=1)

    def remedies_by_base(self, metric: MetricLike = "roc_auc") -> pd.DataFrame:
        """Lay out a metric with a row for each remedy and a column for each base.

        Parameters
        ----------
        metric : str or callable, default="roc_auc"
            The metric, by its name or by the function that was given to :func:`compare`.

        Returns
        -------
        DataFrame
            The mean over the folds, and then over the data sets. It is NaN if one of them lacks it.
        """
        means = self._by_role(metric).mean(skipna=False)
        remedies, bases = (means.index.unique(level) for level in Role._fields)
        return means.unstack().loc[remedies, bases]

    def ranks(
        self, metric: MetricLike = "roc_auc", alpha: float = 0.05, *, by: str = "scheme"
    ) -> Ranks:
        """Mean ranks across the data sets, with Friedman's test and the tests that follow it.

        Schemes rank by their mean over the folds, or by their pooled value on a data set where
        precision, F1 or MCC is undefined in some fold.

        Parameters
        ----------
        metric : str or callable, default="roc_auc"
            The metric, by its name or by the function that was given to :func:`compare`.
        alpha : float, default=0.05
            The level of significance.
        by : {"scheme", "remedy", "base"}, default="scheme"
            What to rank. A remedy's value on a data set is its mean over the bases, and a base's
            is its mean over the remedies, so that each data set still counts once.

        Returns
        -------
        Ranks
            ``mean_ranks``, ``friedman_p``, Wilcoxon's test of all ``pairs``, Nemenyi's
            ``critical_difference``, and ``against(control)``.
        """
        check_alpha(alpha)
        if by not in ("scheme", *Role._fields):
            raise unknown("thing to rank called", by, ("scheme", *Role._fields))
        values = self._values(metric)[0] if by == "scheme" else self._by_role(metric)
        means, lacking = values.dropna(), values.columns[values.isna().any()]
        if by != "scheme":
            means = means.T.groupby(level=by, sort=False).mean().T
        known = self._metric(metric)
        if min(means.shape) < 2:
            raise InputError(
                "Ranks need two or more schemes with results on two or more data sets."
                + (f" {listed(lacking)} has no {known.name} on some." if len(lacking) else "")
            )
        return rank(known.sign * means, alpha)


def by_cell(rows: Mapping[tuple[str, str], Sequence[Any]], columns: Sequence[str]) -> pd.DataFrame:
    index = pd.MultiIndex.from_tuples(rows, names=["dataset", "scheme"])
    return pd.DataFrame(list(rows.values()), index, columns)


def check_alpha(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise InputError(f"alpha must be between 0 and 1, such as 0.05, not {alpha}.")
