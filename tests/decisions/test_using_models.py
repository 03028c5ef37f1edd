"""Explanations, misclassified rows and kept columns."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression

import wekabridge as wb
from support import blobs, lenient, write


def table(seed, rows=400):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.normal(size=(rows, 3)), columns=["strong", "weak", "noise"])
    return X.assign(y=2 * X.strong + X.weak + random.normal(size=rows) > 2)


def test_importances_on_new_rows_are_scikit_learns():
    old, new = table(0), table(1, 3000)
    model = wb.WekaClassifier("Logistic").fit(old.iloc[:, :3], old.y)
    found = wb.explain(model, new)
    expected = permutation_importance(
        model, new.iloc[:, :3], new.y, scoring="roc_auc", random_state=0
    )
    assert found.importances.importance.tolist() == pytest.approx(
        expected.importances_mean, abs=0.02
    )
    assert "3,000 rows that are new to it" in " ".join(str(found).split())


@pytest.mark.parametrize("model", [wb.WekaClassifier("IBk"), LogisticRegression()], ids=str)
def test_training_rows_are_never_taken_for_held_out_ones(model, tmp_path):
    """On its own training rows, the nearest neighbour needs even the noise."""
    data = table(0).assign(noise=lambda f: f.noise.round(3))
    model.fit(data.iloc[:, :3], data.y)
    if hasattr(model, "save"):
        model.save(model := tmp_path / "a.wbm")
    found = wb.explain(model, data.iloc[::-1].iloc[:300])
    assert (found.importances.index[0], found.tree) == ("strong", None)
    assert abs(found.importances.importance.noise) < 0.06
    assert "copies of it were trained" in " ".join(str(found).split())


def test_a_small_tree_is_wekas_own_text():
    data = wb.load("iris")
    model = wb.WekaClassifier("J48").fit(data.X, data.y)
    assert wb.explain(model).tree in model.describe()
    for scheme in (
        "REPTree",
        "RandomTree",
        'CostSensitiveClassifier -cost-matrix "[0 1 1; 1 0 1; 1 1 0]" -W J48',
    ):
        tree = wb.explain(wb.WekaClassifier(scheme).fit(data.X, data.y)).tree
        assert re.match(r"(petal|sepal)\w+ <", tree), tree
    unpruned = wb.WekaClassifier("REPTree -P").fit(data.X, data.y)
    assert "Iris-setosa (50/0) [0/0]" in unpruned.describe()
    assert "Iris-setosa (50/0)\n" in wb.explain(unpruned).tree


def test_a_large_tree_is_folded_and_loses_no_leaf(credit):
    model = wb.WekaClassifier("J48 -U").fit(credit.X, credit.y)
    found = wb.explain(model)
    folded = sum(map(int, re.findall(r"\[(\d+) leaves", found.tree)))
    leaves = int(re.search(r"Leaves\s*:\s*(\d+)", model.describe())[1])
    assert folded + len(re.findall(r"\)$", found.tree, re.MULTILINE)) == leaves > 200
    figure = Figure((12, 7))
    ax = found.plot_tree(figure.add_subplot())
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert 20 < len(boxes) < 60
    assert not any(a.overlaps(b) for at, a in enumerate(boxes) for b in boxes[:at])


def test_dates_read_as_dates_and_labels_stay_text(cli):
    days = pd.date_range("2024-01-01", periods=60)
    frame = pd.DataFrame({"day": days, "y": np.where(days > "2024-02-10", '<b>"$a$"', "no")})
    frame.to_csv("a.csv", index=False)
    cli("train", "a.csv", "--out=a.wbm")
    run = cli("explain", "a.wbm", "--report=a.html", "--plot=a.svg")
    assert 'day > 2024-02-10: <b>"$a$" (19.0)' in run.out
    assert "<b>" not in Path("a.html").read_text("utf-8")
    assert "$a$" in Path("a.svg").read_text("utf-8")


@lenient
def test_errors_are_written_with_their_kept_columns_as_typed(cli, tmp_path):
    X, y = blobs((60, 30), columns=1)
    lines = [
        f"{n:04};NA;{x:.3f};{label}".replace(".", ",")
        for n, (x, label) in enumerate(zip(X[:, 0], y, strict=True))
    ]
    write(tmp_path, "a.csv", "\n".join(["id;row;x;y", *lines]))
    flags = [
        "--errors=e.csv",
        "--predictions=p.csv",
        "--keep=ID",
        "--keep=row",
        "--type=row=ignore",
    ]
    run = cli("evaluate", "a.csv", *flags, "--show-model", "--top=5", "--json")
    assert "id" not in run.json["model"].split()
    assert run.json["gains"][0]["rows"] == 5
    errors, everything = (
        pd.read_csv(n, dtype=str, keep_default_na=False) for n in ("e.csv", "p.csv")
    )
    assert len(errors) == round(90 * (1 - run.json["accuracy"])) > 0
    assert set(errors.id) == set(everything.id[everything.actual != everything.predicted])
    assert errors.id.tolist() == [f"{int(line) - 2:04}" for line in errors.line]
    assert (set(errors.row), errors.actual.tolist()) == ({"NA"}, y[errors.id.astype(int)].tolist())
    assert (
        "=== Classifier model (full training set) ===\n\nJ48"
        in cli("evaluate", "iris", "--show-model").out
    )
    cli("train", "a.csv", "--out=a.wbm", "--type=id=ignore", "--type=row=ignore")
    kept = pd.read_csv(io.StringIO(cli("predict", "a.wbm", "a.csv", "--keep=x").out), dtype=str)
    assert kept.x.tolist() == [line.split(";")[2] for line in lines]
    assert "Did you mean 'id'" in cli("predict", "a.wbm", "a.csv", "--keep=idd").err


@pytest.mark.parametrize("size", [300, 6000])
def test_any_part_of_the_training_rows_is_known_again(size):
    X, y = blobs((size, size // 2))
    frame = pd.DataFrame(X, columns=list("abc"))
    model = wb.WekaClassifier("NaiveBayes").fit(frame[:size], y[:size])
    for rows, is_new in [(slice(1, size, 8), False), (slice(size, None), True)]:
        text = str(wb.explain(model, wb.Dataset.from_frame(frame.assign(**{"class": y})[rows])))
        assert ("new to it" in " ".join(text.split())) == is_new


def test_top_replaces_the_usual_table_of_gains(cli):
    assert cli("evaluate", "screening", "--folds=2", "--top=50").out.count("Lift") == 1


def test_a_page_gives_what_flags_add_a_section_of_its_own(cli, opened, tmp_path):
    path = tmp_path / "page.html"
    cli("evaluate", "screening", "--folds=2", "--top=50", "--show-model", f"--report={path}")
    section = opened(path).inner_text("body").partition("Further results")[2]
    assert "Lift" in section
    assert "Classifier model" in section


def test_the_headline_names_the_top_of_the_table_and_skips_no_column():
    values = {"importance": [0.16, 0.05, 0.004], "std": [0.01, 0.04, 0.001]}
    importances = pd.DataFrame(values, ["first", "unsteady", "tiny"])
    assert "relies most on first." in str(wb.Explanation(None, importances, "ROC area", ""))
