"""How long a job will take, from the folds that it has finished."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(eq=False)
class Task:
    """One scheme's folds on one data set. It is the watcher of those folds."""

    scheme: str
    dataset: str
    folds: int
    #: The size of the data times the scheme's effort: all that is known before a fold has run.
    weight: float
    #: Tasks take their turns in this order, so that they finish one after another.
    order: int
    #: Whether its first fold goes ahead of all others, so that its scheme's pace is known early.
    scouts: bool = True
    seconds: list[float] = field(default_factory=list)
    is_finished: bool = False

    def rank(self, fold: int) -> int:
        return 0 if self.scouts and fold == 0 else 1 + self.order

    def fold_done(self, seconds: float) -> None:
        self.seconds.append(seconds)

    @property
    def folds_done(self) -> int:
        return self.folds if self.is_finished else min(self.folds, len(self.seconds))


def seconds_left(tasks: Sequence[Task], elapsed: float, threads: int) -> float | None:
    """A task goes at the pace of its own folds, or else its scheme's, or else the whole job's."""
    timed = [(task, task.seconds[:]) for task in tasks if task.seconds]
    if all(task.is_finished for task in tasks):
        return 0.0
    if not timed:
        return None
    seconds: dict[tuple[str, ...], float] = defaultdict(float)
    weights: dict[tuple[str, ...], float] = defaultdict(float)
    for task, own in timed:
        for key in _likenesses(task):
            seconds[key] += sum(own)
            weights[key] += task.weight * len(own)

    def per_fold(task: Task) -> float:
        key = next(key for key in _likenesses(task) if key in weights)
        return task.weight * seconds[key] / weights[key]

    left = [(task.folds - task.folds_done, per_fold(task)) for task in tasks]
    longest = max((each for folds, each in left if folds), default=0.0)
    # Time goes by outside the folds too. The folds under way have had their share of it.
    pace = max(1 / threads, elapsed / (seconds[()] + threads * longest or 1))
    # At the very end, there are fewer folds than threads.
    return max(pace * sum(folds * each for folds, each in left), 0.75 * longest)


def _likenesses(task: Task) -> list[tuple[str, ...]]:
    return [(task.scheme, task.dataset), (task.scheme,), ()]
