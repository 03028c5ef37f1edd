"""The options that say which model to train, and how it decides."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wekabridge._errors import InputError
from wekabridge.cli._idle import typed_options, warn_of_idle

if TYPE_CHECKING:
    from wekabridge.data import Dataset
    from wekabridge.jvm import Model

#: A remedy helps the class that it helped in the ten folds of compare.
_FEWEST_POSITIVES = 10


@dataclass
class Modelling:
    scheme: str
    remedy: str | None
    base: str
    threshold: str | None = None
    calibrate: bool = False

    def __post_init__(self) -> None:
        if self.remedy is not None and "scheme" in typed_options():
            raise InputError(
                "Give either --scheme or --remedy. A remedy's classifier is its --base."
            )
        if self.remedy is None:
            warn_of_idle(["base"], "it is the classifier under --remedy")

    @property
    def classifier(self) -> str:
        return self.scheme if self.remedy is None else self.base

    @property
    def has_rule(self) -> bool:
        return self.threshold is not None or self.calibrate

    def aim(self, costs: str | None) -> dict[str, Any]:
        """The threshold, costs and metric of a ThresholdClassifier."""
        from wekabridge.metrics import find_metric

        aim: dict[str, Any] = dict.fromkeys(("threshold", "costs", "metric"))
        if self.threshold is None:
            return aim
        with suppress(ValueError):
            return aim | {"threshold": float(self.threshold.replace(",", "."))}
        if self.threshold.casefold() in ("cost", "costs"):
            if costs is None:
                raise InputError("--threshold costs needs --costs.")
            return aim | {"costs": costs}
        if find_metric(self.threshold) is None:
            raise InputError(
                "--threshold takes a probability such as 0.05, the word costs, or a metric such as "
                f"f1, not {self.threshold!r}."
            )
        return aim | {"metric": self.threshold}

    def model(self, costs: str | None, positive: str | None) -> Any:
        """As ``evaluate`` takes it. A plain scheme stays text, which needs no scikit-learn."""
        import wekabridge as wb

        model = (
            self.scheme
            if self.remedy is None
            else wb.Remedy(self.remedy, self.base, costs=costs, positive=positive)
        )
        if not self.has_rule:
            return model
        return wb.ThresholdClassifier(
            model, **self.aim(costs), positive=positive, calibrate=self.calibrate
        )

    def trained(self, data: Dataset, costs: str | None, positive: Any) -> Model:
        from wekabridge.decisions import train_to_decide
        from wekabridge.evaluation import positive_index
        from wekabridge.jvm import parse
        from wekabridge.schemes import (
            Problem,
            Recipe,
            TrainingRows,
            WrittenScheme,
            aim_of,
            naming_remedy,
            remedy_named,
            remedy_recipe,
        )

        index, aim = positive_index(data, positive, _FEWEST_POSITIVES), None
        recipe: Recipe = WrittenScheme(parse(self.classifier, "classifier"), costs)
        if self.remedy is not None:
            recipe = remedy_recipe(remedy_named(self.remedy), Problem(recipe, index, costs))
        if self.has_rule:
            aim = aim_of(
                TrainingRows(data),
                **self.aim(costs),
                positive=data.classes[index],
                calibrate=self.calibrate,
            )
        with naming_remedy(self.remedy):
            return train_to_decide(recipe, data, aim)


def model_text(model: Model) -> str:
    rule = "" if model.rule is None else f"\n{model.rule.describe(model.header.classes)}\n"
    return model.text() + rule
