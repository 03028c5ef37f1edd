"""Plain tables of scores. test_compare.py checks the Experimenter's files against Weka's tester."""

import shlex

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ShuffleSplit, cross_validate
from sklearn.tree import DecisionTreeClassifier

import wekabridge as wb
from support import assert_close, blobs, write

pytestmark = pytest.mark.usefixtures("cli")  # for its empty folder

VALUES = (np.random.RandomState(2).rand(8, 3) / 4 + [0.5, 0.6, 0.7]).round(3)
WIDE = pd.DataFrame(VALUES, pd.Index(list("stuvwxyz"), name="Data set"), ["A", "B", "C"])
LONG = WIDE.reset_index().melt("Data set", var_name="Scheme", value_name="Score")


@pytest.mark.filterwarnings("ignore:.*the table is taken to start on line 3")
@pytest.mark.parametrize(
    "text",
    [
        WIDE.to_csv(),
        LONG.to_csv(index=False),
        WIDE.rename_axis(None).to_csv(),
        WIDE.to_csv(index=False),
        pd.DataFrame(VALUES).to_csv(),
        WIDE.reset_index(drop=True).sort_values("B").to_csv(),
        WIDE.reset_index(names="name").sort_values("B").to_csv(),
        LONG.sort_values("Score").to_csv(),
        LONG.set_index(["Data set", "Scheme"]).rename_axis([None, None]).to_csv(),
        LONG.assign(metric="F1").to_csv(),
        LONG.to_csv(index=False, sep=";", decimal=","),
        LONG.rename(columns={"Data set": "DATASET", "Scheme": "method"}).to_csv(index=False),
        LONG[["Scheme", "Score", "Data set"]].to_csv(index=False, sep="\t"),
        "Our results\n\n" + LONG.to_csv(index=False) + "\n\n",
    ],
    ids=[
        *[
            "wide",
            "long",
            "row names",
            "no names",
            "an array",
            "sorted without names",
            "sorted by name",
        ],
        *["sorted long", "two levels", "a column of metrics"],
        *["semicolons", "other names", "other order", "title"],
    ],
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
        (pd.concat([LONG.assign(split=part) for part in ("train", "test")]), "training rows"),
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


def corrected_p(first, second, test_to_training):
    """Nadeau and Bengio's test, from its definition."""
    gaps = np.subtract(first, second)
    t = gaps.mean() / np.sqrt((1 / len(gaps) + test_to_training) * gaps.var(ddof=1))
    return 2 * stats.t.sf(abs(t), len(gaps) - 1)


@pytest.mark.parametrize(
    "table",
    [
        WIDE.reset_index().sort_values("A"),
        WIDE.reset_index(names="name").sort_values("A"),
        WIDE.reset_index(drop=True).sort_values("A").reset_index(),
        WIDE.set_axis(pd.Index(range(40, 48), name="openml")),
        LONG.sample(frac=1, random_state=0).astype({"Scheme": "category"}),
        LONG.set_index(["Data set", "Scheme"]),
    ],
)
def test_an_index_is_no_scheme(table):
    ranks = wb.read_results(table).ranks().mean_ranks
    assert_close(ranks.sort_index(), stats.rankdata(-VALUES, axis=1).mean(axis=0))


def test_row_names_in_a_file_name_the_data_sets():
    WIDE.rename_axis(None).to_csv("named.csv")
    assert wb.read_results("named.csv").datasets == list(WIDE.index)


@pytest.mark.parametrize(
    ("name", "sign", "best"),
    [
        *((name, 1, "C") for name in ("mean_test_f1_macro", "AUC", "R²", "test_r2", "correlation")),
        *((name, 1, "A") for name in ("RAE", "rrse", "val_loss", "root_mean_squared_error")),
        ("test_neg_log_loss", -1, "A"),
        ("mae", -1, "A"),
    ],
)
def test_a_known_metric_has_its_direction(name, sign, best):
    long = LONG[["Data set", "Scheme"]].assign(**{name: sign * LONG.Score})
    assert wb.read_results(long).ranks().mean_ranks.index[0] == best
    assert wb.read_results(sign * WIDE, metric=name).ranks().mean_ranks.index[0] == best


@pytest.mark.parametrize("name", ["f1_drop", "time_saved", "rank_test_score", "neg_log_loss"])
def test_any_other_metric_needs_its_direction(name):
    table = LONG.rename(columns={"Score": name})
    with pytest.raises(wb.InputError, match="--lower-is-better"):
        wb.read_results(table)
    assert wb.read_results(table, lower_is_better=True).ranks().mean_ranks.index[0] == "A"
    assert wb.read_results(table, lower_is_better=False).ranks().mean_ranks.index[0] == "C"


def test_a_direction_holds_for_the_named_metric_alone():
    table = LONG.rename(columns={"Score": "f1"}).assign(regret=LONG.Score, lift=LONG.Score)
    result = wb.read_results(table, metric="regret", lower_is_better=True)
    assert result.ranks("f1").mean_ranks.index[0] == "C"
    with pytest.raises(wb.InputError, match="no metric 'lift'"):
        result.ranks("lift")
    with pytest.raises(wb.InputError, match="higher is better"):
        wb.read_results(table, metric="f1", lower_is_better=True)


@pytest.mark.parametrize(
    "column",
    [
        {"Imbalance ratio": VALUES[:, 0] / 2},
        {"Avg.": VALUES.mean(axis=1).round(2)},
        {"Mittel": VALUES.mean(axis=1)},
        {"Zeilen": np.arange(8) * 70 + 100},
        {"A std": VALUES[:, 0] / 20},
    ],
    ids=lambda column: next(iter(column)),
)
def test_a_column_that_may_be_no_scheme_stops_until_the_schemes_are_named(column):
    table = WIDE.assign(**column)
    with pytest.raises(wb.InputError, match=r"\n--scheme A --scheme B --scheme C$"):
        wb.read_results(table)
    assert wb.read_results(table, schemes=["A", "B", "C"]).schemes == ["A", "B", "C"]
    assert wb.read_results(table, schemes=list(table)).schemes == list(table)


def test_rows_that_sum_up_are_no_data_sets():
    table = WIDE.astype(object)
    table.loc["Avg. rank"], table.loc["# wins"], table.loc["W/T/L"] = 2.0, 3, "1/2/5"
    assert wb.read_results(table).datasets == list(WIDE.index)


SPLITS = pd.DataFrame(np.random.RandomState(3).rand(20, 2) / 9 + [0.7, 0.73], columns=["A", "B"])


@pytest.mark.parametrize("column", ["split", "fold"])
def test_splits_of_an_unknown_design_stop_until_it_is_stated(column):
    table = SPLITS.rename_axis(column)
    with pytest.raises(wb.InputError, match=r"--folds.*--split"):
        wb.read_results(table)
    for design, ratio in [({"split": 75}, 1 / 3), ({"folds": 5}, 1 / 4)]:
        p = wb.read_results(table, **design).significance().p.iloc[1]
        assert_close(p, corrected_p(SPLITS.A, SPLITS.B, ratio))
    with pytest.raises(wb.InputError, match="cannot be those of 3 folds"):
        wb.read_results(table, folds=3)


def test_splits_that_were_sorted_apart_are_not_paired():
    table = SPLITS.melt(var_name="model", value_name="f1").sort_values("f1")
    p = wb.read_results(table, folds=5).significance().p.max()
    assert_close(p, corrected_p(SPLITS.A, SPLITS.B, 1 / 4))
    with pytest.raises(wb.InputError, match="cannot be paired"):
        wb.read_results(table.reset_index(drop=True), folds=5)


@pytest.mark.parametrize("gap", ["absent", "blank"])
def test_a_scheme_gains_nothing_by_lacking_the_hard_folds(gap):
    table = pd.DataFrame(
        [(name, fold, 0.4 + fold / 8, 0.39 + fold / 8) for name in "stuvwx" for fold in range(4)],
        columns=["dataset", "fold", "A", "B"],
    )
    table.loc[table.fold == 0, "B"] = np.nan
    if gap == "absent":
        table = table.melt(["dataset", "fold"], var_name="scheme", value_name="f1").dropna()
    result = wb.read_results(table)
    assert result.ranks().pairs.better.tolist() == ["A"]
    assert_close(result.table[result.metric]["s"], [0.65, 0.64])


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("a.csv", WIDE.rename(columns={"A": "it's $A"}).assign(IR=9.5)),
        ("rmse.csv", WIDE),
        ("a.csv", SPLITS.rename_axis("split").assign(Average=0.7)),
        ("a.csv", LONG.rename(columns={"Score": "my gain"}).assign(other=LONG.Score)),
    ],
)
def test_the_flags_of_a_stop_lead_to_a_run(cli, name, table):
    table.to_csv(name)
    stop = cli("compare", "--results", name)
    assert stop.code == 2
    run = cli("compare", "--results", name, *shlex.split(stop.err.splitlines()[-1]))
    assert run.code == 0, run.err
    assert "no effect" not in run.err


def test_a_file_past_the_limit_is_refused(tmp_path):
    path = write(tmp_path, "large.csv", LONG.to_csv())
    with (tmp_path / "large.csv").open("r+b") as stream:
        stream.truncate((256 << 20) + 1)
    with pytest.raises(wb.InputError, match="limit of 256 MiB"):
        wb.read_results(path)


MODELS = {"tree": DecisionTreeClassifier(random_state=0), "linear": LogisticRegression()}


@pytest.fixture(scope="module")
def runs():
    scoring = {"loss": "neg_log_loss", "acc": "accuracy"}
    return {name: cross_validate(m, *blobs(), scoring=scoring) for name, m in MODELS.items()}


def stacked(runs):
    return pd.concat({name: pd.DataFrame(run) for name, run in runs.items()})


def labelled(runs):
    return pd.concat(pd.DataFrame(run).assign(model=name) for name, run in runs.items())


def saved(table):
    table.to_csv("runs.csv")
    return "runs.csv"


@pytest.mark.parametrize(
    "shape",
    [
        dict,
        pd.DataFrame,
        stacked,
        labelled,
        lambda runs: {"blobs": runs},
        lambda runs: pd.DataFrame(runs).T,
        lambda runs: pd.concat({name: pd.DataFrame(run) for name, run in runs.items()}, axis=1),
        lambda runs: {name: run["test_loss"] for name, run in runs.items()},
        lambda runs: saved(stacked(runs)),
        lambda runs: saved(labelled(runs).sort_values("test_loss")),
    ],
)
def test_cross_validates_results_are_read_in_any_shape(runs, shape):
    with pytest.raises(wb.InputError, match=r"\n--folds 5$"):
        wb.read_results(shape(runs))
    result = wb.read_results(shape(runs), folds=5, baseline="tree")
    row = result.significance().xs("linear", level="scheme").iloc[0]
    assert_close(row.p, corrected_p(runs["linear"]["test_loss"], runs["tree"]["test_loss"], 1 / 4))
    assert row.verdict == "win"


def test_one_models_results_need_no_design(runs):
    for source in (runs["tree"], pd.DataFrame(runs["tree"]), saved(pd.DataFrame(runs["tree"]))):
        result = wb.read_results(source)
        assert_close(result.table.test_acc, [runs["tree"]["test_acc"].mean()])
        assert "the only scheme" in str(result)


def test_cross_validates_indices_give_the_design():
    cv = ShuffleSplit(6, test_size=25, random_state=0)
    runs = {
        name: cross_validate(m, *blobs(), cv=cv, return_indices=True, return_estimator=True)
        for name, m in MODELS.items()
    }
    expected = corrected_p(*(run["test_score"] for run in runs.values()), 25 / 50)
    assert_close(wb.read_results(runs).significance().p.iloc[1], expected)
