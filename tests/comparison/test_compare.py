import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import check_array

import wekabridge as wb
from support import (
    REFERENCE,
    assert_close,
    blobs,
    imbalanced_pipeline,
    lenient,
    needs_reference,
    public_data,
    weka_command_line,
)
from wekabridge.comparison import results_of
from wekabridge.comparison._ranks import rank, values_by_dataset
from wekabridge.jvm._wrapper import wrapper_module
from wekabridge.statistics._tests import corrected_t_test, holm

REMEDIES = ["Baseline", "AdaBoostM1", "CostSensitive", "Vote", "SMOTE", "SMOTE + under-sampling"]


def test_the_standard_remedies_are_the_documented_schemes(screening):
    result = wb.compare(screening, base="DecisionStump")
    base, cut = (
        "DecisionStump",
        'MultiFilter -F \\"SMOTE -C 2\\" -F \\"ClassSubsample -C 1 -N 90\\"',
    )
    expected = [
        base,
        f"AdaBoostM1 -I 10 -W {base}",
        f'CostSensitiveClassifier -cost-matrix "[0 1; 19 0]" -W {base}',
        f"Vote -B {base} -B NaiveBayes -B IBk",
        f'FilteredClassifier -F "SMOTE -C 2 -P 500" -W {base}',
        f'FilteredClassifier -F "{cut}" -W {base}',
    ]
    assert (list(result.table.index), result.ok) == (REMEDIES, True)
    for name, scheme in zip(REMEDIES, expected, strict=True):
        assert_close(
            result[name].predictions.scores, wb.evaluate(scheme, screening).predictions.scores, 0
        )


def test_sampling_leaves_other_classes_alone():
    """ZeroR's scores are the smoothed class shares of what it was trained on."""
    data = wb.Dataset.from_arrays(*blobs((100, 60, 20, 2)))
    result = wb.compare(data, base="ZeroR", folds=10)
    for name, counts in (("SMOTE", [90, 54, 90]), ("SMOTE + under-sampling", [36, 54, 36])):
        scores = result[name].predictions.scores
        assert_close(
            scores[:, :3] / scores[:, :1], [np.add(counts, 1) / (counts[0] + 1)] * len(data)
        )


@needs_reference
@lenient
@pytest.mark.parametrize(
    "file",
    [
        f"weka/{name}.arff"
        for name in (
            "breast-cancer",
            "diabetes",
            "glass",
            "hypothyroid",
            "iris",
            "labor",
            "unbalanced",
        )
    ]
    + [
        "keel/cleveland.dat",
        "keel/ecoli-0-1-3-7_vs_2-6.dat",
        "smote-paper/pima-indians-diabetes.csv",
    ],
)
def test_public_data(file):
    result = wb.compare(REFERENCE / "data" / file, folds=3)
    assert result.ok
    assert (result.table.status == "done").sum() == 6 - ("iris" in file)


@needs_reference
def test_rare_and_empty_classes_are_not_the_positive_one():
    result = wb.compare({name: public_data(name) for name in ("hypothyroid", "glass")}, ["ZeroR"])
    assert result.positive == {"hypothyroid": "primary_hypothyroid", "glass": "containers"}


def test_text_columns_become_words():
    result = wb.compare("mail", base="NaiveBayesMultinomial", folds=2)
    assert result.ok
    assert result.table.accuracy["Baseline"] > 0.6
    assert "StringToWordVector" in result["SMOTE"].scheme


def test_a_remedy_that_cannot_apply_is_skipped_with_why():
    result = wb.compare(wb.Dataset.from_arrays(*blobs((30, 1))), folds=3)
    assert result.ok
    assert result.table.status.tolist() == ["done", "done", "skipped", "done", "skipped", "skipped"]
    assert "two rows of the positive class" in str(result)


def test_a_mistyped_scheme_stops_before_any_work(screening):
    with pytest.raises(wb.InputError, match="does not take the option -Z"):
        wb.compare([screening, "iris"], ["MultilayerPerceptron -N 100000000", "J48 -Z"])


def test_values_and_verdicts_equal_the_experimenters(tmp_path):
    experiments, classifiers = wrapper_module("experiments"), wrapper_module("classifiers")
    schemes = [
        "weka.classifiers.trees.J48",
        "weka.classifiers.bayes.NaiveBayes",
        "weka.classifiers.rules.ZeroR",
        "weka.classifiers.trees.REPTree",
    ]
    files = [str(tmp_path / f"{name}.arff") for name in "ab"]
    for file, counts in zip(files, [(25, 80), (20, 50, 50)], strict=True):
        wb.Dataset.from_arrays(*blobs(counts), relation=file[-6]).save(file)
    results = str(tmp_path / "results.arff")
    grid = experiments.SimpleCrossValidationExperiment(
        files, [classifiers.Classifier(s) for s in schemes], runs=3, folds=5, result=results
    )
    grid.setup()
    grid.run()
    theirs, ours = (
        wb.load(results),
        wb.compare(
            files, dict(zip(schemes, schemes, strict=True)), folds=5, repeats=3, positive="c0"
        ),
    )
    keys = ["Key_Dataset", "Key_Scheme", "Key_Run", "Key_Fold"]
    expected = theirs.X.astype(dict.fromkeys(keys, str)).sort_values(keys)
    per_fold = ours.per_fold.sort_values(["dataset", "scheme", "seed", "fold"])
    columns = {
        "roc_auc": "Area_under_ROC",
        "prc_auc": "Area_under_PRC",
        "precision": "IR_precision",
        "kappa": "Kappa_statistic",
        "rmse": "Root_mean_squared_error",
    }
    for metric, column in columns.items():
        assert_close(per_fold[metric], expected[column], 5.1e-7)  # its file keeps six decimals
    weka_command_line(
        "weka.core.converters.CSVSaver", "-i", results, "-o", tmp_path / "r.csv", home=tmp_path
    )
    read = [wb.read_results(results), wb.read_results(tmp_path / "r.csv")]
    seen = set()
    for metric in ("roc_auc", "kappa", "rmse"):
        tester, instances = experiments.Tester(), theirs.to_instances()
        tester.resultmatrix = experiments.ResultMatrix("weka.experiment.ResultMatrixPlainText")
        tester.instances = instances
        tester.init_columns()
        tester.multi_resultset_full(0, instances.attribute_by_name(columns[metric]).index)
        matrix = tester.resultmatrix.jobject
        higher, lower = ("loss", "win") if metric == "rmse" else ("win", "loss")
        for row, name in enumerate("ab"):
            verdicts = [
                ["tie", higher, lower][matrix.getSignificance(column, row)] for column in (1, 2, 3)
            ]
            for each in (ours, *read):
                assert each.significance(metric).verdict[name].tolist() == ["baseline", *verdicts]
            seen.update(verdicts)
    assert seen == {"win", "tie", "loss"}


def test_the_corrected_t_test_on_a_worked_example():
    gaps = np.subtract([0.80, 0.82, 0.78, 0.85, 0.81], [0.78, 0.79, 0.77, 0.80, 0.80])
    assert_close(corrected_t_test(gaps, 1 / 4), [2.1381, 0.0993], 5e-5)
    assert [corrected_t_test(np.full(2, gap), 1)[1] for gap in (0.0, 1.0)] == [1, 0]


def test_ranks_name_a_winner_only_with_support():
    assert_close(holm(np.array([0.04, 0.01, 0.03])), [0.06, 0.03, 0.06])
    values = pd.DataFrame(
        np.random.default_rng(0).normal(size=(12, 3)) + np.array([0, 5, 0]), columns=list("abc")
    )
    ranks = rank(values, 0.05)
    assert (ranks.mean_ranks["b"], ranks.friedman_p) == (
        1,
        stats.friedmanchisquare(values.a, values.b, values.c).pvalue,
    )
    assert (ranks.pairs.better.tolist(), [set(group) for group in ranks._groups()]) == (
        ["b", "b", ""],
        [{"a", "c"}],
    )
    assert set(rank(values[:4], 0.05).pairs.better) == {""}


def test_progress_goes_to_stderr_with_the_time_left(screening, capsys):
    wb.compare(screening, ["ZeroR"], repeats=3, progress=True)
    printed = capsys.readouterr()
    assert (printed.out, "3/3 cells, 0:00:00 left" in printed.err) == ("", True)


def test_a_folder_gives_tidy_tables(tmp_path):
    for seed in range(3):
        wb.Dataset.from_arrays(*blobs(seed=seed)).save(tmp_path / f"set{seed}.csv")
    result = wb.compare(
        tmp_path, {"zero": "ZeroR", "bayes": GaussianNB()}, folds=4, repeats=2, costs={"c1": 3}
    )
    assert (len(result.per_fold), len(result.pooled), result.datasets) == (
        48,
        12,
        ["set0", "set1", "set2"],
    )
    assert result.wins().to_dict("index") == {"bayes": {"win": 3, "tie": 0, "loss": 0}}
    assert result.wins("total_cost").win["bayes"] > 0 == result.wins("total_cost").loss["bayes"]
    assert "too few" in " ".join(str(result).split())
    for metric in ("roc_auc", "total_cost"):
        assert result.ranks(metric).mean_ranks.to_dict() == {"bayes": 1, "zero": 2}
    assert result["set1", "zero"].total_cost == 45


def test_a_mean_over_the_few_defined_folds_does_not_decide_ranks():
    """ "shy" names one positive, rightly, and so has an F1 in one fold only."""
    X, y = blobs((150, 30))
    X[np.flatnonzero(y == "c1")[0]] = 99

    class Shy(GaussianNB):
        def predict(self, X):
            return np.where(X.iloc[:, 0] == 99, "c1", "c0")

    data = wb.Dataset.from_arrays(X, y)
    result = wb.compare({"a": data, "b": data}, {"tree": "J48", "shy": Shy(), "zero": "ZeroR"})
    tests = result.significance("f1").loc["a"]
    assert tests.undefined[["shy", "zero"]].tolist() == [9, 10]
    assert tests.verdict.tolist() == ["baseline", "untested", "untested"]
    result = wb.compare({"a": data, "b": data}, {"tree": "J48", "shy": Shy()})
    assert result.significance("f1")["mean"]["a", "shy"] == 0.5
    assert values_by_dataset(results_of(result).by("f1")).loc["a", "shy"] == pytest.approx(2 / 31)
    assert result.ranks("f1").mean_ranks.to_dict() == {"tree": 1, "shy": 2}


@lenient
def test_every_remedy_runs_on_weighted_rows():
    X, y = blobs()
    weighted = wb.Dataset.from_arrays(X, y, weights=np.arange(len(y)) % 3)
    assert set(wb.compare(weighted, folds=3).table.status) == {"done"}
    doubled = wb.compare(wb.Dataset.from_arrays(X, y, weights=np.full(len(y), 2)), folds=3)
    assert doubled.table.status.tolist() == [*["done"] * 4, *["skipped"] * 2]


def test_remedies_that_need_word_counts_are_skipped_for_a_base_that_reads_text():
    result = wb.compare("mail", base="NaiveBayesMultinomialText", folds=2, seed=np.int64(2))
    assert result.table.status.tolist() == [*["done"] * 3, *["skipped"] * 3]


@needs_reference
def test_the_remedies_run_on_reuters_text():
    result = wb.compare(public_data("ReutersCorn-train"), base="DecisionStump", folds=2)
    assert (result.ok, set(result.table.status)) == (True, {"done"})
    assert result.table.recall.min() > 0.3


def test_differing_encodings_are_recorded_said_and_can_be_made_one(screening):
    models = {
        "bare": "NaiveBayes",
        "idle": imbalanced_pipeline(
            FunctionTransformer(check_array, kw_args={"dtype": float}),
            wb.WekaClassifier("NaiveBayes"),
        ),
    }
    mixed = wb.compare(screening, models, folds=3)
    assert [mixed[name].encoding for name in models] == ["declared", "one-hot"]
    assert mixed.notes[0].startswith("idle: The labels were encoded as 0/1 columns")
    alike = wb.compare(screening, models, folds=3, encoding="one-hot")
    assert_close(alike["bare"].predictions.scores, alike["idle"].predictions.scores, 0)
    assert (alike["bare"].encoding, "encoded" in " ".join(alike.notes)) == ("one-hot", False)


@lenient
def test_a_best_scheme_that_learned_nothing_is_not_offered_for_training(cli):
    words = ["compare", "screening", "--scheme=ZeroR", "--metric=accuracy", "--folds=2"]
    assert "wekabridge train" not in cli(*words, "--scheme=RandomTree").out
    assert "wekabridge train" in cli(*words[:3], "--scheme=NaiveBayes", "--folds=2").out
