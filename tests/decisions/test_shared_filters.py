"""The filters of dates and labels are fitted once a fold, and each member predicts as in Weka."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from support import weka_cross_validation, weka_scores
from wekabridge.decisions._candidates import stack_members
from wekabridge.evaluation import SharedTables, Task, WekaLearner, run_task
from wekabridge.jvm import ThreadPool
from wekabridge.splits import DesignRequest


def visits(seed, columns, classes):
    random, size = np.random.default_rng(seed), 150
    shops = random.integers(25, size=size)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(400, size=size), "D")
    table = pd.DataFrame(
        {
            "amount": random.normal(size=size),
            "day": days,
            "shop": pd.Categorical([f"s{shop}" for shop in shops]),
        }
    ).mask(random.random((size, 3)) < 0.05)
    labels = (shops + (random.random(size) < 0.2)) % classes
    return wb.load(table[columns].assign(outcome=[f"c{label}" for label in labels]), as_is=True)


@pytest.mark.parametrize(
    ("columns", "classes", "is_weighted"),
    [
        (["amount", "day"], 2, False),
        (["amount", "shop"], 3, True),
        (["amount", "day", "shop"], 2, False),
        (["amount", "day", "shop"], 2, True),
    ],
)
def test_members_share_the_filters_of_a_fold(columns, classes, is_weighted):
    data = visits(len(columns), columns, classes)
    if is_weighted:
        data = replace(data, weights=np.random.default_rng(0).uniform(0.5, 2, len(data)))
    tables = SharedTables(Task.of(data, DesignRequest(3), as_is=True))
    for recipe in stack_members(data).values():
        with ThreadPool(2) as pool:
            run = run_task(WekaLearner(recipe), tables, pool)
        expected = weka_scores(weka_cross_validation(run.schemes[0], data, 3))
        assert np.array_equal(run.predictions.scores, expected)
    assert (tables.in_java().trained, tables.in_java().filtered) == (9, 3)
