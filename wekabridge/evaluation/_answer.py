"""The words that answers share: what was sought, and how a model stands beside a rival."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekabridge.evaluation._agreement import Agreement
from wekabridge.evaluation._run import NumericRun, Run
from wekabridge.evaluation._task import TaskSummary
from wekabridge.metrics import Measures, Metric, NumericMeasures, implied_threshold
from wekabridge.report import Answer, class_name, metric_text

RELATIVE_ERRORS = "RAE and RRSE are the two errors relative to those of predicting the mean."
ON_TRAINING_ROWS = "That is on the rows that it learned from, and says nothing of new ones."
_FAILED = "These numbers failed their check against Weka, so no advice is given from them."
#: By whether a value leads, ties or trails, and the verdict of a test. No other is "better".
_RELATIONS = {
    (1, "win"): "significantly better than",
    (1, "tie"): "not significantly better than",
    (1, "loss"): "not significantly better than",
    (1, "untested"): "ahead of",
    (-1, "loss"): "significantly worse than",
    (-1, "untested"): "worse than",
}


def relation(sign: int, verdict: str) -> str:
    return _RELATIONS.get((sign, verdict), "no better than")


class Lead(NamedTuple):
    """A model's value beside a rival's."""

    metric: Metric
    value: float
    rival: str
    rivals_value: float
    #: Of a test of the two: "win", "tie", "loss" or "untested".
    verdict: str
    is_trivial: bool = False

    @property
    def sign(self) -> int:
        if np.isclose(self.value, self.rivals_value, rtol=1e-9, atol=0):
            return 0
        return 1 if self.metric.sign * (self.value - self.rivals_value) > 0 else -1

    @property
    def is_shown(self) -> bool:
        return self.sign > 0 and self.verdict == "win"

    def __str__(self) -> str:
        value = metric_text(self.metric.name, self.rivals_value)
        rival = f"the trivial policy ({self.rival})" if self.is_trivial else self.rival
        return f"{relation(self.sign, self.verdict)} the {value} of {rival}"


def in_sentence(metric: Metric) -> str:
    """Its title without the capital, unless that belongs to a name."""
    title = metric.title
    is_word = title[1:2].islower() and title != metric.name and not title.startswith("Brier")
    return title[0].lower() + title[1:] if is_word else title


def standing(metric: Metric, value: float, leads: Sequence[Lead]) -> str:
    """Words that follow "Its"."""
    text = "undefined" if np.isnan(value) else metric_text(metric.name, value)
    if not leads or np.isnan(value):
        return f"{in_sentence(metric)} is {text}."
    link = ", but " if leads[0].is_shown != leads[-1].is_shown else ", and "
    return f"{in_sentence(metric)} of {text} is {link.join(map(str, leads))}."


def checked(text: str, agreement: Agreement) -> Answer:
    """No advice is given from numbers that failed their check."""
    return Answer(text) if agreement.ok else Answer(_FAILED, ok=False)


def sought(task: TaskSummary) -> str:
    if not task.is_numeric:
        return class_name(task.target, task.label)
    return "the class" if task.target in (None, "class") else str(task.target)


def table_title(task: TaskSummary, test_mode: str) -> str:
    rows = f"{sum(task.counts):,} rows"
    if task.is_numeric:
        return f"Predicting {sought(task)} ({rows}): {test_mode}"
    return f"Finding {sought(task)} ({task.counts[task.positive]:,} of {rows}): {test_mode}"


def threshold_text(task: TaskSummary) -> str:
    """How its costs decide."""
    cut = None if task.costs is None else implied_threshold(task.costs, task.positive)
    return "by least expected cost" if cut is None else f"at a threshold of {cut:.3g}"


def has_own_rule(run: Run) -> bool:
    """Whether it decides otherwise than by the largest score."""
    rows = run.measures.rows
    return bool((rows.scores[np.arange(len(rows)), rows.predicted] < rows.scores.max(axis=1)).any())


def threshold_for_recall(run: Run, metric: Metric) -> str | None:
    """What --threshold should follow, if good scores still miss most of the positive class."""
    if run.task.is_numeric or not metric.of_scores or has_own_rule(run):
        return None
    if not run.measures.value("recall") < 0.5:
        return None
    return "balanced_accuracy" if run.task.costs is None else "costs"


def trivial_measures(run: Run) -> Mapping[str, Measures | NumericMeasures]:
    """How the trivial policies do on the run's rows, with that of the largest class first.

    Without costs, no metric favours another class than the largest or the positive one.
    """
    if isinstance(run, NumericRun):
        rows = run.measures.predictions
        means = replace(rows, scores=rows.means[:, None], predicted=rows.means)
        return {"Always the mean": NumericMeasures(means)}
    task, predictions = run.task, run.measures.predictions
    policies = task.policies
    kept = [policies[int(np.argmax(task.counts))], policies[task.positive]]
    unique = {policy.name: policy for policy in (kept if task.costs is None else kept + policies)}
    return {
        name: Measures(policy.applied_to(predictions), task.costs, task.positive)
        for name, policy in unique.items()
    }


def best_trivial(run: Run, metric: Metric) -> tuple[str, Measures | NumericMeasures]:
    """An undefined value, such as the F1 of flagging nothing, is the worst."""
    return max(
        trivial_measures(run).items(),
        key=lambda each: np.nan_to_num(metric.sign * each[1].value(metric), nan=-np.inf),
    )


def untested_lead(run: Run, metric: Metric) -> Lead:
    """Over the best trivial policy, where no test of significance would be fair."""
    name, trivial = best_trivial(run, metric)
    return Lead(metric, run.measures.value(metric), name, trivial.value(metric), "untested", True)
