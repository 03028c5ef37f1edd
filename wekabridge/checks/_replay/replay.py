"""replay: rerun a printed result, and compare each value at its printed precision."""

from __future__ import annotations

import math

import pandas as pd

from wekabridge._errors import InputError, listed
from wekabridge._files import PathLike
from wekabridge._types import ColumnLike, CostsLike, DataLike, FoldsLike, Label
from wekabridge.checks._replay.clustering import replay_clustering
from wekabridge.checks._replay.preparation import preparations
from wekabridge.checks._replay.result import ClusteringReplay, Replay, SelectionReplay
from wekabridge.checks._replay.result_text import ResultText, Section, read_result
from wekabridge.checks._replay.search import Attempt, Search
from wekabridge.checks._replay.selection import replay_selection
from wekabridge.data import without_columns
from wekabridge.evaluation import (
    AS_IS,
    rescored,
    run_of,
    warn_of,
)
from wekabridge.jvm import Scheme, parse
from wekabridge.leaks import identifiers_to_leave_out, leaking_filters
from wekabridge.report import (
    joined,
)
from wekabridge.schemes import filtered
from wekabridge.splits import DesignRequest

_MODE_NAMES = {
    "folds": "cross-validation",
    "split": "split",
    "training": "training data",
    "test": "test set",
}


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
