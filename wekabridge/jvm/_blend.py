"""How our Stack combines the scores of its members. The arithmetic is that of the plugin."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jpype

from wekabridge._arrays import Floats
from wekabridge.jvm._calls import calls_java
from wekabridge.jvm._catalogue import OUR_CLASSIFIERS
from wekabridge.jvm._runtime import java
from wekabridge.jvm._transfer import doubles, from_java, ints
from wekabridge.metrics import Predictions, scorable


class Blend:
    @calls_java
    def __init__(self, held_out: Sequence[Predictions]) -> None:
        """From each member's predictions for the same rows, which it was not trained on."""
        members = [scorable(each) for each in held_out]
        rows, scores = members[0], _by_member([each.scores for each in members])
        self._blend = java(OUR_CLASSIFIERS + "Blend").fit(
            scores, ints(rows.actual), doubles(rows.weights), len(rows.classes)
        )
        self.weights: Floats = from_java(self._blend.weights())
        #: The value of the Stack's option -blend.
        self.text = str(self._blend.toString())

    @calls_java
    def __call__(self, scores: Sequence[Floats]) -> Floats:
        """The probabilities, from each member's scores."""
        combined: Floats = from_java(self._blend.combine(_by_member(scores)))
        return combined.reshape(scores[0].shape)


def _by_member(scores: Sequence[Floats]) -> Any:
    return jpype.JDouble[:, :]([doubles(each) for each in scores])
