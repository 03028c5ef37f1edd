"""What scikit-learn's own models are given in a fold: columns, weights and groups."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import IsolationForest
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import wekabridge as wb
from support import blobs, imbalanced_pipeline, imblearn
from wekabridge.comparison._keys import run_key
from wekabridge.data._dataset import class_codes
from wekabridge.data._one_hot import one_hot
from wekabridge.evaluation import SklearnLearner, Task
from wekabridge.evaluation._learners import SharedTables
from wekabridge.jvm._calls import ThreadPool
from wekabridge.jvm._folds import Split
from wekabridge.splits import DesignRequest

pytestmark = pytest.mark.filterwarnings("ignore:.*gives no probabilities")


def thirds(data):
    rows = np.arange(len(data))
    return [Split(rows[rows % 3 != fold], rows[rows % 3 == fold]) for fold in range(3)]


def run(model, data, encoding="auto", groups=None):
    task = Task.of(data, DesignRequest(), is_tested=False)
    task = replace(task, encoding=encoding, design=replace(task.design, groups=groups))
    with ThreadPool(1) as pool:
        found = SklearnLearner(model).run(SharedTables(task), thirds(data), pool)
    answers = {"scores": found.predictions.scores, "predicted": found.predictions.predicted}
    return SimpleNamespace(**vars(found), **answers)


def assert_as_in_scikit_learn(found, model, X, data, **params):
    splits = thirds(data)
    expected = cross_val_predict(
        model, X, class_codes(data), cv=splits, method="predict_proba", params=params
    )
    rows = np.concatenate([split.test for split in splits])
    np.testing.assert_allclose(found.scores, expected[rows], atol=1e-9)


def on_categories(**settings):
    selector = make_column_selector(dtype_include="category")
    encoder = make_column_transformer((OneHotEncoder(**settings), selector))
    return [encoder, LogisticRegression()]


def test_a_model_that_runs_on_the_declared_columns_gets_them(credit):
    model = imbalanced_pipeline(
        imblearn("under_sampling").RandomUnderSampler(random_state=1),
        *on_categories(handle_unknown="ignore"),
    )
    found = wb.evaluate(model, credit, 3).predictions
    expected = cross_val_predict(model, credit.X, credit.y, cv=wb.WekaKFold(3))
    assert [credit.classes[code] for code in found.predicted] == expected[found.rows].tolist()
    assert run(model, credit).encoding == "declared"


def test_any_other_encoding_is_recorded_and_can_be_chosen(credit):
    bayes = wb.WekaClassifier("NaiveBayes")
    idle = run(
        imbalanced_pipeline(imblearn("over_sampling").SMOTE(sampling_strategy={}), bayes), credit
    )
    needs_numbers = run(
        make_pipeline(StandardScaler(with_mean=False, with_std=False), bayes), credit
    )
    encoded, declared = run(bayes, credit, encoding="one-hot"), run(bayes, credit)
    assert (needs_numbers.encoding, encoded.encoding, declared.encoding) == (
        "one-hot",
        "one-hot",
        "declared",
    )
    np.testing.assert_array_equal(needs_numbers.scores, encoded.scores)
    assert not np.allclose(encoded.scores, declared.scores)
    np.testing.assert_array_equal(idle.scores, declared.scores)
    dummies = pd.get_dummies(credit.X, dtype=float)
    assert_as_in_scikit_learn(run(GaussianNB(), credit), GaussianNB(), dummies, credit)
    assert run(GaussianNB(), wb.load("iris"), encoding="one-hot").encoding == "declared"
    with pytest.raises(wb.InputError, match="cannot use this data"):
        run(GaussianNB(), credit, encoding="declared")
    with pytest.raises(wb.InputError, match="one-hot"):
        wb.evaluate(GaussianNB(), credit, encoding="onehot")


def test_all_folds_agree_when_only_some_cannot_use_the_columns():
    X, y = blobs()
    grade = pd.Categorical([None, *np.resize([1, 2, 3], len(y) - 1)])
    data = wb.Dataset.from_arrays(pd.DataFrame(X).assign(grade=grade), y)
    found = run(GaussianNB(), data)
    assert found.encoding == "one-hot"
    assert_as_in_scikit_learn(found, GaussianNB(), pd.get_dummies(data.X, dtype=float), data)


def test_the_choice_costs_at_most_one_fit(credit):
    fits = []

    class Counting(GaussianNB):
        def fit(self, X, y):
            fits.append(X.shape[1])
            return super().fit(X, y)

    run(Counting(), credit)
    run(Counting(), wb.load("iris"))
    assert fits == [20, 63, 63, 63, 4, 4, 4]


def test_an_unrelated_error_is_reported_as_itself(credit):
    with pytest.raises(wb.InputError, match="'tol' parameter") as caught:
        run(LogisticRegression(tol=-1), credit)
    assert "0/1" not in str(caught.value)
    rare = wb.Dataset.from_arrays(pd.DataFrame({"x": pd.Categorical(list("abbbbb"))}), [0, 1] * 3)
    with pytest.raises(wb.InputError, match="unknown categories"):
        run(make_pipeline(*on_categories()), rare)
    with pytest.raises(wb.InputError, match="imbalanced-learn's Pipeline"):
        run(make_pipeline(wb.SMOTE(), GaussianNB()), credit)
    with pytest.raises(wb.InputError, match="StringToWordVector"):
        run(GaussianNB(), wb.load("mail"))


def test_sparse_columns_can_be_selected_by_name():
    X, y = blobs()
    data = wb.Dataset.from_arrays(sparse.csr_array(X), y)
    model = make_pipeline(make_column_transformer(("passthrough", ["x1"])), LogisticRegression())
    assert_as_in_scikit_learn(run(model, data), model, data.X, data)


@pytest.mark.parametrize("counts", [(20, 20, 20), (20, 20, 20, 20)])
@pytest.mark.parametrize(
    "wrap", [lambda m: m, lambda m: GridSearchCV(make_pipeline(m), {"svc__C": [1]}, cv=2)]
)
def test_pairwise_margins_are_not_taken_for_classes(counts, wrap):
    data = wb.Dataset.from_arrays(*blobs(counts))
    pairwise = SVC(decision_function_shape="ovo")
    np.testing.assert_array_equal(run(wrap(pairwise), data).scores, run(SVC(), data).scores)


def test_pairwise_margins_that_cannot_be_changed_are_refused():
    iris = wb.load("iris")
    frozen = FrozenEstimator(SVC(decision_function_shape="ovo", random_state=1).fit(iris.X, iris.y))
    with pytest.raises(wb.InputError, match="one column for each class"):
        run(frozen, iris)


@pytest.mark.parametrize("scaler_asks", [None, False, True])
def test_weights_arrive_with_metadata_routing_on(scaler_asks):
    X, y = blobs()
    data = wb.Dataset.from_arrays(X, y, weights=np.resize([1, 9.0], len(y)))
    with sklearn.config_context(enable_metadata_routing=True):
        asking = make_pipeline(
            StandardScaler().set_fit_request(sample_weight=bool(scaler_asks)),
            LogisticRegression().set_fit_request(sample_weight=True),
        )
        silent = make_pipeline(StandardScaler(), LogisticRegression())
        if scaler_asks is None and silent.get_metadata_routing().consumes("fit", ["sample_weight"]):
            asking = silent  # from scikit-learn 1.10, steps ask for the weights by default
        found = run(silent if scaler_asks is None else asking, data)
        assert_as_in_scikit_learn(found, asking, data.X, data, sample_weight=data.weights)


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize("splitter", [GroupKFold, wb.WekaKFold])
@pytest.mark.parametrize(
    "build",
    [
        lambda cv: GridSearchCV(GaussianNB(), {}, cv=cv),
        lambda cv: make_pipeline(
            StandardScaler(with_mean=False, with_std=False), GridSearchCV(GaussianNB(), {}, cv=cv)
        ),
        lambda cv: GridSearchCV(CalibratedClassifierCV(GaussianNB(), cv=cv), {}, cv=cv),
    ],
)
def test_an_inner_cv_gets_the_groups_of_its_rows(build, splitter, routing):
    groups, matches = np.arange(120) // 4, []

    class Watching(splitter):
        def split(self, X, y=None, groups=None):
            matches.append(np.array_equal(np.asarray(X)[:, 0], groups))
            return super().split(X, y, groups)

    data = wb.Dataset.from_arrays(groups[:, None] * 1.0, np.resize([0, 1], 120))
    with sklearn.config_context(enable_metadata_routing=routing):
        run(build(Watching(2)), data, groups=groups)
    assert len(matches) >= 3
    assert all(matches)


def test_groups_are_not_guessed_behind_a_sampler():
    data = wb.Dataset.from_arrays(*blobs())
    model = imbalanced_pipeline(wb.SMOTE(), GridSearchCV(GaussianNB(), {}, cv=GroupKFold(2)))
    with pytest.raises(wb.InputError, match="groups are unknown"):
        run(model, data, groups=np.arange(len(data)) // 5)


def test_the_fingerprint_holds_only_what_decides_the_result(credit, monkeypatch):
    def key(model, data=credit, encoding="auto"):
        task = Task.of(data, DesignRequest(), encoding=encoding)
        return run_key(SklearnLearner(model), task, thirds(data))

    ours, iris = make_pipeline(StandardScaler(), wb.WekaClassifier()), wb.load("iris")
    before = key(ours)
    monkeypatch.setattr(wb, "__version__", "99")
    with sklearn.config_context(display="text"):
        assert key(ours) == before
    plain = key(GaussianNB())
    monkeypatch.setattr("wekabridge.evaluation._learners.describe_runtime", lambda: {"weka": "9"})
    assert key(ours) != before
    assert key(GaussianNB()) == plain
    assert key(GaussianNB()) != key(GaussianNB(), encoding="one-hot")
    assert key(GaussianNB(), iris) == key(GaussianNB(), iris, encoding="one-hot")
    assert key(GridSearchCV(GaussianNB(), {}, cv=GroupKFold())) is None


def test_a_one_class_model_gets_labels_as_numbers(screening):
    model = wb.PositiveOnlyClassifier().fit(screening.X, screening.y)
    numbers = one_hot(screening).X
    forest = IsolationForest(random_state=1).fit(numbers[screening.y == "positive"])
    np.testing.assert_array_equal(
        model.predict(screening.X) == "positive", forest.predict(numbers) > 0
    )
    mail = wb.load("mail")
    with pytest.raises(wb.InputError, match="StringToWordVector"):
        wb.PositiveOnlyClassifier().fit(mail.X, mail.y == "work")
