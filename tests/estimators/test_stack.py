"""The Stack as a scheme of its own."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit

import wekabridge as wb
from support import blobs, lenient
from wekabridge.jvm import Blend

pytestmark = lenient


def weights_in(text):
    return [float(found) for found in re.findall(r"with a weight of ([\d.]+),", text)]


@pytest.mark.parametrize("seed", range(6))
def test_the_blend_is_the_penalised_logistic_regression_that_scipy_finds(seed):
    random = np.random.default_rng(seed)
    size = random.choice([30, 400])
    y, weights = np.arange(size) < size // 6, random.choice([1.0, 3.0], size)
    scores = expit(np.outer(y, [2, 0.7, -1.5]) + random.normal(-1, 1, (size, 3)))
    odds = np.log((scores + 1 / size) / (1 - scores + 1 / size))
    targets = np.where(y, (y.sum() + 1) / (y.sum() + 2), 1 / ((~y).sum() + 2))

    def loss(point):
        fitted = odds @ point[:3] + point[3]
        log_loss = weights / weights.mean() @ (np.logaddexp(0, fitted) - targets * fitted)
        return log_loss + 1.5 * ((point[:3] - 1 / 3) ** 2).sum()

    best = minimize(loss, np.ones(4), bounds=[(0.001, None)] * 3 + [(None, None)], tol=1e-13).x
    members = [wb.Predictions.from_arrays(y, own, weights=weights) for own in scores.T]
    blend = Blend(members)
    assert blend.weights == pytest.approx(best[:3], abs=1e-3)
    combined = blend([member.scores for member in members])[:, members[0].classes.index(True)]
    assert combined == pytest.approx(expit(odds @ best[:3] + best[3]), abs=1e-3)


def test_it_prefers_the_member_that_knows_and_is_saved_whole(tmp_path):
    X, y = blobs((90, 40, 30))
    blind = 'FilteredClassifier -F \\"Remove -R 1-3\\" -W NaiveBayes'
    model = wb.WekaClassifier(f'Stack -B NaiveBayes -B "{blind}"').fit(X, y)
    assert weights_in(model.describe())[0] > 0.7
    model.save(tmp_path / "stack.wbm")
    assert (wb.load_model(tmp_path / "stack.wbm").predict_proba(X) == model.predict_proba(X)).all()


def test_a_class_without_rows_is_never_named():
    X, y = blobs((40, 15))
    data = wb.load(pd.DataFrame(X).assign(y=pd.Categorical(y, ["c0", "none", "c1"])), target="y")
    assert not wb.evaluate("Stack", data, split=70).predictions.scores[:, 1].any()


def test_a_member_that_only_recognises_the_group_gets_no_weight_where_groups_are_given():
    random = np.random.default_rng(0)
    group = np.repeat(np.arange(60), 5)
    X = random.normal(size=(60, 3))[group] + random.normal(0, 0.01, (300, 3))
    data = wb.Dataset.from_arrays(X, (random.random(60) < 0.4)[group])
    result = wb.evaluate("Stack -B IBk", data, folds=3, groups=group)
    assert result.predictions.scores.max() < 0.9
    assert weights_in(wb.WekaClassifier("Stack -B IBk").fit(data.X, data.y).describe())[0] > 0.8


@pytest.mark.parametrize("options", ["-X 1", "-blend 1/0,0", "-blend 1,1/0,0/0.1 -B J48"])
def test_options_that_cannot_work_are_named(options):
    with pytest.raises(wb.InputError, match=options.split()[0]):
        wb.WekaClassifier(f"Stack {options}").fit(*blobs())
