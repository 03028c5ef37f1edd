"""What we print can be pasted into a shell, and what we write opened in a spreadsheet."""

import re
import shlex

import pandas as pd
import pytest

import wekabridge as wb
from support import blobs, lenient, posix_only
from wekabridge._shell import _for_windows

pytestmark = lenient


def table(name):
    X, y = blobs((40, 20))
    return pd.DataFrame({name: X[:, 0], "b": X[:, 1], "class": y})


@posix_only
@pytest.mark.parametrize("name", ["it's $(echo) `x`", "-y", "--json"])
def test_the_advised_flag_names_the_column_in_one_word(name, cli):
    data = table("a").assign(**{name: ["p", "q", "r"] * 20})
    wb.load(data, target="class").save("a.arff")
    advice = cli("evaluate", "a.arff", "--time", name).err
    words = shlex.split(re.search(r"with (--type.*) \(types=", advice)[1])
    assert words == ["--type", f"{name}=date"]
    assert cli("evaluate", "a.arff", "--folds=2", "--type", f"{name}=ignore").code == 0


@posix_only
def test_a_file_whose_name_starts_with_a_dash_can_be_trained_on(cli):
    table("a").to_csv("-a b.csv", index=False)
    shown = cli("compare", "--scheme=NaiveBayes", "--folds=2", "--", "-a b.csv").out
    (line,) = (line for line in shown.splitlines() if line.startswith("  wekabridge train"))
    assert cli(*shlex.split(line)[1:]).code == 0


def test_the_operators_of_windows_shell_are_quoted():
    assert list(map(_for_windows, ["R&D", "a|b\\", "plain"])) == ['"R&D"', '"a|b\\\\"', "plain"]


def test_the_name_of_a_column_is_no_formula(cli):
    table("@SUM(A1)").to_csv("a.csv", index=False)
    cli("evaluate", "a.csv", "--folds=2", "--errors=e.csv")
    cli("train", "a.csv", "--out=m.wbm")
    cli("predict", "m.wbm", "a.csv", "--keep=@SUM(A1)", "--out=p.csv")
    for name in ("e.csv", "p.csv"):
        assert "'@SUM(A1)" in pd.read_csv(name).columns


def test_wekas_format_is_not_written_if_it_would_lose_how_to_read(cli, tmp_path):
    table("a").to_csv("a.csv", index=False)
    words = ["train", "a.csv", "--missing=-1", "--out=m.model"]
    flags = cli(*words).err.splitlines()[-1]
    assert not (tmp_path / "m.model").exists()
    assert cli(*words, *flags.split()).code == 0
    assert wb.load_model("m.model").n_features_in_ == 2
