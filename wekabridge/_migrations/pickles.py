"""From the state that an earlier release pickled, to that of today's format."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from wekabridge._migrations.stores import design_key
from wekabridge._pickle_format import FORMAT, KINDS, build

State = dict[str, Any]

#: A comparison kept its values by position, in this order. Format 1 lacks the last three.
_COLUMNS = """
    accuracy precision recall f1 roc_auc prc_auc fp_rate specificity mcc kappa balanced_accuracy
    g_mean macro_f1 mae rmse total_cost average_cost brier log_loss threshold_cost
""".split()


def _picked(old: State, keys: str = "", **renamed: str) -> State:
    """Caches are left behind, and what an earlier format lacks is None."""
    return {key: old.get(field) for key, field in ({k: k for k in keys.split()} | renamed).items()}


def _fields(value: Any) -> State:
    return dict(vars(value))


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
    return _picked(old, keys, notes="findings", class_note="class_doubt") | {"units": {}}


def _read_options(old: State) -> State:
    return old | {"trained_units": {}}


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
    run, data, mode = _fields(old["_run"]), old["_data"], old["test_mode"]
    predictions, folds = old["predictions"], len(run["training_sizes"])
    seeded = re.fullmatch(r"(.*), seed (-?\d+)", mode)
    name, seed = seeded.groups() if seeded else (mode, "")
    # Format 1 has only the sentence.
    design = {"name": name, "seeded": bool(seed), "holds_out": not name.startswith("supplied")}
    tested = predictions.actual[np.unique(predictions.rows, return_index=True)[1]]
    codes = tested if data is None else data.y.cat.codes.to_numpy()
    task = _task(
        _fields(old["_design"]) if "_design" in old else design,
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


def _comparison(old: State) -> State:
    """It goes by the ROC area, as the methods of those releases did."""
    entries = [_fields(entry) for entry in old["_entries"]]
    framing: State = {"metrics": (), "roles": {}, "source": "", "notes": ()}
    framing |= _fields(old["_framing"]) if "_framing" in old else {}
    subjects = {name: _fields(subject) for name, subject in old["_subjects"].items()}
    tasks = {name: _task_of_subject(subject) for name, subject in subjects.items()}
    designs = {name: task.design for name, task in tasks.items()}
    metrics = asked = {metric.name: _kept_metric(metric) for metric in framing["metrics"]}
    if framing["source"]:
        asked, tasks = {}, {}
    else:
        has_costs = any(task.costs is not None for task in tasks.values())
        ours = (name for name in _COLUMNS if has_costs or "cost" not in name)
        metrics = {name: build("named metric", name=name) for name in ours} | asked
    results = build(
        "results",
        **_picked(framing, "roles source notes"),
        cells=[_cell(entry, metrics) for entry in entries],
        designs=designs,
        metrics=metrics,
        metric=metrics.get("roc_auc") or next(iter(metrics.values())),
        baseline=None,
        asked=list(asked),
        tasks=tasks,
        digests={name: subjects[name]["digest"] for name in tasks},
        first_repeats={
            (entry["subject"].name, entry["scheme"]): entry["evaluation"]
            for entry in entries
            if entry["evaluation"] is not None
        },
        policies=_policies(entries),
        reused=old["reused"],
        differences=None,
    )
    return {"results": results}


def _task_of_subject(subject: State) -> Any:
    """Format 1 knew only cross-validation."""
    design, costs = subject.get("design"), subject["costs"]
    if isinstance(costs, dict):
        cells = tuple(map(tuple, costs["cells"]))
        costs = build("row costs", cells=cells, columns=tuple(costs["columns"]))
    elif costs is not None:
        costs = np.array(costs, dtype=float)
    folds = {"name": f"{subject['folds']}-fold cross-validation", "seeded": True}
    known = _picked(subject, "relation target classes counts positive folds")
    return _task(_fields(design) if design else folds, **known, costs=costs)


def _kept_metric(old: Any) -> Any:
    if old.name in _COLUMNS:
        return build("named metric", name=old.name)
    return build("metric", **_fields(old) | {"compute": build("function not kept")})


def _cell(entry: State, metrics: State) -> Any:
    values = dict(zip(_COLUMNS, entry["figures"].T, strict=False)) | (entry.get("own") or {})
    ratio, folds = entry.get("ratio"), entry["subject"].folds
    return _cell_like(
        entry,
        **_picked(entry, "scheme status cause agreement"),
        values={name: values[name] for name in metrics if name in values},
        test_to_training=1 / max(1, folds - 1) if ratio is None else ratio,
        fits=entry.get("fits", ()),
    )


def _policies(entries: list[State]) -> list[Any]:
    priced = {(e["subject"].name, e["seed"]): e for e in entries if e.get("trivial") is not None}
    return [
        _cell_like(entry, scheme=f"Always {label}", values={"total_cost": costs})
        for entry in priced.values()
        for label, costs in zip(entry["subject"].classes, entry["trivial"].T, strict=True)
    ]


def _cell_like(entry: State, **known: Any) -> Any:
    subject = entry["subject"]
    return KINDS["cell"].cls(dataset=subject.name, seed=entry["seed"], folds=subject.folds, **known)


def _ranks(old: State) -> State:
    return _picked(old, "mean_ranks friedman_p pairs datasets alpha", values="_values")


def _sweep(old: State) -> State:
    return _picked(old, "parameter evaluations points curve hull roc_auc hull_auc")


def _learning_curve(old: State) -> State:
    return _picked(old, "evaluations points")


def _choice(old: State) -> State:
    keys = "model winner estimate table metric value interval trivial beats_trivial notes"
    return _picked(old, keys, verdict="_verdict")


def _explanation(old: State) -> State:
    private = {"title": "_title", "account": "_account", "leaves": "_leaves", "drawn": "_drawn"}
    added: State = {"notes": [], "flagged": None, "row": None, "source": ""}
    return _picked(old, "importances tree positive", **private) | added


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
        "read options": _read_options,
        "profile": _profile,
        "predictions": _predictions,
        "scores": _scores,
        "design": _design,
        "agreement": _agreement,
        "evaluation": _evaluation,
        "comparison": _comparison,
        "ranks": _ranks,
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
    cls, users = KINDS[kind].cls, {}
    if not is_dataclass(cls):  # those are frozen, but a user may have set attributes on the others
        users = {key: v for key, v in state.items() if key[0] != "_" and not hasattr(cls, key)}
    for earlier in range(number, FORMAT):
        if upgrade := _UPGRADES[earlier].get(kind):
            state = users | upgrade(state)
    return state
