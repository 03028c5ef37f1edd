"""Training a Weka model on all rows, with the rule that it decides by."""

from __future__ import annotations

from dataclasses import replace

from wekabridge.data import Dataset, class_codes
from wekabridge.evaluation import SharedTables, WekaLearner, run_splits, thread_count
from wekabridge.jvm import Model, ThreadPool
from wekabridge.metrics import Aim, cost_columns
from wekabridge.schemes import Recipe, TrainingRows, train_model
from wekabridge.splits import INNER_FOLDS, fixed_design, inner_splits


def train_to_decide(recipe: Recipe, data: Dataset, aim: Aim | None) -> Model:
    if aim is None:
        return train_model(recipe, TrainingRows(data))
    held_out = None
    if aim.needs_held_out_rows:
        splits = inner_splits(class_codes(data), INNER_FOLDS, 1)
        design = replace(
            fixed_design(data, "inner folds", splits), cost_columns=cost_columns(aim.costs)
        )
        with ThreadPool(thread_count(-1)) as pool:
            held_out = run_splits(
                WekaLearner(recipe), SharedTables(design), splits, pool
            ).predictions
    return train_model(recipe, TrainingRows(data)).with_rule(aim.rule(held_out))
