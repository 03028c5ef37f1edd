"""The options that say which model to train, and how it decides."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wekabridge._errors import InputError
from wekabridge.cli._idle import refuse_idle, typed_options

if TYPE_CHECKING:
    from wekabridge.jvm import Model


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
            refuse_idle(["base"], "it is the classifier under --remedy")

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
        """For ``evaluate`` and ``train``. A plain scheme stays text, and needs no scikit-learn."""
        import wekabridge as wb
        from wekabridge.jvm import parse
        from wekabridge.schemes import BASELINE, has_costs

        model: Any = self.classifier
        # Under a threshold, only a Remedy can hand the costs to a written scheme.
        takes_costs = self.has_rule and costs and has_costs(parse(model, "classifier"))
        if self.remedy is not None or takes_costs:
            model = wb.Remedy(self.remedy or BASELINE, model, costs=costs, positive=positive)
        if not self.has_rule:
            return model
        return wb.ThresholdClassifier(
            model, **self.aim(costs), positive=positive, calibrate=self.calibrate or None
        )


def learns_from_costs(classifier: str, remedy: str | None) -> bool:
    """Whether --costs change its training."""
    from wekabridge.jvm import parse
    from wekabridge.schemes import REMEDIES, lacks_costs, remedy_named

    uses_costs = remedy is not None and REMEDIES[remedy_named(remedy)].uses_costs
    return uses_costs or lacks_costs(parse(classifier, "classifier"))


def model_text(model: Model) -> str:
    rule = "" if model.rule is None else f"\n{model.rule.describe(model.header.classes)}\n"
    return model.text() + rule
