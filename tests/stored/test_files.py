"""Models and a study that were made from a CSV file, whose labels are not in sorted order."""

import shutil
import warnings

import pandas as pd
import pytest

import wekabridge as wb
from support import FIXTURES, assert_close
from wekabridge.jvm import read_model

MODEL, PATIENTS = FIXTURES / "model-3-csv.wbm", FIXTURES / "patients.csv"
PREDICTED = pd.read_csv(FIXTURES / "model-3-csv.predictions.csv")


def test_the_model_predicts_its_file_as_it_did(cli):
    assert cli("predict", MODEL, PATIENTS, "--out", "now.csv").code == 0
    pd.testing.assert_frame_equal(pd.read_csv("now.csv")[list(PREDICTED)], PREDICTED)


def test_the_model_predicts_a_frame_as_it_did():
    model, rows = wb.load_model(MODEL), pd.read_csv(PATIENTS).drop(columns="result")
    assert model.predict(rows).tolist() == PREDICTED.predicted.tolist()
    assert_close(model.predict_proba(rows), PREDICTED[["p_negative", "p_positive"]])


@pytest.mark.filterwarnings("ignore:.* was .*, and is now")
@pytest.mark.parametrize("endings", [["toml"], ["toml", "sqlite"]])
def test_the_study_gives_its_recorded_results(endings, tmp_path):
    for path in (PATIENTS, *(FIXTURES / f"study-1-csv.{ending}" for ending in endings)):
        shutil.copy(path, tmp_path)
    result = wb.run_study(tmp_path / "study-1-csv.toml")
    assert result.pooled.total_cost.tolist() == [37, 25]
    assert not [note for note in result.notes if "from the record" in note]


def test_the_store_of_the_study_opens(tmp_path):
    result = wb.open_store(shutil.copy(FIXTURES / "study-1-csv.sqlite", tmp_path))
    assert result.schemes == ["Baseline", "RUSBoost"]
    assert result.pooled.total_cost.tolist() == [37, 25]


@pytest.mark.parametrize(
    ("name", "positive", "costs"),
    [
        ("model-3-csv.wbm", "positive", [[0, 1], [3, 0]]),
        ("model-4.wbm", "negative", [[0, 3], [1, 0]]),
    ],
)
def test_a_model_file_keeps_its_task(name, positive, costs, tmp_path):
    wb.load_model(FIXTURES / name).save(tmp_path / "again.wbm")
    for path in (FIXTURES / name, tmp_path / "again.wbm"):
        model = read_model(path)
        assert model.header.classes[model.trained_for.positive] == positive
        assert model.trained_for.costs.tolist() == costs


def test_a_study_of_todays_format_gives_its_recorded_results(tmp_path):
    for path in (PATIENTS, FIXTURES / "study-2.toml"):
        shutil.copy(path, tmp_path)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* was .*, and is now")
        result = wb.run_study(tmp_path / "study-2.toml")
    assert result["Baseline"].as_is
    assert not [note for note in result.notes if "from the record" in note]


@pytest.mark.parametrize("costs", ['"positive=age"', '{positive = "age"}'])
def test_an_old_study_keeps_the_cost_1_of_the_mistakes_that_it_does_not_name(costs, tmp_path):
    (path := tmp_path / "s.toml").write_text(
        f'format = 1\ndata = "screening"\nschemes = {{z = "ZeroR"}}\ncosts = {costs}\n'
    )
    stated = wb.evaluate("ZeroR", "screening", costs="positive=age,negative=1")
    assert wb.run_study(path).pooled.total_cost.tolist() == [stated.total_cost]
