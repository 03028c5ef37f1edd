"""Weka's ways of combining classifiers, recomputed in NumPy from the fitted members' scores."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from wekabridge._arrays import Floats
from wekabridge.data import Dataset
from wekabridge.jvm import Model, Scheme, parse
from wekabridge.schemes import TrainingRows, WrittenScheme, cost_sensitive, train_model, voting

VOTE_RULES = ("AVG", "PROD", "MIN", "MAX", "MAJ")


def _normalised(scores: Floats) -> Floats:
    totals = scores.sum(axis=1, keepdims=True)
    return np.asarray(scores / np.where(totals > 0, totals, 1))


def vote(members: Sequence[Floats], rule: str) -> Floats:
    stacked = np.array(members)
    voted = stacked.any(axis=2, keepdims=True)  # a member may leave a row unclassified
    if rule == "MAJ":
        votes = ((stacked == stacked.max(axis=2, keepdims=True)) & voted).sum(axis=0)
        tied = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1
        winners = np.where(tied, vote(members, "AVG").argmax(axis=1), votes.argmax(axis=1))
        return np.asarray(np.eye(stacked.shape[2])[winners] * voted.any(axis=0))
    if rule == "PROD":
        return _normalised(np.where(voted, stacked, 1).prod(axis=0) * voted.any(axis=0))
    combine: np.ufunc = {"AVG": np.add, "MIN": np.minimum, "MAX": np.maximum}[rule]
    return _normalised(combine.reduce(stacked))


def least_cost(scores: Floats, costs: Floats) -> Floats:
    # Summed class by class, as Weka does: a matrix product may round a tie the other way.
    expected = np.cumsum(scores[:, :, None] * costs, axis=1)[:, -1]
    return np.asarray(np.eye(len(costs))[expected.argmin(axis=1)])


def boosting_vote(members: Sequence[Floats], weights: Floats) -> Floats:
    if len(members) == 1:
        return members[0]
    one_hot = np.eye(members[0].shape[1])
    votes = np.sum(
        [w * one_hot[m.argmax(axis=1)] for m, w in zip(members, weights, strict=True)], axis=0
    )
    return _normalised(np.exp(votes - votes.max(axis=1, keepdims=True)))


def recomputed(
    training: Dataset, test: Dataset, costs: Floats
) -> Iterator[tuple[str, Floats, Floats]]:
    """For each combination: its name, Weka's scores, and ours from the same fitted members."""
    tree, bayes, stump = (
        parse(name, "classifier") for name in ("J48", "NaiveBayes", "DecisionStump")
    )

    def fitted(scheme: Scheme) -> Model:
        return train_model(WrittenScheme(scheme), TrainingRows(training))

    def members(model: Model) -> list[Floats]:
        return [member.scores(test) for member in model.members()]

    for rule in VOTE_RULES:
        model = fitted(voting([tree, bayes, stump], rule))
        yield f"Vote -R {rule}", model.scores(test), vote(members(model), rule)
    model = fitted(cost_sensitive(bayes, costs, TrainingRows(training)).with_option("M", True))
    yield "CostSensitiveClassifier -M", model.scores(test), least_cost(members(model)[0], costs)
    model = fitted(parse("AdaBoostM1", "classifier"))
    yield "AdaBoostM1", model.scores(test), boosting_vote(members(model), model.boosting_weights())
