"""What reports say of a comparison. No scheme is called better unless a test supports it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

from wekabridge import report
from wekabridge._errors import InputError
from wekabridge._files import PathLike
from wekabridge.experiments._blocks import agreement_blocks, data_blocks, leak_blocks, note_blocks
from wekabridge.experiments._grid.tables import GridTables
from wekabridge.experiments._provenance import provenance_blocks
from wekabridge.metrics import METRICS, titles_of
from wekabridge.report import (
    TABLE_FORMATS,
    Block,
    Document,
    Heading,
    Medium,
    Paragraph,
    Plot,
    Table,
    check_ending,
    figure,
    imbalance_text,
    joined,
    number,
    save_table,
)

if TYPE_CHECKING:
    import pandas as pd

    from wekabridge.experiments._grid.significance import Ranks

_MARKS = {"win": " +", "loss": " -"}
_UNFINISHED = ("skipped", "failed")


@dataclass
class ComparisonView:
    """A comparison, judged by one metric against one baseline."""

    result: GridTables
    metric: str = "roc_auc"
    baseline: str | None = None

    @cached_property
    def _tests(self) -> pd.DataFrame:
        return self.result.significance(self.metric, self.baseline)

    @property
    def _baseline(self) -> str:
        return self.baseline or self.result.schemes[0]

    @property
    def test_modes(self) -> dict[str, str]:
        """Each data set's test design, in words."""
        seeds: dict[str, list[list[int]]] = {}
        for (dataset, _), entries in self.result._groups.items():
            seeds.setdefault(dataset, []).append(sorted(entry.seed for entry in entries))
        described = {}
        for dataset, (first, *others) in seeds.items():
            design = self.result._subjects[dataset].design_summary
            differ = f"{design.name}, with seeds that differ between the results"
            is_same = others == [first] * len(others)
            described[dataset] = design.describe(*first) if is_same else differ
        return described

    @property
    def _design(self) -> str:
        distinct = list(dict.fromkeys(self.test_modes.values()))
        return joined(distinct) if len(distinct) <= 3 else "each data set's own test design"

    @cached_property
    def _untestable(self) -> dict[str, str]:
        reasons = {name: self.result._why_untestable(name) for name in self.result.datasets}
        return {name: reason for name, reason in reasons.items() if reason}

    @property
    def _no_t_test(self) -> str:
        if not self._untestable:
            return ""
        is_all = len(self._untestable) == len(self.result.datasets)
        design = "This test design" if is_all else f"The design of {joined(list(self._untestable))}"
        reasons = " or ".join(dict.fromkeys(self._untestable.values()))
        return f"{design} does not support the corrected t-test, since {reasons}."

    @property
    def _marks_explained(self) -> str:
        if len(self.result.schemes) == 1:
            return ""
        if len(self._untestable) == len(self.result.datasets):
            return f" {self._no_t_test}"
        return (
            f" + and - mark significantly better and worse than {self._baseline} (corrected "
            f"t-test over the folds, p at most 0.05). {self._no_t_test}"
        ).rstrip()

    @cached_property
    def _ranks(self) -> Ranks | None:
        try:
            return self.result.ranks(self.metric)
        except InputError:
            return None

    def main_table(self) -> Table:
        return self._metrics_table() if len(self.result.datasets) == 1 else self._datasets_table()

    def _metrics_table(self) -> Table:
        table, (name,) = self.result.table, self.result.datasets
        metrics = list(table.columns.drop(["status", "cause"]))
        verdicts = {m: self.result.significance(m, self.baseline).verdict[name] for m in metrics}
        rows = []
        for scheme, row in table.iterrows():
            cells = [figure(m, row[m]) + _MARKS.get(verdicts[m][scheme], "  ") for m in metrics]
            rows.append(
                [
                    scheme,
                    *(cells if row.status == "done" else [row.status, *[""] * (len(metrics) - 1)]),
                ]
            )
        target = self.result.target[name]
        caption = (
            f"Pooled predictions of {self._design}. Precision to PRC area are for the class "
            f"{self.result.positive[name]}{f' of {target}' if target else ''}."
        )
        return Table(["Scheme", *titles_of(metrics)], rows, caption + self._marks_explained)

    def _datasets_table(self) -> Table:
        schemes, tests = self.result.schemes, self._tests
        figures, is_pooled = self.result._figures(self.metric)

        def cell(key: tuple[str, str]) -> str:
            if key not in tests.index:
                return "not run"
            mean, verdict = figures.loc[key], tests.verdict[key]
            return (
                verdict
                if verdict in _UNFINISHED
                else figure(self.metric, mean) + _MARKS.get(verdict, "  ")
            )

        rows = [
            [name + (" *" if is_pooled[name] else ""), *(cell((name, s)) for s in schemes)]
            for name in self.result.datasets
        ]
        wins = self.result.wins(self.metric, self.baseline)
        rows.append(
            [
                "Win/tie/loss",
                *(
                    "/".join(map(str, wins.loc[s])) + "  " if s in wins.index else ""
                    for s in schemes
                ),
            ]
        )
        if self._ranks is not None:
            rows.append(
                ["Mean rank", *(number(self._ranks.mean_ranks[s], 2) + "  " for s in schemes)]
            )
        long = {s: f"({i})" for i, s in enumerate(schemes, 1) if len(s) > 24}
        key = "".join(f" {short} is {scheme}." for scheme, short in long.items())
        caption = (
            f"{METRICS[self.metric].title}: the mean over the folds of {self._design}. Class "
            "metrics are "
            "the positive class's."
        )
        if self._ranks is not None and len(self._ranks.datasets) < len(self.result.datasets):
            left_out = [d for d in self.result.datasets if d not in self._ranks.datasets]
            caption += f" The ranks leave out {joined(left_out)}, where a figure is missing."
        if is_pooled.any():
            caption += (
                " * marks pooled figures, where the metric is undefined in some folds; the t-test "
                "leaves those folds out."
            )
        return Table(
            ["Data set", *(long.get(s, s) for s in schemes)],
            rows,
            caption + self._marks_explained + key,
        )

    def tests_table(self, *, exact: bool = False) -> Table:
        undefined = ["Undefined folds"] if exact or self._tests.undefined.any() else []
        rows = [
            [
                *key,
                *(_exact(v) if exact else _short(v) for v in row[["mean", "std", "t", "p"]]),
                row.verdict,
                *[str(row.undefined)] * len(undefined),
            ]
            for key, row in self._tests.iterrows()
        ]
        caption = (
            f"{METRICS[self.metric].title} over the folds, and the corrected t-test against "
            f"{self._baseline}."
        )
        return Table(
            ["Data set", "Scheme", "Mean", "Std. dev.", "t", "p", "Verdict", *undefined],
            rows,
            caption,
            (0, 1, 6),
        )

    def finding(self) -> str:
        title = METRICS[self.metric].title
        if len(self.result.schemes) == 1:
            return "There is only one scheme, so nothing is tested for significance."
        if len(self.result.datasets) > 1:
            return f"{title}: {self._finding_across()}"
        verdicts = self._tests.verdict.droplevel("dataset")
        if not verdicts.isin(["win", "tie", "loss"]).any():
            none = f"{title}: no scheme could be tested against {self._baseline}."
            return f"{none} {self._no_t_test}".rstrip()
        claims = [
            f"{joined(names)} {'is' if len(names) == 1 else 'are'} significantly {word}"
            for verdict, word in (("win", "better"), ("loss", "worse"))
            if (names := list(verdicts.index[verdicts == verdict]))
        ]
        if not claims:
            return f"{title}: no scheme differs significantly from {self._baseline}."
        return f"{title}: {', and '.join(claims)} than {self._baseline}."

    def _finding_across(self) -> str:
        ranks = self._ranks
        if ranks is None:
            return "too few data sets have results for every scheme to rank them."
        friedman = "" if math.isnan(ranks.friedman_p) else f"Friedman p = {ranks.friedman_p:.2g}; "
        basis = f"over {len(ranks.datasets)} data sets ({friedman}Wilcoxon with Holm's correction)"
        beaten: dict[str, list[str]] = {}
        for pair, winner in ranks.pairs.better[ranks.pairs.better != ""].items():
            beaten.setdefault(winner, []).append(pair[pair[0] == winner])
        if not beaten:
            return f"no pair of schemes differs significantly {basis}."
        return (
            f"{basis}, "
            + "; ".join(f"{winner} beats {joined(losers)}" for winner, losers in beaten.items())
            + "."
        )

    def _unfinished(self) -> Iterator[Block]:
        for (dataset, scheme), entries in self.result._groups.items():
            for status, cause in dict.fromkeys(
                (e.status, e.cause) for e in entries if e.status in _UNFINISHED
            ):
                where = f" on {dataset}" if len(self.result.datasets) > 1 else ""
                yield Paragraph(
                    f"{scheme} {status}{where}: {cause}", "alert" if status == "failed" else "note"
                )

    def _data_blocks(self, *, page: bool) -> Iterator[Block]:
        subjects, data = list(self.result._subjects.values()), self.result._data
        if page and data is not None:
            yield from data_blocks(data, self.result.positive[subjects[0].name])
        elif len(subjects) == 1:
            only = subjects[0]
            yield Paragraph(
                imbalance_text(
                    only.name, only.target, only.classes, only.counts, only.classes[only.positive]
                )
            )
        else:
            if page:
                yield Heading("The data")
            rows = [
                [
                    s.name,
                    f"{sum(s.counts):,}",
                    f"1:{max(s.counts) / min(filter(None, s.counts)):.1f}",
                    f"{s.counts[s.positive]:,}",
                    str(s.classes[s.positive]),
                    s.target or "not recorded",
                ]
                for s in subjects
            ]
            yield Table(
                ["Data set", "Rows", "Imbalance", "Positives", "Positive class", "Class column"],
                rows,
                text_columns=(0, 4, 5),
            )

    def _plots(self) -> Iterator[Block]:
        result = self.result
        if self._ranks is not None:
            caption = (
                f"Mean ranks by {METRICS[self.metric].title}. A bar joins schemes that do not "
                "differ "
                "significantly."
            )
            yield Plot(
                partial(
                    report.plot_critical_difference, self._ranks.mean_ranks, self._ranks._groups()
                ),
                caption,
                (8.5, 1.6 + 0.3 * len(result.schemes)),
            )
        elif len(result.datasets) == 1 and result._evaluations(None):
            (positive,) = result.positive.values()
            yield Plot(
                partial(report.plot_roc, result._evaluations(None)),
                f"ROC curves of {positive}, from the first repeat.",
            )
            yield Plot(
                partial(report.plot_precision_recall, result._evaluations(None)),
                f"Precision-recall curves of {positive}, from the first repeat.",
            )

    def save_table(self, path: PathLike) -> None:
        ending = check_ending(path, TABLE_FORMATS)
        save_table(self.tests_table(exact=True) if ending == ".csv" else self.main_table(), path)

    def __document__(self, medium: Medium) -> Document:
        names = self.result.datasets
        where = joined(names) if len(names) <= 3 else f"{len(names)} data sets"
        return Document(f"Comparison on {where}", list(self._blocks(page=medium == "page")))

    def _blocks(self, *, page: bool) -> Iterator[Block]:
        result, finding = self.result, Paragraph(self.finding(), "finding")
        if page:
            yield finding
            yield from leak_blocks(e.evaluation._leak for e in result._entries if e.evaluation)
        yield from self._data_blocks(page=page)
        if page:
            yield Heading("Results")
        yield self.main_table()
        yield from self._unfinished()
        if (
            len(result.datasets) == 1
            and len(result.schemes) > 1
            and not self._untestable
            and (page or len(result._entries) > len(result.schemes))
        ):
            tests = self.tests_table()
            yield Table(tests.header[1:], [row[1:] for row in tests.rows], tests.caption, (0, 5))
        if not page:
            yield finding
        yield from self._plots()
        yield from note_blocks(result.notes, page=page)
        yield from agreement_blocks(result._agreement, page=page)
        if page:
            yield from provenance_blocks(
                {
                    f"{s} on {d}": r
                    for d in result.datasets
                    for s, r in result._evaluations(d).items()
                }
            )


def _short(value: float) -> str:
    return "" if math.isnan(value) else number(value)


def _exact(value: float) -> str:
    return "" if math.isnan(value) else repr(float(value))
