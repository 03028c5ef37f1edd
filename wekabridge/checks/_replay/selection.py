"""Running a printed attribute selection again."""

from __future__ import annotations

import re
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from wekabridge._errors import InputError
from wekabridge._types import DataLike
from wekabridge.checks._replay.command import parse_selection_command
from wekabridge.checks._replay.preparation import check_shape, refiltered
from wekabridge.checks._replay.result_text import ResultText
from wekabridge.data import (
    Attribute,
    column_names,
    with_class_column,
    with_numeric_class,
    with_origin,
    with_target,
    without_columns,
)
from wekabridge.evaluation import AS_IS
from wekabridge.leaks import identifiers_to_leave_out
from wekabridge.metrics import difference
from wekabridge.preprocessing import (
    NUMBER,
    Selection,
    as_number,
    printed_values,
    select_attributes,
)
from wekabridge.splits import DesignRequest

#: Weka's command line only describes its evaluator and its search. The first phrase that occurs
#: gives the class, and each of the others an option.
_EVALUATORS = {
    "CFS Subset Evaluator": "CfsSubsetEval",
    "Classifier feature evaluator": "ClassifierAttributeEval",
    "Wrapper Subset Evaluator": "WrapperSubsetEval",
    "Classifier Subset Evaluator": "ClassifierSubsetEval",
    "Information Gain Ranking": "InfoGainAttributeEval",
    "Gain Ratio feature": "GainRatioAttributeEval",
    "Symmetrical Uncertainty Ranking": "SymmetricalUncertAttributeEval",
    "Correlation Ranking": "CorrelationAttributeEval",
    "OneR feature": "OneRAttributeEval",
    "ReliefF Ranking": "ReliefFAttributeEval",
    "Principal Components": "PrincipalComponents",
}
_EVALUATOR_OPTIONS = {
    r"CFS Subset Evaluator(?![\s\S]*Including locally)": "-L",
    r"Treating missing values as (?:a )?sep[ae]rate": "-M",
    r"Numeric attributes are just binarized": "-B",
    r"Instances sampled: ([0-9]+)": r"-M \1",
    r"Number of nearest neighbours \(k\): ([0-9]+)": r"-K \1",
    r"Number of folds for accuracy estimation: ([0-9]+)": r"-F \1",
    r"Learning scheme: (\S+)\nScheme options: ?(.*)": r"-B \1 -- \2",
}
_SEARCHES = {"Best first.": "BestFirst", "Greedy Stepwise": "GreedyStepwise", "": "Ranker"}
_SEARCH_OPTIONS = {
    r"Search direction: backward": "-D 0",
    r"Search direction: bi-directional": "-D 2",
    r"Stale search after ([0-9]+)": r"-N \1",
    r"Greedy Stepwise \(backwards\)": "-B",
    r"Ranking is the order": "-R",
    r"(?:Start set|Ignored attributes): ([0-9][0-9,]*[0-9]|[0-9])": r"-P \1",
    rf"Threshold for discarding attributes: *({NUMBER})": r"-T \1",
    r"Ranked attributes:[\s\S]*Selected attributes: [0-9,]* : ([0-9]+)": r"-N \1",
}
_CLASS = re.compile(r"Class \((nominal|numeric)\): [0-9]+ (.*)\):$", re.MULTILINE)
_FOLDS = re.compile(r"Attribute selection ([0-9]{1,9}) fold cross-validation.*seed: (-?[0-9]{1,9})")
_DESCRIBED = (
    "The text only describes its evaluator and its search. If they had other options, give them "
    """as on Weka's command line: --scheme 'CfsSubsetEval -M -s "BestFirst -D 2"'."""
)


def replay_selection(
    text: ResultText, source: DataLike, scheme: str | None
) -> tuple[pd.DataFrame, Any, list[str]]:
    """The table of the printed values, the rerun, and the notes."""
    whole, printed = "\n".join(text.selection), printed_values(text.selection)
    if not printed:
        raise InputError("This selection has no values. Save the Explorer's whole result buffer.")
    evaluator, search, target, notes = _settings(text, whole, scheme)
    data = DesignRequest().load(source, as_is=text.is_as_is)
    stated = _CLASS.search(whole)
    name = text.fields.get("Class column") or (stated[2] if stated else None)
    if name in column_names(data) or target:
        data = with_target(data, name or (int(target) - 1 if target.isdecimal() else target))
    is_numeric = stated[1] == "numeric" if stated else "(stratified)" not in whole
    prepared = refiltered(with_numeric_class(data) if is_numeric and text.is_as_is else data, text)
    data = prepared.data
    if name is not None and name not in column_names(data):
        raise InputError(f"This is not the result's data: it lacks the class column {name!r}.")
    data = data if name in (None, data.target) else with_target(data, str(name))
    data = with_origin(data, class_note=None)  # the text has settled any doubt about the class
    left_out = [n for n in identifiers_to_leave_out(data) if n in text.fields.get("Left out", "")]
    check_shape(without_columns(data, left_out), text, None)
    by_fold = _FOLDS.search(whole)
    folds, seed = (int(by_fold[1]), int(by_fold[2])) if by_fold else (None, 1)
    select = partial(select_attributes, evaluator=evaluator, search=search, folds=folds, seed=seed)
    found = select(data, as_is=text.is_as_is)
    table = _compared(printed, found)
    if "Evaluator (unsupervised)" in whole and not table.matches.all():
        # Weka's command line gives it no class. It ignores a class, so any stand-in will do.
        stand_in = with_class_column(data, Attribute("(none)"), np.arange(len(data), dtype=float))
        classless = select(stand_in, as_is=True)
        if (other := _compared(printed, classless)).matches.all():
            table, found = other, classless
    if name is None and not table.matches.all():
        notes.append("The text does not name its class. If it was another, give --target.")
    return table, found, [*prepared.notes, *notes, *(n for n in found.notes if n != AS_IS)]


def _compared(printed: dict[str, str], found: Selection) -> pd.DataFrame:
    again, rows = printed_values(found.summary().splitlines()), []
    for figure, text in printed.items():
        value = as_number(again.get(figure))
        mode = "cross-validation" if re.match("Folds|Average|Deviation", figure) else "all rows"
        rows.append([mode, figure, text, value, difference(value, as_number(text)) == 0])
    return pd.DataFrame(rows, columns=["test", "figure", "printed", "replayed", "matches"])


def _settings(
    text: ResultText, whole: str, given: str | None
) -> tuple[str, str | None, str, list[str]]:
    """The evaluator, the search, any class that a command names, and the notes."""
    lines = text.selection if given is None else [f"java {given} -i data"]
    command = next(filter(None, map(parse_selection_command, lines)), None)
    search = text.fields.get("Search")
    if "Search Method" in whole:
        search = search or _described(whole, _SEARCHES, _SEARCH_OPTIONS)
    if command is not None:
        return command.scheme, command.options.get("-s", search), command.options.get("-c", ""), []
    if evaluator := text.fields.get("Evaluator") or given:
        return evaluator, search, "", []
    if not (evaluator := _described(whole, _EVALUATORS, _EVALUATOR_OPTIONS)):
        raise InputError(
            "The text does not name its evaluator. Give it with --scheme (scheme= in Python)."
        )
    return evaluator, search, "", [_DESCRIBED]


def _described(text: str, classes: dict[str, str], options: dict[str, str]) -> str:
    name = next((name for phrase, name in classes.items() if phrase in text), None)
    matches = ((re.search(pattern, text), option) for pattern, option in options.items())
    return " ".join([name, *(m.expand(option) for m, option in matches if m)]) if name else ""
