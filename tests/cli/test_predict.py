"""A model reads new rows as its training file was read, and says where each row stood."""

import io
import json
import zipfile

import pandas as pd
import pytest

import wekabridge as wb
from support import FIXTURES, write

REGIONS = "region,risk\n" + "EU,low\nNA,high\nEU,low\n" * 5


@pytest.fixture
def answers(cli, tmp_path):
    def train_and_predict(training, flags, rows, *later):
        write(tmp_path, "old.csv", training)
        write(tmp_path, "new.csv", rows)
        assert cli("train", "old.csv", "--out", "m.wbm", *flags.split()).code == 0
        run = cli("predict", "m.wbm", "new.csv", *later)
        assert run.code == 0
        assert run.err.startswith("Flagged")
        assert "\n\n" not in run.err  # the answer, and no note
        return pd.read_csv(io.StringIO(run.out))

    return train_and_predict


def doses(separator, low, high):
    rows = [("dose", "risk"), *[(low, "low"), (high, "high"), (low, "low")] * 5]
    return "".join(separator.join(row) + "\n" for row in rows)


CYRILLIC = REGIONS.replace("EU", "юг").replace("NA", "север")


@pytest.mark.parametrize(
    ("training", "flags", "rows"),
    [
        (REGIONS, "--missing ?", "n,region\n1,NA\n2,EU\n"),
        (doses(";", "1,5", "900,5"), "", "n;dose\n1;1.200\n2;1,200\n"),
        (doses(";", "1,5", "900,5"), "", "n,dose\n1,800.5\n2,1.5\n"),
        (doses(";", "1,500", "9,500"), "--decimal ,", "n;dose\n1;9,000\n2;1,200\n"),
        (doses(",", "13/01/2024", "13/09/2024"), "", "n,dose\n1,01/12/2024\n2,12/01/2024\n"),
        (doses(":", "1", "9"), "--separator :", "n:dose\n1:9\n2:1\n"),
        ("Title,2024\n" + doses(",", "1", "9"), "--skip-rows 1", "n,dose\n1,9\n2,1\n"),
        (doses(",", "1", "9") + "inf,low\n", "--type dose=finite", "n,dose\n1,9\n2,inf\n"),
        (
            CYRILLIC.encode("cp1251"),
            "--encoding cp1251",
            "n,region\n1,север\n2,юг\n".encode("cp1251"),
        ),
        (CYRILLIC.encode("cp1251"), "--encoding cp1251", "n,region\n1,север\n2,юг\n"),
    ],
    ids="missing decimal other-decimal stated-decimal dates separator title finite cp utf".split(),
)
def test_new_rows_are_read_as_the_training_file_was(answers, training, flags, rows):
    assert answers(training, flags, rows).predicted.tolist() == ["high", "low"]


def test_an_option_at_predict_comes_before_the_remembered_one(answers):
    table = answers(REGIONS, "--missing ?", "n,region\n1,NA\n", "--missing", "NA")
    assert table.p_high[0] == pytest.approx(1 / 3)


def test_a_test_file_is_read_as_the_training_file_was(tmp_path):
    path = write(tmp_path, "a.csv", REGIONS)
    assert (
        wb.evaluate(
            "J48", wb.load(path, missing="?"), test=write(tmp_path, "b.csv", REGIONS)
        ).accuracy
        == 1
    )


def test_each_answer_has_the_line_of_its_row(answers):
    rows = 'note,region\na,NA\n\n,\n"two\nlines",EU\nb,NA\n'
    table = answers(REGIONS, "--missing ?", rows)
    assert dict(zip(table.line, table.predicted, strict=True)) == {2: "high", 5: "low", 7: "high"}


def test_target_names_the_column_of_actual_classes(answers, cli):
    rows = "region,gold\nNA,high\nEU,high\nEU,low\n"
    table = answers(REGIONS, "--missing ?", rows, "--target", "gold")
    assert table.actual.tolist() == ["high", "high", "low"]
    table.to_csv("p.csv", index=False)
    run = cli("crosscheck", "--predictions", "p.csv")
    assert (run.code, run.err) == (0, "")


def test_format_2_opens_with_its_memory(cli, tmp_path):
    with zipfile.ZipFile(FIXTURES / "model-2.wbm") as archive:
        assert json.loads(archive.read("model.json"))["format"] == 2
    rows = write(tmp_path, "new.csv", "n,region\n1,NA\n2,EU\n")
    run = cli("predict", FIXTURES / "model-2.wbm", rows, "--json")
    assert [row["predicted"] for row in run.json] == ["high", "low"]


def test_a_model_without_a_header_takes_it_from_the_rows(cli):
    data = wb.load("iris")
    model = wb.WekaClassifier().fit(data.X, data.y)
    model.to_wrapper().serialize("bare.model")
    run = cli("predict", "bare.model", "iris", "--json")
    assert [row["predicted"] for row in run.json] == model.predict(data.X).tolist()
