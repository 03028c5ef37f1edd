"""The JSON and the arrays in a store's rows. Every key is written out, and none may change."""

from __future__ import annotations

import io
import json
from functools import partial
from typing import Any

import numpy as np

from wekabridge._version import __version__
from wekabridge.evaluation import Agreement, Run, TaskSummary, run_type
from wekabridge.jvm import FitRecord
from wekabridge.metrics import (
    NumericPredictions,
    Predictions,
    cost_values_of,
    costs_as_json,
    costs_from_json,
    with_cost_values,
)
from wekabridge.splits import DesignSummary


def task_record(task: TaskSummary, digest: str) -> str:
    design = task.design
    record = {
        "digest": digest,
        "relation": task.relation,
        "target": task.target,
        "classes": task.classes,
        "counts": task.counts,
        "positive": task.positive,
        "costs": costs_as_json(task.costs),
        "folds": task.folds,
        "notes": task.notes,
        "left_out": task.left_out,
        "as_is": task.as_is,
        "design": {
            "key": design.key,
            "identity": design.identity,
            "name": design.name,
            "seeded": design.seeded,
            "holds_out": design.holds_out,
            "untestable": design.untestable,
            "has_groups": design.has_groups,
            "repeats": design.repeats,
        },
    }
    return json.dumps(record, default=str)


def read_task(text: str) -> tuple[TaskSummary, str]:
    """The task, and the digest of its data."""
    record = json.loads(text)
    design = record["design"]
    task = TaskSummary(
        relation=record["relation"],
        target=record["target"],
        classes=record["classes"],
        counts=record["counts"],
        positive=record["positive"],
        costs=costs_from_json(record["costs"]),
        folds=record["folds"],
        notes=tuple(record["notes"]),
        left_out=tuple(record["left_out"]),
        as_is=record["as_is"],
        design=DesignSummary(
            key=design["key"],
            identity=design["identity"],
            name=design["name"],
            seeded=design["seeded"],
            holds_out=design["holds_out"],
            untestable=design["untestable"],
            has_groups=design["has_groups"],
            repeats=design["repeats"],
        ),
    )
    return task, record["digest"]


def is_same_task(first: str, second: str) -> bool:
    """Whether the results of two records may stand in one table. No wording has a say."""

    def identity(record: dict[str, Any]) -> list[Any]:
        design = [record["design"][key] for key in ("key", "identity", "has_groups", "repeats")]
        return [*(record[key] for key in ("digest", "positive", "costs", "folds")), *design]

    return identity(json.loads(first)) == identity(json.loads(second))


def agreement_record(agreement: Agreement) -> str:
    record = {
        "confirmed": agreement.confirmed,
        "largest_gap": agreement.largest_gap,
        "by_convention": agreement.by_convention,
        "reasons": agreement.reasons,
        "disagreements": agreement.disagreements,
        "per_fold": agreement.per_fold,
    }
    return json.dumps(record)


def read_agreement(text: str) -> Agreement:
    record = json.loads(text)
    return Agreement(
        confirmed=record["confirmed"],
        largest_gap=record["largest_gap"],
        by_convention=record["by_convention"],
        reasons=tuple(record["reasons"]),
        disagreements=tuple(record["disagreements"]),
        per_fold=record["per_fold"],
    )


def run_record(run: Run, dataset: str, digest: str) -> str:
    record = {
        "dataset": dataset,
        "digest": digest,
        "classes": run.task.classes,
        "design": run.task.design.name,
        "folds": run.task.folds,
        "written_by": __version__,
        "seed": run.seeds[0],
        "schemes": run.schemes,
        "versions": run.versions,
        "notes": run.notes,
        "boosting_rounds": run.boosting_rounds,
        "encoding": run.encoding,
        "training_rows": run.training_rows,
        "rebalanced_in_python": run.rebalanced_in_python,
        "fits": [
            {"seconds": f.seconds, "size": f.size, "class_counts": f.class_counts, "tuned": f.tuned}
            for f in run.fits
        ],
    }
    return json.dumps(record, default=str)


def run_arrays(run: Run) -> bytes:
    predictions, content = run.predictions, io.BytesIO()
    arrays: dict[str, Any] = {
        "training_sizes": run.training_sizes,
        "actual": predictions.actual,
        "predicted": predictions.predicted,
        "scores": predictions.scores,
        "weights": predictions.weights,
        "folds": predictions.folds,
        "rows": predictions.rows,
    }
    if (values := cost_values_of(predictions)) is not None:
        arrays["cost_values"] = values
    if isinstance(predictions, NumericPredictions):
        arrays["means"] = predictions.means
    np.savez_compressed(content, **arrays)
    return content.getvalue()


def read_run(text: str, content: bytes, task: TaskSummary, seed: int) -> Run:
    """A run as it stands under a task, which need not be the one that it was computed for."""
    record, arrays = json.loads(text), read_arrays(content)
    kind = partial(NumericPredictions, means=arrays["means"]) if task.is_numeric else Predictions
    predictions = kind(
        classes=tuple(task.classes),
        actual=arrays["actual"],
        predicted=arrays["predicted"],
        scores=arrays["scores"],
        weights=arrays["weights"],
        folds=arrays["folds"],
        rows=arrays["rows"],
    )
    fits = (
        FitRecord(
            seconds=fit["seconds"],
            size=fit["size"],
            class_counts=tuple(fit["class_counts"]),
            tuned=fit["tuned"],
        )
        for fit in record["fits"]
    )
    return run_type(task)(
        task=task,
        seeds=(seed,),
        predictions=with_cost_values(predictions, arrays.get("cost_values")),
        training_sizes=arrays["training_sizes"],
        schemes=record["schemes"],
        versions=record["versions"],
        notes=record["notes"],
        boosting_rounds=record["boosting_rounds"],
        encoding=record["encoding"],
        training_rows=record["training_rows"],
        rebalanced_in_python=record.get("rebalanced_in_python", False),
        fits=tuple(fits),
    )


def read_arrays(content: bytes) -> dict[str, Any]:
    with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
        return dict(arrays)


def check_run(text: str, content: bytes) -> None:
    """Raise some error if the run is damaged. Its arrays carry checksums."""
    classes = json.loads(text)["classes"]
    read_run(
        text, content, TaskSummary("", None, classes, [], 0, None, DesignSummary("", ""), 0, ()), 1
    )
