"""replay: rerun a printed result, and compare each value at its printed precision."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import Any, cast

import pandas as pd

from wekabridge import report
from wekabridge._errors import InputError, listed, shown
from wekabridge._files import PathLike
from wekabridge._pickling import pickled
from wekabridge._types import ColumnLike, CostsLike, DataLike, FoldsLike, Label
from wekabridge.checks._replay.clustering import replay_clustering
from wekabridge.checks._replay.preparation import preparations
from wekabridge.checks._replay.result_text import ResultText, Section, read_result
from wekabridge.checks._replay.search import Attempt, Search
from wekabridge.checks._replay.selection import replay_selection
from wekabridge.data import without_columns
from wekabridge.evaluation import (
    AS_IS,
    Evaluation,
    RegressionEvaluation,
    numeric_plots,
    precise,
    provenance,
    rescored,
    run_of,
    slider_blocks,
    warn_of,
)
from wekabridge.jvm import Scheme, parse
from wekabridge.leaks import identifiers_to_leave_out, leaking_filters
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
    joined,
    members,
    model_name,
    number,
)
from wekabridge.schemes import filtered
from wekabridge.splits import DesignRequest

_MODE_NAMES = {
    "folds": "cross-validation",
    "split": "split",
    "training": "training data",
    "test": "test set",
}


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


def replay(
    result: PathLike,
    data: DataLike,
    *,
    scheme: str | None = None,
    seed: int | None = None,
    folds: FoldsLike | None = None,
    split: float | None = None,
    shuffle: bool = True,
    repeats: int = 1,
    test: DataLike | None = None,
    groups: ColumnLike | None = None,
    time: ColumnLike | None = None,
    costs: CostsLike | None = None,
    positive: Label | None = None,
) -> Replay:
    """Rerun a result from Weka's Explorer or command line, and check each printed value.

    Parameters
    ----------
    result : path or str
        A file with the result, or the text itself.
    data : anything that :func:`load` takes
        The data as it was opened. Filters that the relation name records are applied again.
    scheme : str, optional
        The classifier or clusterer with its options, if the text does not name it. For an attribute
        selection, it is the evaluator, with any search after ``-s``.
    seed : int, optional
        The seed that divided the rows. Weka never prints it, so if 1 does not reproduce the text,
        other usual seeds are tried.
    folds, split, shuffle, repeats, test, groups, time : optional
        The test design, as for :func:`evaluate`, if the text does not state it in full.
    costs : dict, str or matrix, optional
        The cost of each error, if the text lacks it.
    positive : label, optional
        The class whose ROC area is shown with and without a leak.

    Returns
    -------
    Replay
        Each printed value beside that of the rerun.

    Examples
    --------
    >>> import wekabridge as wb
    >>> text = wb.evaluate("J48", "iris", folds=2).summary()  # or a result saved from Weka
    >>> wb.replay(text, "iris").ok
    True
    """
    text = read_result(result)
    if (
        costs is None
        and not text.costs
        and any(
            printed.metric.endswith("_cost")
            for section in text.sections
            for printed in section.printed_values
        )
    ):
        raise InputError("The text has costs but no cost matrix. Give it with --costs.")
    given = DesignRequest(folds, split, shuffle, test, groups, time, seed, repeats)
    has_test = given.arguments() or costs is not None or positive is not None
    if has_test and (text.selection or text.clustering):
        raise InputError(
            f"The text is a {'selection' if text.selection else 'clustering'}, which states how it "
            "was run. Leave out the test design, the costs and the positive class."
        )
    if text.clustering:
        return ClusteringReplay(
            *replay_clustering(text, data, scheme), text.fields.get("Relation", "")
        )
    if text.selection:
        table, again, own_notes = replay_selection(text, data, scheme)
        return SelectionReplay(table, again, None, own_notes)
    search = Search(text, _scheme(text, scheme), given, costs, positive)
    loaded = DesignRequest(groups=groups, time=time).load(data, as_is=text.is_as_is)
    if "Left out" in text.fields:
        names = text.fields["Left out"]
        loaded = without_columns(
            loaded, [n for n in identifiers_to_leave_out(loaded) if n in names]
        )
    # The last section has the test that matters, and settles the class for those before it.
    last, found = search.best(text.sections[-1], preparations(loaded, text))
    prepared = last.candidate.prepared
    whole = [s for s in text.sections[:-1] if not _is_cut_short(s, text.sections[-1])]
    earlier = [search.best(section, [prepared]) for section in whole]
    attempts = [*(attempt for attempt, _ in earlier), last]
    notes = [f"{listed(dict.fromkeys(text.unchecked))} is not checked."] if text.unchecked else []
    if len(whole) < len(text.sections) - 1:
        notes.append(
            "The test on the training data has only some of the rows, and is not checked. Weka's "
            "command line ends it at a label that the first 100 rows of a CSV file lack."
        )
    notes += prepared.notes
    notes += [value.note for attempt in attempts for value in attempt.checked]
    notes += [*(note for _, own in earlier for note in own), *found]
    evaluation, without_leak = last.evaluation, None
    task = run_of(evaluation).task
    warn_of(run_of(evaluation))
    notes += [note for note in task.notes if note != AS_IS]  # which goes without saying here
    if task.design.holds_out and prepared.leaking:
        fair = filtered(search.scheme, *prepared.leaking)
        without_leak = search.run(fair, prepared.before_leak, last.candidate.design)
        # Resampling may have changed which class is the smallest.
        if not task.is_numeric:
            evaluation = rescored(evaluation, positive=without_leak.positive)
    elif task.design.holds_out and (filters := leaking_filters(task.relation)):
        notes.append(
            f"The relation name shows that {joined(filters)} ran on all rows, before the split, so "
            "the values can be far too good. Replay on the unfiltered data to see the fair ones."
        )
    notes = list(dict.fromkeys(filter(None, notes)))
    return Replay(_table(attempts), evaluation, without_leak, notes)


def _is_cut_short(section: Section, last: Section) -> bool:
    if section.mode != "training" or last.mode != "folds":
        return False
    return round(section.total or math.inf, 0) < round(last.total or 0)


def _table(attempts: list[Attempt]) -> pd.DataFrame:
    rows = [
        [
            _MODE_NAMES[attempt.candidate.design.mode or "folds"],
            printed.title,
            printed.text,
            value,
            matches,
        ]
        for attempt in attempts
        for printed, value, matches, _ in attempt.checked
    ]
    return pd.DataFrame(rows, columns=["test", "figure", "printed", "replayed", "matches"])


def _scheme(text: ResultText, given: str | None) -> Scheme:
    printed = text.fields.get("Scheme") or (text.command.scheme if text.command else None)
    if given is None and printed is None:
        raise InputError(
            "The text does not name its scheme. Give it with --scheme (scheme= in Python)."
        )
    if given is not None and len(given.split()) == 1:
        given += " " + text.fields.get("Options", "")  # all that Weka's command line prints
        if (
            text.command
            and parse(given, "classifier").name == parse(text.command.scheme, "classifier").name
        ):
            given = text.command.scheme
    return parse(given or printed or "", "classifier")
