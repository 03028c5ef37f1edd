import html
import io

import pandas as pd
import pytest
import sklearn

import wekabridge as wb
from support import blobs, imblearn, write
from wekabridge.evaluation._guards import AS_IS

HEAD = "@relation r\n@attribute x numeric\n"


def test_the_main_job(cli):
    run = cli("compare", "credit-g")
    lines = run.out.splitlines()
    assert (run.code, run.err) == (0, "")
    assert lines[0].startswith("Use Vote")
    assert "bad (300 of 1,000 rows)" in lines[4]
    assert lines[5].split() == "Scheme Accuracy Precision Recall F1 ROC area PRC area".split()
    assert lines[7].split() == "Baseline 0.705 0.511 0.390 0.442 0.639 0.449".split()
    assert "all 1,186 values agree" in lines[-1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("compare missing.arff", "There is no file missing.arff"),
        ("compare broken.arff", "broken.arff, line 4: column 'x'"),
        ("compare numeric.arff", "'x' is 1.5 in every row"),
        ("compare single.arff", "only one class"),
        ("compare iris --folds 151", "more folds"),
        ("compare iris --metric auc", "no metric 'auc'"),
        ("compare iris --report nowhere/a.html", "does not exist"),
        ("compare", "Name the data"),
        ("evaluate iris --scheme NaiveBaise", "Did you mean 'NaiveBayes'"),
        ("evaluate iris --costs [0;1]", "2 row(s), but 3 are needed"),
        ("evaluate iris --positive setosa", "Did you mean 'Iris-setosa'"),
        ("evaluate iris --plot a.bmp", ".png or .svg or .pdf"),
        ("evalute iris", "Did you mean 'evaluate'"),
        ("sweep iris --vary cost", "NAME=A,B,C"),
        ("crosscheck", "--predictions"),
        ("demo rock", "Did you mean 'roc'"),
        ("demo --lang fr", "'en', 'es'"),
        ("predict broken.arff iris", "neither a model"),
        ("train iris --out m --costs balanced", "CostSensitiveClassifier"),
        ("evaluate iris --scheme J48 -C 0.1", "in quotes"),
        ("evaluate iris --costs a=5 --costs b=2", "--costs only once"),
        ("train single.arff --out ./single.arff", "would destroy the input"),
        ("resample single.arff single.arff --filter SMOTE", "would destroy the input"),
        ("compare . --table t.csv", "would take t.csv for data"),
        ("compare iris --scheme J48 --base OneR", "cannot go with other schemes"),
        ("predict m iris --out a.arff", "must end in .csv"),
        ("replay single.arff result.txt", "text first"),
        ("sweep iris --vary costs=1,2", "the parameter is 'cost'"),
        ("convert iris a.csv --verify", "needs an ARFF file"),
    ],
)
def test_bad_input_gets_one_plain_message_and_exit_2(words, message, cli, tmp_path):
    write(tmp_path, "broken.arff", HEAD + "@data\nabc\n")
    write(tmp_path, "numeric.arff", HEAD + "@data\n1.5\n")
    write(tmp_path, "single.arff", HEAD + "@attribute c {a,b}\n@data\n" + "1,a\n" * 20)
    run = cli(*words.split())
    assert (run.code, run.out, len(run.err.splitlines())) == (2, "", 1)
    assert message in run.err


def test_each_command_has_its_own_description(cli):
    listing = cli("--help").out.partition("Commands:")[2].strip().splitlines()
    descriptions = dict(line.split(maxsplit=1) for line in listing)
    assert len(set(descriptions.values())) == len(descriptions) > 1
    assert descriptions["evaluate"] == "Test one Weka classifier or regressor, as Weka would."


def test_usage_errors_exit_2(cli):
    run = cli("evaluate", "iris", "--fold", 3)
    assert (run.code, "--folds" in run.err) == (2, True)


@pytest.mark.parametrize(
    ("words", "pick", "expected"),
    [
        (
            "evaluate credit-g --scheme ZeroR --costs bad=5",
            lambda j: (j["total_cost"], j["per_class"][1]["precision"]),
            (1500, None),
        ),
        (
            "compare screening --scheme ZeroR --scheme J48 --folds 2",
            lambda j: (j["table"][0]["accuracy"], len(j["per_fold"])),
            (0.95, 4),
        ),
        (
            "sweep credit-g --vary cost=1,5 --costs bad=5",
            lambda j: (j["cheapest"], j["points"][1]["total_cost"]),
            (5, 658),
        ),
        (
            "crosscheck screening --scheme ZeroR",
            lambda j: (j["ok"], j["table"][0]["sklearn"]),
            (True, 0.95),
        ),
        ("crosscheck iris --methods --folds 2", lambda j: (j["ok"], len(j["table"])), (True, 4)),
        (
            "profile screening",
            lambda j: (j["ratio"], j["counts"]),
            (19, {"negative": 950, "positive": 50}),
        ),
        ("demo accuracy", lambda j: j[0]["facts"]["recall"], 0),
        ("demo", len, 18),
        ("schemes", lambda j: "weka.classifiers.trees.J48" in j["classifiers"], True),
        (
            "schemes smote",
            lambda j: [o["flag"] for o in j[0]["options"]],
            ["-C", "-K", "-P", "-R", "-S", "-skip-gaps"],
        ),
        (
            "doctor",
            lambda j: (j["ok"], j["Weka"], j["SMOTE"]),
            (True, "3.9.7", "wekabridge.filters.FastSMOTE"),
        ),
        (
            "resample screening a.arff --filter SMOTE",
            lambda j: j["after"],
            {"negative": 950, "positive": 100},
        ),
    ],
)
def test_text_and_strict_json(words, pick, expected, cli):
    assert pick(cli(*words.split(), "--json").json) == expected
    run = cli(*words.split())
    assert (run.code, len(run.out.splitlines()) > 3) == (0, True)


@pytest.mark.parametrize(
    ("ending", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_plot_files(ending, start, cli, tmp_path):
    cli("profile", "iris", "--plot", f"a.{ending}")
    assert (tmp_path / f"a.{ending}").read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("words", "counts"),
    [
        (["--filter", "SMOTE ratio=0.5 label=all"], [100, 50, 50]),
        (["--filter", "SMOTEUnderSampler"], [20, 30, 20]),
        (["--filter", "SMOTE -P 50", "--positive", "c1"], [100, 45, 10]),
        (["--filter", "Resample -B 1", "--filter", "SpreadSubsample -X 7"], [7, 7, 7]),
    ],
)
def test_resample_takes_weka_filters_and_our_samplers(words, counts, cli):
    wb.Dataset.from_arrays(*blobs((100, 30, 10))).save("in.arff")
    assert cli("resample", "in.arff", "out.arff", *words).code == 0
    assert wb.profile("out.arff").counts.tolist() == counts


def test_train_then_predict_rows_without_a_class(cli, credit):
    credit.X.iloc[:, ::-1].to_csv("new.csv", index=False)
    expected = wb.WekaClassifier("J48").fit(credit.X, credit.y).predict(credit.X)
    for model in ("a.wbm", "a.model"):
        assert "J48 pruned tree" in cli("train", "credit-g", "--scheme", "J48", "--out", model).out
        assert (
            pd.read_csv(io.StringIO(cli("predict", model, "new.csv").out)).predicted.tolist()
            == expected.tolist()
        )


def test_exported_predictions_can_be_cross_checked(cli):
    cli("evaluate", "credit-g", "--predictions", "p.csv")
    table = cli("crosscheck", "--predictions", "p.csv", "--costs", "bad=5", "--json").json["table"]
    assert [row["weka"] for row in table if row["metric"] == "total_cost"] == [1027]


@pytest.mark.parametrize(
    "command",
    ["crosscheck --predictions p.csv", "crosscheck iris --methods --folds 2", "demo roc --lang es"],
)
def test_pages_without_one_model_name_the_toolkits_too(cli, tmp_path, command):
    weka = cli("evaluate", "iris", "--predictions", "p.csv", "--json").json["versions"]["weka"]
    assert cli(*command.split(), "--report", "page.html").code == 0
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert f"weka {weka}, scikit-learn {sklearn.__version__}" in page


def test_a_store_resumes_and_reopens(cli, tmp_path):
    words = [
        "compare",
        "iris",
        "screening",
        "--scheme",
        "J48",
        "--scheme",
        "ZeroR",
        "--repeats",
        2,
        "--store",
        "r.db",
    ]
    first, second = cli(*words), cli(*words, "--table", "t.tex", "--per-fold", "f.csv")
    assert first.out == second.out
    assert second.err == "0 cell(s) computed, and 8 taken from r.db.\nWrote t.tex\nWrote f.csv\n"
    assert cli("compare", "--store", "r.db").out.split("\n\n")[1:] == first.out.split("\n\n")[1:]
    assert len(pd.read_csv(tmp_path / "f.csv")) == 80


def test_convert_verifies_with_both_readers(cli, tmp_path):
    def outcomes(*words):
        run = cli("convert", *words, "--verify", "--json")
        return run.code, [(reader["outcome"], reader["detail"]) for reader in run.json["readers"]]

    assert outcomes("credit-g", "a.arff") == (0, [("same", "all 1,000 rows and 21 columns")] * 2)
    write(tmp_path, "dates.csv", "d;x;c\n2020-01-31;1,5e-8;a\n")
    assert outcomes("dates.csv", "a.arff")[1][1] == (
        "cannot read",
        "it does not support date columns",
    )
    write(
        tmp_path,
        "whole.arff",
        "@relation r\n@attribute i integer\n@attribute c {a}\n@data\n1.5,a\n",
    )
    code, (weka, liac) = outcomes("whole.arff", "a.csv")
    assert (code, weka[0], liac) == (
        1,
        "same",
        ("different", "in row 1, column 'i', it sees '1.0' for '1.5'"),
    )


def test_labels_cannot_steer_the_terminal(cli):
    wb.Dataset.from_arrays([[0], [1]] * 5, ["\x1b[2J", "[bold]b"] * 5).save("a.arff")
    out = cli("profile", "a.arff").out
    assert "\x1b" not in out
    assert "[bold]b" in out


def test_a_leak_stops_every_test_and_as_is_shows_in_all_that_people_keep(cli, tmp_path):
    cli("resample", "screening", "leak.arff", "--filter", "SMOTE")
    commands = ["evaluate", "compare --scheme J48 --store r.db", "sweep --vary threshold=0.5"]
    for words in commands:
        assert cli(*words.split(), "leak.arff").err.endswith("--as-is\n")
        run = cli(*words.split(), "leak.arff", "--folds=2", "--as-is", "--json", "--report=a.html")
        assert AS_IS in run.json["notes"][0]
        assert html.escape(AS_IS) in (tmp_path / "a.html").read_text("utf-8")
    assert AS_IS in " ".join(cli("compare", "--store", "r.db").out.split())
    assert "copies" in cli("evaluate", "leak.arff", "--test", "screening").err
    assert "Never test on them" in cli("resample", "iris", "a.csv", "--filter", "SMOTE").err


def test_predictions_of_a_stored_model_can_be_cross_checked(cli):
    cli("train", "credit-g", "--out", "m.wbm")
    cli("predict", "m.wbm", "credit-g", "--out", "p.csv")
    assert wb.metrics.Scores(wb.Predictions.from_csv("p.csv")).accuracy == 0.855


def test_dates_and_numerals_as_labels_pass_through_the_main_job_and_both_toolkits(cli):
    X, y = blobs()
    frame = pd.DataFrame(X).assign(day=pd.date_range("2024-01-01", periods=len(y)))
    wb.Dataset.from_arrays(frame, [label[1] for label in y]).save("a.arff")
    table = cli("compare", "a.arff", "--folds", 2, "--json").json["table"]
    assert {row["status"] for row in table} == {"done"}
    table = cli("crosscheck", "a.arff", "--methods", "--folds", 2, "--json").json["table"]
    assert all(row["equal_decisions"] > 0.5 for row in table[:3])
    imblearn("over_sampling")  # the last row needs it
    assert table[3]["equal_decisions"] > 0.5
