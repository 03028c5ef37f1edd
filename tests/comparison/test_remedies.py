"""Every remedy by name, remedies over several bases, and the user's own samplers and metrics."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

import wekabridge as wb
from support import FIXTURES, assert_close, blobs, imblearn, lenient
from wekabridge.schemes._remedies import REMEDIES


@pytest.fixture(scope="module")
def small():
    return wb.Dataset.from_arrays(*blobs((100, 24), columns=2))


@lenient
def test_each_remedy_is_the_same_model_in_every_command(cli, small):
    small.save("a.arff")
    small.save("b.arff")
    compared = wb.compare(small, remedies="all", test="b.arff")
    assert (compared.schemes, compared.ok) == (list(REMEDIES), True)
    listed = cli("schemes", "--json").json["remedies"]
    for name, row in REMEDIES.items():
        typed = name.lower().replace(" + ", "+")
        assert cli("train", "a.arff", "--remedy", typed, "--out=a.wbm").code == 0
        scores = wb.load_model("a.wbm").predict_proba(small.X)
        assert_close(scores, compared[name].predictions.scores, 0)
        assert (listed[name], cli("schemes", name).code) == (row.about, 0)
        run = cli("resample", "a.arff", "c.arff", "--remedy", typed, "--json")
        if row.filters is None:
            assert "does not resample a table" in run.err
        elif name != "OneSidedSelection":  # its count goes by a seed, which Weka draws in a model
            assert run.json["after"] == compared[name].fits.class_counts[0] != run.json["before"]
    swept = cli("sweep", "a.arff", "--remedy=RUSBoost", "--vary=I=1,3", "--folds=2", "--json").json
    chosen = cli("choose", "a.arff", "--remedy=ADASYN", "--base=OneR", "--folds=2", "--json").json
    assert (len({p["roc_auc"] for p in swept["points"]}), chosen["winner"]) == (2, "ADASYN")


def test_each_of_our_classes_has_option_help_and_a_citation(cli):
    for (
        name
    ) in "RUSBoost EasyEnsemble SMOTEBagging BorderlineSMOTE NearMiss OneSidedSelection".split():
        (found,) = cli("schemes", name, "--json").json
        assert re.search(r"See: .*\((19|20)\d\d\)", found["about"])
        assert all(option["description"] for option in found["options"]) and found["options"]  # noqa: PT018


def test_each_remedy_is_tested_against_its_own_base(small, tmp_path):
    data = [small, wb.Dataset.from_arrays(*blobs((90, 30), seed=1)), "iris"][:2]
    given = {"remedies": ["UnderBagging", "Baseline"], "folds": 3}
    both = wb.compare(data, base=["J48", "NaiveBayes"], store=tmp_path / "a.db", **given)
    alone = wb.compare(data, base="NaiveBayes", **given).significance("recall")
    for result in (both, wb.open_store(tmp_path / "a.db"), pickle.loads(pickle.dumps(both))):
        tests = result.significance("recall")
        assert_close(
            tests.t.xs("UnderBagging (NaiveBayes)", level=1), alone.t.xs("UnderBagging", level=1)
        )
        assert list(result.wins().index) == ["UnderBagging (J48)", "UnderBagging (NaiveBayes)"]
    means = both.per_fold.groupby("scheme").recall.mean()
    assert both.remedies_by_base("recall").loc["Baseline", "J48"] == pytest.approx(
        means["Baseline (J48)"]
    )
    assert both.ranks("recall", by="remedy").mean_ranks.to_dict() == {
        "UnderBagging": 1,
        "Baseline": 2,
    }
    assert both.ranks(by="base").mean_ranks.to_dict() == {"NaiveBayes": 1, "J48": 2}
    assert "by remedy and base" in str(both)


def test_schemes_are_named_on_the_command_line_beside_remedies(cli):
    flags = [
        "--scheme",
        "Small tree = J48 -M 30",
        "--remedy=baseline",
        "--base=OneR",
        "--base=ZeroR",
    ]
    run = cli("compare", "iris", *flags, "--folds=2", "--per-fold=a.csv", "--json")
    assert [row["scheme"] for row in run.json["table"]] == [
        "Baseline (OneR)",
        "Baseline (ZeroR)",
        "Small tree",
    ]
    assert pd.read_csv("a.csv")["size"].fillna(0).tolist()[2:] == [0, 0, 3, 3]


def test_a_python_sampler_runs_on_the_training_rows_only(small):
    sizes = []

    def doubled(X, y):
        sizes.append(len(y))
        return pd.concat([X, X[y == "c1"]]), pd.concat([y, y[y == "c1"]])

    sampler = imblearn("over_sampling").SMOTE(random_state=3)
    result = wb.compare(small, remedies=["Baseline", doubled, sampler], folds=2)
    assert (sizes, result["doubled"].fits.class_counts[0]) == ([62, 62], {"c0": 50, "c1": 24})
    pipeline = imblearn("pipeline").make_pipeline(sampler, wb.WekaClassifier("J48"))
    expected = wb.evaluate(pipeline, small, 2).predictions.scores
    assert_close(result[result.schemes[2]].predictions.scores, expected, 0)
    with pytest.raises(wb.InputError, match="Only Weka's own schemes can run inside Weka"):
        wb.AdaBoostM1(wb.FilteredClassifier("J48", [sampler])).fit(small.X, small.y)


def test_each_fold_records_its_training(small):
    train = next(wb.WekaKFold(2).split(small.X, small.y))[0]
    X, y = small.X.iloc[train], small.y.iloc[train]
    search = GridSearchCV(DecisionTreeClassifier(random_state=1), {"max_depth": [1, 2]}, cv=2)
    models = {
        "tree": "J48",
        "cut": 'FilteredClassifier -F "SpreadSubsample -M 2" -W J48',
        "bags": "UnderBagging -W DecisionStump",
        "tuned": 'CVParameterSelection -P "M 40 40 1" -X 2 -W J48',
        "search": search,
    }
    first = wb.compare(small, models, folds=2).fits.query("fold == 0").set_index("scheme")
    size = re.search(r"Size of the tree : \t(\d+)", wb.WekaClassifier("J48").fit(X, y).describe())[
        1
    ]
    assert first["size"][["tree", "search"]].tolist() == [
        int(size),
        search.fit(X, y).best_estimator_.tree_.node_count,
    ]
    assert [counts["c0"] for counts in first.class_counts] == [50, 24, 12, 50, 50]
    assert first.tuned.tolist()[2:] == [
        "",
        "-M 40 -C 0.25",
        f"max_depth={search.best_params_['max_depth']}",
    ]
    assert (first.seconds > 0).all()


def test_a_metric_can_be_a_function(small):
    missed = wb.metrics.make_metric(
        lambda y, p: np.sum((y == "c1") & (p == "c0")), "missed", higher_is_better=False
    )
    own = [metrics.f1_score, metrics.roc_auc_score, missed]
    result = wb.compare(small, ["ZeroR", "NaiveBayes"], folds=3, repeats=2, metrics=own)
    folds = pickle.loads(pickle.dumps(result)).per_fold
    assert_close(folds[["f1_score", "roc_auc_score"]], folds[["f1", "roc_auc"]].fillna(0))
    assert result.significance(missed).verdict.tolist() == ["baseline", "win"]
    assert result.table.missed.ZeroR == 24
    with pytest.raises(wb.InputError, match=r"metrics=\[jaccard_score\]"):
        result.significance(metrics.jaccard_score)


def test_a_store_of_format_3_opens():
    result = wb.open_store(FIXTURES / "store-3.sqlite")
    fresh = wb.compare(
        "screening",
        remedies=["Baseline"],
        base=["J48", "NaiveBayes"],
        folds=2,
        costs={"positive": "age", "negative": 1},
    )
    pd.testing.assert_frame_equal(result.cost_table, fresh.cost_table)
    pd.testing.assert_frame_equal(result.remedies_by_base(), fresh.remedies_by_base())
    assert result.fits.class_counts.tolist() == fresh.fits.class_counts.tolist()
