"""Result files that Weka's Experimenter writes here and now."""

import jpype
import numpy as np
import pytest

import wekabridge as wb
from support import assert_close, blobs, weka_object

SCHEMES = ["trees.DecisionStump", "bayes.NaiveBayes"]
TWO = wb.Dataset.from_arrays(*blobs((90, 30)), relation="two")
SIX_DECIMALS = 5e-6


def weka(name):
    return jpype.JClass(f"weka.experiment.{name}")()


def experiment(path, datasets=(TWO,), schemes=SCHEMES, around=None, evaluator="Classifier", of=0):
    """Two runs of three folds. ``of`` is the class that Weka measures."""
    models = [weka_object(f"weka.classifiers.{scheme}") for scheme in schemes]
    listener = weka("CSVResultListener" if path.suffix == ".csv" else "InstancesResultListener")
    listener.setOutputFile(jpype.JClass("java.io.File")(str(path)))
    splits, producer = weka(f"{evaluator}SplitEvaluator"), weka("CrossValidationResultProducer")
    if of:
        splits.setClassForIRStatistics(of)
    producer.setSplitEvaluator(splits)
    producer.setNumFolds(3)
    if around is not None:
        producer = around(producer)
    producer.setResultListener(listener)
    producer.setAdditionalMeasures(jpype.JString[:]([]))
    producer.preProcess()
    for data in datasets:
        producer.setInstances(data.to_instances().jobject if hasattr(data, "X") else data)
        for model in models:
            splits.setClassifier(model)
            producer.doRun(1)
            producer.doRun(2)
    producer.postProcess()
    return path


@pytest.mark.parametrize("name", ["r.arff", "r.csv"])
def test_class_metrics_are_those_that_weka_gives_when_it_measures_the_minority(name, tmp_path):
    read = wb.read_results(experiment(tmp_path / name)).per_fold
    minority = wb.read_results(experiment(tmp_path / "minority.arff", of=1)).per_fold
    for metric, column in {
        "precision": "IR_precision",
        "recall": "IR_recall",
        "f1": "F_measure",
        "fp_rate": "False_positive_rate",
        "mcc": "Matthews_correlation",
        "roc_auc": "Area_under_ROC",
        "prc_auc": "Area_under_PRC",
    }.items():
        assert_close(read[metric], minority[column], SIX_DECIMALS)
    assert_close(read.IR_recall, minority.True_negative_rate, SIX_DECIMALS)


def test_the_counts_are_pooled_as_our_own_predictions_are(tmp_path):
    ours = wb.compare(TWO, ["DecisionStump", "NaiveBayes"], folds=3, repeats=2)
    assert_close(wb.read_results(experiment(tmp_path / "r.arff")).table.f1, ours.table.f1)


@pytest.mark.parametrize("deviations", [False, True])
def test_averaged_results_have_their_means_and_no_t_test(deviations, tmp_path):
    def averaged(inner):
        producer = weka("AveragingResultProducer")
        producer.setResultProducer(inner)
        producer.setExpectedResultsPerAverage(3)
        producer.setCalculateStdDevs(deviations)
        return producer

    result = wb.read_results(experiment(tmp_path / "a.arff", around=averaged))
    by_fold = wb.read_results(experiment(tmp_path / "r.arff"))
    for metric in ("accuracy", "recall", "roc_auc"):
        assert_close(result.table[metric], by_fold.table[metric], SIX_DECIMALS)
    assert result.significance().verdict.tolist() == ["baseline", "untested"]


def test_learning_curves_are_compared_at_their_largest_size(tmp_path):
    def growing(inner):
        producer = weka("LearningRateResultProducer")
        producer.setResultProducer(inner)
        producer.setLowerSize(60)
        producer.setStepSize(60)
        return producer

    folds = wb.read_results(experiment(tmp_path / "r.arff", around=growing)).per_fold
    assert len(folds) == 12
    assert set(folds.Number_correct + folds.Number_incorrect) == {40}


def test_two_data_sets_of_one_relation_are_refused_for_that_cause(tmp_path):
    other = wb.Dataset.from_arrays(*blobs(seed=1), relation="two")
    with pytest.raises(wb.InputError, match="@relation"):
        wb.read_results(experiment(tmp_path / "r.arff", [TWO, other]))


def test_the_largest_of_three_classes_gives_no_verdict_by_default(cli, tmp_path):
    three = wb.Dataset.from_arrays(*blobs((60, 30, 15)), relation="three")
    path = experiment(tmp_path / "r.arff", [three])
    stop = cli("compare", "--results", path)
    assert stop.code == 2
    assert cli("compare", "--results", path, *stop.err.splitlines()[-1].split()).code == 0
    assert wb.read_results(path, metric="Area_under_ROC").metric == "Area_under_ROC"


def test_the_metrics_of_a_numeric_class_have_their_directions(tmp_path):
    X = blobs()[0]
    rows = "\n".join(f"{a},{b},{3 * a + b / 9}" for a, b, _ in X)
    header = "@relation line\n" + "".join(f"@attribute {n} numeric\n" for n in "aby") + "@data\n"
    instances = type(TWO.to_instances().jobject)
    data = instances(jpype.JClass("java.io.StringReader")(header + rows))
    data.setClassIndex(2)
    schemes = ["trees.DecisionStump", "functions.LinearRegression"]
    result = wb.read_results(experiment(tmp_path / "r.arff", [data], schemes, None, "Regression"))
    for metric in ("correlation", "mae", "rmse", "rae", "rrse"):
        assert result.significance(metric).verdict.tolist() == ["baseline", "win"]
    assert np.allclose(100 * result.per_fold.rae, result.per_fold.Relative_absolute_error)
