"""The results of a grid as tables."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wekabridge._errors import InputError, listed, unknown
from wekabridge.comparison._entries import COLUMNS, Entry
from wekabridge.comparison._framing import LABELS, Framing
from wekabridge.evaluation import Agreement, Evaluation, first_few, fits_table, gathered
from wekabridge.jvm import FitRecord
from wekabridge.metrics import HEADLINE, METRICS, Metric, as_metric, find_metric

DEFAULT_METRIC = "roc_auc"
_MIXED_ENCODINGS = (
    "The labels were encoded as 0/1 columns (one-hot), while the other models got them as "
    "declared, "
    "so a difference may come from the encoding alone. To give all the same columns, pass "
    "encoding='one-hot'."
)


class GridTables:
    """The tables of a :class:`Comparison`."""

    _framing = Framing()  # for the first pickles

    def __init__(
        self,
        entries: list[Entry],
        profile_source: Any = None,
        reused: int = 0,
        framing: Framing = _framing,
    ) -> None:
        self._framing = framing.without_code()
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
        if self._framing.source:
            return f"The values were read from {self._framing.source}, and were not checked."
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
        notes = gathered(
            (self._name_of(entry), (n for n in result._notes() if n.could_change_a_decision))
            for entry, result in kept
        )
        encodings = {(entry.subject.name, result.encoding) for entry, result in kept}
        apart = [
            self._name_of(entry)
            for entry, result in kept
            if result.encoding == "one-hot" and (entry.subject.name, "declared") in encodings
        ]
        return [
            *self._framing.notes,
            *([f"{first_few(apart)}: {_MIXED_ENCODINGS}"] if apart else []),
            *notes,
        ]

    def _name_of(self, entry: Entry) -> str:
        return entry.scheme + (f" on {entry.subject.name}" if len(self.datasets) > 1 else "")

    @cached_property
    def _known(self) -> dict[str, Metric]:
        """The metrics that there are values for."""
        asked = {metric.name: metric for metric in self._framing.metrics}
        if self._framing.source:
            return asked
        ours = (METRICS[name] for name in COLUMNS)
        return {m.name: m for m in ours if self._has_costs or not m.needs_costs} | asked

    @property
    def _has_costs(self) -> bool:
        return any(subject.costs is not None for subject in self._subjects.values())

    def _metric(self, metric: Any) -> Metric:
        """By its name or its function. A table of one metric needs neither."""
        name = as_metric(metric).name if not isinstance(metric, str) else metric
        if name in self._known:
            return self._known[name]
        if len(self._known) == 1 and name == DEFAULT_METRIC:
            return next(iter(self._known.values()))
        if not isinstance(metric, str):
            raise InputError(
                f"Give {name} to compare, as in metrics=[{name}], to have it computed."
            )
        if self._framing.source or (ours := find_metric(name)) is None:
            raise unknown("metric", name, self._known)
        if ours.name not in self._known:
            raise InputError(f"{name} needs costs, and this comparison was run without any.")
        return self._known[ours.name]

    @property
    def _headline(self) -> list[str]:
        shown = [name for name in (*HEADLINE, "total_cost") if name in self._known]
        asked = [] if self._framing.source and shown else [m.name for m in self._framing.metrics]
        return list(dict.fromkeys([*shown, *asked]))

    def _frame(self, *, per_fold: bool) -> pd.DataFrame:
        rows = slice(1, None) if per_fold else slice(1)
        positives = self.positive
        labels = [
            (e.subject.name, e.scheme, e.seed, fold, positives[e.subject.name], e.status, e.cause)
            for e in self._entries
            for fold in range(len(e.figures[rows]))
        ]
        frame = pd.DataFrame(labels, columns=LABELS)
        values = pd.DataFrame(
            {m: np.concatenate([e.values(m)[rows] for e in self._entries]) for m in self._known}
        )
        frame = pd.concat([frame.iloc[:, :5], values, frame.iloc[:, 5:]], axis=1)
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
    def fits(self) -> pd.DataFrame:
        """One row per fold, on its training, with the columns of :attr:`Evaluation.fits`."""
        tables = [
            fits_table(e.fits, e.subject.classes)
            .reset_index()
            .assign(dataset=e.subject.name, scheme=e.scheme, seed=e.seed)
            for e in self._entries
            if e.fits
        ]
        columns = [*LABELS[:4], *FitRecord._fields]
        return (
            pd.concat(tables, ignore_index=True)[columns]
            if tables
            else pd.DataFrame(columns=columns)
        )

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
        """The headline metrics by scheme (and data set): pooled, then averaged over the repeats."""
        shown, rows = self._headline, {}
        for key, entries in self._groups.items():
            means = np.mean([[e.values(metric)[0] for metric in shown] for e in entries], axis=0)
            rows[key] = [*means, *status_of(entries)]
        index = pd.MultiIndex.from_tuples(rows, names=["dataset", "scheme"])
        table = pd.DataFrame(rows.values(), index, [*shown, "status", "cause"])
        return table.droplevel("dataset") if len(self.datasets) == 1 else table

    def _by_fold(self, key: tuple[str, str], metric: str) -> pd.Series:
        """A metric by (seed, fold); empty unless every repeat finished."""
        entries = self._groups.get(key, [])
        done = entries if entries and status_of(entries)[0] == "done" else []
        values = {(e.seed, n): value for e in done for n, value in enumerate(e.values(metric)[1:])}
        return pd.Series(list(values.values()), pd.Index(values, tupleize_cols=False), dtype=float)


def status_of(entries: list[Entry]) -> tuple[str, str]:
    """The worst status among the repeats, and its cause."""
    worst = max(entries, key=lambda entry: ("done", "skipped", "failed").index(entry.status))
    return worst.status, worst.cause


def per_fold_with_fits(result: GridTables) -> pd.DataFrame:
    fits = result.fits
    return result.per_fold.merge(fits, "left", list(LABELS[:4])) if len(fits) else result.per_fold
