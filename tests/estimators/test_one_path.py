"""However a Weka model is described and trained, it is the same model."""

import dataclasses
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, Phase, given, settings, strategies as st
from sklearn.pipeline import make_pipeline

import wekabridge as wb
from support import blobs, imbalanced_pipeline, weka_cross_validation, weka_scores
from wekabridge.evaluation._learners import WekaLearner
from wekabridge.jvm._scheme import parse
from wekabridge.schemes._remedies import remedy_recipe
from wekabridge.schemes._written import WrittenScheme

pytestmark = pytest.mark.filterwarnings("ignore:Rows of weight 0", "ignore:Some rows are left out")


class Plain(wb.WekaClassifier):
    pass


class OwnPredict(wb.WekaClassifier):
    def predict(self, X):
        return super().predict(X)


class OwnFit(wb.WekaClassifier):
    def fit(self, X, y, sample_weight=None):
        return super().fit(X, y, sample_weight)


def descriptions(scheme):
    baseline = remedy_recipe("Baseline", WrittenScheme(parse(scheme, "classifier")))
    return [
        *(kind(scheme) for kind in (wb.WekaClassifier, Plain, OwnPredict, OwnFit)),
        make_pipeline(wb.WekaClassifier(scheme)),
        imbalanced_pipeline("passthrough", OwnPredict(scheme)),
        WekaLearner(baseline),
    ]


def table(seed, *, empty=False, unlabelled=False, weighted=False, text=False, size=36):
    random = np.random.default_rng(seed)
    y = random.permutation(np.resize(["z", "a", "z", "m"], size)).astype(object)
    words = {"z": ["red", "tall"], "a": ["tall", "wet"], "m": ["wet", "old"]}
    notes = [" ".join(random.choice([*words[label], "the"], 3)) for label in y]
    frame = pd.DataFrame(
        {
            "first": pd.array(notes, dtype="string") if text else random.integers(0, 3, size) * 1.0,
            "number": random.normal(y == "z").round(1),
            "shade": pd.Categorical(random.choice(["q", "p"], size), ["q", "never", "p"]),
        }
    )
    if unlabelled:
        y[:4] = None
    frame["class"] = pd.Categorical(y, ["z", *["empty"] * empty, "m", "a"])
    weights = random.permutation(np.resize([0, 1, 2.5], size)) if weighted else None
    return wb.Dataset.from_frame(frame, weights=weights)


def within_ranges(test, training):
    """In Weka's test, a row outside them would change IBk's answers for the rows after it."""
    learned = training.values[(training.weights > 0) & training.y.notna()]
    is_numeric = [attribute.kind == "numeric" for attribute in test.attributes]
    clipped = test.values.clip(learned.min(axis=0), learned.max(axis=0))
    return dataclasses.replace(test, values=np.where(is_numeric, clipped, test.values))


def assert_same(result, expected):
    np.testing.assert_array_equal(result.predictions.scores, expected.predictions.scores)
    np.testing.assert_array_equal(result.predictions.predicted, expected.predictions.predicted)


def assert_fit_and_train_equal_a_fold(cli, scheme, data, test):
    fold = wb.evaluate(scheme, data, test=test).predictions
    decisions = [data.classes[code] for code in fold.predicted]
    data.save("train.arff")
    test.save("test.arff")
    cli("train", "train.arff", "--scheme", scheme, "--out", "m.wbm")
    printed = pd.read_csv(io.StringIO(cli("predict", "m.wbm", "test.arff").out))
    assert printed.predicted.tolist() == decisions
    np.testing.assert_allclose(printed.filter(like="p_"), fold.scores, rtol=0, atol=1e-12)
    for model in (
        wb.WekaClassifier(scheme).fit(data.X, data.y, data.weights),
        wb.load_model("m.wbm"),
    ):
        assert model.predict(test.X).tolist() == decisions
        shown = fold.scores[:, [data.classes.index(label) for label in model.classes_]]
        totals = shown.sum(axis=1, keepdims=True)
        np.testing.assert_allclose(model.predict_proba(test.X), shown / np.where(totals, totals, 1))
    return decisions


@pytest.mark.parametrize(
    "scheme",
    [
        "IBk -K 2",
        "NaiveBayes",
        "RandomForest -I 3",
        'FilteredClassifier -F "Remove -R 1" -W NaiveBayes',
        'FilteredClassifier -F "Remove -R 2" -W NaiveBayes',
        'FilteredClassifier -F "weka.filters.unsupervised.attribute.Discretize -B 3" -W NaiveBayes',
    ],
)
@settings(
    max_examples=3,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(st.integers(0, 999), st.sets(st.sampled_from(["empty", "unlabelled", "weighted", "text"])))
def test_every_description_and_path_gives_the_same_model(cli, scheme, seed, lacking):
    traits = {name: name not in lacking for name in ("empty", "unlabelled", "weighted", "text")}
    data = table(seed, **traits)
    expected = wb.evaluate(scheme, data, 2)
    for model in descriptions(scheme):
        assert_same(wb.evaluate(model, data, 2), expected)
    test = within_ranges(table(seed + 1, **traits), data)
    assert_fit_and_train_equal_a_fold(cli, scheme, data, test)


def test_a_subclass_breaks_ties_as_weka_does():
    data = table(0)
    expected = weka_scores(weka_cross_validation("weka.classifiers.lazy.IBk -K 2", data, 3))
    for kind in Plain, OwnPredict:
        found = wb.evaluate(kind("IBk -K 2"), data, 3).predictions
        np.testing.assert_array_equal(found.scores, expected)
        np.testing.assert_array_equal(found.predicted, np.argmax(expected, axis=1))


def test_a_subclass_keeps_its_own_decisions_and_scores():
    class Contrary(wb.WekaClassifier):
        def predict(self, X):
            return np.full(len(X), "m")

    class Certain(wb.WekaClassifier):
        def predict_proba(self, X):
            return np.tile(self.classes_ == "m", (len(X), 1)) * 1.0

    for model in Contrary(), Certain():
        assert wb.evaluate(model, table(0), 2).per_class.recall.tolist() == [0, 1, 0]


def test_plain_strings_keep_their_declared_labels_in_a_subclass():
    frame = table(0).to_frame().assign(shade=["rare", *["p", "q"] * 17, "p"])
    data = wb.Dataset.from_frame(frame)
    assert_same(wb.evaluate(OwnPredict("NaiveBayes"), data, 2), wb.evaluate("NaiveBayes", data, 2))


def test_rows_of_weight_zero_are_left_out_behind_another_step():
    data, test = table(0, weighted=True, empty=True), table(1, empty=True)
    kept = data.weights > 0
    without = wb.Dataset.from_arrays(data.X[kept], data.y[kept], weights=data.weights[kept])
    model = make_pipeline(wb.WekaFilter("AllFilter"), wb.WekaClassifier("IBk"))
    np.testing.assert_array_equal(
        wb.evaluate(model, data, test=test).predictions.predicted,
        wb.evaluate("IBk", without, test=test).predictions.predicted,
    )


def test_a_class_without_rows_wins_everywhere_if_it_wins_in_weka(cli):
    y = pd.Categorical(["z", "a"] * 4, ["z", "empty", "a"])
    data = wb.Dataset.from_arrays(pd.DataFrame({"x": np.arange(8.0)}), y)
    scheme = 'CostSensitiveClassifier -M -cost-matrix "[0 1 9; 1 0 1; 9 1 0]" -W ZeroR'
    assert assert_fit_and_train_equal_a_fold(cli, scheme, data, data) == ["empty"] * 8
    on_codes = wb.WekaClassifier(scheme, classes=data.classes).fit(data.X, [2, 0] * 4)
    assert on_codes.predict(data.X).tolist() == [1] * 8


def test_a_scheme_that_cannot_read_text_gets_words_in_evaluate_and_compare():
    written = 'FilteredClassifier -F "StringToWordVector -L -W 500" -W NaiveBayes'
    data = table(0, text=True)
    expected = wb.evaluate(written, data, 3)
    assert_same(wb.evaluate("NaiveBayes", data, 3), expected)
    compared = wb.compare(data, {"bayes": "NaiveBayes"}, folds=3)
    assert compared.table.accuracy.item() == expected.accuracy


def test_a_text_column_that_the_scheme_removes_is_not_learned_from():
    data = table(0, text=True)
    without = wb.Dataset.from_frame(data.to_frame().drop(columns="first"))
    removing = 'FilteredClassifier -F "Remove -R 1" -W NaiveBayes'
    assert_same(wb.evaluate(removing, data, 3), wb.evaluate("NaiveBayes", without, 3))


def test_scaled_weights_are_scaled_in_a_fold_too():
    X, y = blobs()
    tiny = wb.Dataset.from_arrays(X, y, weights=np.full(len(y), 2.0**-10))
    found = wb.evaluate(wb.WekaClassifier(scale_weights=True), tiny, 3)
    expected = wb.evaluate("J48", wb.Dataset.from_arrays(X, y), 3)
    np.testing.assert_allclose(found.predictions.scores, expected.predictions.scores)
