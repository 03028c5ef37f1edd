"""One model on several threads, against the same model as Weka trains it on one."""

from dataclasses import replace

import numpy as np
import pytest

import wekabridge as wb
from accelerated import awkward_tables, large
from wekabridge.cli import main
from wekabridge.jvm import Model, _model, build, core_count, fitting_on, parse
from wekabridge.jvm._calls import ThreadPool, run
from wekabridge.jvm._runtime import java
from wekabridge.jvm._transfer import ints, to_instances

ENSEMBLES = [
    "RandomForest -I 9 -O -attribute-importance",
    "Bagging -I 5 -O -W J48",
    'Vote -B J48 -B NaiveBayes -B OneR -B "RandomForest -I 5"',
    "FilteredClassifier -F Normalize -W RandomForest -- -I 5",
    'Stack -X 2 -B NaiveBayes -B "RandomForest -I 5" -B OneR',
    "BalancedRandomForest -I 7",
    "EasyEnsemble -I 3",
    "UnderBagging -I 5 -W OneR",
]


def as_bytes(model):
    return bytes(java("Storage").write([model]).call())


def fit_task(line, data):
    template = build(parse(line, "classifier"))
    return java("Learning").fit(template, to_instances(data), ints(np.arange(len(data))))


def assert_same_on_threads(line, data):
    scheme = parse(line, "classifier")
    expected = build(scheme)
    expected.buildClassifier(to_instances(data))
    with fitting_on(3):
        model = Model.fit(scheme, data, np.arange(len(data)))
    twin = Model(expected, data, "")
    assert model.text() == twin.text()
    assert model.scores(data).tobytes() == twin.scores(data).tobytes()
    assert list(model.stock_object().getOptions()) == list(expected.getOptions())
    assert b"AllCores" not in as_bytes(model.java_object)


@pytest.mark.parametrize("line", ENSEMBLES)
@pytest.mark.parametrize("is_weighted", [False, True])
def test_members_on_threads_give_wekas_model(line, is_weighted):
    data = wb.load("credit-g")
    if is_weighted:
        data = replace(data, weights=np.random.default_rng(0).uniform(0.5, 2, len(data)))
    assert_same_on_threads(line, data)


@pytest.mark.parametrize("seed", range(20))
def test_a_forest_is_the_same_bytes_on_any_threads(seed):
    fit = fit_task("RandomForest -I 6", awkward_tables(seed)[0])
    assert as_bytes(run(fit, 1)) == as_bytes(run(fit, 3))


def test_accelerated_members_and_their_nodes_share_the_threads():
    assert_same_on_threads('Vote -B J48 -B "Bagging -I 3 -W J48"', large())


def threads_started(line, data):
    """By a pool of three, which starts one only when it has work for it."""
    with ThreadPool(3) as pool:
        pool.run([fit_task(line, data)])
        return java("wekabridge.fast.Fields").get(pool._pool, "threads").getLargestPoolSize()


@pytest.mark.parametrize("line", ENSEMBLES)
def test_members_get_every_thread(line):
    assert threads_started(line, wb.load("iris")) == 3


def test_members_that_share_texts_get_one_thread():
    import pandas as pd

    table = pd.DataFrame({"note": ["a b", "b c", "c d", "d a"], "class": list("xyxy")})
    data = wb.load(table, types={"note": "string"}, as_is=True)
    assert threads_started("Bagging -W NaiveBayesMultinomialText", data) == 1


@pytest.mark.parametrize(
    "line",
    [
        "Bagging -W LinearRegression",
        "Vote -B J48 -B LinearRegression",
        'Bagging -W FilteredClassifier -- -F "Remove -R 9"',
    ],
)
def test_a_failure_is_the_same_on_threads(line):
    data, messages = wb.load("iris"), set()
    for threads in (1, 3):
        with pytest.raises(wb.WekaBridgeError) as caught:
            run(fit_task(line, data), threads)
        messages.add(str(caught.value))
    assert len(messages) == 1


@pytest.fixture
def threads_of_fits(monkeypatch):
    def spy(task, *threads):
        asked.extend(threads)
        return run(task, *threads)

    asked = []
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(_model, "run", spy)
    return asked


def test_fit_takes_every_core_unless_it_is_limited(threads_of_fits, monkeypatch):
    data, model = wb.load("iris"), wb.WekaClassifier("RandomForest -I 2")
    model.fit(data.X, data.y)
    monkeypatch.setenv("OMP_NUM_THREADS", "5")
    model.fit(data.X, data.y)
    monkeypatch.setenv("WEKABRIDGE_STOCK", "1")
    model.fit(data.X, data.y)
    assert threads_of_fits == [core_count(), 5, 1]


def test_a_model_in_a_fold_takes_one_thread(threads_of_fits):
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    wb.evaluate(make_pipeline(StandardScaler(), wb.WekaClassifier("J48")), "iris", 2, n_jobs=2)
    assert threads_of_fits == [1, 1]


@pytest.mark.parametrize(
    "words",
    [
        "train iris --out a.wbm",
        "evaluate iris --folds 2 --show-model",
        "choose iris --folds 2 --base NaiveBayes",
    ],
)
def test_jobs_holds_for_the_model_of_all_rows(words, threads_of_fits, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="0"):
        main([*words.split(), "--jobs", "5"])
    assert threads_of_fits == [5]
