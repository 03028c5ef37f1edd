"""Fitting a scikit-learn model on each split, on the first form of the columns that it takes."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed
from sklearn import config_context, get_config
from sklearn.base import is_classifier, is_regressor
from sklearn.pipeline import Pipeline

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, WekaBridgeError, listed, shown
from wekabridge.data import Dataset, class_codes, class_index, column_cells, is_weighted, names_of
from wekabridge.estimators import (
    copy_for_fold,
    gives_columns_to_weka,
    in_fold,
    is_rebalanced,
    keep_class_to_grow,
    model_in,
    parts_of,
    steps_of,
    weight_route,
    weka_classifier_in,
)
from wekabridge.evaluation._learners import FittedModel, SharedTables, name_of
from wekabridge.evaluation._run import Run
from wekabridge.evaluation._sklearn_inputs import (
    Form,
    bind_inner_folds,
    forms_to_try,
    rows_of,
)
from wekabridge.evaluation._sklearn_outputs import answers, check_margins, record_of_fit
from wekabridge.evaluation._task import Task
from wekabridge.jvm import FitRecord, Model, Split, ThreadPool, describe_runtime, fitting_on

T = TypeVar("T")
#: The packages whose code a version number stands for.
VERSIONED = {"sklearn": "scikit-learn", "imblearn": "imbalanced-learn", "wekabridge": "wekabridge"}


class _FitFailed(Exception):
    """``fit`` raised one of the errors with which scikit-learn refuses input."""


@dataclass(frozen=True, eq=False)
class _Fitted:
    estimator: Any
    form: Form
    classes: list[Any]

    def answers(self, data: Dataset) -> tuple[Floats, Ints]:
        return answers(self.estimator, self.form.features(data), self.classes)

    def in_weka(self) -> Model | None:
        return model_in(self.estimator)


@dataclass(frozen=True, eq=False)
class SklearnLearner:
    model: Any
    #: scikit-learn's settings, which other threads and processes would not see.
    config: dict[str, Any] = field(default_factory=get_config)

    def run(self, tables: SharedTables, splits: Sequence[Split], pool: ThreadPool) -> Run:
        """The folds themselves try the form, so a model that takes ``data.X`` is fit no more."""
        return self._on_first_form(tables.task, partial(self._run_on, tables.task, splits, pool))

    def fit(self, task: Task, rows: Ints | None = None) -> FittedModel:
        data = task.design.training

        def fit_on(form: Form) -> _Fitted:
            numbers = np.arange(len(data)) if rows is None else rows
            return _Fitted(
                self._fit(task, form.features(data), numbers), form, task.summary.classes
            )

        return self._on_first_form(task, fit_on)

    def encodings(self, task: Task) -> list[str]:
        """Those that it tries, in order."""
        return [form.encoding for form in self._forms(task)]

    def _forms(self, task: Task) -> list[Form]:
        for_weka = gives_columns_to_weka(self.model)
        return forms_to_try(task.design.training, task.encoding, for_weka=for_weka)

    def _on_first_form(self, task: Task, work: Callable[[Form], T]) -> T:
        failures: list[tuple[Form, BaseException]] = []
        for form in self._forms(task):
            try:
                return work(form)
            except _FitFailed as failure:
                failures.append((form, failure.args[0]))
        raise self._refusal(task.design.training, failures) from failures[0][1]

    def _run_on(self, task: Task, splits: Sequence[Split], pool: ThreadPool, form: Form) -> Run:
        data, test, model = task.design.training, task.design.test, self.model
        X = form.features(data)
        X_test = X if test is data else form.features(test)

        def answer(split: Split) -> tuple[Floats, Ints, FitRecord] | Exception:
            with config_context(**self.config), fitting_on(1):  # the folds have the threads
                start = time.monotonic()
                fitted = self._fit(task, X, split.train)
                record = record_of_fit(
                    fitted, time.monotonic() - start, task.training_rows(split.train)
                )
                try:
                    return *answers(
                        fitted, rows_of(X_test, split.test), task.summary.classes
                    ), record
                except WekaBridgeError:
                    raise
                except (ValueError, TypeError) as error:
                    return error  # held back: another fold's fit may show the form to be at fault

        def watched(split: Split) -> tuple[Floats, Ints, FitRecord] | Exception:
            start, answered = time.monotonic(), answer(split)
            if pool.watcher:
                pool.watcher.fold_done(time.monotonic() - start)
            return answered

        by_fold = Parallel(pool.size, prefer="threads")(map(delayed(watched), splits))
        if error := next((fold for fold in by_fold if isinstance(fold, Exception)), None):
            raise InputError(f"{type(model).__name__} cannot predict: {error}") from error
        *answered, fits = zip(*by_fold, strict=True)
        scores, predicted = map(np.concatenate, answered)
        notes = []
        if not task.is_numeric and not hasattr(model, "predict_proba"):
            check_margins(model, scores, predicted)
            notes.append(
                f"{type(model).__name__} gives no probabilities, so its scores are only good for "
                "ranking: ignore MAE and RMSE."
            )
        about: dict[str, Any] = {
            "schemes": [name_of(model)] * len(splits),
            "versions": versions_of(model),
            "rebalanced_in_python": is_rebalanced(model),
        }
        return Run.of(
            task, splits, scores, predicted, **about, notes=notes, encoding=form.encoding, fits=fits
        )

    def _fit(self, task: Task, X: Any, rows: Ints) -> Any:
        data = task.design.training
        codes, classes = class_codes(data), task.summary.classes
        labelled = rows[codes[rows] >= 0]
        if task.is_numeric:
            model, rows, y = self.model, labelled, column_cells(data, class_index(data))[labelled]
        elif (model := weka_classifier_in(self.model)) is not None or gives_columns_to_weka(
            self.model
        ):
            # Weka's filters also learn from rows that have no class.
            model, y = self.model if model is None else model, data.y.iloc[rows]
        else:
            model, rows, y = self.model, labelled, np.asarray(classes)[codes[labelled]]
        seen = [label for code, label in enumerate(classes) if code in codes[labelled]]
        model = copy_for_fold(model, classes, seen)
        if classes:
            keep_class_to_grow(model, task.training_rows(rows))
        bind_inner_folds(model, task.design, rows)
        weights, is_routed = {}, None
        if is_weighted(data):
            parameter, is_routed = weight_route(model)
            weights[parameter] = data.weights[rows]
        try:
            with config_context(enable_metadata_routing=is_routed), in_fold():
                model.fit(rows_of(X, rows), y, **weights)
        except WekaBridgeError:
            raise
        except (ValueError, TypeError) as error:
            raise _FitFailed(error) from error
        return model

    def _refusal(self, data: Dataset, failures: list[tuple[Form, BaseException]]) -> InputError:
        (_, first), (form, last) = failures[0], failures[-1]
        lines = [f"{type(self.model).__name__} cannot use this data: {first}"]
        if str(last) != str(first):
            tried = "0/1 columns" if form.encoding == "one-hot" else "a DataFrame"
            lines.append(f"Given {tried} instead: {last}")
        if any(map(_cannot_run_its_sampler, parts_of(self.model))):
            lines.append("A sampler needs imbalanced-learn's Pipeline, or FilteredClassifier.")
        elif text := names_of(data, "string"):
            lines.append(
                f"If it needs numbers in place of the text in {listed(text)}, start its pipeline "
                "with WekaFilter('StringToWordVector'), or with a ColumnTransformer."
            )
        return InputError("\n".join(lines))


def check_estimator_suits(model: Any, task: Task) -> None:
    name = type(model).__name__
    if is_classifier(model):
        task.require_labels(name)
    elif not is_regressor(model):
        raise InputError(
            f"{name} is not a classifier. Wrap a one-class model in PositiveOnlyClassifier."
        )
    elif not task.is_numeric:
        raise InputError(
            f"{name} is not a classifier: it predicts a number, and the class "
            f"{shown(task.data.target)} has labels."
        )


def versions_of(model: Any) -> dict[str, str]:
    packages = {"sklearn", *(type(part).__module__.partition(".")[0] for part in parts_of(model))}
    versions = {VERSIONED[p]: sys.modules[p].__version__ for p in sorted(packages & {*VERSIONED})}
    return versions | {"numpy": np.__version__, "weka": describe_runtime()["weka"]}


def _cannot_run_its_sampler(model: Any) -> bool:
    return (
        isinstance(model, Pipeline)
        and not hasattr(type(model), "fit_resample")
        and any(hasattr(step, "fit_resample") for step in steps_of(model))
    )
