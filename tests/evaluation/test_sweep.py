import numpy as np
import pytest
from scipy.spatial import ConvexHull
from sklearn.naive_bayes import GaussianNB

import wekabridge as wb
from support import assert_close, blobs


@pytest.mark.parametrize(
    ("model", "parameter", "value", "same_as"),
    [
        ("J48", "cost", 4, 'CostSensitiveClassifier -cost-matrix "[0 1; 4 0]" -W J48'),
        (
            "CostSensitiveClassifier -M -W J48",
            "cost",
            4,
            'CostSensitiveClassifier -cost-matrix "[0 1; 4 0]" -M -W J48',
        ),
        ("J48", "smote", 300, 'FilteredClassifier -F "SMOTE -P 300" -W J48'),
        (
            'FilteredClassifier -F "SMOTE -K 2"',
            "smote",
            300,
            'FilteredClassifier -F "SMOTE -K 2 -P 300"',
        ),
        ("J48", "undersample", 50, 'FilteredClassifier -F "ClassSubsample -N 90" -W J48'),
        ("Bagging -W J48", "W__M", 9, "Bagging -W J48 -- -M 9"),
        (
            wb.FilteredClassifier("J48", [wb.SMOTE()]),
            "filters__0__percentage",
            300,
            'FilteredClassifier -F "SMOTE -P 300" -W J48',
        ),
        (GaussianNB(), "var_smoothing", 0.1, GaussianNB(var_smoothing=0.1)),
    ],
)
def test_each_point_is_the_model_at_that_setting(model, parameter, value, same_as, screening):
    swept = wb.sweep(model, screening, parameter, [value])
    assert_close(
        swept.evaluations[value].predictions.scores,
        wb.evaluate(same_as, screening).predictions.scores,
        0,
    )


def test_a_threshold_sweep_over_every_score_is_the_roc_curve(screening):
    result = wb.evaluate("J48", screening, costs={"positive": 9})
    swept = wb.sweep(
        "J48", screening, "threshold", result.roc_curve().thresholds[1:], costs={"positive": 9}
    )
    fp_rate, recall, thresholds = result.roc_curve()
    assert swept.curve.iloc[[0, -1]].to_numpy().tolist() == [[0, 0], [1, 1]]
    assert_close(
        [swept.roc_auc, swept.breakeven],
        [result.per_class.roc_auc["positive"], result.breakeven().value],
    )
    assert_close(swept.hull_auc, ConvexHull([*swept.curve.to_numpy(), (1, 0)]).volume)
    assert swept.cheapest == thresholds[np.argmin(np.round(950 * fp_rate + 9 * 50 * (1 - recall)))]
    assert swept.ok
    assert "inside the folds" in str(swept)


@pytest.mark.parametrize(
    ("model", "parameter", "values", "message"),
    [
        ("J48", "depth", [1], "does not take the option -depth"),
        ("J48", "threshold", [50], "from 0 to 1"),
        ("J48", "cost", ["high"], "must be a number"),
        ("J48", "cost", [], "no values"),
        (GaussianNB(), "smote", [100], "only 'threshold'"),
    ],
)
def test_bad_sweeps(model, parameter, values, message, screening):
    with pytest.raises(wb.InputError, match=message):
        wb.sweep(model, screening, parameter, values)


def test_short_names_agree_with_the_estimators_own_parameters(screening):
    model = wb.FilteredClassifier(wb.CostSensitiveClassifier(), [wb.SMOTEUnderSampler(ratio=0.5)])
    short, long = (
        wb.sweep(model, screening, name, [400], folds=2).evaluations[400]
        for name in ("smote", "filters__0__percentage")
    )
    assert short.schemes == long.schemes
    with pytest.raises(wb.InputError, match="under-samples already"):
        wb.sweep(model, screening, "undersample", [50])


@pytest.mark.parametrize(
    "model", ["FilteredClassifier -F SMOTE -W J48", wb.FilteredClassifier("J48", [wb.SMOTE()])]
)
def test_a_smote_sweep_grows_the_positive_class_and_notes_survive(model):
    data = wb.Dataset.from_arrays(*blobs((60, 30, 15)))
    swept = wb.sweep(model, data, "smote", [200], folds=2, positive="c1")
    assert "SMOTE -C 2 " in swept.evaluations[200].scheme
    assert "SMOTE adds" not in " ".join(swept.notes)
    other = wb.sweep(model, data, "W__C", [0.1], folds=2, positive="c1")
    assert ("SMOTE adds" in " ".join(other.notes)) == isinstance(model, str)  # text is as in Weka
    assert "SMOTE adds" in wb.crosscheck(wb.evaluate(model, data, 2), positive="c1").notes[0]
