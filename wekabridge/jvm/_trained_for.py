"""What a model remembers of its task, besides its columns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from wekabridge.metrics import Costs, costs_as_json, costs_from_json


@dataclass(frozen=True)
class TrainedFor:
    #: The index of the positive class.
    positive: int
    costs: Costs | None = None
    #: The columns that gave the rows' groups or times, and so were not learned from.
    groups: str | None = None
    time: str | None = None
    #: The name of the metric that it was chosen or tuned for.
    metric: str | None = None

    def as_json(self) -> dict[str, Any]:
        return {
            "positive": self.positive,
            "costs": costs_as_json(self.costs),
            "groups": self.groups,
            "time": self.time,
            "metric": self.metric,
        }

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> TrainedFor:
        costs = costs_from_json(values["costs"])
        return cls(
            values["positive"], costs, values["groups"], values["time"], values.get("metric")
        )
