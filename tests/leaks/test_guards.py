"""A leak is handled or stops, the printed flags lead to a run, and honest data is left alone."""

import itertools
import os
import shlex

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from scipy import sparse
from sklearn.model_selection import GroupKFold, KFold

import wekabridge as wb
from support import (
    REFERENCE,
    assert_close,
    imblearn,
    needs_reference,
    weka_cross_validation,
    weka_scores,
)
from wekabridge.leaks import find_leaks


def noise(counts=(360, 40), columns=4, seed=0):
    """Sorted by class, which nothing predicts."""
    X = np.random.default_rng(seed).normal(size=(sum(counts), columns))
    return pd.DataFrame(X).add_prefix("x").assign(kind=np.repeat(["ok", "bad"], counts))


def first(frame, **columns):
    return pd.concat([pd.DataFrame(columns), frame], axis=1)


def visits(key=lambda n: n, seed=0):
    random = np.random.default_rng(seed)
    person = np.repeat(np.arange(50), 8)
    X = random.normal(size=(50, 4))[person] + random.normal(0, 0.05, (400, 4))
    kind = random.choice(["bad", "ok"], 50, p=[0.3, 0.7])[person]
    return first(pd.DataFrame(X).add_prefix("x").assign(kind=kind), customer=key(person))


def outbreaks():
    random = np.random.default_rng(1)
    is_bad = random.random(900) < np.where(np.repeat(random.random(45) < 0.25, 20), 0.85, 0.02)
    frame = noise((900, 0)).assign(kind=np.where(is_bad, "bad", "ok"))
    return first(frame, day=pd.date_range("2021-01-01", periods=900))


def copied():
    frame = noise()
    return pd.concat([frame, frame[360:], frame[360:]], ignore_index=True)


def interpolated(decimals=None):
    """New rows lie on lines between real ones, as in the SMOTE paper."""
    frame, random = noise((300, 50)), np.random.default_rng(2)
    frame = frame if decimals is None else frame.round(decimals)
    rare = frame.iloc[300:, :-1].to_numpy()
    near = np.argsort(((rare[:, None] - rare) ** 2).sum(axis=2), axis=1)[:, 1:6]
    start = random.integers(50, size=250)
    end = near[start, random.integers(5, size=250)]
    gaps = random.random((250, 1 if decimals is None else 4))  # Weka draws one for each column
    made = pd.DataFrame(rare[start] + gaps * (rare[end] - rare[start])).add_prefix("x")
    return pd.concat([frame, made.assign(kind="bad")], ignore_index=True)


def shuffled(frame):
    return frame.sample(frac=1, random_state=0).reset_index(drop=True)


def with_column(make):
    frame, random = shuffled(noise()), np.random.default_rng(3)
    return first(frame, after=make((frame.kind == "bad").to_numpy(), random))


def area(result):
    return result.per_class.roc_auc["bad"]


def pasted(error):
    return [word.strip('"') for word in shlex.split(error.splitlines()[-1], posix=os.name != "nt")]


IDENTIFIERS = {
    "id": np.arange(400),
    "invoice_number": 1000 + np.cumsum(np.arange(400) % 4 + 1),
    "CLIENTNUM": 7_000_000 + 25 * np.arange(400)[::-1],
    "userId": np.random.default_rng(0).choice(10**7, 400, replace=False),
    "code": [f"K{n}" for n in range(400)],
}


@pytest.mark.parametrize("name", IDENTIFIERS)
def test_an_identifier_is_left_out_of_a_table(name):
    result = wb.evaluate("J48", first(noise(), **{name: IDENTIFIERS[name]}), 3)
    assert_close(result.predictions.scores, wb.evaluate("J48", noise(), 3).predictions.scores, 0)
    assert any(name in note for note in result.notes)


def test_every_call_leaves_it_out_and_as_is_keeps_it(cli):
    first(noise(), id=IDENTIFIERS["id"]).to_csv("d.csv", index=False)
    calls = {
        "evaluate": lambda **o: area(wb.evaluate("J48", "d.csv", 3, **o)),
        "compare": lambda **o: wb.compare("d.csv", ["J48"], folds=3, **o).table.roc_auc.item(),
        "sweep": lambda **o: wb.sweep("J48", "d.csv", "M", [2], folds=3, **o).points.roc_auc[2],
        "curve": lambda **o: wb.learning_curve("J48", "d.csv", [50, 100], **o).points.roc_auc[100],
        "choose": lambda **o: area(wb.choose("d.csv", base="J48", folds=3, **o).estimate),
        "explain": lambda **o: 0.5 + wb.explain("J48", "d.csv", **o).importances.importance.max(),
    }
    for name, call in calls.items():
        assert call() < 0.7, name
        assert call(as_is=True) > 0.9, name
    for flags, columns in (([], 4), (["--as-is"], 5), (["--type", "id=numeric"], 5)):
        cli("train", "d.csv", *flags, "--out", "m.wbm")
        assert wb.load_model("m.wbm").n_features_in_ == columns
    assert cli("evaluate", "d.csv", "--as-is", "--json").json["as_is"]
    assert "--as-is" in cli("compare", "d.csv", "--scheme", "J48", "--as-is").out


def test_the_test_file_need_not_have_the_identifier_and_our_summary_replays():
    frame = first(noise(), code=IDENTIFIERS["code"], id=IDENTIFIERS["id"])
    assert wb.evaluate("J48", frame, test=noise(seed=1)).ok
    for table, as_is in itertools.product((frame, copied()), (False, True)):
        assert wb.replay(wb.evaluate("J48", table, 3, as_is=as_is).summary(), table).ok


def test_a_scheme_that_counts_columns_is_not_shifted(cli):
    first(noise(), id=IDENTIFIERS["id"]).to_csv("d.csv", index=False)
    words = [
        "evaluate",
        "d.csv",
        "--json",
        "--scheme",
        'FilteredClassifier -F "Remove -R 1" -W IBk',
    ]
    stopped = cli(*words)
    assert stopped.code == 2
    expected = cli("evaluate", "d.csv", "--json", "--scheme", "IBk").json
    assert cli(*words, *pasted(stopped.err)).json["confusion"] == expected["confusion"]


LEAKY = {
    "a serial that is not named": (lambda: first(noise(), place=np.arange(400)), "place=ignore"),
    "numbered groups": (visits, "customer"),
    "labelled groups": (lambda: visits(lambda n: [f"c{i}" for i in n]), "customer"),
    "groups with gaps": (
        lambda: visits(lambda n: np.where(np.arange(400) % 50, n, np.nan)),
        "customer",
    ),
    "groups inside names": (
        lambda: visits(lambda n: [f"s{i}_{k}" for k, i in enumerate(n)]),
        "customer",
    ),
    "time": (outbreaks, "day"),
    "a 0/1 copy": (lambda: with_column(lambda bad, _: bad * 1), "after=ignore"),
    "a score": (lambda: with_column(lambda bad, r: bad + r.normal(0, 0.01, 400)), "after=ignore"),
    "a reason": (
        lambda: with_column(lambda bad, r: np.where(bad, r.choice(list("pqr"), 400), "")),
        "after=ignore",
    ),
    "a refund": (lambda: with_column(lambda bad, r: bad * r.lognormal(3, 1, 400)), "after=ignore"),
    "a date of leaving": (
        lambda: with_column(lambda bad, r: np.where(bad, r.normal(size=400), np.nan)),
        "after=ignore",
    ),
}


@pytest.mark.parametrize("ending", ["csv", "arff"])
@pytest.mark.parametrize("kind", LEAKY)
def test_a_leak_stops_and_its_flags_give_a_fair_run(cli, kind, ending):
    make, cure = LEAKY[kind]
    make().to_csv("d.csv", index=False)
    wb.load("d.csv").save("d.arff")
    words = ["evaluate", f"d.{ending}", "--scheme", "RandomForest -I 10", "--folds", 3, "--json"]
    stopped = cli(*words)
    assert stopped.code == 2
    assert pasted(stopped.err)[-1] == cure
    assert any(cure.partition("=")[0] in note for note in wb.profile(f"d.{ending}").notes)
    fair, leaky = (cli(*words, *flags).json for flags in (pasted(stopped.err), ["--as-is"]))
    assert fair["balanced_accuracy"] < 0.62
    assert leaky["as_is"]


def test_ignoring_the_column_of_groups_is_no_cure(cli):
    visits().to_csv("d.csv", index=False)
    words = ["evaluate", "d.csv", "--type", "customer=ignore"]
    stopped = cli(*words)
    assert pasted(stopped.err) == ["--groups", "customer"]
    assert "50 groups" in cli(*words, *pasted(stopped.err)).out
    # Where the other columns cannot tell a customer, there is no leak.
    unlike = visits().assign(**noise().drop(columns="kind"))
    assert wb.evaluate("J48", wb.load(unlike, types={"customer": "ignore"})).ok


def test_one_message_lists_all_and_one_line_settles_it(cli):
    frame = visits()
    frame = first(frame, **{"a's $(touch x) copy": (frame.kind == "bad") * 1, "id": np.arange(400)})
    frame.to_csv("d.csv", index=False)
    stopped = cli("compare", "d.csv", "--scheme", "J48")
    assert pasted(stopped.err) == ["--type", "a's $(touch x) copy=ignore", "--groups", "customer"]
    assert cli("compare", "d.csv", "--groups", "customer").code == 2  # the groups hide no copy
    assert cli("compare", "d.csv", "--scheme", "J48", *pasted(stopped.err)).code == 0


@pytest.mark.parametrize("options", ["--repeats 2", "--fold-column fold", "iris"])
def test_flags_that_would_not_fit_the_others_are_not_offered(cli, options):
    outbreaks().assign(fold=np.arange(900) % 3).iloc[:, [0, 1, 6, 5]].to_csv("d.csv", index=False)
    words = ["compare", "d.csv", "--scheme", "ZeroR", *options.split()]
    stopped = cli(*words)
    assert pasted(stopped.err) == ["--as-is"]
    assert cli(*words, "--as-is").code == 0


def test_given_splits_stop_only_if_they_part_the_groups():
    frame = visits()
    with pytest.raises(wb.InputError, match="customer"):
        wb.evaluate("J48", frame, KFold(3, shuffle=True))
    with pytest.raises(wb.InputError, match="customer"):
        wb.evaluate("J48", frame[::2], test=frame[1::2])
    assert wb.evaluate("J48", frame, list(GroupKFold(3).split(frame, groups=frame.customer))).ok
    assert wb.evaluate("J48", frame, split=50, shuffle=False).ok
    assert wb.evaluate("J48", frame[:200], test=frame[200:]).ok


@pytest.mark.parametrize("with_id", [False, True])
@pytest.mark.parametrize("design", [{"folds": 3, "repeats": 2}, {"split": 60}])
def test_copies_stay_in_one_fold(design, with_id):
    frame = copied()
    source = np.r_[0:400, 360:400, 360:400]
    result = wb.evaluate("IBk", first(frame, id=source) if with_id else frame, **design)
    for fold in np.unique(result.predictions.folds):
        tested = result.predictions.rows[result.predictions.folds == fold]
        assert not set(source[tested]) & set(np.delete(source, tested))
    assert area(result) < 0.6
    assert any("cop" in note for note in result.notes)


def test_copies_in_a_sparse_table_are_found_too():
    values = sparse.random(400, 300, 0.05, "csr", random_state=0)[np.r_[0:400, 360:400, 360:400]]
    data = wb.Dataset.from_arrays(values, copied().kind)
    assert area(wb.evaluate("IBk", data, 3)) < 0.6 < area(wb.evaluate("IBk", data, 3, as_is=True))


def test_a_declared_file_stops_for_copies_and_as_is_gives_wekas_number(cli):
    wb.Dataset.from_frame(copied()).save("d.arff")
    stopped = cli("evaluate", "d.arff")
    assert cli("evaluate", "d.arff", *pasted(stopped.err), "--json").json["kappa"] < 0.1
    data = wb.load("d.arff")
    expected = weka_scores(weka_cross_validation("weka.classifiers.lazy.IBk", data))
    assert_close(wb.evaluate("IBk", data, as_is=True).predictions.scores, expected, 0)


def test_a_declared_file_keeps_an_identifier_unless_it_leaks(cli):
    numbers = IDENTIFIERS["id"]
    wb.Dataset.from_frame(first(shuffled(noise()), id=numbers)).save("honest.arff")
    assert "id" in wb.evaluate("J48", "honest.arff", 3).errors
    wb.Dataset.from_frame(first(noise(), id=numbers)).save("sorted.arff")
    for command in (["evaluate"], ["train", "--out", "m.wbm"]):
        assert pasted(cli(*command, "sorted.arff").err) == ["--type", "id=ignore"]


RESAMPLED = {
    "on lines": interpolated,
    "standardised": lambda: interpolated().apply(lambda c: c if c.name == "kind" else c / c.std()),
    "off the grid": lambda: interpolated(decimals=2),
    "ours": lambda: wb.SMOTE(ratio=1).resample(noise()),
    "ours as arrays": lambda: wb.Dataset.from_arrays(
        *wb.SMOTE(300).fit_resample(noise().iloc[:, :-1], noise().kind)
    ),
    "imbalanced-learn's": lambda: wb.Dataset.from_arrays(
        *imblearn("over_sampling")
        .ADASYN(random_state=0)
        .fit_resample(noise().iloc[:, :-1], noise().kind)
    ),
}


@pytest.mark.parametrize("kind", RESAMPLED)
def test_resampled_rows_stop_unless_there_is_a_test_file(kind):
    data = RESAMPLED[kind]()
    for call in (
        lambda: wb.evaluate("IBk", data),
        lambda: wb.choose(data),
        lambda: wb.compare(data),
    ):
        with pytest.raises(wb.InputError, match=r"(?s)SMOTE.*--as-is$"):
            call()
    assert area(wb.evaluate("IBk", data, test=noise(seed=5))) < 0.6
    assert area(wb.evaluate("IBk", data, 3, as_is=True)) > 0.7


def test_times_without_an_order_stop():
    months = np.repeat(["Jan", "Feb", "Mar", "Apr"], 100)
    frame = shuffled(noise())
    with pytest.raises(wb.InputError, match="without an order"):
        wb.evaluate("ZeroR", frame, time=pd.Categorical(months))
    in_order = pd.Categorical(months, ["Jan", "Feb", "Mar", "Apr"], ordered=True)
    assert wb.evaluate("ZeroR", frame, time=in_order).predictions.rows.min() == 100


@given(st.integers(0, 10**6))
def test_every_fold_has_every_class_if_the_groups_allow_it(seed):
    """The groups are made fold by fold, so such folds exist."""
    random, folds, rows = np.random.default_rng(seed), 3 + seed % 3, []
    for fold in range(folds):
        rows += [(10 * fold + random.integers(3), label) for label in range(3)]
    rows = np.repeat(rows, random.geometric(0.15, len(rows)), axis=0)
    groups, y = rows.T
    for _, test in wb.WekaKFold(folds, seed).split(rows, y, groups):
        assert set(y[test]) == {0, 1, 2}


def threshold_on(values, share):
    frame = noise((len(values), 0)).assign(x0=values)
    return frame.assign(kind=np.where(values > np.quantile(values, 1 - share), "bad", "ok"))


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.sampled_from([0.03, 0.1, 0.5]), st.sampled_from([200, 1500]))
def test_a_threshold_on_one_column_is_no_leak(seed, share, size):
    random = np.random.default_rng(seed)
    columns = [
        random.normal(size=size),
        random.lognormal(0, 2, size),
        random.integers(18, 90, size),
    ]
    columns += [random.integers(1, 60, size) // 2, random.integers(0, 10**6, size)]
    for values in columns:
        assert find_leaks(wb.Dataset.from_frame(threshold_on(values, share))) == []


def test_honest_tables_are_left_as_they_are():
    random = np.random.default_rng(0)
    ages, shops = random.integers(0, 12, 1000), random.integers(0, 60, 1000)
    bits = pd.DataFrame(random.integers(0, 2, (800, 3)) == 1).add_prefix("x")
    zeros = shuffled(noise((900, 100)))
    zeros.loc[zeros.index[zeros.kind == "ok"][:400], list(zeros)[:-1]] = 0

    def by_chance(chances):
        return noise((1000, 0)).assign(kind=np.where(random.random(1000) < chances, "bad", "ok"))

    tables = [
        first(by_chance((ages / 11) ** 3), age_group=ages),
        first(by_chance(random.beta(2, 8, 60)[shops]), merchant=[f"m{n}" for n in shops]),
        bits.assign(kind=np.where((bits.x0 != bits.x1) ^ (random.random(800) < 0.1), "bad", "ok")),
        zeros,
        first(shuffled(noise()), NO=random.normal(40, 9, 400), year=np.arange(1600, 2000)),
        first(shuffled(noise()), day=pd.date_range("2020-01-01", periods=400)),
    ]
    for table in tables:
        found, expected = (wb.evaluate("IBk", table, 3, as_is=as_is) for as_is in (False, True))
        assert_close(found.predictions.scores, expected.predictions.scores, 0)


PUBLIC_LEAKS = {
    "BankChurners.csv": "Attrition_Flag",
    "parkinsons.csv": "status",
    **dict.fromkeys(["occupancy.csv", "stroke-smote.csv", "schizo.arff", "tae.arff"], "last"),
}


@needs_reference
@pytest.mark.parametrize("name", PUBLIC_LEAKS)
def test_public_tables_with_a_leak_stop_and_lead_on(cli, name):
    words = ["evaluate", REFERENCE / "tables/leaky" / name, "--target", PUBLIC_LEAKS[name]]
    stopped = cli(*words, "--scheme", "ZeroR")
    assert stopped.code == 2
    assert cli(*words, "--scheme", "ZeroR", *pasted(stopped.err)).code == 0


@needs_reference
def test_the_inflated_heart_table_is_tested_fairly():
    result = wb.evaluate("RandomForest -I 30", REFERENCE / "tables/leaky/heart-1025.csv")
    assert 0.85 < result.weighted["roc_auc"] < 0.92


@needs_reference
def test_no_honest_public_table_shows_a_leak():
    files = [
        *REFERENCE.glob("data/*/*.*"),
        *REFERENCE.glob("keel-folds/*"),
        *REFERENCE.glob("tables/real/*"),
    ]
    for path in (file for file in files if file.name != "cpu.arff" and file.suffix != ".md"):
        data = wb.load(path, {"sms.csv": "type", "attrition.csv": "Attrition"}.get(path.name))
        if data.attributes[data.target_index].kind == "nominal":
            assert wb.evaluate("ZeroR", data, folds=None if path.is_dir() else 2).ok, path
