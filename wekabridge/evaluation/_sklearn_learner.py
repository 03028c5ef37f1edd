"""Fitting a scikit-learn model on each split, on the first form of the columns that it takes."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from sklearn import config_context, get_config
from sklearn.base import is_classifier
from sklearn.pipeline import Pipeline

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, WekaBridgeError, listed
from wekabridge.data import Dataset, class_codes, is_weighted, names_of
from wekabridge.estimators import (
    copy_for_fold,
    gives_columns_to_weka,
    parts_of,
    steps_of,
    weka_classifier_in,
)
from wekabridge.evaluation._learners import FoldScores, SharedTables, name_of
from wekabridge.evaluation._sklearn.columns import Form, forms_to_try, rows_of
from wekabridge.evaluation._sklearn.fingerprint import (
    fingerprint,
    released_fingerprint,
    versions_of,
)
from wekabridge.evaluation._sklearn.groups import bind_groups
from wekabridge.evaluation._sklearn.records import record_of_fit
from wekabridge.evaluation._sklearn.scores import answers, check_margins
from wekabridge.evaluation._sklearn.weights import weight_route
from wekabridge.jvm import FitRecord, Split, ThreadPool
from wekabridge.schemes import TrainingRows


class _FitFailed(Exception):
    """``fit`` raised one of the errors with which scikit-learn refuses input."""


@dataclass(frozen=True, eq=False)
class SklearnLearner:
    model: Any
    #: "declared" gives the model ``data.X``, "one-hot" 0/1 columns, "auto" the first that it fits.
    encoding: str = "auto"
    #: One for each row of the training table, for an inner ``cv`` that takes groups.
    groups: NDArray[Any] | None = None
    #: scikit-learn's settings, which other threads and processes would not see.
    config: dict[str, Any] = field(default_factory=get_config)

    def __post_init__(self) -> None:
        if not is_classifier(self.model):
            raise InputError(
                f"{type(self.model).__name__} is not a classifier. Wrap a one-class model in "
                "PositiveOnlyClassifier."
            )

    def run(self, tables: SharedTables, splits: Sequence[Split], pool: ThreadPool) -> FoldScores:
        """The folds themselves are the trial, so a model that takes ``data.X`` is fit no more."""
        failures: list[tuple[Form, BaseException]] = []
        for form in self._forms(tables.data):
            try:
                return self._run_on(form, tables, splits, pool)
            except _FitFailed as failure:
                failures.append((form, failure.args[0]))
        raise self._refusal(tables.data, failures) from failures[0][1]

    def fingerprint(self, data: Dataset, splits: Sequence[Split]) -> Any:
        encodings = [form.encoding for form in self._forms(data)]
        return fingerprint(self.model, self.config, data, encodings)

    def released_fingerprint(self, data: Dataset) -> Any:
        return released_fingerprint(self.model, self.config, data)

    def _forms(self, data: Dataset) -> list[Form]:
        return forms_to_try(data, self.encoding, for_weka=gives_columns_to_weka(self.model))

    def _run_on(
        self, form: Form, tables: SharedTables, splits: Sequence[Split], pool: ThreadPool
    ) -> FoldScores:
        data, model = tables.data, self.model
        X = form.features(data)
        X_test = X if tables.test is data else form.features(tables.test)

        def answer(split: Split) -> tuple[Floats, Ints, FitRecord] | Exception:
            with config_context(**self.config):
                start = time.monotonic()
                fitted = self._fit(data, X, split.train)
                record = record_of_fit(
                    fitted, time.monotonic() - start, TrainingRows(data, split.train)
                )
                try:
                    return *answers(fitted, rows_of(X_test, split.test), data.classes), record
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
        remarks = []
        if not hasattr(model, "predict_proba"):
            check_margins(model, scores, predicted)
            remarks.append(
                f"{type(model).__name__} gives no probabilities, so its scores are only good for "
                "ranking: ignore MAE and RMSE."
            )
        schemes = [name_of(model)] * len(splits)
        return FoldScores(
            scores, predicted, schemes, versions_of(model), remarks, [], form.encoding, fits
        )

    def _fit(self, data: Dataset, X: Any, rows: Ints) -> Any:
        codes, classes = class_codes(data), data.classes
        labelled = rows[codes[rows] >= 0]
        if (model := weka_classifier_in(self.model)) is not None:
            y = data.y.iloc[rows]  # Weka's filters also learn from rows that have no class
        else:
            model, rows, y = self.model, labelled, np.asarray(classes)[codes[labelled]]
        model = copy_for_fold(model, classes, [classes[c] for c in np.unique(codes[labelled])])
        if self.groups is not None:
            bind_groups(model, rows, codes, np.asarray(self.groups))
        weights, is_routed = {}, None
        if is_weighted(data):
            parameter, is_routed = weight_route(model)
            weights[parameter] = data.weights[rows]
        try:
            with config_context(enable_metadata_routing=is_routed):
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


def _cannot_run_its_sampler(model: Any) -> bool:
    return (
        isinstance(model, Pipeline)
        and not hasattr(type(model), "fit_resample")
        and any(hasattr(step, "fit_resample") for step in steps_of(model))
    )
