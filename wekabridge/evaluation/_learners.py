"""What can be evaluated: anything that turns splits of a Dataset into scores."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, unknown
from wekabridge.data import Dataset, one_hot
from wekabridge.jvm import (
    OUR_CLASSES,
    PACKAGE_PREFIX,
    Accelerators,
    FitRecord,
    Scheme,
    Split,
    Template,
    ThreadPool,
    Trials,
    build,
    code_digest,
    command_line,
    describe_runtime,
)
from wekabridge.metrics import decide
from wekabridge.schemes import (
    WEIGHTLESS_ROWS,
    Recipe,
    Training,
    TrainingRows,
    is_smote,
    prepare,
)
from wekabridge.splits import Design

ENCODINGS = ("auto", "declared", "one-hot")


def encoded(design: Design, encoding: str) -> Design:
    """With "one-hot", every model gets the same 0/1 columns, Weka's schemes too."""
    if encoding not in ENCODINGS:
        raise unknown("encoding of columns", encoding, ENCODINGS)
    if encoding != "one-hot":
        return design
    changed = design.with_tables(one_hot)
    return replace(changed, is_one_hot=changed.training is not design.training)


class SharedTables:
    """A design's training and test tables, with copies in Java that are made once."""

    def __init__(self, design: Design) -> None:
        self.design, self.data, self.test = design, design.training, design.test
        self.accelerators = Accelerators(self.data)
        self._lock = threading.Lock()
        self._trials: Trials | None = None

    def trials(self) -> Trials:
        with self._lock:
            if self._trials is None:
                self._trials = Trials(self.data, self.test)
            return self._trials


class FoldScores(NamedTuple):
    """A learner's answers for the test rows of all splits, in order."""

    scores: Floats
    predicted: Ints
    #: What ran in each split.
    schemes: list[str]
    versions: dict[str, str]
    remarks: list[str]
    boosting_rounds: list[int]
    encoding: str = "declared"
    fits: Sequence[FitRecord] = ()


class Learner(Protocol):
    def run(
        self, tables: SharedTables, splits: Sequence[Split], pool: ThreadPool
    ) -> FoldScores: ...

    def fingerprint(self, data: Dataset, splits: Sequence[Split]) -> Any:
        """JSON values that decide the output, given the data and splits; None if there are none."""


@dataclass(frozen=True)
class WekaLearner:
    recipe: Recipe
    #: Train on rows of weight 0 too, as Weka's own test modes do.
    keep_weightless: bool = False
    #: Use no accelerator, whatever the settings say.
    stock: bool = False

    def _trainings(self, data: Dataset, splits: Sequence[Split]) -> Iterator[Training]:
        for split in splits:
            rows = TrainingRows(data, split.train)
            yield prepare(self.recipe, rows, keep_weightless=self.keep_weightless)

    def run(self, tables: SharedTables, splits: Sequence[Split], pool: ThreadPool) -> FoldScores:
        schemes: list[Scheme] = []
        templates: dict[Scheme, Template] = {}
        lines: dict[Scheme, str] = {}

        def folds() -> Iterator[tuple[Scheme, Any, Split]]:
            for (scheme, rows), split in zip(
                self._trainings(tables.data, splits), splits, strict=True
            ):
                if scheme not in templates:
                    lines[scheme] = command_line(stock := build(scheme))
                    templates[scheme] = (
                        Template(stock) if self.stock else tables.accelerators.template(stock)
                    )
                schemes.append(scheme)
                yield scheme, templates[scheme].classifier, Split(rows, split.test)

        by_fold, remarks = tables.trials().run(folds(), pool)
        remarks += dict.fromkeys(remark for t in templates.values() for remark in t.remarks)
        if not (self.keep_weightless or tables.data.weights.all()):
            remarks.append(WEIGHTLESS_ROWS)
        versions = _versions(schemes)
        if accelerated := sorted({name for t in templates.values() for name in t.accelerated}):
            versions["accelerators"] = " ".join(accelerated)
        scores = np.concatenate([fold.scores for fold in by_fold])
        ran, rounds = [lines[s] for s in schemes], [fold.boosting_rounds for fold in by_fold]
        fits = [fold.fit for fold in by_fold]
        return FoldScores(scores, decide(scores), ran, versions, remarks, rounds, fits=fits)

    def fingerprint(self, data: Dataset, splits: Sequence[Split]) -> Any:
        return fingerprint_of(self.schemes(data, splits))

    def schemes(self, data: Dataset, splits: Sequence[Split]) -> list[Scheme]:
        return [training.scheme for training in self._trainings(data, splits)]


def fingerprint_of(schemes: Sequence[Scheme], our_jar: str | None = None) -> Any:
    """Our own classes count through the store's revision, and others through their jars."""
    parts = {part for scheme in schemes for part in scheme.walk()}
    jars = {code_digest(part.name) for part in parts if not part.name.startswith(OUR_CLASSES)}
    if our_jar and any(part.name.startswith(OUR_CLASSES) for part in parts):
        jars.add(our_jar)
    # A scheme that reads a file, such as stop words, may give other results tomorrow.
    reads_file = any(
        isinstance(o, str) and os.path.isfile(o) for part in parts for o in part.options
    )
    if reads_file or None in jars:
        return None
    return [list(map(str, schemes)), _versions(schemes), sorted(map(str, jars))]


def released_fingerprint_of(schemes: Sequence[Scheme]) -> Any:
    """As in stores of format 1, whose keys hold the digest of the jar that wrote them."""
    jar = "b3a3bcffac9afd10ebc744f327bab7f1cc01d63ba3239dd640013d5e8ddfc588"
    return fingerprint_of(schemes, jar)


def _versions(schemes: Sequence[Scheme]) -> dict[str, str]:
    smotes = {part.name for scheme in schemes for part in scheme.walk() if is_smote(part)}
    return {"weka": describe_runtime()["weka"]} | (
        {"smote": " ".join(sorted(smotes))} if smotes else {}
    )


def name_of(model: Any) -> str:
    """A short name for tables."""
    if isinstance(model, str) or hasattr(model, "jobject"):
        text = model if isinstance(model, str) else command_line(model.jobject)
        return PACKAGE_PREFIX.sub("", " ".join(text.split()))
    return " ".join(repr(model).split())


def thread_count(n_jobs: int | None) -> int:
    """As in scikit-learn: -1 is every core, -2 all but one."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, int) or n_jobs == 0:
        raise InputError(f"n_jobs must be a whole number other than 0, not {n_jobs!r}.")
    if n_jobs > 0:
        return n_jobs
    from joblib import cpu_count  # which honours a container's quota

    return max(1, int(cpu_count()) + 1 + n_jobs)
