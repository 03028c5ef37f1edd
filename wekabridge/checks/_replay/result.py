"""The results of replay, and their documents."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any, cast

import pandas as pd

from wekabridge import report
from wekabridge._errors import listed, shown
from wekabridge._pickling import pickled
from wekabridge.evaluation import (
    Evaluation,
    RegressionEvaluation,
    numeric_plots,
    precise,
    provenance,
    run_of,
    slider_blocks,
)
from wekabridge.metrics import METRICS, measures_of, titles_of
from wekabridge.preprocessing import ranking_plot, relation_of
from wekabridge.report import (
    Answer,
    Block,
    Code,
    Document,
    Folded,
    Heading,
    Medium,
    Paragraph,
    Plot,
    Reportable,
    Sliders,
    Table,
    class_sentence,
    data_name,
    members,
    model_name,
    number,
)


@pickled
class Replay(Reportable):
    """The result of :func:`replay`: a printed result against its rerun.

    Attributes
    ----------
    table : DataFrame
        One row for each printed value. The columns are ``test`` (the text may have several),
        ``figure`` (the name of the value), ``printed``, ``replayed`` and ``matches``.
    evaluation : Evaluation
        The rerun of the text's last test. For an attribute selection, it is a Selection, and
        for a clustering None.
    without_leak : Evaluation or None
        If a supervised filter ran before the split: the same with the filter inside the folds.
    notes : list of str
        What was assumed, reapplied or found. A cause is named only if a rerun has shown it.

    Examples
    --------
    >>> import wekabridge as wb
    >>> text = wb.evaluate("J48", "iris", folds=2).summary()  # or a result saved from Weka
    >>> bool(wb.replay(text, "iris").table.matches.all())
    True
    """

    def __init__(
        self,
        table: pd.DataFrame,
        evaluation: Evaluation,
        without_leak: Evaluation | None,
        notes: list[str],
    ) -> None:
        self.table, self.evaluation, self.without_leak, self.notes = (
            table,
            evaluation,
            without_leak,
            notes,
        )

    @property
    def ok(self) -> bool:
        """Whether every printed value was reproduced."""
        return bool(self.table.matches.all()) and self.evaluation.ok

    @property
    def _metrics(self) -> list[str]:
        """Those that show what a leak does."""
        if run_of(self.evaluation).task.is_numeric:
            return ["rmse", "correlation"]
        return ["roc_auc", "prc_auc", "recall", "precision"]

    @property
    def _subject(self) -> str:
        task = run_of(self.evaluation).task
        return shown(task.target if task.is_numeric else task.label)

    def summary(self) -> str:
        """Sum up the replay.

        Returns
        -------
        str
            The verdict, in a sentence or two.
        """
        wrong = self.table.figure[~self.table.matches]
        text = f"All {len(self.table)} printed values are reproduced."
        if len(wrong):
            text = (
                f"{len(wrong)} of {len(self.table)} printed values are not reproduced: "
                f"{listed(wrong, most=3)}."
            )
        if self.without_leak is not None:
            metric = METRICS[self._metrics[0]]
            leaky, fair = (
                run_of(r).measures.value(metric) for r in (self.evaluation, self.without_leak)
            )
            text += (
                f" A supervised filter ran before the split: the {metric.title} of {self._subject} "
                f"is {leaky:.3f} as it was run, and {fair:.3f} with the filter inside the folds."
            )
        return text

    def __repr__(self) -> str:
        return f"<Replay: {self.summary()}>"

    def __json__(self) -> dict[str, Any]:
        runs = {"as_run": self.evaluation, "without_leak": self.without_leak}
        return (
            members(self, "ok table notes")
            | {"target": self.evaluation.target}
            | {name: run and run_of(run).measures.for_positive() for name, run in runs.items()}
        )

    def __document__(self, medium: Medium) -> Document:
        title = f"{data_name(self._relation)}: does Weka's result hold when it is run again?"
        return Document(title, [Answer(self.summary(), ok=self.ok), *self._blocks(medium)])

    @property
    def _relation(self) -> str:
        return run_of(self.evaluation).task.relation

    def _value_blocks(self, *, page: bool) -> Iterator[Block]:
        def table(values: pd.DataFrame, title: str) -> Table:
            rows = [
                [name, test, text, _like(text, value)]
                for test, name, text, value, _ in values.itertuples(index=False)
            ]
            header = ["Metric", "Test", "Printed", "Replayed"]
            return Table(header, rows, text_columns=(0, 1), title=title)

        same, other = self.table[self.table.matches], self.table[~self.table.matches]
        if len(other):
            yield table(other, "The values that are not reproduced")
        if page and len(same):
            yield Folded(
                f"The {len(same):,} reproduced values", [table(same, "Printed and replayed")]
            )

    def _blocks(self, medium: Medium) -> Iterator[Block]:
        page = medium != "text"
        yield from self._value_blocks(page=page)
        runs = {"The model": self.evaluation}
        if self.without_leak is not None:
            metrics = self._metrics
            runs = {
                "Filter before the split": self.evaluation,
                "Filter inside the folds": self.without_leak,
            }
            rows = [
                [name, *(number(run_of(run).measures.value(m)) for m in metrics)]
                for name, run in runs.items()
            ]
            caption = f"For {self._subject}. The second row's scheme follows."
            header, title = ["Run", *titles_of(metrics)], "With and without the leak"
            yield Table(header, rows, caption, title=title, winners=[1])
            yield Code(self.without_leak.scheme)
        if page:
            yield Heading("What was run again")
        yield Paragraph(
            f"Replayed {model_name(self.evaluation.scheme)} by {self.evaluation.test_mode}."
            + class_sentence(self.evaluation.target)
        )
        yield from (Paragraph(note, "note") for note in self.notes)
        if isinstance(self.evaluation, RegressionEvaluation):
            yield from numeric_plots(self.evaluation)
        else:
            yield Plot(partial(report.plot_roc, runs), f"ROC curves of {self.evaluation.positive}.")
            measured = {name: measures_of(run) for name, run in runs.items()}
            yield from slider_blocks(Sliders(measured), page=medium == "page")
        if page:
            yield provenance({"The model": run_of(self.evaluation)})


def _like(printed: str, value: float | None) -> str:
    """With two more decimals than Weka printed, which is enough to see a difference."""
    if value is None or value != value or float(value).is_integer():
        return precise(value)
    return number(value, len(printed.partition(".")[2].rstrip("% ")) + 2)


@pickled
class SelectionReplay(Replay):
    """Of an attribute selection. Its ``evaluation`` is a Selection."""

    evaluation: Any

    def __json__(self) -> dict[str, Any]:
        return members(self, "ok table notes") | members(self.evaluation, "target selected")

    @property
    def _relation(self) -> str:
        return relation_of(self.evaluation)

    def _blocks(self, medium: Medium) -> Iterator[Block]:
        found = self.evaluation
        yield from self._value_blocks(page=medium != "text")
        names = (line.split()[0].rpartition(".")[2] for line in (found.evaluator, found.search))
        yield Paragraph(f"Replayed {' with '.join(names)}.{class_sentence(found.target)}")
        yield from (Paragraph(note, "note") for note in self.notes)
        yield ranking_plot(found)


@pickled
class ClusteringReplay(Replay):
    """Of a clustering, which has no ``evaluation``."""

    _relation = ""

    def __init__(self, table: pd.DataFrame, scheme: str, notes: list[str], relation: str) -> None:
        super().__init__(table, cast(Any, None), None, notes)
        self.scheme, self._relation = scheme, relation

    @property
    def ok(self) -> bool:
        return bool(self.table.matches.all())

    def __json__(self) -> dict[str, Any]:
        return members(self, "ok table notes scheme")

    def _blocks(self, medium: Medium) -> Iterator[Block]:
        yield from self._value_blocks(page=medium != "text")
        yield Paragraph(f"Replayed {model_name(self.scheme)}.")
        yield from (Paragraph(note, "note") for note in self.notes)
