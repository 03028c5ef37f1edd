"""A comparison as it is judged: by one metric, against one baseline."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from wekabridge._errors import InputError
from wekabridge.comparison._costing import Costing, Pick
from wekabridge.comparison._inference import GridTests
from wekabridge.comparison._significance import Ranks
from wekabridge.comparison._tables import DEFAULT_METRIC
from wekabridge.evaluation import learned_nothing
from wekabridge.metrics import Metric
from wekabridge.report import joined
from wekabridge.statistics import least_signed_rank_p

if TYPE_CHECKING:
    import pandas as pd

_MOST_WINNERS = 4
_TESTED = ["win", "tie", "loss"]


@dataclass
class Judgement:
    """No scheme is called better unless a test supports it."""

    result: GridTests
    #: By default the first that was asked for, or the total cost, or else the ROC area.
    metric_name: Any = None
    baseline: str | None = None

    @cached_property
    def metric(self) -> Metric:
        result = self.result
        asked = [] if result._framing.source else [m.name for m in result._framing.metrics]
        usual = [name for name in ("total_cost", DEFAULT_METRIC) if name in result._known]
        return result._metric(self.metric_name or [*asked, *usual, *result._known][0])

    @cached_property
    def tests(self) -> pd.DataFrame:
        return self.result.significance(self.metric.name, self.baseline)

    @cached_property
    def controls(self) -> list[str]:
        return list(dict.fromkeys(self.result._baselines(self.baseline).values()))

    @property
    def against(self) -> str:
        return self.controls[0] if len(self.controls) == 1 else "the scheme's own baseline"

    @cached_property
    def costing(self) -> Costing | None:
        """Only for one data set with costs."""
        (first, *others) = self.result.datasets
        return None if others else Costing(self.result, first) or None

    @property
    def goes_by_cost(self) -> bool:
        return self.costing is not None and self.metric.needs_costs

    def ranks_by(self, by: str) -> Ranks | None:
        try:
            return self.result.ranks(self.metric.name, by=by)
        except InputError:
            return None

    @cached_property
    def ranks(self) -> Ranks | None:
        return self.ranks_by("scheme")

    @cached_property
    def delong(self) -> pd.DataFrame | None:
        """Only where it applies, and has something to compare."""
        if self.metric.name != "roc_auc" or len(self.result.schemes) == 1:
            return None
        try:
            return self.result.delong(self.baseline)
        except InputError:
            return None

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
    def design(self) -> str:
        distinct = list(dict.fromkeys(self.test_modes.values()))
        return joined(distinct) if len(distinct) <= 3 else "each data set's own test design"

    @cached_property
    def untestable(self) -> dict[str, str]:
        reasons = {name: self.result._why_untestable(name) for name in self.result.datasets}
        return {name: reason for name, reason in reasons.items() if reason}

    @property
    def _no_t_test(self) -> str:
        if not self.untestable:
            return ""
        is_all = len(self.untestable) == len(self.result.datasets)
        design = "This test design" if is_all else f"The design of {joined(list(self.untestable))}"
        reasons = " or ".join(dict.fromkeys(self.untestable.values()))
        return f"{design} does not support the corrected t-test, since {reasons}."

    @property
    def marks_explained(self) -> str:
        if len(self.result.schemes) == 1:
            return ""
        if len(self.untestable) == len(self.result.datasets):
            return f" {self._no_t_test}"
        return (
            f" + and - mark significantly better and worse than {self.against} (corrected "
            f"t-test over the folds, p at most 0.05). {self._no_t_test}"
        ).rstrip()

    @property
    def pick(self) -> Pick | None:
        """The scheme with the best value, on one data set, unless it has learned nothing."""
        if self.costing is not None and self.goes_by_cost:
            return self.costing.pick
        if len(self.result.datasets) > 1 or self.result._framing.source:
            return None
        values = self.metric.sign * self.result._values(self.metric.name)[0].iloc[0].dropna()
        if not len(values):
            return None
        best = self.result._evaluations(None).get(values.idxmax())
        return None if best is not None and learned_nothing(best) else Pick(values.idxmax())

    def finding(self) -> str:
        title = self.metric.title
        if self.costing is not None and self.goes_by_cost:
            return self.costing.finding()
        if len(self.result.schemes) == 1:
            return "There is only one scheme, so nothing is tested for significance."
        if len(self.result.datasets) > 1:
            return f"{title}: {self._finding_across()}"
        tests, basis = (
            (self.tests, "")
            if self.delong is None
            else (self.delong, " by DeLong's test on this one split")
        )
        verdicts = tests.verdict.droplevel("dataset")
        if not verdicts.isin(_TESTED).any():
            none = f"{title}: no scheme could be tested against {self.against}."
            return f"{none} {self._no_t_test}".rstrip()
        return f"{title}{basis}: {_claims(verdicts, self.against)}."

    def _finding_across(self) -> str:
        ranks = self.ranks
        if ranks is None:
            return "too few data sets have results for every scheme to rank them."
        count = len(ranks.datasets)
        friedman = "" if math.isnan(ranks.friedman_p) else f"Friedman p = {ranks.friedman_p:.2g}; "
        basis = f"over {count} data sets ({friedman}Wilcoxon with Holm's correction)"
        beaten: dict[str, list[str]] = {}
        for pair, winner in ranks.pairs.better[ranks.pairs.better != ""].items():
            beaten.setdefault(winner, []).append(pair[pair[0] == winner])
        if not ranks._could_differ:
            text = (
                f"{count} data sets are too few for any pair of {len(ranks.mean_ranks)} schemes to "
                f"differ significantly, even if one always won ({friedman}Wilcoxon with Holm's "
                "correction)."
            )
        elif not beaten:
            text = f"no pair of schemes differs significantly {basis}."
        elif len(beaten) > _MOST_WINNERS:
            best, differing = ranks.mean_ranks.index[0], sum(map(len, beaten.values()))
            text = f"{basis}, {best} ranks best; {differing} of {len(ranks.pairs)} pairs differ."
        else:
            text = (
                f"{basis}, {'; '.join(f'{w} beats {joined(lost)}' for w, lost in beaten.items())}."
            )
        return f"{text} {self._finding_against_control(ranks)}".rstrip()

    def _finding_against_control(self, ranks: Ranks) -> str:
        if len(self.controls) > 1 or len(ranks.mean_ranks) <= 2:
            return ""
        count, others = len(ranks.datasets), len(ranks.mean_ranks) - 1
        if least_signed_rank_p(count) * others > ranks.alpha:
            needed = math.ceil(1 + math.log2(others / ranks.alpha))
            return f"A test against {self.against} alone would need {needed} data sets."
        claims = _claims(ranks.against(self.against).verdict, self.against)
        return f"With {self.against} as the control, which needs fewer tests, {claims}."


def _claims(verdicts: pd.Series, against: str) -> str:
    claims = [
        f"{joined(names)} {'is' if len(names) == 1 else 'are'} significantly {word}"
        for verdict, word in (("win", "better"), ("loss", "worse"))
        if (names := list(verdicts.index[verdicts == verdict]))
    ]
    if not claims:
        return f"no scheme differs significantly from {against}"
    return f"{', and '.join(claims)} than {against}"
