"""What a text leaves open is found by rerunning, and no cause is named that was not shown."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import ShuffleSplit

import wekabridge as wb
from support import lenient, weka_object, write
from wekabridge.jvm._runtime import java

J48 = "weka.classifiers.trees.J48"
BAYES = "weka.classifiers.bayes.NaiveBayes"


@pytest.fixture(scope="module")
def arff(tmp_path_factory):
    """Three columns have the labels yes and no, and the first of them has missing cells."""
    random = np.random.default_rng(0)
    x = random.normal(size=(120, 2)).round(3)
    a, b, c = (np.where(x[:, 0] + random.normal(size=120) > t, "yes", "no") for t in (0, 0.5, 1))
    a[::17] = "?"
    head = "@relation r\n@attribute x real\n@attribute z real\n"
    head += "".join(f"@attribute {name} {{yes,no}}\n" for name in "abc")
    rows = "".join(",".join(map(str, row)) + "\n" for row in zip(*x.T, a, b, c, strict=True))
    return write(tmp_path_factory.mktemp("replay"), "a.arff", f"{head}@data\n{rows}")


def by_weka(arff, options="", scheme=BAYES):
    """What Weka's command line prints."""
    words = ["-t", str(arff), *java("weka.core.Utils").splitOptions(options)]
    return str(java("weka.classifiers.Evaluation").evaluateModel(weka_object(scheme), words))


def without_headings(text):
    return re.sub("===.*", "", text[text.rindex("Correctly") :])


@pytest.mark.parametrize(
    ("options", "found"),
    [
        ("-s 7", "the seed 7"),
        ("-x 5", "the fold count 5"),
        ("-split-percentage 66 -preserve-order", "--preserve-order"),
        ("-split-percentage 80 -s 42", "the seed 42"),
        ("-c 3", "the column 'a'"),
        ("-c 4", "the column 'b'"),
        ("-c 4 -split-percentage 70", "the column 'b'"),
    ],
)
def test_what_weka_does_not_print_is_found(options, found, arff):
    replayed = wb.replay(by_weka(arff, options), arff, scheme=BAYES)
    assert replayed.ok
    assert found in " ".join(replayed.notes)


@pytest.mark.parametrize(
    ("options", "test"),
    [("", "cross-validation"), ("-no-cv", "training data"), ("-split-percentage 75", "split")],
)
@pytest.mark.parametrize("lines", [1, 99])
def test_the_mode_is_inferred_from_the_totals(options, test, lines, arff):
    text = without_headings(by_weka(arff, options, J48)).splitlines(keepends=True)[:lines]
    replayed = wb.replay("".join(text), arff, scheme=J48)
    assert (replayed.ok, set(replayed.table.test)) == (True, {test})


@pytest.mark.parametrize(
    "pasted",
    [
        lambda text: re.sub("(?m)^", "## ", text),
        lambda text: re.sub("(?m)^", "#> ", text),
        lambda text: text.replace("===", "=="),
        lambda text: text.replace("===", ""),
        lambda text: re.sub("===.*", "", text),
    ],
)
def test_two_tests_stay_apart_however_they_were_pasted(pasted, arff):
    replayed = wb.replay(pasted(by_weka(arff)), arff, scheme=BAYES)
    assert (replayed.ok, set(replayed.table.test)) == (True, {"training data", "cross-validation"})


@pytest.mark.parametrize(
    "command",
    [
        "$ java -Xmx1g -cp weka.jar {} -t a.arff -x 7 -s 991 -c 4 -M 9 > out.txt",
        'C:\\> java weka.Run {} -M 9 -t "C:\\my data\\a.arff" \\\n -x 7 -s 991 -c 4',
    ],
)
def test_a_pasted_command_is_used(command, arff):
    text = without_headings(by_weka(arff, "-x 7 -s 991 -c 4 -M 9", J48))
    assert wb.replay(f"{command.format(J48)}\n{text}", arff).ok


def test_an_unknown_cause_is_not_guessed(arff):
    replayed = wb.replay(by_weka(arff, "-v -K"), arff, scheme=BAYES + " -D")
    assert not replayed.ok
    assert replayed.notes[-1].startswith("The cause of the differences is not known.")


def test_a_stated_seed_is_kept_and_the_right_one_named(arff):
    replayed = wb.replay(by_weka(arff, "-v -s 3"), arff, scheme=BAYES, seed=2, folds=10)
    assert not replayed.ok
    assert replayed.notes == [
        "With the seed 3, and not as stated, the rerun gives every printed value."
    ]


def test_a_seed_that_fits_one_count_proves_nothing(arff):
    lines = (without_headings(by_weka(arff, f"-s {s}", J48)).split("\n")[0] for s in range(1, 11))
    _, other, *_ = dict.fromkeys(lines)
    replayed = wb.replay(
        f"=== Stratified cross-validation ===\n{other}", arff, scheme=J48, folds=10
    )
    assert (replayed.ok, "may be chance" in replayed.notes[-1]) == (False, True)


def test_printed_costs_are_rounded_ones(arff, tmp_path):
    costs = write(tmp_path, "a.cost", "2 2\n0 2.428571\n0.333333 0\n")
    text = by_weka(arff, f"-v -m {costs.as_posix()}")
    assert wb.replay(text, arff, scheme=BAYES).ok
    assert not wb.replay(text, arff, scheme=BAYES, costs="[0 2.43; 0.33 0]").ok
    total = re.search(r"Total Cost +(\S+)", text)[1]
    assert not wb.replay(text.replace(total, f"{float(total) + 1:.4f}"), arff, scheme=BAYES).ok


def test_out_of_bag_estimates_are_not_the_test(arff):
    forest = "weka.classifiers.trees.RandomForest -O -I 5"
    text = by_weka(arff, "-O -I 5", forest)
    assert text.count("Correctly") == 3
    assert wb.replay(text, arff, scheme=forest).ok


def test_values_rounded_by_hand_pass_only_if_all_are(arff):
    text = without_headings(by_weka(arff))
    error = re.search(r"Root mean squared error +(\S+)", text)[1]
    short = f"{float(error):.2f}"
    assert wb.replay(f"Root mean squared error {short}\n", arff, scheme=BAYES).ok
    assert not wb.replay(text.replace(error, short), arff, scheme=BAYES).ok


ROWS = np.arange(90)
DESIGNS = [
    ({"folds": 4, "seed": 77}, None),
    ({"folds": "loo"}, None),
    ({"folds": "training"}, None),
    ({"split": 61.5, "seed": 77}, None),
    ({"split": 70, "shuffle": False}, None),
    ({"split": 70, "repeats": 3, "seed": 77}, None),
    ({"folds": 3, "repeats": 2}, None),
    ({"groups": "ward", "folds": 3, "seed": 77}, None),
    ({"groups": "ward", "folds": "loo"}, None),
    ({"groups": "ward", "split": 60}, None),
    ({"time": "ward", "folds": 3}, None),
    ({"time": "ward", "split": 60}, None),
    ({"folds": "ward"}, None),
    ({"groups": ROWS // 9, "folds": 3}, "groups"),
    ({"time": ROWS, "folds": 3}, "time"),
    ({"folds": ROWS % 3}, "folds"),
    ({"folds": [(ROWS[:50], ROWS[50:])]}, "folds"),
    ({"folds": ShuffleSplit(2), "seed": 77}, "folds"),
    ({"test": "other rows"}, "test"),
]


def wards(seed):
    random = np.random.default_rng(seed)
    y = random.choice(["ill", "well"], 90)
    return wb.load(pd.DataFrame({"ward": ROWS // 13, "x": random.normal(y == "ill"), "y": y}))


@lenient
@pytest.mark.parametrize(("design", "needed"), DESIGNS)
def test_our_summary_of_each_design_replays_or_names_what_it_needs(design, needed):
    data, design = wards(0), {"test": wards(1)} if needed == "test" else design
    result = wb.evaluate("NaiveBayes", data, **design)
    if needed:
        with pytest.raises(wb.InputError, match=f"{needed}="):
            wb.replay(result.summary(), data)
    replayed = wb.replay(result.summary(), data, **({needed: design[needed]} if needed else {}))
    assert (replayed.ok, replayed.evaluation.test_mode) == (True, result.test_mode)


@lenient
def test_our_summary_of_official_partitions_needs_them(tmp_path):
    head = (
        "@relation k\n@attribute x real [0,30]\n@attribute y {p,n}\n@inputs x\n@outputs y\n@data\n"
    )
    for fold in (1, 2):
        for part, parity in (("tra", fold % 2), ("tst", 1 - fold % 2)):
            rows = "".join(f"{i},{'pn'[i % 3 > 0]}\n" for i in range(parity, 30, 2))
            write(tmp_path, f"k-2-{fold}{part}.dat", head + rows)
    text = wb.evaluate("NaiveBayes", tmp_path).summary()
    assert wb.replay(text, tmp_path).ok
    with pytest.raises(wb.InputError, match="folder or zip"):
        wb.replay(text, tmp_path / "k-2-1tra.dat")


def test_a_text_of_very_many_tests_is_refused():
    text = wb.evaluate("ZeroR", "iris").summary() + "\nMean absolute error   0.5\n" * 50
    with pytest.raises(wb.InputError, match="51 tests, over the limit of 10"):
        wb.replay(text, "iris")
