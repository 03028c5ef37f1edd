from math import exp, log

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from support import REFERENCE, assert_close, blobs, lenient, needs_reference
from wekabridge.jvm._runtime import java

NAMES = (
    "RUSBoost SMOTEBoost AdaC2 UnderBagging SMOTEBagging EasyEnsemble BalancedRandomForest".split()
)


def samples_of(model):
    """IBk keeps its training rows, so it shows what each member was given."""
    members = model._model.members()
    tables = (java("wekabridge.fast.Fields").get(m.java_object, "m_Train") for m in members)
    return [wb.Dataset.from_instances(table) for table in tables]


def test_adac2s_weights_equal_a_calculation_by_hand():
    """Two minority rows cost 1 and four majority rows 1/2. A stump must get x = 1 wrong."""
    X, y = np.c_[[0, 1, 2, 3, 4, 5.0]], list("nnnpnp")
    model = wb.AdaC2("DecisionStump", 2).fit(X, y)
    first, second = (
        member.scores(wb.Dataset.from_arrays(X, y)) for member in model._model.members()
    )
    assert first.argmax(axis=1).tolist() == [0, 0, 0, 1, 1, 1]  # wrong only on x = 4
    alpha = log((3 * 0.5 + 2 * 1) / 0.5) / 2
    weights = np.array([0.5, 0.5, 0.5, 1, 0.5, 1]) * np.exp([-alpha] * 4 + [alpha, -alpha])
    is_right = second.argmax(axis=1) == [0, 0, 0, 1, 0, 1]
    costly = weights * [0.5, 0.5, 0.5, 1, 0.5, 1]
    says = [alpha, log(costly[is_right].sum() / costly[~is_right].sum()) / 2]
    assert_close(model._model.boosting_weights(), says)
    votes = says[0] * np.eye(2)[first.argmax(axis=1)] + says[1] * np.eye(2)[second.argmax(axis=1)]
    assert_close(model.predict_proba(X), votes / sum(says))


@pytest.mark.parametrize("name", ["RUSBoost", "SMOTEBoost"])
def test_m2s_loss_and_update_are_over_all_the_rows(name):
    X, y = blobs((9, 4), columns=1)
    data, model = wb.Dataset.from_arrays(X, y), getattr(wb, name)("IBk -K 3", 3).fit(X, y)
    weights, says = np.full(13, 1 / 13), []
    for member, sample in zip(model._model.members(), samples_of(model), strict=True):
        original = [np.flatnonzero(X[:, 0] == x) for x in sample.values[:, 0]]
        expected = np.array([weights[rows[0]] if len(rows) else 1 / 13 for rows in original])
        assert_close(sample.weights, expected / expected.mean())
        assert sample.y.value_counts().tolist() == ([4, 4] if name == "RUSBoost" else [9, 9])
        h = member.scores(data)[np.arange(13), (y == "c1") * 1]
        loss = sum(weights * (1 - h))
        says.append(log((1 - loss) / loss))
        weights = weights * [exp(-says[-1] * own) for own in h]
        weights /= weights.sum()
    assert_close(model._model.boosting_weights(), says)


def test_each_bag_is_what_its_paper_says():
    X, y = blobs((50, 10))
    for model, size, copies in [
        (wb.UnderBagging("IBk", 5), 10, [10] * 5),
        (wb.BalancedRandomForest("IBk", 5), 10, [10] * 5),
        (wb.SMOTEBagging("IBk", 5), 50, [10, 20, 30, 40, 50]),
    ]:
        bags = samples_of(model.fit(X, y))
        assert [bag.y.value_counts().tolist() for bag in bags] == [[size, size]] * 5
        assert [np.isin(b.values[b.y == "c1", 0], X[:, 0]).sum() for b in bags] == copies
        distinct = {len(set(bag.values[:, 0])) == 2 * size for bag in bags}
        assert (distinct, len({bag.values.tobytes() for bag in bags})) == (
            {type(model) is wb.UnderBagging},
            5,
        )


def test_how_the_members_are_combined():
    X, y = blobs((50, 20))
    data = wb.Dataset.from_arrays(X, y)

    def confident(scores):
        return scores * (np.arange(2) == scores.argmax(axis=1)[:, None])

    def boosted(bag):
        rounds = zip(bag.boosting_weights(), bag.members(), strict=True)
        return sum(say * (confident(member.scores(data)) > 0) for say, member in rounds)

    for model, vote in [
        (wb.UnderBagging("NaiveBayes"), lambda member: confident(member.scores(data))),
        (wb.BalancedRandomForest("NaiveBayes", 5), lambda member: member.scores(data)),
        (wb.EasyEnsemble("DecisionStump"), boosted),
    ]:
        votes = sum(map(vote, model.fit(X, y)._model.members()))
        assert_close(model.predict_proba(X), votes / votes.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("name", NAMES)
def test_awkward_rows_any_base_and_model_files(name, tmp_path):
    random = np.random.default_rng(0)
    y = pd.Categorical(["a"] * 40 + ["b"] * 15 + ["c"] * 2, ["unused", "a", "b", "c"])
    X = pd.DataFrame(
        {
            "x": 3.0 * y.codes + random.normal(0, 0.3, 57),
            "kind": random.choice(["u", "v", None], 57),
        }
    )
    X.loc[[3, 45], "x"] = np.nan
    for base in ("NaiveBayes", "KStar"):  # the second cannot use weights
        model = getattr(wb, name)(base, 3).fit(X, y, sample_weight=random.integers(1, 4, 57))
        assert model.score(X, y) > 0.8
    model.save(tmp_path / "a.wbm")
    assert_close(wb.load_model(tmp_path / "a.wbm").predict_proba(X), model.predict_proba(X), 0)
    with pytest.raises(wb.InputError, match="ratio must be above 0"):
        model.set_params(ratio=2).fit(X, y)


@pytest.mark.parametrize("name", ["RUSBoost", "BalancedRandomForest -I 5"])
def test_they_run_on_the_accelerators_and_stock_weka_repeats_them(name):
    result = wb.evaluate(name, wb.Dataset.from_arrays(*blobs((1900, 200))), 2)
    assert result.versions["accelerators"] in ("J48", "RandomTree")
    assert wb.crosscheck(result, rerun=True).ok


@needs_reference
@lenient
def test_on_keels_folds_they_score_as_keels_own_code():
    keel = pd.read_csv(REFERENCE / "reference" / "keel-ensembles.csv", index_col=0)
    small = [
        p
        for p in sorted((REFERENCE / "keel-folds").iterdir())
        if p.name.startswith(("glass", "ecoli"))
    ]
    remedies = [name for name in NAMES if name in keel]
    result = wb.compare(small, remedies=remedies)
    ours = result.per_fold.groupby("scheme").balanced_accuracy.mean()
    assert len(remedies) == 6
    assert (ours - keel.loc[result.datasets, remedies].mean()).min() > -0.03
