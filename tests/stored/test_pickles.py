"""What each release pickled still opens, and gives the values that the release gave."""

import gzip
import io
import json
import pickle
from functools import cache

import joblib
import numpy as np
import pandas as pd
import pytest
import sklearn
from matplotlib.figure import Figure

import wekabridge as wb
from storable import behaviour, member, text_of
from support import FIXTURES, lenient
from wekabridge._pickle_format import FORMAT
from wekabridge.data import content_digest

pytestmark = [
    lenient,
    pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning"),
]

RECORDED = {
    (int(path.name.split(".")[0].split("-")[1]), name): recorded
    for path in sorted(FIXTURES.glob("results-*.json.gz"))
    for name, recorded in json.loads(gzip.decompress(path.read_bytes())).items()
}
# The first release called some borderline rows rare. tests/imbalance checks the right shares.
del RECORDED[1, "profile"]["value"]["members"]["overlap"]
del RECORDED[1, "profile"]["value"]["members"]["rows"]["DataFrame"]["kind"]


def assert_still_gives(value, recorded, where):
    """Members, keys, rows and columns may have been added."""
    if isinstance(recorded, list):
        assert len(value) == len(recorded), where
        for index, (item, expected) in enumerate(zip(value, recorded, strict=True)):
            assert_still_gives(item, expected, f"{where}[{index}]")
    elif isinstance(recorded, float):
        assert value == pytest.approx(recorded, rel=1e-12, abs=1e-12, nan_ok=True), where
    elif not isinstance(recorded, dict):
        assert value == recorded, where
    elif "worded" in recorded:
        assert type(value).__name__ == recorded["worded"], where
    elif "text" in recorded:
        assert text_of(value) == recorded["text"], where
    elif "behaviour" in recorded:
        assert type(value).__name__ == recorded["class"], where
        assert_still_gives(behaviour(value), recorded["behaviour"], where)
    elif "members" in recorded:
        assert type(value).__name__ == recorded["class"], where
        for name, expected in recorded["members"].items():
            assert_still_gives(member(value, name), expected, f"{where}.{name}")
    else:
        [(kind, items)] = recorded.items()
        assert type(value).__name__ == kind, where
        found = {str(key): item for key, item in value.items()}
        assert [key for key in found if key in items] == list(items), where
        for key, expected in items.items():
            assert_still_gives(found[key], expected, f"{where}[{key}]")


@cache
def pickles(number):
    return pickle.loads(gzip.decompress((FIXTURES / f"results-{number}.pickle.gz").read_bytes()))


def unpickled(number, name, state="fresh"):
    content = pickles(number)["results"][name][state]
    if b"_sklearn_version" in content and sklearn.__version__.encode() not in content:
        pytest.skip("scikit-learn does not promise to load its own models of another version")
    try:
        return joblib.load(io.BytesIO(content)) if state == "joblib" else pickle.loads(content)
    except Exception as error:
        if repr(error) == failure_on_a_plain_table(number):
            pytest.skip(f"pandas {pd.__version__} cannot load a newer pandas' tables: {error}")
        raise


def failure_on_a_plain_table(number):
    """How this pandas fails on a table that was pickled with the results, if it does."""
    try:
        pickle.loads(pickles(number)["plain table"])
    except Exception as error:
        return repr(error)
    return None


def of_class(*names):
    return [key for key, recorded in RECORDED.items() if recorded["value"]["class"] in names]


@pytest.mark.parametrize(("number", "name"), RECORDED)
def test_it_gives_the_recorded_values_also_when_it_is_pickled_again(number, name):
    for state in pickles(number)["results"][name]:
        opened = unpickled(number, name, state)
        again = pickle.loads(pickle.dumps(opened))
        assert_still_gives(opened, RECORDED[number, name]["value"], state)
    assert_still_gives(again, RECORDED[number, name]["value"], "again")


@pytest.mark.parametrize(("number", "name"), RECORDED)
def test_it_prints(number, name):
    opened = unpickled(number, name, "used")
    assert str(opened).strip()
    assert repr(opened).strip()


#: Drawing is slow, so of those that differ only in their test design, one stands for all.
ALIKE = {"repeats", "split", "split in order", "time", "given folds", "splitter", "partitions"}
ALIKE |= {"training set", "groups", "test set", "tuned option", "tuned threshold", "k-fold"}
#: An upgrade gives today's format, so drawing the earlier ones covers that too.
DRAWN = [
    (number, name)
    for (number, name), recorded in RECORDED.items()
    if recorded["report"] and name not in ALIKE and number < FORMAT
]


@pytest.mark.parametrize(("number", "name"), DRAWN)
def test_it_draws_its_plots_and_writes_its_report(number, name, tmp_path):
    result = unpickled(number, name)
    for plot, arguments in RECORDED[number, name]["plots"].items():
        axes = getattr(result, plot)(Figure().subplots(), **arguments)
        assert axes.has_data() or axes.texts, plot
    result.save_report(tmp_path / "report.html")
    assert "<h1" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("number", "name"), of_class("Evaluation", "Predictions"))
def test_it_can_be_cross_checked(number, name):
    assert wb.crosscheck(unpickled(number, name)).ok


@pytest.mark.parametrize(("number", "name"), of_class("Comparison"))
def test_a_comparison_gives_its_evaluations(number, name):
    result = unpickled(number, name)
    if "elsewhere" in name:
        with pytest.raises(wb.InputError):
            result[result.datasets[0], result.schemes[0]]
        return
    first = result.pooled.dropna(subset="accuracy").drop_duplicates(["dataset", "scheme"])
    assert len(first)
    for row in first.itertuples():
        assert result[row.dataset, row.scheme].accuracy == pytest.approx(row.accuracy)


@pytest.mark.parametrize(("number", "name"), of_class("WekaKFold"))
def test_the_splitter_draws_the_same_folds(number, name):
    y = [0] * 9 + [1] * 6
    old, new = (list(cv.split(y, y)) for cv in (unpickled(number, name), wb.WekaKFold(3, 7)))
    np.testing.assert_equal(old, new)


@pytest.mark.parametrize("number", sorted({number for number, _ in RECORDED} - {1}))
def test_a_data_set_keeps_its_partitions(number):
    result = wb.evaluate("NaiveBayes", unpickled(number, "data with partitions"))
    expected = unpickled(number, "partitions").predictions
    np.testing.assert_array_equal(result.predictions.folds, expected.folds)
    np.testing.assert_array_equal(result.predictions.scores, expected.scores)


@pytest.mark.parametrize(
    ("name", "released"),
    [
        ("data", "9f280d5ef5ffb1da"),
        ("data from arrays", "52624c421bb9e846"),
        ("data of every kind", "5c61700a2acd1853"),
        ("sparse data", "6e0860788d6d8748"),
    ],
)
def test_a_data_set_has_the_digest_that_stores_and_studies_hold(name, released):
    assert content_digest(unpickled(2, name)).startswith(released)


def test_ranks_of_format_1_say_that_they_lack_their_values():
    with pytest.raises(wb.InputError, match="Ask the comparison"):
        unpickled(1, "ranks").against()
