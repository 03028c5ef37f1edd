"""What our classifiers and our regressor share: a fitted Weka model."""

from __future__ import annotations

from typing import ClassVar, cast

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from wekabridge._arrays import Floats
from wekabridge._files import PathLike
from wekabridge._types import Wrapped
from wekabridge.estimators._base import WekaEstimator
from wekabridge.estimators._card import Card
from wekabridge.estimators._rules import rules_table
from wekabridge.jvm import Model, SchemeKind, save_model, wrapper_module


class WekaPredictor(WekaEstimator):
    #: Weka calls a regressor a classifier too.
    _kind: ClassVar[SchemeKind] = "classifier"

    _model: Model

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    @property
    def card(self) -> Card:
        """What the fitted model learned from, when, how it decides, and how well it tested."""
        check_is_fitted(self)
        return Card(self._model)

    def describe(self) -> str:
        """Describe the fitted model.

        Returns
        -------
        str
            Weka's own text of the model, such as J48's tree.
        """
        check_is_fitted(self)
        return self._model.text()

    def rules(self) -> pd.DataFrame:
        """Give the leaves of J48, REPTree, RandomTree or DecisionStump, or PART's or JRip's rules.

        The learner may stand behind filters, whose columns the rules then test, or behind costs.
        A row gets the first rule that it meets. For a missing value, Weka's trees and PART blend
        the branches.

        Returns
        -------
        DataFrame
            One row for each leaf or rule, in Weka's order. It has the ``rule`` as text, its
            ``prediction``, the weight of its training ``rows``, and its ``conditions`` as tuples
            of column, operator and unrounded value. A classifier's also has the ``errors`` among
            those rows, and each class's score as ``p_<label>``. DecisionStump keeps no counts, so
            its ``rows`` and ``errors`` are NaN.
        """
        check_is_fitted(self)
        return rules_table(self._model)

    @property
    def estimators_(self) -> list[WekaPredictor]:
        """The fitted members of a boosted, bagged or voting model. They take the same columns."""
        learned = {name: value for name, value in vars(self).items() if name.endswith("_")}
        members = []
        for model, _ in self._ensemble():
            member: WekaPredictor = self._member_like(model.scheme)
            members.append(member)
            member.__dict__.update(learned, _model=model, _command_line=model.scheme)
        return members

    @property
    def estimator_weights_(self) -> Floats:
        """How much each of ``estimators_`` counts. Without boosting, each counts 1."""
        return np.array([weight for _, weight in self._ensemble()])

    def _ensemble(self) -> list[tuple[Model, float]]:
        check_is_fitted(self)
        if not self._model.ensemble:
            raise AttributeError(
                "This model has no members that vote on its answer, as those of AdaBoostM1, "
                "Bagging, RandomForest and Vote do."
            )
        return self._model.ensemble

    def _member_like(self, scheme: str) -> WekaPredictor:
        """The plain estimator of its own kind."""
        raise NotImplementedError

    def to_wrapper(self) -> Wrapped:
        """Hand the fitted model to python-weka-wrapper3, for anything else that Weka can do.

        Returns
        -------
        weka.classifiers.Classifier
            The wrapper's object around the trained Java model.
        """
        check_is_fitted(self)
        wrapper = wrapper_module("classifiers")
        return cast(Wrapped, wrapper.Classifier(jobject=self._model.stock_object()))

    def save(self, path: PathLike) -> None:
        """Write a file for :func:`wekabridge.load_model` and ``wekabridge predict``.

        Parameters
        ----------
        path : path
            The file to write, which holds no pickle. A name that ends in ``.model`` gets the format
            of Weka's Explorer.
        """
        check_is_fitted(self)
        save_model(self._model, path)
