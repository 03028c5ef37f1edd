"""One model beside the best trivial policy: the answer of an evaluation, and its table."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wekabridge.evaluation._answer import (
    ON_TRAINING_ROWS,
    RELATIVE_ERRORS,
    Lead,
    best_trivial,
    checked,
    has_own_rule,
    relation,
    sought,
    standing,
    table_title,
    threshold_for_recall,
    threshold_text,
)
from wekabridge.evaluation._notes import learned_nothing
from wekabridge.evaluation._run import Run
from wekabridge.metrics import METRICS, Measures, Metric, NumericMeasures, headline_among, titles_of
from wekabridge.report import Block, Table, data_name, metric_text, model_name
from wekabridge.statistics import corrected_verdict, true_differences


@dataclass
class Standing:
    run: Run

    @property
    def metric(self) -> Metric:
        task = self.run.task
        name = "roc_auc" if task.costs is None else "total_cost"
        return METRICS["rmse" if task.is_numeric else name]

    @property
    def title(self) -> str:
        task, name = self.run.task, model_name(self.run.schemes[0])
        verb = "predict" if task.is_numeric else "find"
        return f"{data_name(task.relation)}: how well does {name} {verb} {sought(task)}?"

    @cached_property
    def policy(self) -> tuple[str, Measures | NumericMeasures]:
        return best_trivial(self.run, self.metric)

    @cached_property
    def lead(self) -> Lead:
        return self._lead(self.metric)

    @cached_property
    def lead_by_costs(self) -> Lead | None:
        """Of the same scores decided by least expected cost, if that is the cheapest way."""
        run = self.run
        if run.task.costs is None or run.has_inflated_scores or has_own_rule(run):
            return None
        lead = self._lead(METRICS["threshold_cost"])
        return lead if lead.sign > 0 and lead.value < self.lead.value else None

    @property
    def pays(self) -> bool:
        if self.lead_by_costs is not None:
            return True
        return self.lead.sign > 0 and not learned_nothing(self.run.measures)

    @property
    def threshold(self) -> str | None:
        """What --threshold should follow, if the model needs one."""
        return "costs" if self.lead_by_costs else threshold_for_recall(self.run, self.metric)

    def _lead(self, own: Metric) -> Lead:
        run, metric, (name, trivial) = self.run, self.metric, self.policy
        folds, design, verdict = len(run.training_sizes), run.task.design, "untested"
        if folds > 1 and not design.untestable and design.key != "time":
            ours = np.array([fold.value(own) for fold in run.measures.by_fold(folds)])
            theirs = np.array([fold.value(metric) for fold in trivial.by_fold(folds)])
            known = ~np.isnan(ours - theirs)
            leads = metric.sign * true_differences(ours[known], theirs[known])
            verdict = corrected_verdict(leads, run.test_to_training)
        return Lead(metric, run.measures.value(own), name, trivial.value(metric), verdict, True)

    def _text(self) -> str:
        lead, cheaper = self.lead, self.lead_by_costs
        if np.isnan(lead.value):
            return f"The model's {self.metric.title} is undefined on these rows."
        text = f"The model's {standing(self.metric, lead.value, [lead])}"
        if self.run.task.design.key == "training":
            return f"{text} {ON_TRAINING_ROWS}"
        if cheaper is not None:
            cost, rule = metric_text("total_cost", cheaper.value), threshold_text(self.run.task)
            words = relation(cheaper.sign, cheaper.verdict)
            return f"{text} Decide {rule}: it then costs {cost}, which is {words} that policy."
        if not self.pays:
            return f"{text} Do not use it as it is."
        if self.threshold:
            return f"{text} It needs a threshold to raise its recall."
        return text

    @cached_property
    def ways(self) -> dict[str, Any]:
        """The model's measures as it was tested, and then as the answer would have it decide."""
        ways = {"The model": (measures := self.run.measures)}
        if self.lead_by_costs is not None:
            rule = threshold_text(self.run.task).partition(" ")[2].capitalize()
            ways[rule] = measures.deciding(measures.least_cost_decisions())
        return ways

    def blocks(self) -> Iterator[Block]:
        run, (policy, trivial) = self.run, self.policy
        yield checked(self._text(), run.agreement)
        names = headline_among(run.measures.for_positive())
        if run.task.costs is not None:  # which takes the place of accuracy
            names = ["total_cost", *(n for n in names if n not in ("accuracy", "total_cost"))]
        rows = [
            [name, *(metric_text(each, measures.value(each)) for each in names)]
            for name, measures in [*self.ways.items(), (policy, trivial)]
        ]
        lead = self.lead_by_costs or self.lead
        winners = [] if np.isnan(lead.value) else [len(rows) - (2 if lead.sign > 0 else 1)]
        yield Table(
            ["Decided by", *titles_of(names)],
            rows,
            RELATIVE_ERRORS if run.task.is_numeric else "",
            bold={(row, 1 + names.index(self.metric.name)) for row in winners},
            title=table_title(run.task, run.test_mode),
            winners=winners,
        )
