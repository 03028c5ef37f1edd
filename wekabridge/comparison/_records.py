"""The tables of a result store, and what their rows hold."""

from __future__ import annotations

import io
import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from wekabridge._version import __version__
from wekabridge.comparison._cells import Cell, Subject
from wekabridge.evaluation import Agreement, Run
from wekabridge.jvm import FitRecord
from wekabridge.metrics import ARRAYS, Predictions, cost_values_of, with_cost_values
from wekabridge.splits import DesignSummary

#: Each format only adds to the one before, so all are read alike. Format 2 added test designs, and
#: format 3 the roles of schemes, the records of training, and costs by row.
FORMAT = 3
APPLICATION_ID = 0x574B4252  # "WKBR"
ROLES = "CREATE TABLE IF NOT EXISTS roles (scheme TEXT PRIMARY KEY, remedy TEXT, base TEXT)"
SCHEMA = (
    ROLES,
    """CREATE TABLE runs (
        key TEXT PRIMARY KEY, created TEXT NOT NULL, about TEXT NOT NULL, arrays BLOB NOT NULL)""",
    """CREATE TABLE cells (
        dataset TEXT, scheme TEXT, seed INTEGER, position INTEGER NOT NULL, subject TEXT NOT NULL,
        model TEXT NOT NULL, identity TEXT NOT NULL, status TEXT NOT NULL, cause TEXT NOT NULL,
        agreement TEXT, key TEXT REFERENCES runs, PRIMARY KEY (dataset, scheme, seed))""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


def run_description(cell: Cell, run: Run) -> str:
    return json.dumps(
        {
            "dataset": cell.subject.name,
            "digest": cell.subject.digest,
            "classes": cell.subject.classes,
            "folds": cell.subject.folds,
            "seed": cell.seed,
            "schemes": run.schemes,
            "versions": run.versions,
            "written_by": __version__,
            "remarks": run.remarks,
            "boosting_rounds": run.boosting_rounds,
            "design": cell.subject.design_summary.name,
            "encoding": run.encoding,
            "training_rows": run.training_rows,
            "fits": run.fits,
        },
        default=str,
    )


def run_arrays(run: Run) -> bytes:
    content = io.BytesIO()
    arrays = {name: getattr(run.predictions, name) for name in ARRAYS}
    if (values := cost_values_of(run.predictions)) is not None:
        arrays["cost_values"] = values
    np.savez_compressed(content, training_sizes=run.training_sizes, **arrays)
    return content.getvalue()


def subject_from(described: str) -> Subject:
    values = json.loads(described)
    design = values.pop("design", None)
    return Subject(**values, design=design and DesignSummary(**design))


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def agreement_from(tally: str | None) -> Agreement | None:
    return Agreement(**{k: _frozen(v) for k, v in json.loads(tally).items()}) if tally else None


def run_from(description: str, content: bytes, classes: Sequence[Any] | None = None) -> Run:
    about = json.loads(description)
    with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
        predictions = Predictions(tuple(classes or about["classes"]), *(arrays[n] for n in ARRAYS))
        return Run(
            with_cost_values(predictions, arrays.get("cost_values")),
            arrays["training_sizes"],
            about["schemes"],
            about["versions"],
            about["remarks"],
            about["boosting_rounds"],
            about.get("encoding", ""),
            about.get("training_rows", 0),
            tuple(FitRecord(*map(_frozen, fit)) for fit in about.get("fits", ())),
        )
