"""Plain tables of scores. test_compare.py checks the Experimenter's files against Weka's tester."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import wekabridge as wb
from support import assert_close, write

VALUES = (np.random.RandomState(2).rand(8, 3) / 4 + [0.5, 0.6, 0.7]).round(3)
WIDE = pd.DataFrame(VALUES, pd.Index(list("stuvwxyz"), name="Data set"), ["A", "B", "C"])
LONG = WIDE.reset_index().melt("Data set", var_name="Scheme", value_name="Score")


@pytest.mark.filterwarnings("ignore:.*the table is taken to start on line 3")
@pytest.mark.parametrize(
    "text",
    [
        WIDE.to_csv(),
        LONG.to_csv(index=False),
        LONG.to_csv(index=False, sep=";", decimal=","),
        LONG.rename(columns={"Data set": "DATASET", "Scheme": "method"}).to_csv(index=False),
        LONG[["Scheme", "Score", "Data set"]].to_csv(index=False, sep="\t"),
        "Our results\n\n" + LONG.to_csv(index=False) + "\n\n",
    ],
    ids=["wide", "long", "semicolons", "other names", "other order", "title"],
)
def test_a_plain_table_gets_scipys_ranks_however_it_was_saved(text, tmp_path):
    ranks = wb.read_results(write(tmp_path, "scores.csv", text)).ranks()
    assert_close(ranks.mean_ranks.sort_index(), stats.rankdata(-VALUES, axis=1).mean(axis=0))
    assert_close(ranks.friedman_p, stats.friedmanchisquare(*VALUES.T).pvalue)


def test_losses_rank_the_other_way():
    assert wb.read_results(LONG).ranks().mean_ranks.index[0] == "C"
    assert wb.read_results(LONG, lower_is_better=True).ranks().mean_ranks.index[0] == "A"
    for name in ("Error rate", "test_MSE", "FPR", "seconds"):
        errors = wb.read_results(LONG.rename(columns={"Score": name}))
        assert errors.ranks().mean_ranks.index[0] == "A"
    assert "In 'seconds', lower is taken to be better." in errors.notes


def test_a_row_of_means_is_no_data_set():
    result = wb.read_results(pd.concat([WIDE, WIDE.mean().to_frame("Mean").T]))
    assert result.datasets == list(WIDE.index)


def test_folds_may_be_numbered_straight_through_the_runs():
    scores = pd.DataFrame(np.random.RandomState(0).rand(20, 2), columns=["A", "B"])
    scores = scores.assign(dataset="x", run=np.arange(20) // 5)
    within, through = (
        wb.read_results(scores.assign(fold=fold)).significance().p
        for fold in (np.arange(20) % 5, np.arange(20))
    )
    assert_close(through, within)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pd.concat([LONG, LONG[:1]]).reset_index(drop=True), "several results for 'A' on 's'"),
        (LONG[:0], "no rows of results"),
        (LONG.assign(Score="good"), "holds text, where numbers are needed"),
    ],
)
def test_a_table_that_is_no_results_is_refused(table, message):
    with pytest.raises(wb.InputError, match=message):
        wb.read_results(table)


def test_the_command_writes_the_same_outputs_as_for_our_own(cli, tmp_path):
    LONG.to_csv("scores.csv", index=False)
    run = cli("compare", "--results", "scores.csv", "--table", "t.md", "--report", "r.html")
    assert run.code == 0, run.err
    assert "Friedman" in run.out
    assert f"**{VALUES[0].max():.3f}**" in (tmp_path / "t.md").read_text(encoding="utf-8")
    assert "<img" in (tmp_path / "r.html").read_text(encoding="utf-8")
