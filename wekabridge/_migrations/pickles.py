"""From the state that an earlier release pickled, to that of today's format."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from wekabridge._migrations.designs import design_key
from wekabridge._pickle_format import FORMAT, build

State = dict[str, Any]


def _picked(old: State, keys: str = "", **renamed: str) -> State:
    """Caches are left behind, and what an earlier format lacks is None."""
    return {key: old.get(field) for key, field in ({k: k for k in keys.split()} | renamed).items()}


def _dataset(old: State) -> State:
    return _picked(
        old,
        "attributes values weights target_index relation description",
        dense_rows="_dense_rows",
        origin="_reading",
        partitions="_partitions",
    )


def _origin(old: State) -> State:
    keys = "lines settled date_formats stated"
    return _picked(old, keys, notes="findings", class_note="class_doubt")


def _profile(old: State) -> State:
    keys = "counts base peak ratio mean std majority_baseline positive"
    return _picked(old, keys, data="_data", positive_index="_positive")


def _predictions(old: State) -> State:
    keys = "classes actual scores predicted weights folds rows decimals"
    return _picked(old, keys, cost_values="_cost_values") | {"repeats": 1}


def _scores(old: State) -> State:
    return _picked(old, "predictions", costs="_costs", positive="_positive")


def _design(old: State) -> State:
    """Its caution stays until ``_task`` takes it as a note."""
    usual = {"identity": "", "holds_out": True, "untestable": "", "has_groups": False}
    return usual | old | {"key": design_key(old["name"], seeded=old["seeded"]), "repeats": 1}


def _task(design: State, **known: Any) -> Any:
    design = _design(design)
    caution = design.pop("caution", "")
    return build(
        "task", **known, design=build("design", **design), notes=(caution,) if caution else ()
    )


def _agreement(old: State) -> State:
    return {"per_fold": 0} | old


def _evaluation(old: State) -> State:
    """The rows of the data are left behind. Counts stay sums over any repeats, as they were."""
    run, data, mode = vars(old["_run"]), old["_data"], old["test_mode"]
    predictions, folds = old["predictions"], len(run["training_sizes"])
    seeded = re.fullmatch(r"(.*), seed (-?\d+)", mode)
    name, seed = seeded.groups() if seeded else (mode, "")
    # Format 1 has only the sentence.
    design = {"name": name, "seeded": bool(seed), "holds_out": not name.startswith("supplied")}
    tested = predictions.actual[np.unique(predictions.rows, return_index=True)[1]]
    codes = tested if data is None else data.y.cat.codes.to_numpy()
    task = _task(
        vars(old["_design"]) if "_design" in old else design,
        relation=old["_relation"],
        target=old.get("_target") if data is None else data.target,
        classes=list(predictions.classes),
        counts=np.bincount(codes[codes >= 0], minlength=len(predictions.classes)).tolist(),
        positive=old["_positive"],
        costs=old["_costs"],
        folds=folds,
    )
    # Format 1 did not count the training rows.
    trained = len(predictions) * (folds - 1) or round(run["training_sizes"].sum())
    new_run = build(
        "run",
        **_picked(run, "training_sizes schemes versions boosting_rounds", notes="remarks"),
        task=task,
        seeds=(int(seed or 1),),
        predictions=predictions,
        encoding=run.get("encoding") or None,
        training_rows=run.get("training_rows") or trained,
        fits=run.get("fits", ()),
        agreement=old["_agreement"],
    )
    return _picked(old, "schemes versions test_mode") | {"run": new_run}


def _sweep(old: State) -> State:
    return _picked(old, "parameter evaluations points curve hull roc_auc hull_auc")


def _learning_curve(old: State) -> State:
    return _picked(old, "evaluations points")


def _choice(old: State) -> State:
    keys = "model winner estimate table metric value interval trivial beats_trivial notes"
    return _picked(old, keys, verdict="_verdict")


def _explanation(old: State) -> State:
    private = {"title": "_title", "account": "_account", "leaves": "_leaves", "drawn": "_drawn"}
    return _picked(old, "importances tree positive", **private)


def _cross_check(old: State) -> State:
    return _picked(old, "table notes", scores="_scores") | {"rerun": old.get("_rerun", "")}


def _side_by_side(old: State) -> State:
    old = {"test_mode": "cross-validation", "_results": {}} | old
    return _picked(old, "table recomputed positive test_mode target", results="_results")


def _weka_classifier(old: State) -> State:
    return {"scale_weights": False} | old


#: By the format that they upgrade from. Format 1 differs from 2 only in the fields that it lacks.
_UPGRADES: dict[int, dict[str, Callable[[State], State]]] = {
    2: {
        "dataset": _dataset,
        "origin": _origin,
        "profile": _profile,
        "predictions": _predictions,
        "scores": _scores,
        "design": _design,
        "agreement": _agreement,
        "evaluation": _evaluation,
        "sweep": _sweep,
        "learning curve": _learning_curve,
        "choice": _choice,
        "explanation": _explanation,
        "cross-check": _cross_check,
        "side by side": _side_by_side,
        "WekaClassifier": _weka_classifier,
    }
}


def upgraded(kind: str, number: int, state: State) -> State:
    for earlier in range(number, FORMAT):
        if upgrade := _UPGRADES[earlier].get(kind):
            state = upgrade(state)
    return state
