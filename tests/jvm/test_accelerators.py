"""The accelerators against stock Weka, by the bytes of the serialised models."""

import pickle
import struct
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import wekabridge as wb
from support import (
    REFERENCE,
    assert_close,
    blobs,
    in_child,
    lenient,
    needs_reference,
    weka_command_line,
    weka_cross_validation,
    weka_object,
    weka_scores,
)
from wekabridge.data._attribute import Attribute
from wekabridge.data._dataset import class_codes
from wekabridge.evaluation import SharedTables, Task, learner_for, run_task
from wekabridge.jvm import _accelerators
from wekabridge.jvm._calls import ThreadPool
from wekabridge.jvm._runtime import full_class_path, java
from wekabridge.jvm._storage import serialize
from wekabridge.jvm._transfer import from_java, ints, to_instances
from wekabridge.splits._request import DesignRequest

J48, IBK = "weka.classifiers.trees.J48", "weka.classifiers.lazy.IBk"
VOTE = f"weka.classifiers.meta.Vote -B {J48} -B {IBK} -B weka.classifiers.bayes.NaiveBayes"
BOOSTED = f"weka.classifiers.meta.AdaBoostM1 -I 3 -W {J48}"
FOREST = "weka.classifiers.trees.RandomForest -I 3"
TREE_OPTIONS = [
    "",
    "",
    "-U",
    "-M 1",
    "-M 7 -A",
    "-S",
    "-O -J -C 0.5",
    "-doNotMakeSplitPointActualValue",
]
NEIGHBOUR_OPTIONS = ["", "-I", "-X", "-K 2", "-K 5 -I", "-K 4 -F", "-K 3 -X"]


def large(rows=2400):
    X, y = blobs((rows - 200, 200), columns=4)
    return wb.Dataset.from_arrays(X.round(2), y)


def assert_same_as_stock(line, data, test=None, threads=1):
    """Any size is accelerated here."""
    stock, training = weka_object(line), to_instances(data)
    fast = java("wekabridge.fast.Accelerators").accelerated(stock)
    assert b"wekabridge.fast." in raw(fast)
    found = []
    with ThreadPool(threads) as pool:
        for template in (stock, fast):
            (model,), _ = pool.run(
                [java("Learning").fit(template, training, ints(range(len(data))))]
            )
            rows = to_instances(test or data)
            tasks = [java("Learning").predict(model, rows, as_weka) for as_weka in (True, False)]
            scores = [from_java(pool.run([task])[0][0]).tobytes() for task in tasks]
            found.append((scores, serialize(model)))
    assert found[0] == found[1]


def raw(model):
    sink = java("java.io.ByteArrayOutputStream")()
    java("weka.core.SerializationHelper").write(sink, model)
    return bytes(sink.toByteArray())


def awkward_tables(seed):
    """Training and test rows with ties, gaps, signed zeros, dates, labels and odd weights."""
    random = np.random.default_rng(seed)
    size, classes = int(random.choice([3, 12, 60, 250, 900])), int(random.integers(2, 5))
    codes = random.choice(classes, size + 20, p=random.dirichlet(np.ones(classes)))
    attributes, columns = [], []
    for index in range(random.integers(1, 7)):
        cells = random.normal(size=len(codes)) + codes * random.choice([0, 0.5, 2])
        kind = random.choice(["plain", "tied", "close", "huge", "date", "nominal", "flat"])
        attribute = Attribute(f"x{index}")
        if kind == "nominal":
            labels = int(random.choice([1, 2, 5, size]))
            attribute = Attribute(attribute.name, "nominal", tuple(map(str, range(labels))))
            cells = np.abs(cells * labels / 3).astype(int) % labels * 1.0
        elif kind == "date":
            attribute = Attribute(attribute.name, "date", date_format="yyyy-MM-dd")
            cells = np.round(cells * 9) * 86_400_000
        elif kind != "plain":
            cells = {
                "tied": cells.round(random.integers(0, 2)),  # which leaves zeros of both signs
                "close": cells.round(1) * 1e-4,
                "huge": 2.0**52 + cells.round(),
                "flat": cells * 0,
            }[kind]
        cells[
            random.random(len(cells))
            < random.choice([0, 0, 0.05, 0.4, 1], p=[0.3, 0.3, 0.2, 0.17, 0.03])
        ] = np.nan
        attributes.append(attribute)
        columns.append(cells)
    at = random.integers(len(columns) + 1)
    attributes.insert(at, Attribute("y", "nominal", tuple("abcd"[:classes])))
    columns.insert(at, np.where(random.random(len(codes)) < random.choice([0, 0.1]), np.nan, codes))
    weights = [
        np.ones(len(codes)),
        random.integers(0, 4, len(codes)) * 1.0,
        random.random(classes)[codes] * 3,
        random.lognormal(0, 2, len(codes)),
        random.choice([1e-9, 1e-6, 0.1, 1.3], len(codes)),
    ][random.integers(5)]
    values = np.column_stack(columns)
    return [
        wb.Dataset(tuple(attributes), values[rows], weights[rows], int(at))
        for rows in (slice(size), slice(size, None))
    ]


@settings(max_examples=400)
@given(st.integers(0, 10**9), st.sampled_from(TREE_OPTIONS))
def test_trees_are_wekas_byte_for_byte(seed, options):
    assert_same_as_stock(f"{J48} {options}", *awkward_tables(seed))


@settings(max_examples=200)
@given(st.integers(0, 10**9), st.sampled_from(NEIGHBOUR_OPTIONS))
def test_neighbours_are_wekas_byte_for_byte(seed, options):
    assert_same_as_stock(f"{IBK} {options}", *awkward_tables(seed))


@settings(max_examples=150)
@given(st.integers(0, 10**9), st.sampled_from(["", "", "-K 1", "-K 9 -B", "-M 4 -U", "-depth 3"]))
def test_random_trees_are_wekas_byte_for_byte(seed, options):
    training, test = awkward_tables(seed)
    training = replace(training, weights=np.floor(training.weights) + 1)
    if seed % 5:  # the rest have gaps, and are left to Weka
        training = replace(training, values=np.nan_to_num(training.values))
    assert_same_as_stock(f"weka.classifiers.trees.RandomTree {options}", training, test)


@pytest.mark.parametrize(
    "line",
    [
        BOOSTED,
        FOREST,
        VOTE,
        f"weka.classifiers.meta.Bagging -I 2 -W {J48}",
        'weka.classifiers.meta.CostSensitiveClassifier -cost-matrix "[0 1; 7 0]" -W '
        "weka.classifiers.meta.FilteredClassifier -- -F weka.filters.AllFilter -W "
        f"{BOOSTED.replace(' ', ' -- ', 1)}",
    ],
)
def test_wrappers_run_over_them_at_any_depth_and_with_spare_cores(line):
    assert_same_as_stock(line, large(), large(300), threads=3)


@needs_reference
@lenient
@pytest.mark.parametrize(
    "path",
    sorted(p for p in REFERENCE.glob("data/*/*") if not p.name.startswith("Reuters")),
    ids=lambda path: path.name,
)
def test_public_data_with_unit_cost_and_boosted_weights(path):
    data = wb.load(path)
    codes = class_codes(data)
    costly = replace(data, weights=len(data) / np.bincount(codes)[codes] / len(set(codes)))
    assert_same_as_stock(BOOSTED, data)  # its first round has unit weights
    assert_same_as_stock(J48, costly)
    assert_same_as_stock(FOREST, data)
    assert_same_as_stock(
        IBK,
        data,
        wb.Dataset(data.attributes, data.values[::40], data.weights[::40], data.target_index),
    )


def test_a_large_job_is_accelerated_says_so_and_equals_wekas(monkeypatch):
    data = large()
    result = wb.evaluate(VOTE, data, 2)
    assert (result.versions["accelerators"], "wekabridge" in result.scheme) == ("IBk J48", False)
    assert_close(result.predictions.scores, weka_scores(weka_cross_validation(VOTE, data, 2)), 0)
    assert "accelerators" not in wb.replay(result.summary(), data).evaluation.versions
    monkeypatch.setenv("WEKABRIDGE_STOCK", "0")
    wb.configure(stock=True)
    assert "accelerators" not in wb.evaluate("J48", data, 2).versions


@pytest.mark.parametrize(
    ("scheme", "rows"),
    [
        ("J48", 1999),
        ("J48 -B", 2400),
        ("J48 -L", 2400),
        ("RandomForest -I 2 -attribute-importance", 2400),
        ("IBk -W 99", 2400),
        ("IBk -A KDTree", 2400),
        ("RandomSubSpace -I 2 -W J48", 2400),
    ],
)
def test_anything_else_is_left_to_weka(scheme, rows):
    assert "accelerators" not in wb.evaluate(scheme, large(rows), 2).versions


def test_a_weka_that_they_do_not_know_is_left_alone(monkeypatch):
    assert _accelerators._is_known_weka()
    monkeypatch.setattr(_accelerators, "_is_known_weka", lambda: False)
    assert "accelerators" not in wb.evaluate("J48", large(), 2).versions


def test_nobody_can_tell_from_a_fitted_model(tmp_path, monkeypatch):
    data, found = large(), []
    for stock in "10":
        monkeypatch.setenv("WEKABRIDGE_STOCK", stock)
        model = wb.WekaClassifier(VOTE).fit(data.X, data.y)
        assert bool(model._model.accelerated) == (stock == "0")
        model.save(tmp_path / "a.model")
        seen = [model.describe(), model.command_line(), (tmp_path / "a.model").read_bytes()]
        found.append([*seen, pickle.dumps(model), model.to_wrapper().to_commandline()])
    assert found[0] == found[1]
    large(300).save(arff := tmp_path / "a.arff")
    words = ["weka.classifiers.meta.Vote", "-l", tmp_path / "a.model", "-T", arff]
    assert "Correctly" in weka_command_line(*words, class_path=full_class_path()[1:], home=tmp_path)


@pytest.mark.parametrize(
    ("owner", "constant", "faulty", "scheme"),
    [("CutScanner", 0.1, 0.4, "J48"), ("DistanceBounds", 6e-7, -0.01, "IBk")],
)
def test_a_fault_in_an_accelerator_is_caught_at_run_time(owner, constant, faulty, scheme, tmp_path):
    """The fault is a changed constant in a copy of our jar."""
    with (
        zipfile.ZipFile(wb.class_path()[0]) as sound,
        zipfile.ZipFile(tmp_path / "a.jar", "w") as jar,
    ):
        for name in sound.namelist():
            code = sound.read(name)
            if name.endswith(f"/{owner}.class"):
                assert struct.pack(">d", constant) in code
                code = code.replace(struct.pack(">d", constant), struct.pack(">d", faulty))
            jar.writestr(name, code)
    large().save(tmp_path / "a.arff")
    code = f"""
        from wekabridge.jvm import _settings
        _settings.OUR_JAR = "a.jar"
        result = wb.evaluate({scheme!r}, "a.arff", 2)
        print("accelerators" in result.versions, wb.crosscheck(result, rerun=True).ok)
    """
    child = in_child(code, cwd=tmp_path)
    assert (child.stdout, f"accelerator for {scheme} did not give" in child.stderr) == (
        "False True\n",
        True,
    )


@pytest.mark.parametrize(("gaps", "trained"), [(False, 9), (True, 6)])
@lenient
def test_a_member_that_two_schemes_share_is_trained_once(gaps, trained):
    """A Vote drops rows without a class, so its member would not be the same model."""
    data = large(300)
    if gaps:
        data = replace(
            data,
            values=np.where(np.arange(300)[:, None] % 9 < np.arange(5) - 3, np.nan, data.values),
        )
    task = Task.of(data, DesignRequest(3))
    tables = SharedTables(task)
    with ThreadPool(2) as pool:
        _, voted = (run_task(learner_for(task, scheme), tables, pool) for scheme in (J48, VOTE))
    assert tables.in_java().trained == trained
    assert_close(voted.predictions.scores, weka_scores(weka_cross_validation(VOTE, data, 3)), 0)


def test_stock_on_the_command_line_reaches_worker_processes_and_then_ends(cli):
    large().save("a.arff")
    cli("compare", "a.arff", "--scheme=J48", "--folds=2", "--stock", "--processes", "--store=r.db")
    assert "accelerators" not in wb.open_store("r.db")["J48"].versions
    assert (
        cli("evaluate", "a.arff", "--folds=2", "--json").json["versions"]["accelerators"] == "J48"
    )


def test_many_columns_of_unequal_spread_and_repeated_rows():
    random = np.random.default_rng(0)
    X = np.column_stack([random.random((500, 14)), random.standard_cauchy((500, 14))])
    rows = random.integers(500, size=1500)
    data = wb.Dataset.from_arrays(X[rows], random.random(1500) < 0.3, weights=random.random(1500))
    for line in (J48, f"{IBK} -K 3"):
        assert_same_as_stock(line, data, wb.Dataset.from_arrays(X[::5] * 1.01, X[::5, 0] < 0.5))


@pytest.mark.parametrize("options", NEIGHBOUR_OPTIONS)
def test_large_sets_of_equal_rows_at_equal_distances(options):
    """Uneven weights make the sums show the order of the neighbours."""
    random = np.random.default_rng(0)
    X, y = random.integers(3, size=(900, 2)), random.random(900) < 0.3
    queries = wb.Dataset.from_arrays(random.integers(5, size=(200, 2)) / 2, y[:200])
    data = wb.Dataset.from_arrays(X * 1.0, y, weights=random.random(900))
    assert_same_as_stock(f"{IBK} {options}", data, queries)


def test_trees_that_follow_each_other_on_the_same_rows_do_not_disturb_each_other():
    tree = "weka.classifiers.trees.RandomTree"
    line = f'weka.classifiers.meta.Vote -B {tree} -B {J48} -B "{tree} -S 2" -B "{J48} -U"'
    assert_same_as_stock(line, large(600))
