import shutil
import tomllib
from pathlib import Path

import pytest

import wekabridge as wb
from support import FIXTURES, assert_close, blobs, write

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
    assert first.out.splitlines()[:5] == again.out.splitlines()[:5]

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
