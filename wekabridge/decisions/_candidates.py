"""The models that choose tries, and what is done to the columns for them."""

from __future__ import annotations

import math
from typing import Any

from wekabridge._errors import InputError, listed
from wekabridge.comparison import pairings
from wekabridge.data import Dataset, feature_columns, names_of
from wekabridge.evaluation import Task, WekaLearner
from wekabridge.jvm import Scheme, our_filter, parse
from wekabridge.schemes import (
    BASELINE,
    Recipe,
    TrainingRows,
    WrittenScheme,
    filtered,
    remedy_recipe,
)

#: The model that knows only the shares of the classes.
NO_MODEL = "ZeroR"
_TREES = 60
_MOST_ROWS_PER_TREE = 5000
_MOST_LABELS = 20
#: Past this many inputs, Logistic's usual optimiser spends its time on a square matrix.
_MANY_INPUTS = 150


def _logistic(rows: TrainingRows) -> Scheme:
    attributes = [rows.table.attributes[index] for index in feature_columns(rows.table)]
    inputs = sum(len(a.labels) if 2 < len(a.labels) <= _MOST_LABELS else 1 for a in attributes)
    is_wide = inputs * (len(rows.classes) - 1) > _MANY_INPUTS or names_of(rows.table, "string")
    return parse(f"Logistic -R 1 -M 200{' -C' if is_wide else ''}", "classifier")


def _forest(rows: TrainingRows) -> Scheme:
    percent = min(100, math.ceil(100 * _MOST_ROWS_PER_TREE / len(rows.table)))
    return parse(f"RandomForest -I {_TREES} -P {percent}", "classifier")


def _written(text: str) -> Recipe:
    return WrittenScheme(parse(text, "classifier"))


def candidates(task: Task, remedies: Any, base: Any) -> dict[str, Recipe]:
    """The simplest come first. None is given the costs, since its rule will follow them."""
    found = {NO_MODEL: _written("ZeroR")}
    if remedies is None and base is None:
        tree = _written("J48 -A")  # Laplace's correction gives a leaf a usable probability
        return found | {
            "NaiveBayes": _written("NaiveBayes"),
            "Logistic": _logistic,
            "J48": tree,
            "J48, reweighted": remedy_recipe("CostSensitive", tree),
            "BalancedRandomForest": _written(f"BalancedRandomForest -I {_TREES}"),
            "RandomForest": _forest,
        }
    for name, pairing in pairings(remedies or BASELINE, base or "J48").items():
        learner = pairing.learner(task.with_costs(None))
        if not isinstance(learner, WekaLearner):
            raise InputError(f"choose tries only what runs in Weka, and {name} runs in Python.")
        found[pairing.role.base if pairing.remedy == BASELINE else name] = learner.recipe
    return found


def _many_labelled(data: Dataset) -> list[str]:
    attributes = (data.attributes[index] for index in feature_columns(data))
    return [a.name for a in attributes if a.kind == "nominal" and len(a.labels) > _MOST_LABELS]


def on_usable_columns(recipe: Recipe, rows: TrainingRows) -> Scheme:
    """The filters are part of the model, and so learn from its training rows only."""
    filters = [parse("DateToNumeric -R first-last", "filter")] * bool(names_of(rows.table, "date"))
    if _many_labelled(rows.table):
        filters.append(Scheme(our_filter("LabelRates"), ("-L", str(_MOST_LABELS))))
    return (
        filtered(recipe(rows), *filters, weighted=rows.may_have_weights)
        if filters
        else recipe(rows)
    )


def account_of_columns(data: Dataset) -> list[str]:
    sentences = {
        "{} was read as a number of milliseconds.": names_of(data, "date"),
        f"{{}} has over {_MOST_LABELS} labels, and was replaced by what each label says of the "
        "class in the training rows.": _many_labelled(data),
        "{} was turned into words.": names_of(data, "string"),
    }
    return [
        sentence.format(f"{'Each of the columns' if names[1:] else 'The column'} {listed(names)}")
        for sentence, names in sentences.items()
        if names
    ]
