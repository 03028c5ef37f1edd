"""The format of our pickles: each kind of value, the class that it is today, and its keys.

A pickle holds only the kinds and the keys. If a class moves or a field is renamed, change its row
here, and no pickle notices. If a key is added or dropped, or its value changes, raise ``FORMAT``
and add an upgrade to ``wekabridge._migrations``.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

#: Formats 1 and 2 had no number, and held each class's path and fields as they were.
FORMAT = 3


class Kind:
    """``keys`` are fields of the same name, and ``fields`` gives the field of each other key.

    ``path`` leads to a class, or to a function that finds the value from its fields.

    The fields in ``left_out`` hold what a pickle must not, such as the rows of the data. They are
    None once it is loaded.
    """

    def __init__(self, path: str, keys: str, /, left_out: str = "", **fields: str) -> None:
        self.path, self.left_out = f"wekabridge.{path}", left_out.split()
        self.fields = {key: key for key in keys.split()} | fields
        self.keys = {field: key for key, field in self.fields.items()}

    @cached_property
    def cls(self) -> Any:
        return resolve_name(self.path)

    @cached_property
    def unstored(self) -> set[str]:
        owners = getattr(self.cls, "__mro__", ())
        cached = {n for c in owners for n, v in vars(c).items() if isinstance(v, cached_property)}
        return cached | set(self.left_out)

    def state_of(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """A field that the table lacks, such as one that the user set, keeps its own name."""
        keys, unstored = self.keys, self.unstored
        return {keys.get(name, name): item for name, item in fields.items() if name not in unstored}

    def fields_of(self, state: Mapping[str, Any]) -> dict[str, Any]:
        fields = {self.fields.get(key, key): item for key, item in state.items()}
        return dict.fromkeys(self.left_out) | fields


#: Their parameters and their fitted attributes are public, and so are keys as they are.
_ESTIMATORS = """
    ADASYN AdaBoostM1 AdaC2 AttributeSelector BalancedRandomForest BorderlineSMOTE ClassBalancer
    CostSensitiveClassifier EasyEnsemble EditedNeighbours FilteredClassifier ForwardInTime
    InfoGainSelector NearMiss NeighbourhoodCleaning OneSidedSelection PositiveOnlyClassifier
    RUSBoost Remedy Resample SMOTE SMOTEBagging SMOTEBoost SMOTEUnderSampler SpreadSubsample
    ThresholdClassifier TomekLinks UnderBagging Vote WekaClassifier WekaFilter WekaKFold WekaSampler
    WekaClusterer WekaRegressor
""".split()
_RUN = (
    "task seeds predictions training_sizes schemes versions notes boosting_rounds encoding "
    "training_rows fits rebalanced_in_python agreement"
)
_LEARNED = (
    "_attribute _column _command_line _filter _header _model _names_out _positions _rule _scale"
)

KINDS = {name: Kind(f"estimators.{name}", _LEARNED) for name in _ESTIMATORS} | {
    # These three have the keys and the number of a model file.
    "model": Kind("jvm._model.Model", ""),
    "fitted filter": Kind("jvm._filters.FittedFilter", ""),
    "card": Kind(
        "estimators._card.Card",
        "trained source target scheme rows counts positive costs rule test_mode tested flagged",
        classes="_classes",
        columns="_columns",
        sought="_sought",
    ),
    "fitted clusterer": Kind("jvm._clusterers.FittedClusterer", ""),
    "rule": Kind("metrics._rules.Rule", "positive threshold costs calibration"),
    "calibration": Kind("metrics._calibration.Calibration", "lines smoothing"),
    "row costs": Kind("metrics._row_costs.RowCosts", "cells columns"),
    "named metric": Kind("metrics._table.metric_named", "name"),
    # What make_metric returns, which an estimator may have as a parameter.
    "metric": Kind(
        "metrics._table.Metric",
        "name title compute per_class higher_is_better needs_costs needs_a_decision of_scores "
        "one_sided kind",
    ),
    "own function": Kind(
        "metrics._own._OwnFunction", "function name parameters of_scores of_all_classes"
    ),
    # Data
    "dataset": Kind(
        "data._dataset.Dataset",
        "attributes values weights target_index relation description",
        dense_rows="_dense_rows",
        origin="_origin",
        partitions="_partitions",
    ),
    "attribute": Kind(
        "data._attribute.Attribute",
        "name kind labels weight date_format children bags originals dtype",
    ),
    "partitions": Kind("data._dataset.Partitions", "name training test pairs"),
    "origin": Kind(
        "data._origin.Origin",
        "notes lines settled date_formats units unsorted stated class_note is_declared",
        left_out="ignored",
    ),
    "column note": Kind("data._origin.ColumnNote", "column problem flag refuses"),
    "read options": Kind(
        "data._read_options.ReadOptions",
        "format encoding separator decimal header skip_rows sheet date_format missing types as_is "
        "labels trained_types trained_decimal trained_date_formats trained_units",
    ),
    # Results
    "profile": Kind(
        "imbalance._profile.Profile",
        "counts base peak ratio mean std majority_baseline positive",
        data="_data",
        positive_index="_positive",
    ),
    "predictions": Kind(
        "metrics._predictions.Predictions",
        "classes actual scores predicted weights folds rows decimals",
        cost_values="_cost_values",
        repeats="_repeats",
    ),
    "scores": Kind("metrics._scores.Scores", "predictions", costs="_costs", positive="_positive"),
    "evaluation": Kind(
        "evaluation._evaluation.Evaluation",
        "schemes versions test_mode",
        run="_run",
        subgroups="_subgroups",
        expected="_expected",
        sought="_sought",
        left_out="_task _learner",
    ),
    "regression evaluation": Kind(
        "evaluation._regression.RegressionEvaluation",
        "schemes versions test_mode",
        run="_run",
        subgroups="_subgroups",
        expected="_expected",
        sought="_sought",
        left_out="_task _learner",
    ),
    "numeric predictions": Kind(
        "metrics._numbers.NumericPredictions",
        "classes actual scores predicted weights folds rows decimals means",
        cost_values="_cost_values",
        repeats="_repeats",
    ),
    "numeric run": Kind("evaluation._run.NumericRun", _RUN),
    "run": Kind(
        "evaluation._run.Run",
        _RUN,
    ),
    "task": Kind(
        "evaluation._task.TaskSummary",
        "relation target classes counts positive costs design folds notes left_out as_is",
    ),
    "design": Kind(
        "splits._design.DesignSummary",
        "key name seeded identity holds_out untestable has_groups repeats",
    ),
    "agreement": Kind(
        "evaluation._agreement.Agreement",
        "confirmed largest_gap by_convention reasons disagreements per_fold",
    ),
    "sweep": Kind(
        "evaluation._sweep.Sweep", "parameter evaluations points curve hull roc_auc hull_auc"
    ),
    "learning curve": Kind("evaluation._learning_curve.LearningCurve", "evaluations points"),
    "comparison": Kind("comparison._comparison.Comparison", "", results="_results"),
    "results": Kind(
        "comparison._results.Results",
        "cells designs metrics metric baseline asked roles tasks digests first_repeats policies "
        "reused source notes differences",
    ),
    "cell": Kind(
        "comparison._cells.CellResult",
        "dataset scheme seed folds status cause run key ran_out_of_memory warned values "
        "test_to_training agreement fits outcomes",
    ),
    "role": Kind("comparison._names.Role", "remedy base"),
    "function not kept": Kind("comparison._results.NotKept", ""),
    "ranks": Kind(
        "comparison._ranks.Ranks", "mean_ranks friedman_p pairs datasets alpha", values="_values"
    ),
    "choice": Kind(
        "decisions._choice.Choice",
        "winner estimate table metric value interval trivial beats_trivial notes",
        model="_model",
        verdict="_verdict",
    ),
    "verdict": Kind(
        "decisions._verdict.Verdict",
        "metric title value interval trivial trivial_policy beats_trivial",
    ),
    "explanation": Kind(
        "decisions._explanation.Explanation",
        "importances tree positive notes flagged",
        row="_row",
        title="_title",
        account="_account",
        source="_source",
        leaves="_leaves",
        drawn="_drawn",
    ),
    "row reasons": Kind(
        "decisions._explanation.RowReasons", "number score typical_score predicted table path"
    ),
    "cross-check": Kind(
        "checks._crosscheck_result.CrossCheck", "table notes", scores="_scores", rerun="_rerun"
    ),
    "side by side": Kind(
        "checks._counterparts.SideBySide",
        "table recomputed positive test_mode target",
        results="_results",
    ),
    "replay": Kind("checks._replay.result.Replay", "table evaluation without_leak notes"),
    "selection": Kind(
        "preprocessing._selection.Selection",
        "selected merit ranking by_fold evaluator search target folds seed notes versions",
        text="_text",
        agreement="_agreement",
        checked_by="_checked_by",
        left_out="_task",
    ),
    "selection cross-check": Kind(
        "checks._crosscheck_result.SelectionCheck", "table notes", selection="_selection"
    ),
    "selection replay": Kind(
        "checks._replay.result.SelectionReplay", "table evaluation without_leak notes"
    ),
    "clustering replay": Kind(
        "checks._replay.result.ClusteringReplay",
        "table evaluation without_leak notes scheme",
        relation="_relation",
    ),
    "roc curve": Kind("metrics._curves.RocCurve", "fp_rate tp_rate thresholds"),
    "precision-recall curve": Kind(
        "metrics._curves.PrecisionRecallCurve", "precision recall thresholds"
    ),
    "breakeven": Kind("metrics._curves.Breakeven", "value threshold"),
    "delong test": Kind("statistics._delong.DeLong", "first second low high z p"),
    "tree node": Kind("report._tree.TreeNode", "text outcomes leaves branches is_folded"),
    "fit": Kind("jvm._folds.FitRecord", "seconds size class_counts tuned"),
}


def build(kind: str, /, **state: Any) -> Any:
    """The value that a state of today's format stands for."""
    row = KINDS[kind]
    if not isinstance(row.cls, type) or issubclass(row.cls, tuple):
        return row.cls(**row.fields_of(state))
    value = object.__new__(row.cls)
    vars(value).update(row.fields_of(state))
    return value
