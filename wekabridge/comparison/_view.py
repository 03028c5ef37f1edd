"""The document of a comparison."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from wekabridge import report
from wekabridge._files import PathLike
from wekabridge.comparison._costing import Costing, Pick, cheapest_table
from wekabridge.comparison._judgement import Judgement
from wekabridge.comparison._layouts import (
    UNFINISHED,
    bases_table,
    control_table,
    delong_table,
    main_table,
    significance_table,
)
from wekabridge.evaluation import (
    agreement_blocks,
    data_blocks,
    leak_blocks,
    note_blocks,
    provenance_blocks,
    slider_blocks,
)
from wekabridge.report import (
    TABLE_FORMATS,
    Block,
    Code,
    Document,
    Heading,
    Medium,
    Paragraph,
    Plot,
    Table,
    check_ending,
    imbalance_text,
    joined,
    save_table,
)

#: Past this, a list of models to choose from is of no use, and the page grows large.
_MOST_SLIDER_MODELS = 200
_RANK_TESTS = {
    "nemenyi": "A bar joins schemes that lie within Nemenyi's critical difference.",
    "wilcoxon": "A bar joins schemes that do not differ by Wilcoxon's test with Holm's correction.",
}


@dataclass
class ComparisonView(Judgement):
    #: From the scheme that is worth training to the command that trains it.
    training_command: Callable[[Pick], str] | None = None

    def _unfinished(self) -> Iterator[Block]:
        for (dataset, scheme), entries in self.result._groups.items():
            for status, cause in dict.fromkeys(
                (e.status, e.cause) for e in entries if e.status in UNFINISHED
            ):
                where = f" on {dataset}" if len(self.result.datasets) > 1 else ""
                yield Paragraph(
                    f"{scheme} {status}{where}: {cause}", "alert" if status == "failed" else "note"
                )

    def _data_blocks(self, *, page: bool) -> Iterator[Block]:
        subjects, data = list(self.result._subjects.values()), self.result._data
        if self.result._framing.source:
            return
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

    def rank_plots(self) -> list[Plot]:
        """Nemenyi's diagram, and then the one by Wilcoxon's tests."""
        ranks, plots = self.ranks, []
        if ranks is None:
            return []
        for test, words in _RANK_TESTS.items():
            caption = f"Mean ranks by {self.metric.title}. {words}"
            size = report.rank_plot_size(ranks.mean_ranks, ranks._groups(test))
            plots.append(Plot(partial(ranks._draw, test), caption, size))
        return plots

    def _plots(self) -> Iterator[Block]:
        result = self.result
        yield from self.rank_plots()
        if len(result.datasets) == 1 and (curves := result._evaluations(None)):
            (positive,) = result.positive.values()
            first = f"of {positive}, from the first repeat."
            kinds = {"ROC": report.plot_roc, "Precision-recall": report.plot_precision_recall}
            size = (5.4, 4.2 + 0.1 * len(curves))  # the legend takes a line for every two
            for kind, draw in kinds.items():
                yield Plot(partial(draw, curves), f"{kind} curves {first}", size)
            if self.costing is not None:
                caption = f"The total cost at each threshold on the score {first}"
                yield Plot(partial(report.plot_cost, curves), caption, size)

    def _sliders(self, *, page: bool) -> Iterator[Block]:
        names = self.result.datasets
        if page and len(names) * len(self.result.schemes) <= _MOST_SLIDER_MODELS:
            scored = {
                f"{scheme} on {name}" if names[1:] else scheme: evaluation
                for name in names
                for scheme, evaluation in self.result._evaluations(name).items()
            }
            yield from slider_blocks(scored, page=page)

    def _tables(self, *, page: bool) -> Iterator[Block]:
        result = self.result
        yield main_table(self)
        if self.costing is not None:
            yield self.costing.table()
            for first in islice(result._evaluations(None).values(), 1):
                yield from report.cost_matrix_blocks(first)
        elif costings := [each for name in result.datasets if (each := Costing(result, name))]:
            yield cheapest_table(costings)
        yield from self._unfinished()
        if len({role.base for role in result._framing.roles.values()}) > 1:
            yield bases_table(self)
        if len(result.schemes) == 1:
            return
        if len(result.datasets) > 1:
            if page and self.ranks is not None and len(self.controls) == 1:
                yield control_table(self, self.ranks)
            for metric in () if result._framing.source else result._framing.metrics:
                if metric.name != self.metric.name:
                    yield main_table(Judgement(result, metric.name, self.baseline))
        elif self.delong is not None:
            yield delong_table(self, self.delong)
        elif not self.untestable and (page or len(result._entries) > len(result.schemes)):
            yield significance_table(self)

    def _next_step(self) -> Iterator[Block]:
        if self.training_command is not None and (pick := self.pick) is not None:
            yield Paragraph(
                f"{pick.scheme} did best here, and the command below trains it. It was picked on "
                "these very tests, so it may do worse on new rows; `wekabridge choose` gives a "
                "fair estimate."
            )
            yield Code(self.training_command(pick))

    def save_table(self, path: PathLike) -> None:
        is_csv = check_ending(path, TABLE_FORMATS) == ".csv"
        save_table(
            significance_table(self, exact=True) if is_csv else main_table(self, for_print=True),
            path,
        )

    def __document__(self, medium: Medium) -> Document:
        names = self.result.datasets
        where = joined(names) if len(names) <= 3 else f"{len(names)} data sets"
        return Document(f"Comparison on {where}", list(self._blocks(page=medium == "page")))

    def _blocks(self, *, page: bool) -> Iterator[Block]:
        result, finding = self.result, Paragraph(self.finding(), "finding")
        if page:
            yield finding
            yield from leak_blocks(e.evaluation._leak for e in result._entries if e.evaluation)
            yield Heading("Results")
        else:
            yield from self._data_blocks(page=False)
        yield from self._tables(page=page)
        if not page:
            yield finding
        yield from self._next_step()
        yield from self._plots()
        yield from self._sliders(page=page)
        yield from note_blocks(result.notes, page=page)
        if page:
            yield from self._data_blocks(page=True)
        if result._framing.source:
            yield Paragraph(result.confirmation)
            return
        yield from agreement_blocks(result._agreement, page=page)
        if page:
            yield from provenance_blocks(
                {
                    f"{s} on {d}": r
                    for d in result.datasets
                    for s, r in result._evaluations(d).items()
                }
            )
