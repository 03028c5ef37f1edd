"""replay: rerun a printed result, and compare each figure at its printed precision."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator
from typing import Any

import pandas as pd

from wekabridge._errors import InputError, WekaBridgeWarning, listed, shown
from wekabridge._files import read_text
from wekabridge.data import Dataset, load
from wekabridge.experiments._blocks import precise
from wekabridge.experiments._evaluate import Trial
from wekabridge.experiments._evaluation import Evaluation
from wekabridge.experiments._leaks import leak_message
from wekabridge.experiments._learners import WekaLearner
from wekabridge.experiments._provenance import provenance_blocks
from wekabridge.experiments._replay.figures import compared
from wekabridge.experiments._replay.preparation import check_shape, refiltered, with_printed_classes
from wekabridge.experiments._replay.result_text import ResultText, Section, parse_result
from wekabridge.jvm import Scheme, parse
from wekabridge.metrics import measures_of, titles_of
from wekabridge.report import Block, Document, Medium, Paragraph, Reportable, Table, number
from wekabridge.schemes import WrittenScheme, filtered
from wekabridge.splits import DesignRequest

_MODE_NAMES = {
    "folds": "cross-validation",
    "split": "split",
    "training": "training data",
    "test": "test set",
}


class Replay(Reportable):
    """A printed result against its rerun.

    Attributes
    ----------
    table : DataFrame
        Columns test (the text may have several), figure, printed, replayed and matches.
    evaluation : Evaluation
        The rerun of the text's last test.
    without_leak : Evaluation or None
        If a supervised filter ran before the split: the same with the filter inside the folds.
    notes : list of str
        What had to be assumed or reapplied.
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
        """Whether every printed figure was reproduced."""
        return bool(self.table.matches.all()) and self.evaluation.ok

    def summary(self) -> str:
        """The verdict in a sentence or two."""
        wrong = self.table.figure[~self.table.matches]
        text = f"All {len(self.table)} printed figures are reproduced."
        if len(wrong):
            text = (
                f"{len(wrong)} of {len(self.table)} printed figures are not reproduced: "
                f"{listed(wrong, most=3)}."
            )
        if self.without_leak is not None:
            leaky, fair = (
                measures_of(r).for_positive()["roc_auc"]
                for r in (self.evaluation, self.without_leak)
            )
            text += (
                " A supervised filter ran before the split: the ROC area of "
                f"{shown(self.evaluation.positive)} is {leaky:.3f} as it was run, and {fair:.3f} "
                "with the filter inside the folds."
            )
        return text

    def __repr__(self) -> str:
        return f"<Replay: {self.summary()}>"

    def __document__(self, medium: Medium) -> Document:
        return Document("Replay of a Weka result", list(self._blocks(page=medium != "text")))

    def _blocks(self, *, page: bool) -> Iterator[Block]:
        verdict = Paragraph(self.summary(), "finding" if self.ok else "alert")
        if page:
            yield verdict
        yield Paragraph(f"Replayed {self.evaluation.scheme} by {self.evaluation.test_mode}.")
        shown = self.table if page else self.table[~self.table.matches]
        if len(shown):
            rows = [
                [name, test, text, precise(value), "yes" if same else "NO"]
                for test, name, text, value, same in shown.itertuples(index=False)
            ]
            yield Table(
                ["Figure", "Test", "Printed", "Replayed", "Matches"], rows, text_columns=(0, 1)
            )
        if self.without_leak is not None:
            metrics = ["roc_auc", "prc_auc", "recall", "precision"]
            runs = {
                "Filter before the split": self.evaluation,
                "Filter inside the folds": self.without_leak,
            }
            rows = [
                [name, *(number(measures_of(run).for_positive()[m]) for m in metrics)]
                for name, run in runs.items()
            ]
            yield Table(
                ["Run", *titles_of(metrics)],
                rows,
                f"For the class {self.without_leak.positive}.",
            )
        yield from (Paragraph(note, "note") for note in self.notes)
        yield from provenance_blocks({"The model": self.evaluation}) if page else [verdict]


def replay(
    result: Any,
    data: Any,
    *,
    scheme: str | None = None,
    seed: int | None = None,
    folds: Any = None,
    split: float | None = None,
    shuffle: bool = True,
    repeats: int = 1,
    test: Any = None,
    groups: Any = None,
    time: Any = None,
    costs: Any = None,
    positive: Any = None,
) -> Replay:
    """Rerun a result from Weka's Explorer or command line, and check each printed figure.

    Parameters
    ----------
    result : path or str
        A file with the result, or the text itself.
    data : anything that :func:`load` takes
        The data as it was opened. Filters that the relation name records are applied again.
    scheme, seed, costs : optional
        What the text lacks. Weka never prints the seed, which is 1 unless given.
    folds, split, shuffle, repeats, test, groups, time : optional
        The test design, as for :func:`evaluate`, if the text does not say it in full.
    positive : label, optional
        The class whose ROC area is shown with and without a leak.
    """
    is_text = isinstance(result, str) and "\n" in result
    if not is_text and not isinstance(result, str | os.PathLike):
        raise InputError(f"Expected a path or the text of a result, not {type(result).__name__}.")
    text = parse_result(result if is_text else read_text(result))
    notes = [f"{listed(dict.fromkeys(text.unchecked))} is not checked."] if text.unchecked else []
    model = _scheme(text, scheme)
    original = with_printed_classes(load(data), text)
    prepared, before_leak, leaking = refiltered(original, text, notes)
    if seed is None:
        stated = text.number("Test mode", r"seeds? (-?[0-9]{1,15})")
        seed = 1 if stated is None else int(stated)
    costs = text.costs or None if costs is None else costs

    given = {"folds": folds, "split": split, "test": test}
    divided = {"shuffle": shuffle, "groups": groups, "time": time}

    def rerun(scheme: Scheme, data: Dataset, section: Section) -> Evaluation:
        request = _request(section, text, given, divided, notes)
        is_repeated = section.mode != "training"
        with warnings.catch_warnings():  # the notes tell of what the design would warn of
            warnings.simplefilter("ignore", WekaBridgeWarning)
            trial = Trial.planned(
                data, request, seed, repeats if is_repeated else 1, costs, positive
            )
        if data is prepared:
            check_shape(data, trial.design, text)
        return trial.evaluate(WekaLearner(WrittenScheme(scheme), keep_weightless=True))

    rows = []
    for section in text.sections:
        if costs is None and any(printed.metric.endswith("_cost") for printed in section.figures):
            raise InputError("The text has costs but no cost matrix. Give it with --costs.")
        evaluation = rerun(model, prepared, section)
        for printed in section.figures:
            value, matches = compared(printed, evaluation, notes)
            rows.append(
                [_MODE_NAMES[section.mode or "folds"], printed.title, printed.text, value, matches]
            )
    table = pd.DataFrame(rows, columns=["test", "figure", "printed", "replayed", "matches"])
    if "Settings" in text.fields and not table.matches.all():
        notes.append(
            "The text gives only its first fold's settings, which followed each fold's rows. "
            "Rerun the call that made it instead."
        )
    elif (~table.matches).mean() > 0.25 and evaluation._design.holds_out:
        notes.append(
            f"So many differences suggest another seed than {seed} (give --seed), rows or labels "
            "in another order, or another version of the scheme."
        )
    notes += filter(None, [evaluation._design.caution])
    without_leak = None
    if evaluation._design.holds_out and leaking:
        without_leak = rerun(filtered(model, *leaking), before_leak, text.sections[-1])
        # Resampling may have changed which class is the smallest.
        evaluation = evaluation._rescored(measures_of(evaluation).costs, without_leak.positive)
    elif evaluation._design.holds_out and (message := leak_message(prepared.relation)):
        notes.append(f"{message} Replay on the unfiltered data to see the fair figure.")
    return Replay(table, evaluation, without_leak, list(dict.fromkeys(notes)))


def _scheme(text: ResultText, given: str | None) -> Scheme:
    if given is None and "Scheme" not in text.fields:
        raise InputError(
            "The text does not name its scheme. Give it with --scheme (scheme= in Python)."
        )
    if given is not None and len(given.split()) == 1:
        given += " " + text.fields.get("Options", "")  # all that Weka's command line prints
    return parse(given or text.fields["Scheme"], "classifier")


def _request(
    section: Section,
    text: ResultText,
    given: dict[str, Any],
    divided: dict[str, Any],
    notes: list[str],
) -> DesignRequest:
    """The design of one section: what the arguments say, and else what the text says."""
    if section.mode == "training":
        return DesignRequest("training")
    named = {mode: value for mode, value in given.items() if value is not None}
    if section.mode in named:
        named = {section.mode: named[section.mode]}
    stated = text.fields.get("Test mode", "")
    if not named and section.mode == "test":
        raise InputError("The result is on a separate test set. Give its file with --test.")
    if not named and section.mode == "split":
        named = {"split": text.number("Test mode", r"split ([0-9]{1,3}(?:[.,][0-9]+)?) ?%")}
        if named["split"] is None:
            raise InputError("The text does not say how the rows were split. Give --split.")
    if not named:
        folds = text.number("Test mode", r"([0-9]{1,9})[- ]fold")
        named = {"folds": "loo" if "leave-one-out" in stated else folds and int(folds)}
        if "official" in stated:
            named = {"folds": None}
        elif named["folds"] is None:
            notes.append("The text does not give the number of folds, so the default is used.")
    (section.mode, *_) = named  # type: ignore[assignment]
    in_order = {"shuffle": False} if "order preserved" in stated else {}
    return DesignRequest(**named, **(divided | in_order))
