"""The command that compare prints trains the model that it tested."""

import shlex

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from support import blobs, lenient, posix_only

pytestmark = [lenient, posix_only]


def printed_by(cli, *words):
    run = cli("compare", *words)
    (line,) = (line for line in run.out.splitlines() if line.startswith("  wekabridge train"))
    return shlex.split(line)[1:]


@pytest.mark.parametrize(("words", "number"), [([], 2), (["--positive", "c2"], 3)])
def test_the_remedy_helps_the_class_that_it_was_tested_for(words, number, cli):
    X, y = blobs((120, 30, 7))
    wb.Dataset.from_arrays(X, y).save("a.arff")
    words = ["a.arff", "--folds=3", "--remedy=SMOTE", "--base=NaiveBayes", *words]
    command = printed_by(cli, *words, "--store=r.db")
    assert f"SMOTE -C {number}" in wb.open_store("r.db")["SMOTE"].scheme
    assert f"SMOTE -C {number}" in cli(*command).out


def test_a_typed_positive_class_is_passed_on_for_a_plain_scheme_too(cli):
    command = printed_by(cli, "credit-g", "--folds=2", "--scheme=NaiveBayes", "--positive=good")
    assert "--positive good" in shlex.join(command)
    assert cli(*command).code == 0


@pytest.mark.parametrize("design", ["--groups", "--time", "--fold-column"])
@pytest.mark.parametrize("costs", ["A2=loan amount,A1=50", "[0 50; a3 0]"])
def test_costs_are_repeated_as_typed_and_mean_the_same_column(costs, design, cli):
    random = np.random.default_rng(1)
    x, amount = random.normal(size=400), random.lognormal(5, 1, 400).round(2)
    labels = np.where(x + random.normal(size=400) > 1.3, "A2", "A1")
    labels[0] = "A1"
    frame = pd.DataFrame({"shop": np.arange(400) % 4, "x": x, "loan amount": amount, "y": labels})
    frame.to_csv("a.csv", index=False)
    command = printed_by(cli, "a.csv", "--scheme=NaiveBayes", design, "shop", "--costs", costs)
    assert command[command.index("--costs") + 1] == costs
    assert cli(*command).code == 0
    rows = frame[["x", "loan amount"]]
    model = wb.load_model("model.wbm")
    risk = model.predict_proba(rows)[:, 1]
    assert list(model.predict(rows) == "A2") == list(risk * amount > (1 - risk) * 50)


def test_a_model_that_ranks_well_but_finds_little_is_offered_with_a_threshold(cli):
    random = np.random.default_rng(3)
    x = random.normal(size=1200)
    frame = pd.DataFrame({"x": x, "y": np.where(x + random.normal(0, 1.3, 1200) > 2.7, "a", "b")})
    frame.to_csv("a.csv", index=False)
    assert wb.evaluate("Logistic", "a.csv", folds=3).per_class.recall["a"] < 0.2
    assert cli(*printed_by(cli, "a.csv", "--scheme=Logistic", "--folds=3")).code == 0
    decided = wb.load_model("model.wbm").predict(frame[["x"]])
    assert (decided[frame.y == "a"] == "a").mean() > 0.6
