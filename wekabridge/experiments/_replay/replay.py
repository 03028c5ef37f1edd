"""replay: rerun a printed result, and compare each figure at its printed precision."""

from __future__ import annotations

import os
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from wekabridge._errors import InputError, listed, shown
from wekabridge._files import read_text
from wekabridge._reportable import Reportable
from wekabridge.data._dataset import Dataset
from wekabridge.data._loading import load
from wekabridge.experiments._evaluate import evaluate
from wekabridge.experiments._evaluation import Evaluation
from wekabridge.experiments._leaks import leak_message, leaking_filters
from wekabridge.experiments._learners import WekaLearner, WrittenScheme
from wekabridge.experiments._replay.relation import comparable, recorded_filters, recover
from wekabridge.experiments._replay.result_text import Printed, ResultText, Section, parse_result
from wekabridge.jvm._filters import apply_filter
from wekabridge.jvm._recipes import filtered
from wekabridge.jvm._scheme import Scheme, parse
from wekabridge.metrics._counts import ratio, weighted_average
from wekabridge.metrics._figures import WEIGHTED

_MODE_NAMES = {
    "folds": "cross-validation",
    "split": "split",
    "training": "training data",
    "test": "test set",
}
_OLD_ZEROS = (
    "Older Weka prints 0 for a figure that is undefined, and averages it as 0; the text is "
    "compared under that convention."
)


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
                r._for_positive()["roc_auc"] for r in (self.evaluation, self.without_leak)
            )
            text += (
                " A supervised filter ran before the split: the ROC area of "
                f"{shown(self.evaluation.positive)} is {leaky:.3f} as it was run, and {fair:.3f} "
                "with the filter inside the folds."
            )
        return text

    def __repr__(self) -> str:
        return f"<Replay: {self.summary()}>"


def replay(
    result: Any,
    data: Any,
    *,
    scheme: str | None = None,
    seed: int | None = None,
    folds: int | None = None,
    split: float | None = None,
    test: Any = None,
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
    scheme, seed, folds, split, test, costs : optional
        What the text lacks. It never has the seed, which is 1 unless given.
    positive : label, optional
        The class whose ROC area is shown with and without a leak.
    """
    is_text = isinstance(result, str) and "\n" in result
    if not is_text and not isinstance(result, str | os.PathLike):
        raise InputError(f"Expected a path or the text of a result, not {type(result).__name__}.")
    text = parse_result(result if is_text else read_text(result))
    notes = [f"{listed(dict.fromkeys(text.unchecked))} is not checked."] if text.unchecked else []
    model = _scheme(text, scheme)
    original = _with_printed_classes(load(data), text)
    prepared, before_leak, leaking = _refiltered(original, text, notes)
    _check_shape(prepared, text)
    if seed is None:
        stated = text.number("Test mode", r"seed (-?[0-9]{1,15})")
        seed = 1 if stated is None else int(stated)
    costs = text.costs or None if costs is None else costs

    rows = []
    for section in text.sections:
        mode = _test_mode(section, text, prepared, folds, split, test, notes)
        if costs is None and any(printed.metric == "total_cost" for printed in section.figures):
            raise InputError("The text has a total cost but no cost matrix. Give it with --costs.")
        options = {"seed": seed, "costs": costs, "positive": positive, **mode}
        evaluation = _quietly_leaky(WekaLearner(WrittenScheme(model)), prepared, **options)
        for printed in section.figures:
            value, matches = _compared(printed, evaluation, notes)
            rows.append(
                [_MODE_NAMES[section.mode or "folds"], printed.title, printed.text, value, matches]
            )
    table = pd.DataFrame(rows, columns=["test", "figure", "printed", "replayed", "matches"])
    if (~table.matches).mean() > 0.25 and "test" not in mode:
        notes.append(
            f"So many differences suggest another seed than {seed} (give --seed), rows in another "
            "order, or another version of the scheme."
        )
    without_leak = None
    if "test" not in mode and leaking:
        fair = WekaLearner(WrittenScheme(filtered(model, *leaking)))
        without_leak = _quietly_leaky(fair, before_leak, **options)
        # Resampling may have changed which class is the smallest.
        evaluation._positive = without_leak._positive
    elif "test" not in mode and (message := leak_message(prepared.relation)):
        notes.append(f"{message} Replay on the unfiltered data to see the fair figure.")
    return Replay(table, evaluation, without_leak, list(dict.fromkeys(notes)))


def _quietly_leaky(model: Any, data: Dataset, **options: Any) -> Evaluation:
    """Evaluate without the warning of a leak, since the result itself tells of it."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The relation name shows")
        return evaluate(model, data, **options)


def _scheme(text: ResultText, given: str | None) -> Scheme:
    if given is None and "Scheme" not in text.fields:
        raise InputError(
            "The text does not name its scheme. Give it with --scheme (scheme= in Python)."
        )
    if given is not None and len(given.split()) == 1:
        given += " " + text.fields.get("Options", "")  # all that Weka's command line prints
    return parse(given or text.fields["Scheme"], "classifier")


def _with_printed_classes(data: Dataset, text: ResultText) -> Dataset:
    """Take the class column and its order from the text, as Weka orders a CSV file's otherwise."""
    printed = text.sections[-1].classes
    columns = [data._class_index, *range(len(data.attributes))]
    found = next(
        (i for i in columns if printed and sorted(data.attributes[i].labels) == sorted(printed)),
        None,
    )
    if found is None or recorded_filters(text.fields.get("Relation", "")) != recorded_filters(
        data.relation
    ):
        return data
    attribute, cells = data.attributes[found], data._column(found)
    codes = np.array([*map(printed.index, attribute.labels), np.nan])[
        np.nan_to_num(cells, nan=-1).astype(int)
    ]
    reordered = replace(attribute, labels=tuple(printed), originals=None)
    return data._with_target(found)._with_columns({found: (reordered, codes)})


def _refiltered(
    data: Dataset, text: ResultText, notes: list[str]
) -> tuple[Dataset, Dataset, list[Scheme]]:
    """The data as Weka had it, the same before any leak, and the filters from the leak on."""
    wanted = list(map(comparable, recorded_filters(text.fields.get("Relation", ""))))
    done = list(map(comparable, recorded_filters(data.relation)))
    if "Relation" in text.fields and wanted[: len(done)] != done:
        raise InputError(
            f"This is not the result's data: it went through other filters. Its relation is "
            f"{data.relation}, and the text's is {text.fields['Relation']}."
        )
    before_leak = data
    leaking: list[Scheme] = []
    for entry in wanted[len(done) :]:
        filter = recover(entry)
        if leaking or leaking_filters(entry):
            leaking.append(filter)
        # The Explorer's filters may drop the class column; it then takes the last one.
        data = apply_filter(filter, data)
        data = data if data.target_index is not None else data._with_target("last")
        before_leak = before_leak if leaking else data
        notes.append(f"Applied again, from the relation name: {filter}")
    return (
        _with_printed_classes(data, replace(text, fields={"Relation": data.relation})),
        before_leak,
        leaking,
    )


def _check_shape(data: Dataset, text: ResultText) -> None:
    whole = [
        f
        for s in text.sections
        if s.mode in ("folds", "training")
        for f in s.figures
        if f.metric == "total"
    ]
    rows, columns = text.number("Instances"), text.number("Attributes")
    if rows is None and whole and whole[0].text.isdecimal() and not data._is_weighted:
        rows = int(whole[0].text) + int((data._codes < 0).sum())
    names = [name for name in text.attributes if not name.startswith("[list of attributes")]
    own = [name.strip() for name in data._names]
    faults = []
    if rows not in (None, len(data)):
        faults.append(f"the text has {rows:.0f} rows and the data {len(data)}")
    if columns not in (None, len(own)):
        faults.append(f"the text has {columns:.0f} columns and the data {len(own)}")
    elif len(names) == len(own) and names != own:
        printed, given = next(pair for pair in zip(names, own, strict=True) if pair[0] != pair[1])
        faults.append(f"the text has the column {shown(printed)} where the data has {shown(given)}")
    classes, labels = text.sections[-1].classes, [label.strip() for label in data._target.labels]
    if classes and classes != labels:
        faults.append(
            f"the text has the classes {listed(classes)} and the data {listed(labels) or 'none'}"
        )
    if faults:
        raise InputError(f"This is not the result's data: {'; '.join(faults)}.")


def _test_mode(
    section: Section,
    text: ResultText,
    data: Dataset,
    folds: int | None,
    split: float | None,
    test: Any,
    notes: list[str],
) -> dict[str, Any]:
    mode = section.mode or (
        "test" if test is not None else "split" if split is not None else "folds"
    )
    section.mode = mode
    if mode == "training":
        return {"test": data}
    if mode == "test":
        if test is None:
            raise InputError("The result is on a separate test set. Give its file with --test.")
        return {"test": test}
    if mode == "split":
        split = split or text.number("Test mode", r"split ([0-9]{1,3}(?:[.,][0-9]+)?) ?%")
        if split is None:
            raise InputError("The text does not say how the rows were split. Give --split.")
        return {"split": split}
    stated = folds or text.number("Test mode", r"([0-9]{1,9})-fold")
    if stated is None:
        notes.append("The text does not give the number of folds, so Weka's default of 10 is used.")
    return {"folds": int(stated or 10)}


def _compared(printed: Printed, result: Evaluation, notes: list[str]) -> tuple[float, bool]:
    text = printed.text.replace(",", ".")
    expected = np.nan if text in ("?", "NaN") else float(text)
    tolerance = 0.5 * 10.0 ** -max(printed.decimals, len(text.partition(".")[2])) + 1e-12

    def matches(value: float) -> bool:
        return bool(abs(value - expected) <= tolerance or (np.isnan(value) and np.isnan(expected)))

    value = _replayed(printed, result)
    if np.isnan(value) and printed.metric in result._by_counts and not matches(value):
        zeroed = np.nan_to_num(result._by_counts[printed.metric])
        old = (
            weighted_average(zeroed, result._confusion.sum(axis=1))
            if printed.place == WEIGHTED
            else 0.0
        )
        if matches(old):
            notes.append(_OLD_ZEROS)
            return old, True
    return value, matches(value)


def _replayed(printed: Printed, result: Evaluation) -> float:
    place, size = printed.place, len(result._confusion)
    if isinstance(place, tuple):
        return float(result._confusion[place]) if max(place) < size else np.inf
    if isinstance(place, int):
        return float(result._by_class[printed.metric][place]) if place < size else np.inf
    if place == WEIGHTED:
        return result.weighted[printed.metric]
    if printed.metric in result._overall:
        return result._overall[printed.metric]
    total, correct, everything = (
        result._total_weight,
        np.trace(result._confusion),
        result.predictions,
    )
    counts = {
        "correct": correct,
        "incorrect": result._confusion.sum() - correct,
        "unclassified": total - result._classified_weight,
    }
    figures = counts | {
        f"percent_{name}": 100 * ratio(count, total) for name, count in counts.items()
    }
    figures |= {"total": total, "ignored": everything.weights[everything.actual < 0].sum()}
    figures["relative_mae"], figures["relative_rmse"] = result._relative_errors(
        result._run.training_sizes
    )
    return float(figures[printed.metric])
