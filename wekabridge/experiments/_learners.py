"""What can be evaluated: anything that turns splits of a Dataset into scores."""

from __future__ import annotations

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, shown
from wekabridge.data._dataset import Dataset
from wekabridge.jvm import _catalogue
from wekabridge.jvm._calls import Crew
from wekabridge.jvm._folds import Split, run_folds
from wekabridge.jvm._recipes import COST_SENSITIVE, Recipe, TrainingRows, with_checked_costs
from wekabridge.jvm._runtime import describe
from wekabridge.jvm._scheme import Scheme, build, command_line, parse
from wekabridge.jvm._transfer import to_instances
from wekabridge.metrics._costs import cost_matrix
from wekabridge.metrics._predictions import decide


class Bench:
    """Training and test data, with copies in Java that are made once and shared."""

    def __init__(self, data: Dataset, test: Dataset | None = None) -> None:
        self.data = data
        self.test = data if test is None else test
        self._lock = threading.Lock()
        self._instances: tuple[Any, Any] | None = None

    def instances(self) -> tuple[Any, Any]:
        with self._lock:
            if self._instances is None:
                training = to_instances(self.data)
                self._instances = (
                    training,
                    training if self.test is self.data else to_instances(self.test),
                )
            return self._instances


class Output(NamedTuple):
    """A learner's answers for the test rows of all splits, in order."""

    scores: Floats
    predicted: Ints
    #: What ran in each split.
    schemes: list[str]
    versions: dict[str, str]
    remarks: list[str]
    boosting_rounds: list[int]


class Learner(Protocol):
    def run(self, bench: Bench, splits: Sequence[Split], crew: Crew) -> Output: ...

    def fingerprint(self, data: Dataset, splits: Sequence[Split]) -> Any:
        """JSON values that decide the output, given the data and splits; None if there are none."""


@dataclass(frozen=True)
class WrittenScheme:
    """A scheme given as text. ``costs`` go to a CostSensitiveClassifier with none."""

    scheme: Scheme
    costs: Any = None

    def __call__(self, rows: TrainingRows) -> Scheme:
        if not any(part.name == COST_SENSITIVE for part in self.scheme.walk()):
            return self.scheme
        costs = None if self.costs is None else cost_matrix(self.costs, rows.classes, rows.sizes)
        return with_checked_costs(self.scheme, rows.classes, costs)


@dataclass(frozen=True)
class WekaLearner:
    recipe: Recipe

    def _schemes(self, data: Dataset, splits: Sequence[Split]) -> list[Scheme]:
        return [self.recipe(TrainingRows(data, split.train)) for split in splits]

    def run(self, bench: Bench, splits: Sequence[Split], crew: Crew) -> Output:
        schemes = self._schemes(bench.data, splits)
        built = {scheme: build(scheme) for scheme in dict.fromkeys(schemes)}
        lines = {scheme: command_line(template) for scheme, template in built.items()}
        by_fold, rounds, remarks = run_folds(
            [built[s] for s in schemes], *bench.instances(), splits, crew
        )
        scores = np.concatenate(by_fold)
        return Output(
            scores, decide(scores), [lines[s] for s in schemes], _versions(schemes), remarks, rounds
        )

    def fingerprint(self, data: Dataset, splits: Sequence[Split]) -> Any:
        return fingerprint_of(self._schemes(data, splits))


def fingerprint_of(schemes: Sequence[Scheme]) -> Any:
    parts = {part for scheme in schemes for part in scheme.walk()}
    jars = {_catalogue.code_digest(part.name) for part in parts}
    # A scheme that reads a file, such as stop words, may give other results tomorrow.
    reads_file = any(
        isinstance(o, str) and os.path.isfile(o) for part in parts for o in part.options
    )
    if reads_file or None in jars:
        return None
    return [list(map(str, schemes)), _versions(schemes), sorted(map(str, jars))]


def _versions(schemes: Sequence[Scheme]) -> dict[str, str]:
    smotes = {part.name for scheme in schemes for part in scheme.walk() if part.is_smote}
    return {"weka": describe()["weka"]} | ({"smote": " ".join(sorted(smotes))} if smotes else {})


def as_learner(model: Any, costs: Any = None) -> Learner:
    if isinstance(model, WekaLearner):
        return model
    if hasattr(model, "jobject"):
        model = command_line(model.jobject)
    if isinstance(model, str):
        return WekaLearner(WrittenScheme(parse(model, "classifier"), costs))
    if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise InputError(
            f"Cannot evaluate {shown(model)}. Give a Weka scheme as text, or a classifier object "
            "with fit and predict."
        )
    from sklearn.base import clone

    # A subclass of ours may predict in its own way, so it runs as any scikit-learn model does.
    is_ours = type(model).__module__.startswith("wekabridge.")
    if is_ours and getattr(model, "_role", None) == "classifier":
        return WekaLearner(clone(model)._with_fixed_seeds()._scheme)
    from wekabridge.experiments._sklearn_learner import SklearnLearner

    return SklearnLearner(clone(model))


def name_of(model: Any) -> str:
    """A short name for tables."""
    if isinstance(model, str) or hasattr(model, "jobject"):
        text = model if isinstance(model, str) else command_line(model.jobject)
        return _catalogue.PACKAGE_PREFIX.sub("", " ".join(text.split()))
    return " ".join(repr(model).split())


def thread_count(n_jobs: int | None) -> int:
    """As in scikit-learn: -1 is every core, -2 all but one."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, int) or n_jobs == 0:
        raise InputError(f"n_jobs must be a whole number other than 0, not {n_jobs!r}.")
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    return n_jobs if n_jobs > 0 else max(1, cores + 1 + n_jobs)
