import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from support import FIXTURES, assert_close, blobs, lenient, write

STUDY = """\
data = "data/a.arff"
remedies = ["Baseline", "UnderBagging"]
base = "DecisionStump"
metrics = ["balanced_accuracy"]

[design]
folds = 3

[outputs]
table = ["out/table.tex", "out/table.csv"]
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "study" / "data").mkdir(parents=True)
    wb.Dataset.from_arrays(*blobs()).save(tmp_path / "study" / "data" / "a.arff")
    return tmp_path / "study"


def test_a_study_is_the_comparison_that_it_describes_and_resumes(folder):
    result = wb.run_study(write(folder, "s.toml", STUDY))
    expected = wb.compare(
        folder / "data" / "a.arff",
        remedies=["Baseline", "UnderBagging"],
        base="DecisionStump",
        folds=3,
    )
    assert_close(result.per_fold.balanced_accuracy, expected.per_fold.balanced_accuracy, 0)
    assert sorted(path.name for path in (folder / "out").iterdir()) == ["table.csv", "table.tex"]
    # Training again would not take the very same time.
    assert_close(wb.run_study(folder / "s.toml").fits.seconds, result.fits.seconds, 0)


def test_a_saved_study_moves_with_its_folder_and_says_what_differs(folder, cli):
    words = "--remedy Baseline --base DecisionStump --folds 3 --seed 7 --costs c1=4".split()
    first = cli("compare", "study/data/a.arff", *words, "--save-study", "study/s.toml")
    assert first.code == 0, first.err
    moved = Path(shutil.move(folder, "moved"))
    again = cli("study", moved / "s.toml")
    assert (again.code, "differ" in again.err) == (0, False)
    assert first.out.split("\n\n")[1:] == again.out.split("\n\n")[1:]

    wb.Dataset.from_arrays(*blobs(seed=1)).save(moved / "data" / "a.arff")
    text = (moved / "s.toml").read_text(encoding="utf-8")
    weka = tomllib.loads(text)["record"]["versions"]["weka"]
    write(moved, "s.toml", text.replace(f'weka = "{weka}"', 'weka = "3.6.0"'))
    with pytest.warns(wb.WekaBridgeWarning) as caught:
        wb.run_study(moved / "s.toml")
    assert [str(warning.message) for warning in caught] == [
        f"weka was 3.6.0, and is now {weka}.",
        "The data differs from the record in 'a'.",
        "The results differ from the record on 'a'.",
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("remedies", "remedys", r"line 2: .*'remedies'"),
        ("folds", "Folds", r"line 7: .*'folds'"),
        ("[outputs]", "[output]", r"line 9: .*'outputs'"),
        ("UnderBagging", "UnderBaging", r"line 2: .*'UnderBagging'"),
        ("folds = 3", 'base = "J48"', "line 7: The key 'base' belongs at the top"),
        ("folds = 3", "seed = 1.5", "line 7: seed must be a whole number"),
        ("folds = 3", "folds = three", "not valid TOML.*line 7"),
        ("a.arff", "b.arff", "line 1: "),
        ("data =", "format = 99\ndata =", "has format 99"),
        ("out/table.tex", "../table.tex", "line 10: A study writes only in its own folder"),
        ("out/table.tex", "out/table.doc", "line 10: "),
        ("DecisionStump", "SerializedClassifier -model a.model", "line 3: A study runs no code"),
        ("DecisionStump", "Vote -B 'Vote -P a.model'", "line 3: "),
        ("balanced_accuracy", "os.system", "line 4: "),
        ("[design]", 'baseline = "SMOTE"\n[design]', "line 6: .*'SMOTE'"),
        ("[outputs]", '[outputs]\nstore = "out/table.csv"', "line 11: store and table would both"),
        (
            "[outputs]",
            '[outputs]\nper_fold = "out/../out/table.csv"',
            "table and per_fold",
        ),
        ("table.tex", 'balanced_accuracy.csv", "out/{metric}.csv', "line 10: table and table"),
        ("[outputs]", '[outputs]\nstore = "s.toml"', "line 10: .* would replace an input"),
    ],
)
def test_a_mistake_is_refused_with_its_line_before_any_training(old, new, message, folder):
    with pytest.raises(wb.InputError, match=message):
        wb.run_study(write(folder, "s.toml", STUDY.replace(old, new)))
    assert not (folder / "s.sqlite").exists()


@pytest.mark.filterwarnings("ignore:.* was .*, and is now")
def test_a_study_of_format_1_gives_its_recorded_results(tmp_path):
    result = wb.run_study(shutil.copy(FIXTURES / "study-1.toml", tmp_path))
    assert result.schemes == ["Baseline", "RUSBoost"]
    assert not [note for note in result.notes if "from the record" in note]


def test_a_changed_cost_file_is_noticed(folder, cli):
    write(folder, "a.cost", "2 2\n0 1\n5 0")
    words = "study/data/a.arff --scheme OneR --folds 2 --costs study/a.cost".split()
    assert cli("compare", *words, "--save-study", "study/s.toml").code == 0
    write(folder, "a.cost", "2 2\n0 1\n50 0")
    assert "The results differ from the record" in cli("study", "study/s.toml").err


SCHEMES = """\
data = "data/a.arff"
metrics = ["recall"]
baseline = "{}"

[schemes]
stump = "DecisionStump"
nb = "NaiveBayes"
"""


def test_the_result_knows_the_metric_and_the_baseline_of_its_study(folder):
    result = wb.run_study(write(folder, "s.toml", SCHEMES.format("nb")))
    assert result.metric == "recall"
    assert result.baseline == "nb"
    tests = result.significance().loc["a"]
    assert tests.verdict["nb"] == "baseline"
    assert_close(tests["mean"], result.per_fold.groupby("scheme", sort=False).recall.mean())
    assert "Its recall" in json.loads(result.to_json())["finding"]


def test_a_remedy_that_does_not_run_is_no_baseline(folder):
    with pytest.raises(wb.InputError, match=r"line 3: .*'Baseline'"):
        wb.run_study(write(folder, "s.toml", SCHEMES.format("Baseline")))
    assert not (folder / "s.sqlite").exists()


@pytest.mark.parametrize(
    "design",
    [
        "--fold-column part --groups shop",
        "--split 70 --preserve-order",
        "--time shop --folds 2",
        "--folds 2 --repeats 2 --seed 4",
        "--test b.csv",
    ],
)
@lenient
def test_a_saved_study_runs_the_same_comparison(design, folder, cli):
    for name, seed in (("a.csv", 0), ("b.csv", 1)):
        X, y = blobs(seed=seed)
        shop = np.arange(len(y)) % 12
        table = pd.DataFrame(X).add_prefix("x").assign(kind=y, shop=shop, part=shop % 3)
        table.to_csv(name, sep="|", index=False)
    words = f"a.csv --scheme nb=NaiveBayes --remedy SMOTE --baseline nb --metric f1 {design}"
    reading = "--target kind --separator | --positive c0 --type x0=ignore"
    first = cli("compare", *words.split(), *reading.split(), "--save-study=study/s.toml", "--json")
    again = cli("study", "study/s.toml", "--json")
    assert json.loads(again.out) == json.loads(first.out) | {"differences": []}
