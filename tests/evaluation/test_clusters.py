"""Clusters are Weka's: in Python, on the command line and in a replay."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from support import REFERENCE, lenient, needs_reference, weka_command_line
from wekabridge.jvm import scheme_names

KMEANS = "weka.clusterers.SimpleKMeans"


def shops(rows=60):
    random, kind = np.random.default_rng(0), np.arange(rows) % 3
    return pd.DataFrame(
        {
            "shop_id": [f"{number:04}" for number in range(rows)],
            "kind": pd.Categorical.from_codes(kind, ["kiosk", "market", "mall"]),
            "sales": random.normal(100 * kind, 30).round(2),
            "staff": 1 + 2 * kind + random.integers(0, 2, rows),
        }
    )


@needs_reference
@lenient
def test_every_clusterer_of_wekas_equals_weka():
    data = wb.load(next(REFERENCE.rglob("glass.arff")))
    rows = data.to_instances()
    from weka.clusterers import Clusterer, ClusterEvaluation

    rows.relationname = "data"  # which FilteredClusterer prints
    rows.no_class()
    rows.delete_last_attribute()
    schemes = scheme_names("clusterer")
    assert len(schemes) >= 8
    for scheme in schemes:
        ours, stock, evaluation = wb.WekaClusterer(scheme), Clusterer(scheme), ClusterEvaluation()
        stock.build_clusterer(rows)
        assert ours.fit(data.X).describe() == str(stock)
        evaluation.set_model(stock)
        evaluation.test_model(rows)
        assert ours.labels_.tolist() == list(evaluation.cluster_assignments)
        assert pickle.loads(pickle.dumps(ours)).predict(data.X).tolist() == ours.labels_.tolist()


@pytest.mark.parametrize("scheme", ["SimpleKMeans -N 3", "HierarchicalClusterer -N 3 -L WARD"])
def test_a_rows_cluster_depends_on_no_other_row(scheme):
    X = shops()[["sales", "staff"]]
    model = wb.WekaClusterer(scheme).fit(X)
    after_an_outlier = pd.concat([X[:1].assign(staff=10**6), X])[["staff", "sales"]]
    assert model.predict(after_an_outlier)[1:].tolist() == model.labels_.tolist()


@pytest.mark.parametrize(
    ("scheme", "rows"),
    [("SimpleKMeans -N 3", 2), ("EM", 1), ("MakeDensityBasedClusterer -W EM -- -N 5", 4)],
)
def test_too_few_rows_get_one_message(scheme, rows):
    with pytest.raises(wb.InputError, match=f"at least {rows + 1} rows"):
        wb.WekaClusterer(scheme).fit(np.arange(rows)[:, None])


def test_a_scheme_of_another_kind_is_named():
    with pytest.raises(wb.InputError, match="is a classifier"):
        wb.WekaClusterer("J48").fit(np.eye(3))


def test_the_command_leaves_identifiers_out_and_takes_no_column_for_the_class(cli):
    shops().to_csv("shops.csv", index=False)
    run = cli("cluster", "shops.csv", "--scheme", "SimpleKMeans -N 3", "--out", "out.csv")
    model = wb.WekaClusterer("SimpleKMeans -N 3").fit(shops().drop(columns="shop_id"))
    assert model.describe().strip("\n") in run.out
    assert "'shop_id' is left out" in run.out
    written = pd.read_csv("out.csv", dtype={"shop_id": str})
    assert written.cluster.tolist() == model.labels_.tolist()
    assert written.shop_id.tolist() == shops().shop_id.tolist()
    assert json.loads(cli("cluster", "shops.csv", "--as-is", "--json").out)["left_out"] == []


def test_advice_on_dates_and_text_works(cli):
    shops().assign(day=pd.date_range("2024-01-01", periods=60)).to_csv("a.csv", index=False)
    with pytest.raises(wb.InputError, match=r"day=ignore.*FilteredClusterer -F DateToNumeric"):
        wb.WekaClusterer().fit(wb.load("a.csv", target="kind").X)
    assert cli("cluster", "a.csv", "--type", "day=ignore").code == 0
    numbers = "FilteredClusterer -F DateToNumeric -W SimpleKMeans"
    assert cli("cluster", "a.csv", "--scheme", numbers).code == 0
    words = "FilteredClusterer -F StringToWordVector -W SimpleKMeans"
    assert cli("cluster", "mail", "--scheme", words).code == 0


@pytest.mark.parametrize("flags", [[], ["--target", "kind"], ["--target=staff", "--as-is"]])
def test_the_commands_text_replays(cli, flags):
    shops().to_csv("shops.csv", index=False)
    text = cli("cluster", "shops.csv", *flags).out
    assert ("Classes to Clusters" in text) == bool(flags)
    Path("result.txt").write_text(text, "utf-8")
    assert cli("replay", "result.txt", "shops.csv").code == 0
    assert len(wb.replay(text, "shops.csv").table) > 15


@pytest.mark.parametrize(
    "words",
    [f"{KMEANS} -N 3 -c last", "weka.clusterers.EM -N 2 -x 3 -s 4", "weka.clusterers.Cobweb"],
)
def test_wekas_command_line_replays(words, tmp_path):
    wb.load("iris").save(path := tmp_path / "iris.arff")
    output = weka_command_line(*words.split(), "-t", path, home=tmp_path)
    replayed = wb.replay(f"$ java {words} -t iris.arff\n{output}", path)
    assert replayed.ok
    assert replayed.notes == []
    with pytest.raises(wb.InputError, match="--scheme"):
        wb.replay(output, path)


def test_each_changed_value_or_label_is_found(cli):
    text = cli("cluster", "iris", "--scheme", "SimpleKMeans -N 3", "--target", "class").out
    for right, wrong in [
        ("5.8885", "5.8886"),
        ("47  0  3", "47  0  4"),
        ("0 <-- Iris-v", "0 <-- v"),
    ]:
        assert (~wb.replay(text.replace(right, wrong), "iris").table.matches).sum() == 1
    assert not wb.replay(text.replace("-S 10", "-S 3"), "iris").ok
    with pytest.raises(wb.InputError, match="design"):
        wb.replay(text, "iris", folds=3)


@needs_reference
def test_a_saved_clustering_replays():
    replayed = wb.replay(REFERENCE / "cases/weka/clustering.txt", "iris")
    assert replayed.ok
    assert {"6.998114004826762", "2.0795", "47", "11.3333"} <= set(replayed.table.printed)


def test_other_output_is_named_for_what_it_is(tmp_path):
    wb.Dataset.from_frame(shops()[["kind"]].assign(big=shops().staff > 2)).save(tmp_path / "a.arff")
    rules = weka_command_line("weka.associations.Apriori", "-t", tmp_path / "a.arff", home=tmp_path)
    for text, kind in [
        (rules, "association rules"),
        ("=== Performance information ===\n\nScheme: NaiveBayesUpdateable\n", "incremental"),
        ("Transformed training data:\n\nsales\nMean absolute error  1.5  2.5\n", "time series"),
    ]:
        with pytest.raises(wb.InputError, match=kind):
            wb.replay(text, "iris")
