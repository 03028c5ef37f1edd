"""What our classifiers and our regressor share: a fitted Weka model."""

from __future__ import annotations

from typing import ClassVar, cast

from sklearn.utils.validation import check_is_fitted

from wekabridge._files import PathLike
from wekabridge._types import Wrapped
from wekabridge.estimators._base import WekaEstimator
from wekabridge.estimators._card import Card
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
