"""A scheme that seldom predicts the class is not judged by only the folds in which it did."""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import f1_score

import wekabridge as wb


class Reads(ClassifierMixin, BaseEstimator):
    """It answers with one of the columns."""

    def __init__(self, column=0):
        self.column = column

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def predict_proba(self, X):
        return np.eye(2)[np.asarray(X)[:, self.column].astype(int)]


def test_the_table_for_print_and_the_verdict_follow_the_pooled_values(tmp_path):
    fold, place = np.divmod(np.arange(200), 20)
    y = (place < 4).astype(int)
    X = pd.DataFrame({"steady": place < 6, "shy": y * (fold < 3)}).astype(float)
    models = {"steady": Reads(0), "shy": Reads(1)}
    data = wb.Dataset.from_arrays(X, np.array(["no", "yes"])[y])
    result = wb.compare(data, models, folds=fold, metric="f1", as_is=True)
    result.save_table(tmp_path / "t.md")
    lines = (tmp_path / "t.md").read_text(encoding="utf-8").splitlines()
    header, _, steady, shy = (line.split("|")[5].strip() for line in lines if line.startswith("|"))
    assert header.endswith("*")
    assert steady == f"**{f1_score(y, X.steady):.3f}**"
    assert shy == f"{f1_score(y, X.shy):.3f}"
    assert result.significance().verdict.tolist() == ["baseline", "untested"]
