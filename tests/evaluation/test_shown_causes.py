"""No advice is given, and no cause is named, that has not been shown."""

import numpy as np
import pandas as pd

import wekabridge as wb
from support import blobs, lenient

pytestmark = lenient


def test_sub_clusters_are_no_reason_to_prefer_trees():
    """One straight line parts both clusters from the other class."""
    random = np.random.default_rng(0)
    centres = np.repeat([[0, 0], [8, -8], [8, 8]], [200, 30, 30], axis=0)
    data = wb.Dataset.from_arrays(centres + random.normal(size=(260, 2)), centres[:, 0] > 0)
    advice = " ".join(wb.profile(data).advice)
    assert wb.evaluate("Logistic", data, folds=3).accuracy > 0.99
    assert "2 sub-clusters" in advice
    assert "Prefer" not in advice


def test_resampling_is_blamed_for_the_mean_score_only_where_there_was_some():
    random = np.random.default_rng(0)
    x, day = random.normal(size=900), np.arange(900)
    is_ill = x + random.normal(size=900) > np.where(day < 600, 2, 0.3)
    frame = pd.DataFrame({"x": x, "y": np.where(is_ill, "ill", "well")})
    model = wb.ThresholdClassifier("Logistic", calibrate=True)
    drifted = " ".join(wb.evaluate(model, frame, time=day, split=66).notes)
    assert "mean score" in drifted
    assert "resampl" not in drifted
    data = wb.Dataset.from_arrays(*blobs((400, 40), columns=1))
    assert "resampl" in " ".join(wb.evaluate("UnderBagging", data, folds=3).notes)
