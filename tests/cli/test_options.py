"""An option is honoured or refused. Results come before files."""

import shlex

import pytest

import wekabridge as wb
from support import write
from wekabridge.evaluation import Task

OWN_COSTS = """--scheme 'CostSensitiveClassifier -cost-matrix "[0 1; 5 0]" -W OneR'"""


@pytest.mark.parametrize(
    ("words", "idle"),
    [
        ("compare --store kept", "--seed 4"),
        ("compare --store kept", "--costs balanced"),
        ("compare --store kept", "--no-header"),
        ("compare --store kept", "--folds 3"),
        ("compare iris --scheme OneR --folds 2", "--base J48"),
        ("crosscheck --predictions p.csv", "--seed 2"),
        ("convert iris out.arff", "--positive Iris-setosa"),
        ("resample iris out.arff --filter SpreadSubsample", "--positive Iris-setosa"),
        ("resample iris out.arff --filter 'SMOTE -C 2'", "--positive Iris-setosa"),
        (f"train screening --out new.wbm {OWN_COSTS}", "--costs balanced"),
        ("predict m.wbm iris", "--positive Iris-setosa"),
        ("predict m.wbm iris", "--type petalwidth=nominal"),
        ("demo", "--data iris"),
        ("demo roc", "--target class"),
        ("doctor --class-path", "--json"),
    ],
)
def test_an_option_without_effect_is_refused_by_name(cli, words, idle):
    data = wb.load("iris")
    data.save("iris.arff")
    data.save("iris.csv")
    wb.compare(data, ["OneR"], folds=2, store="kept")["OneR"].predictions.to_csv("p.csv")
    wb.WekaClassifier().fit(data.X, data.y).save("m.wbm")
    plain, run = cli(*shlex.split(words)), cli(*shlex.split(words), *idle.split())
    assert plain.code == 0
    assert run.code == 2
    assert f"{idle.split()[0]} has no effect" in run.err


@pytest.mark.parametrize(
    ("words", "idle"),
    [
        ("evaluate iris --folds 2", "--separator ;"),
        ("evaluate iris.arff --folds 2", "--missing NA"),
        ("evaluate iris.csv --folds 2", "--sheet one"),
        ("predict m.wbm iris.arff", "--decimal ,"),
    ],
)
def test_a_reading_option_that_the_format_lacks_is_named(cli, words, idle):
    data = wb.load("iris")
    data.save("iris.arff")
    data.save("iris.csv")
    wb.WekaClassifier().fit(data.X, data.y).save("m.wbm")
    assert f"{idle.split()[0]} has no effect" in cli(*words.split(), *idle.split()).err


def test_positive_is_not_called_idle_where_a_filter_takes_it(cli):
    run = cli(*"resample iris out.arff --filter SMOTE --positive Iris-virginica --json".split())
    assert (run.err, run.json["after"]["Iris-virginica"]) == ("", 100)


def test_crosscheck_reads_predictions_by_the_options(cli, tmp_path):
    rows = ["label:gold:p_a:p_b", "a:a:0,9:0,1", "a:b:0,2:0,8", "b:b:0,4:0,6", "b:a:0,7:0,3"]
    write(tmp_path, "p.csv", "\n".join(rows))

    def accuracy(*words):
        flags = "crosscheck --predictions p.csv --separator : --json".split()
        return next(r for r in cli(*flags, *words).json["table"] if r["metric"] == "accuracy")

    assert (accuracy()["weka"], accuracy("--target", "gold")["weka"]) == (0.5, 1)


def test_replay_reads_its_test_file_by_the_options(cli, tmp_path):
    rows = "region:risk\n" + "EU:low\nNA:high\nEU:low\n" * 5
    data = wb.load(write(tmp_path, "a.csv", rows), separator=":", missing="?")
    data.save("a.arff")
    test = wb.load(write(tmp_path, "b.csv", rows + "NA:low\n"), separator=":", missing="NA")
    write(tmp_path, "result.txt", wb.evaluate("J48", data, test=test).summary())
    words = "replay result.txt a.arff --test b.csv --separator :".split()
    assert cli(*words).code == 1
    assert cli(*words, "--missing", "NA").code == 0


def test_replay_draws_the_plot_that_is_asked_for(cli, tmp_path):
    write(tmp_path, "result.txt", wb.evaluate("J48", "iris", folds=2).summary())
    assert cli("replay", "result.txt", "iris", "--plot", "roc.svg").code == 0
    assert "False positive rate" in (tmp_path / "roc.svg").read_text("utf-8")


def test_a_mistyped_baseline_is_refused_before_the_work(cli, tmp_path):
    run = cli("compare", "iris", "--baseline", "Voet", "--store", "kept")
    assert run.code == 2
    assert "Did you mean 'Vote'" in run.err
    assert not (tmp_path / "kept").exists()


@pytest.mark.parametrize(
    ("words", "printed"),
    [
        ("compare iris --scheme OneR --folds 2 --table out/t.csv", "Accuracy"),
        ("compare iris --scheme OneR --folds 2 --per-fold out/t.csv", "Accuracy"),
        ("evaluate iris --folds 2 --predictions out/t.csv", "Confusion Matrix"),
    ],
)
def test_results_are_printed_though_their_file_cannot_be_written(
    cli, tmp_path, monkeypatch, words, printed
):
    (tmp_path / "out").mkdir()
    task_of = Task.of

    def start_and_lose_the_folder(*arguments, **keywords):
        (tmp_path / "out").rmdir()
        return task_of(*arguments, **keywords)

    monkeypatch.setattr(Task, "of", start_and_lose_the_folder)
    run = cli(*words.split())
    assert run.code != 0
    assert printed in run.out
