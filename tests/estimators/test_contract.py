import pytest
from sklearn.ensemble import IsolationForest
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import check_estimator

import wekabridge as wb
from support import lenient
from wekabridge.jvm import build, parse, scheme_names
from wekabridge.jvm._runtime import java

NOT_REPEATED_ROWS = "Weka does not treat a weight as repeated rows: {}."
WEIGHT_CHECKS = [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")]
DRAWING = (
    "RUSBoost SMOTEBoost AdaC2 UnderBagging SMOTEBagging EasyEnsemble BalancedRandomForest".split()
)


def weights_differ(why):
    return dict.fromkeys(WEIGHT_CHECKS, NOT_REPEATED_ROWS.format(why))


@lenient
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    ("estimator", "expected_failures"),
    [
        (wb.WekaClassifier("J48"), {}),
        (wb.WekaClassifier("NaiveBayes"), {}),
        (wb.AdaBoostM1("J48"), {}),
        (wb.CostSensitiveClassifier("J48"), {}),
        (wb.Vote(), weights_differ("IBk smooths its vote by the number of rows")),
        (wb.FilteredClassifier("J48", [wb.ClassBalancer()]), {}),
        (wb.PositiveOnlyClassifier(IsolationForest(n_estimators=25, random_state=1)), {}),
        (wb.ThresholdClassifier("NaiveBayes", threshold=0.4), {}),
        (wb.Remedy("CostSensitive"), {}),
        *(
            (getattr(wb, name)(n_estimators=3), weights_differ("the members draw rows"))
            for name in DRAWING
        ),
        (wb.WekaRegressor(), {}),
        (wb.WekaFilter("Standardize"), {}),
        (
            wb.WekaFilter("PrincipalComponents"),
            {"check_fit2d_1sample": "Weka refuses one row in its own words."},
        ),
        (wb.InfoGainSelector(k=2), {}),
        (wb.AttributeSelector(), {}),
        (wb.WekaClusterer("SimpleKMeans -N 3"), {}),
    ],
    ids=lambda value: " ".join(repr(value).split()) if not isinstance(value, dict) else "",
)
def test_scikit_learns_checks(estimator, expected_failures):
    results = check_estimator(estimator, expected_failed_checks=expected_failures, on_fail=None)
    assert len(results) > 40
    assert {
        r["check_name"]: str(r["exception"])[:300] for r in results if r["status"] == "failed"
    } == {}
    assert {r["check_name"] for r in results if r["status"] == "xfail"} == set(expected_failures)


def test_the_tags_are_wekas_capabilities():
    can = java("weka.core.Capabilities$Capability")
    for name in scheme_names("classifier"):
        weka = build(parse(name, "classifier")).getCapabilities()
        if weka.handles(can.BINARY_CLASS):
            tags = get_tags(wb.WekaClassifier(name))
            assert tags.classifier_tags.multi_class == weka.handles(can.NOMINAL_CLASS), name
            assert tags.input_tags.allow_nan == weka.handles(can.MISSING_VALUES), name
