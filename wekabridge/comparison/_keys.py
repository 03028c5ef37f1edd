"""The keys under which a store keeps runs. Equal keys mean equal predictions."""

from __future__ import annotations

import hashlib
import json
import uuid
from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from wekabridge._errors import WekaBridgeError
from wekabridge.data import content_digest
from wekabridge.evaluation import Learner, WekaLearner, released_fingerprint_of
from wekabridge.jvm import Split, splits_digest
from wekabridge.splits import Design, WekaMode

#: Raise this with any change of ours, in Python or in Java, after which the same model on the same
#: splits predicts otherwise. Stored runs of other revisions are then computed again.
REVISION = 1


def run_key(learner: Learner, design: Design, splits: Sequence[Split]) -> str | None:
    """None if the model cannot be identified, as one that holds the user's own code cannot."""
    fingerprint = learner.fingerprint(design.training, splits)
    if fingerprint is None:
        return None
    tables = [content_digest(design.training), content_digest(design.test)]
    return _digest([REVISION, tables, splits_digest(splits), fingerprint, *design.cost_columns])


def model_identity(learner: Learner, design: Design) -> str:
    """The same for every seed. A model that cannot be identified is like no other."""
    everything = np.arange(len(design.training))
    try:
        key = run_key(learner, design, [Split(everything, everything)])
    except WekaBridgeError as error:
        key = _digest(str(error))
    return key or str(uuid.uuid4())


def first_format_key(learner: Learner, design: Design, seed: int) -> str | None:
    """The key that a store of format 1 would have for this run, if its run can still hold.

    Those stores know only cross-validation, and trained on the rows of weight 0 too.
    """
    data = design.training
    is_plain = design.weka_mode == WekaMode("folds", design.size) and data.weights.all()
    if REVISION > 1 or not is_plain or design.cost_columns:
        return None
    if isinstance(learner, WekaLearner):
        fingerprint = released_fingerprint_of(learner.schemes(data, design.splits(seed)))
    else:
        fingerprint = cast(Any, learner).released_fingerprint(data)
    return fingerprint and _digest([content_digest(data), design.size, seed, fingerprint])


def _digest(values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()
