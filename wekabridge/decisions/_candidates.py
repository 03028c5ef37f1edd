"""The models that choose stacks or picks from, and what is done to the columns for them."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from wekabridge._errors import InputError, listed
from wekabridge.comparison import pairings
from wekabridge.data import Dataset, feature_columns, names_of
from wekabridge.evaluation import Task, WekaLearner
from wekabridge.jvm import Scheme, our_filter, parse
from wekabridge.schemes import BASELINE, Recipe, TrainingRows, WrittenScheme, filtered

#: The model that knows only the shares of the classes.
NO_MODEL = "ZeroR"
STACKED = "Stack"
_MOST_ROWS_PER_TREE = 10_000
_MOST_LABELS = 20
#: Past this many inputs, Logistic's usual optimiser spends its time on a square matrix.
_MANY_INPUTS = 150
_BOOSTED_TREES = "LogitBoost -I 100 -H 0.2 -use-estimated-priors -W REPTree -- -L 2 -M 20 -P"


def _written(text: str) -> Recipe:
    return WrittenScheme(parse(text, "classifier"))


def _logistic(rows: TrainingRows) -> Scheme:
    attributes = [rows.table.attributes[index] for index in feature_columns(rows.table)]
    inputs = sum(len(a.labels) if 2 < len(a.labels) <= _MOST_LABELS else 1 for a in attributes)
    is_wide = inputs * (len(rows.classes) - 1) > _MANY_INPUTS
    return parse(f"Logistic -R 1 -M 200{' -C' if is_wide else ''}", "classifier")


def _forest(rows: TrainingRows) -> Scheme:
    percent = min(100, math.ceil(100 * _MOST_ROWS_PER_TREE / len(rows.table)))
    return parse(f"RandomForest -I 100 -M 5 -P {percent}", "classifier")


def _linear_on_words(rows: TrainingRows) -> Scheme:
    """A logistic regression that keeps the words sparse, which Logistic does not."""
    wrapper = "MultiClassClassifier -W SGD --" if len(rows.classes) > 2 else "SGD"
    return parse(f"{wrapper} -F 1 -E 50", "classifier")


def _without_text(recipe: Recipe, rows: TrainingRows) -> Scheme:
    if not names_of(rows.table, "string"):
        return recipe(rows)
    remove = parse("RemoveType -T string", "filter")
    return filtered(recipe(rows), remove, weighted=rows.may_have_weights)


no_model: Recipe = partial(_without_text, _written(NO_MODEL))


def stack_members(data: Dataset) -> dict[str, Recipe]:
    """The quickest come first, so that a budget leaves out the slowest."""
    texts, found = names_of(data, "string"), {}
    if texts:
        found["NaiveBayesMultinomialText"] = _written("NaiveBayesMultinomialText -lowercase")
        found["SGD"] = partial(_on_usable_columns, _linear_on_words)
    if len(feature_columns(data)) > len(texts):
        usual = {
            "Logistic": _logistic,
            "RandomForest": _forest,
            "LogitBoost": _written(_BOOSTED_TREES),
        }
        for name, recipe in usual.items():
            found[name] = partial(_without_text, partial(_on_usable_columns, recipe))
    return found


def named_candidates(task: Task, remedies: Any, base: Any) -> dict[str, Recipe]:
    """None is given the costs, since its rule will follow them."""
    found: dict[str, Recipe] = {}
    for name, pairing in pairings(remedies or BASELINE, base or "J48").items():
        learner = pairing.learner(task.with_costs(None))
        if not isinstance(learner, WekaLearner):
            raise InputError(f"choose tries only what runs in Weka, and {name} runs in Python.")
        key = pairing.role.base if pairing.remedy == BASELINE else name
        found[key] = partial(_on_usable_columns, learner.recipe)
    return found


def _many_labelled(data: Dataset) -> list[str]:
    attributes = (data.attributes[index] for index in feature_columns(data))
    return [a.name for a in attributes if a.kind == "nominal" and len(a.labels) > _MOST_LABELS]


def _on_usable_columns(recipe: Recipe, rows: TrainingRows) -> Scheme:
    """The filters are part of the model, and so learn from its training rows only."""
    filters = []
    if names_of(rows.table, "date"):
        filters.append(parse("DateToNumeric -R first-last", "filter"))
    if _many_labelled(rows.table):
        filters.append(Scheme(our_filter("LabelRates"), ("-L", str(_MOST_LABELS))))
    scheme = recipe(rows)
    return filtered(scheme, *filters, weighted=rows.may_have_weights) if filters else scheme


def account_of_columns(data: Dataset) -> list[str]:
    sentences = {
        "{} was learned from as a point in time.": names_of(data, "date"),
        f"{{}} has over {_MOST_LABELS} labels, and was replaced by what each label says of the "
        "class in the training rows.": _many_labelled(data),
        "{} was turned into words.": names_of(data, "string"),
    }
    return [
        sentence.format(f"{'Each of the columns' if names[1:] else 'The column'} {listed(names)}")
        for sentence, names in sentences.items()
        if names
    ]
