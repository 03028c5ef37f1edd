"""A row of the table of remedies, as an estimator."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from wekabridge._types import CostsLike, Label, ModelLike, Options
from wekabridge.estimators._base import checked_against
from wekabridge.estimators._classifiers import BaseWekaClassifier
from wekabridge.jvm import Scheme, SchemeKind, parse
from wekabridge.schemes import (
    TrainingRows,
    WrittenScheme,
    naming_remedy,
    remedy_named,
    remedy_recipe,
    sensible_costs,
)


class Remedy(BaseWekaClassifier):
    """One of the remedies that :func:`compare` runs, by its name.

    Parameters
    ----------
    name : str, default="SMOTE"
        The command ``wekabridge schemes`` lists the names. Letter case and hyphens do not matter.
    estimator : str or Weka estimator, default="J48"
        The base classifier that the remedy is to help.
    costs : dict, str or matrix, optional
        What the CostSensitive remedy reweights by, as for :class:`CostSensitiveClassifier`.
    positive : label, optional
        The class to help. The default is that of :func:`evaluate`.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    classes_ : ndarray
        The labels that occur in ``y``, sorted.

    Examples
    --------
    >>> import wekabridge as wb
    >>> model = wb.Remedy("CostSensitive", costs={"bad": 5})
    >>> wb.evaluate(model, "credit-g", costs={"bad": 5}).total_cost
    658.0
    """

    _has_costs = True
    _member: ClassVar[dict[str, SchemeKind]] = {"estimator": "classifier"}

    _class_parameter: ClassVar[str | None] = "positive"

    def __init__(
        self,
        name: str = "SMOTE",
        estimator: ModelLike = "J48",
        *,
        costs: CostsLike | None = None,
        positive: Label | None = None,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.name = name
        self.estimator = estimator
        self.costs = costs
        self.positive = positive
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        name = remedy_named(self.name)
        if self.costs is not None:
            sensible_costs(self.costs, rows)
        recipe = remedy_recipe(name, self._base, self.costs)
        with naming_remedy(name):
            return recipe(replace(rows, positive=rows.class_to_help(self.positive)))

    def _base(self, rows: TrainingRows) -> Scheme:
        """A written CostSensitiveClassifier that has no costs gets the remedy's."""
        if isinstance(self.estimator, str) and self.costs is not None:
            written = WrittenScheme(parse(self.estimator, "classifier"), self.costs)
            return checked_against(written(rows), rows)
        return self._members("estimator")[0]._scheme(rows)
