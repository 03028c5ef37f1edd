"""The results of a grid as tables, and the tests of significance on them."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wekabridge._errors import InputError, listed, unknown
from wekabridge.experiments._checks.verdicts import Agreement
from wekabridge.experiments._evaluation import Evaluation
from wekabridge.experiments._grid.entries import COLUMNS, Entry
from wekabridge.experiments._grid.significance import Ranks, rank
from wekabridge.experiments._notes import first_few, gathered
from wekabridge.metrics import HEADLINE, METRICS
from wekabridge.statistics import corrected_t_test

_MIXED_ENCODINGS = (
    "The labels were encoded as 0/1 columns (one-hot), while the other models got them as "
    "declared, "
    "so a difference may come from the encoding alone. To give all the same columns, pass "
    "encoding='one-hot'."
)


class GridTables:
    """The tables and tests of a :class:`Comparison`."""

    def __init__(self, entries: list[Entry], profile_source: Any = None, reused: int = 0) -> None:
        self._entries = entries
        self._subjects = {entry.subject.name: entry.subject for entry in entries}
        self._data = profile_source
        self.datasets = list(self._subjects)
        self.schemes = list(dict.fromkeys(entry.scheme for entry in entries))
        self.reused = reused
        self.computed = sum(entry.status == "done" for entry in entries) - reused

    def __getitem__(self, key: str | tuple[str, str]) -> Evaluation:
        dataset, scheme = key if isinstance(key, tuple) else (None, key)
        found = self._evaluations(dataset)
        if scheme not in found:
            raise unknown("finished scheme", scheme, found)
        return found[scheme]

    def _evaluations(self, dataset: str | None) -> dict[str, Evaluation]:
        if dataset is None and len(self.datasets) > 1:
            raise InputError(f"Name one of the data sets: {listed(self.datasets)}.")
        if dataset not in (None, *self.datasets):
            raise unknown("data set", dataset, self.datasets)
        own = (entry for entry in self._entries if dataset in (None, entry.subject.name))
        return {entry.scheme: entry.evaluation for entry in own if entry.evaluation is not None}

    @cached_property
    def _agreement(self) -> Agreement:
        return Agreement.total(entry.agreement for entry in self._entries)

    @property
    def ok(self) -> bool:
        """Whether no cell failed, and Weka and native Python scored all predictions alike."""
        return self._agreement.ok and all(entry.status != "failed" for entry in self._entries)

    @property
    def confirmation(self) -> str:
        """What was checked, how many values agreed, and the largest difference."""
        return str(self._agreement)

    @property
    def target(self) -> dict[str, str | None]:
        """The class column of each data set, or None if a stored result did not record it."""
        return {name: subject.target for name, subject in self._subjects.items()}

    @property
    def positive(self) -> dict[str, Any]:
        """The positive class of each data set."""
        return {name: subject.classes[subject.positive] for name, subject in self._subjects.items()}

    @property
    def notes(self) -> list[str]:
        """What could mislead in these results, each with the results that it applies to."""
        kept = [(entry, entry.evaluation) for entry in self._entries if entry.evaluation]
        notes = gathered((self._name_of(entry), result._notes()) for entry, result in kept)
        encodings = {(entry.subject.name, result.encoding) for entry, result in kept}
        apart = [
            self._name_of(entry)
            for entry, result in kept
            if result.encoding == "one-hot" and (entry.subject.name, "declared") in encodings
        ]
        return [*([f"{first_few(apart)}: {_MIXED_ENCODINGS}"] if apart else []), *notes]

    def _name_of(self, entry: Entry) -> str:
        return entry.scheme + (f" on {entry.subject.name}" if len(self.datasets) > 1 else "")

    def _why_untestable(self, dataset: str) -> str:
        """Why a data set's design gives the t-test nothing to work on; empty if it does."""
        subject = self._subjects[dataset]
        design = subject.design_summary
        repeats = max(len(group) for (name, _), group in self._groups.items() if name == dataset)
        if design.untestable or subject.folds * repeats > 1:
            return design.untestable
        return "it has a single split" + (", unless it is repeated" if design.seeded else "")

    @property
    def _metrics(self) -> list[str]:
        has_costs = any(subject.costs is not None for subject in self._subjects.values())
        return [metric for metric in COLUMNS if has_costs or not METRICS[metric].needs_costs]

    def _frame(self, *, per_fold: bool) -> pd.DataFrame:
        blocks = [entry.figures[1:] if per_fold else entry.figures[:1] for entry in self._entries]
        labels = [
            (
                entry.subject.name,
                entry.scheme,
                entry.seed,
                fold,
                entry.subject.classes[entry.subject.positive],
                entry.status,
                entry.cause,
            )
            for entry, block in zip(self._entries, blocks, strict=True)
            for fold in range(len(block))
        ]
        frame = pd.DataFrame(
            labels, columns=["dataset", "scheme", "seed", "fold", "positive", "status", "cause"]
        )
        figures = pd.DataFrame(np.concatenate(blocks), columns=COLUMNS)[self._metrics]
        frame = pd.concat([frame.iloc[:, :5], figures, frame.iloc[:, 5:]], axis=1)
        return frame if per_fold else frame.drop(columns="fold")

    @property
    def per_fold(self) -> pd.DataFrame:
        """One row per fold, as in the Experimenter, with its metrics and status."""
        return self._frame(per_fold=True)

    @property
    def pooled(self) -> pd.DataFrame:
        """One row per repeat, from all its folds together, as in the Explorer."""
        return self._frame(per_fold=False)

    @property
    def failures(self) -> pd.DataFrame:
        """The cells that failed, with their causes."""
        cells = self.pooled
        return cells.loc[cells.status == "failed", ["dataset", "scheme", "seed", "cause"]]

    @cached_property
    def _groups(self) -> dict[tuple[str, str], list[Entry]]:
        groups = defaultdict(list)
        for entry in self._entries:
            groups[entry.subject.name, entry.scheme].append(entry)
        return {
            (d, s): groups[d, s] for d in self.datasets for s in self.schemes if (d, s) in groups
        }

    @property
    def table(self) -> pd.DataFrame:
        """The headline figures by scheme (and data set): pooled, then averaged over the repeats."""
        shown = [*HEADLINE, *(["total_cost"] if "total_cost" in self._metrics else [])]
        rows = {}
        for key, entries in self._groups.items():
            means = np.mean([entry.figures[0] for entry in entries], axis=0)
            rows[key] = [*(means[COLUMNS.index(metric)] for metric in shown), *_status(entries)]
        index = pd.MultiIndex.from_tuples(rows, names=["dataset", "scheme"])
        table = pd.DataFrame(rows.values(), index, [*shown, "status", "cause"])
        return table.droplevel("dataset") if len(self.datasets) == 1 else table

    def _by_fold(self, key: tuple[str, str], metric: str) -> pd.Series:
        """A metric by (seed, fold); empty unless every repeat finished."""
        if metric not in METRICS:
            raise unknown("metric", metric, METRICS)
        if metric not in self._metrics:
            raise InputError(f"{metric} needs costs, and this comparison was run without any.")
        entries = self._groups.get(key, [])
        done = entries if entries and _status(entries)[0] == "done" else []
        column = COLUMNS.index(metric)
        figures = {
            (e.seed, fold): value for e in done for fold, value in enumerate(e.figures[1:, column])
        }
        return pd.Series(
            list(figures.values()), pd.Index(figures, tupleize_cols=False), dtype=float
        )

    def significance(
        self, metric: str = "roc_auc", baseline: str | None = None, alpha: float = 0.05
    ) -> pd.DataFrame:
        """Weka's corrected resampled t-test of each scheme against a baseline (the first).

        Returns the mean and standard deviation over the folds, t, p, and a verdict of "win",
        "tie" or "loss". As in Weka, folds where the metric is undefined are left out
        (``undefined`` counts them), and p is not adjusted for the number of schemes.

        The test uses the design's own ratio of test rows to training rows. The verdict is
        "untested" for a single split, leave-one-out and the training set.
        """
        _check_alpha(alpha)
        baseline = self.schemes[0] if baseline is None else baseline
        if baseline not in self.schemes:
            raise unknown("scheme", baseline, self.schemes)
        rows, untestable = {}, {name: self._why_untestable(name) for name in self.datasets}
        for (dataset, scheme), entries in self._groups.items():
            own, other = (
                self._by_fold((dataset, scheme), metric),
                self._by_fold((dataset, baseline), metric),
            )
            gaps = (own - other).dropna().to_numpy()
            t = p = np.nan
            if _status(entries)[0] != "done":
                verdict = _status(entries)[0]
            elif scheme == baseline:
                verdict = "baseline"
            elif untestable[dataset] or len(gaps) < 2:  # Weka would call a lone pair significant
                verdict = "untested"
            else:
                ratio = float(np.mean([entry.test_to_training for entry in entries]))
                t, p = corrected_t_test(gaps, ratio)
                verdict = (
                    "tie"
                    if p > alpha
                    else "win"
                    if (t > 0) != (not METRICS[metric].higher_is_better)
                    else "loss"
                )
            rows[dataset, scheme] = [own.mean(), own.std(), own.isna().sum(), t, p, verdict]
        index = pd.MultiIndex.from_tuples(rows, names=["dataset", "scheme"])
        return pd.DataFrame(rows.values(), index, ["mean", "std", "undefined", "t", "p", "verdict"])

    def wins(
        self, metric: str = "roc_auc", baseline: str | None = None, alpha: float = 0.05
    ) -> pd.DataFrame:
        """For each scheme, on how many data sets it wins, ties and loses against the baseline."""
        verdicts = self.significance(metric, baseline, alpha).verdict
        counts = {
            name: (verdicts == name).groupby("scheme", sort=False).sum()
            for name in ("win", "tie", "loss")
        }
        return pd.DataFrame(counts).drop(index=self.schemes[0] if baseline is None else baseline)

    def _figures(self, metric: str) -> tuple[pd.DataFrame, pd.Series]:
        """The mean over the folds by data set and scheme, and which rows are pooled instead.

        A mean over only the folds where precision or F1 is defined would flatter a scheme that
        seldom predicts the class, and leave-one-out has no metric of a single fold.
        """
        tests = self.significance(metric)
        pooled = self.pooled.groupby(["dataset", "scheme"])[metric].mean()
        flattered = (tests.undefined > 0) & (
            METRICS[metric].needs_a_decision | tests["mean"].isna()
        )
        single_rows = [
            name
            for name, s in self._subjects.items()
            if s.design_summary.untestable and s.folds > 1
        ]
        is_pooled = flattered.groupby("dataset").transform("any") | tests.index.isin(
            single_rows, "dataset"
        )
        figures = tests["mean"].mask(is_pooled & ~tests.verdict.isin(["skipped", "failed"]), pooled)
        table = figures.unstack().reindex(self.datasets)[self.schemes]
        return table, is_pooled.groupby("dataset").any()

    def ranks(self, metric: str = "roc_auc", alpha: float = 0.05) -> Ranks:
        """Mean ranks across the data sets, with Friedman's test and Wilcoxon-Holm for each pair.

        Schemes rank by their mean over the folds, or by their pooled figure on a data set where
        precision, F1 or MCC is undefined in some fold.
        """
        _check_alpha(alpha)
        figures = self._figures(metric)[0]
        means, lacking = figures.dropna(), figures.columns[figures.isna().any()]
        if min(means.shape) < 2:
            raise InputError(
                "Ranks need two or more schemes with results on two or more data sets."
                + (f" {listed(lacking)} has no {metric} on some." if len(lacking) else "")
            )
        return rank(means if METRICS[metric].higher_is_better else -means, alpha)


def _check_alpha(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise InputError(f"alpha must be between 0 and 1, such as 0.05, not {alpha}.")


def _status(entries: list[Entry]) -> tuple[str, str]:
    """The worst status among the repeats, and its cause."""
    worst = max(entries, key=lambda entry: ("done", "skipped", "failed").index(entry.status))
    return worst.status, worst.cause
