"""Running the candidates through every contest, one after another, within a budget."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from wekabridge._errors import WekaBridgeError
from wekabridge.data import mentioning_infinities
from wekabridge.decisions._candidates import NO_MODEL
from wekabridge.decisions._contest import Contest
from wekabridge.evaluation import Progress, ProgressItem, WekaLearner
from wekabridge.jvm import ThreadPool
from wekabridge.schemes import Recipe

#: After how many inner folds a candidate may be dropped.
_STAGES = (1, 2, None)
#: The time kept for the winners' training, as a multiple of as many inner fits.
_RESERVE = 2


@dataclass
class Race:
    """All contests try the same candidates, so that the outer folds judge the final choosing."""

    contests: Sequence[Contest]
    recipes: Mapping[str, Recipe]
    threads: int
    #: By time.monotonic.
    deadline: float

    def run(self, show: bool | None) -> dict[str, str]:
        """Return why each candidate that did not take part did not."""
        count, folds = len(self.contests), sum(len(contest.splits) for contest in self.contests)
        items = [ProgressItem(name, "", folds, 1, order) for order, name in enumerate(self.recipes)]
        absent, self._reserve, self._has_a_model = {}, 0.0, False
        with Progress(items, self.threads, show) as progress:
            for item in items:
                try:
                    self._run_candidate(item)
                except TimeoutError:
                    absent[item.scheme] = "left out for lack of time"
                except WekaBridgeError as error:
                    if item.scheme == NO_MODEL:
                        raise
                    absent[item.scheme] = f"failed: {error}"
                for contest in self.contests if item.scheme in absent else ():
                    contest.withdraw(item.scheme)
                kept = sum(item.scheme in contest.finished for contest in self.contests)
                progress.finish(
                    item, absent.get(item.scheme, f"ran to the end in {kept} of {count} choosings")
                )
        return absent

    def _run_candidate(self, item: ProgressItem) -> None:
        name, reserve = item.scheme, self._reserve
        # Threads of its own, as a scheme that is cancelled may not stop at once.
        with ThreadPool(self.threads) as pool:
            for up_to in _STAGES:
                watched = pool.watched_by(
                    item, self.deadline - reserve if self._has_a_model else math.inf
                )
                for tables in dict.fromkeys(contest.tables for contest in self.contests):
                    self._run_stage(
                        name, [c for c in self.contests if c.tables is tables], up_to, watched
                    )
                for contest in self.contests:
                    contest.judge(name)
                turns = math.ceil(len(self.contests) / self.threads) + 1
                reserve = max(self._reserve, _RESERVE * turns * float(np.median(item.seconds)))
        self._has_a_model |= name != NO_MODEL
        if any(name in contest.finished for contest in self.contests):
            self._reserve = reserve

    def _run_stage(
        self, name: str, contests: list[Contest], up_to: int | None, pool: ThreadPool
    ) -> None:
        due = [(contest, split) for contest in contests for split in contest.waiting(name, up_to)]
        if not due:
            return
        splits = [split for _, split in due]
        with mentioning_infinities(contests[0].tables.task.data):
            run = WekaLearner(self.recipes[name]).run(contests[0].tables, splits, pool)
        ends = np.cumsum([len(split.test) for split in splits])[:-1]
        for (contest, _), own in zip(due, np.split(run.predictions.scores, ends), strict=True):
            contest.scores[name].append(own)
