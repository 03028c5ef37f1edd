"""The sliders of a comparison, which open on its answer."""

from __future__ import annotations

from wekabridge.comparison._cells import ways_to_decide
from wekabridge.comparison._finding import Finding
from wekabridge.comparison._results import Results
from wekabridge.evaluation import run_of, threshold_text
from wekabridge.metrics import Outcome
from wekabridge.report import Sliders

#: Past this, a list of models to choose from is of no use, and the page grows large.
_MOST_MODELS = 200
_AS_TESTED, _BY_COSTS = "total_cost", "threshold_cost"


def sliders_of(results: Results, found: Finding) -> Sliders:
    """Each scheme as it was tested. If the answer adds a threshold to one, that is a model too."""
    runs = {key: run_of(evaluation) for key, evaluation in results.first_repeats.items()}
    runs = {key: run for key, run in runs.items() if not run.task.is_numeric}
    if not 0 < len(runs) <= _MOST_MODELS:
        return Sliders({})
    leader = next((key for key in runs if key[1] == found.best), None)
    its_way = _BY_COSTS if found.is_by_costs else _AS_TESTED
    first, measured, repeats = None, {}, {}
    for key, run in runs.items():
        for way in dict.fromkeys([_AS_TESTED, its_way if key == leader else _AS_TESTED]):
            name = results.name_of(key)
            if way == _BY_COSTS:
                name += f" {threshold_text(run.task)}"
            measured[name] = ways_to_decide(run)[way]
            outcomes = [Outcome(*c.outcomes[way]) for c in results.repeats[key] if c.outcomes]
            if len(outcomes) > 1:
                repeats[name] = outcomes
            if key == leader:
                first = name
    return Sliders(measured, first, repeats)
