"""Inner folds for a Stack. Weka's tables have no groups or times, so those folds are run here."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

import numpy as np

from wekabridge.evaluation._learners import SharedTables, WekaLearner
from wekabridge.evaluation._task import Task
from wekabridge.jvm import Blend, Scheme, ThreadPool, build, from_arguments, spelled_out
from wekabridge.schemes import STACK, Recipe, TrainingRows, WrittenScheme
from wekabridge.splits import splits_within


def keeping_to_design(recipe: Recipe, schemes: Iterable[Scheme], task: Task) -> Recipe:
    """``schemes`` are those that the recipe is written with."""
    is_divided = task.design.groups is not None or task.design.times is not None
    if is_divided and any(scheme.name == STACK for scheme in schemes):
        return partial(_blended, recipe, task.within_training())
    return recipe


def _blended(recipe: Recipe, task: Task, rows: TrainingRows) -> Scheme:
    scheme = recipe(rows)
    if scheme.name != STACK or scheme.value_of("-blend"):
        return scheme
    stack = from_arguments([STACK, *spelled_out(build(scheme))], "classifier")
    folds, seed = (int(stack.value_of(flag) or 0) for flag in ("-X", "-S"))
    numbers = np.arange(len(rows.table)) if rows.rows is None else rows.rows
    splits, tables = splits_within(task.design, numbers, folds, seed), SharedTables(task)
    with ThreadPool() as pool:
        runs = [WekaLearner(WrittenScheme(m)).run(tables, splits, pool) for m in stack.members]
    return stack.with_option("blend", Blend([run.predictions for run in runs]).text)
