"""SMOTE and boosting step by step: the frames are Weka's, and the page draws them."""

import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import wekabridge as wb
from support import assert_close, blobs, weka_object
from wekabridge.lecture import _steppers
from wekabridge.lecture._wording import Wording
from wekabridge.report._document import Document
from wekabridge.report._output import save_report

NAME = "</script><b>x</b>"


@pytest.fixture(scope="module")
def plane():
    X, y = blobs((120, 30))
    frame = wb.Dataset.from_arrays(X, y).to_frame()
    frame.columns = [f"{NAME}{n}" for n in range(4)]
    return _steppers.plane_of(wb.Dataset.from_frame(frame), "c1")


def page_of(stepper, folder):
    save_report(Document("Steps", [stepper]), path := folder / "page.html")
    return path


def say(demo):
    return Wording("en", demo, {"positive": NAME, "data": NAME})


@pytest.mark.parametrize(("percentage", "k"), [(100, 1), (300, 2), (500, 5)])
def test_each_new_row_lies_between_a_row_and_one_of_its_neighbours(percentage, k, plane):
    made, positives = _steppers.offspring(plane, percentage, k), np.flatnonzero(plane.is_positive)
    reach = np.sort(cdist(plane.points, plane.points[positives]))[:, k]
    # Weka makes the offspring of one row after another.
    for row, (*ends, x, y) in zip(np.repeat(positives, percentage // 100), made, strict=True):
        (other,) = set(ends) - {row}
        assert other in positives
        assert np.linalg.norm(plane.points[row] - plane.points[other]) <= reach[row] + 1e-12
        low, high = np.sort(plane.points[ends], axis=0)
        assert (low <= [x, y]).all()
        assert (high >= [x, y]).all()


def test_each_rounds_weights_are_those_that_weka_trained_its_stump_on(plane):
    rounds = list(_steppers.rounds(plane))
    assert len(rounds) == 10
    for stump, weights, is_wrong in rounds:
        alone = weka_object("weka.classifiers.trees.DecisionStump")
        rows = wb.Dataset.from_arrays(plane.points, plane.is_positive, weights=weights)
        alone.buildClassifier(instances := rows.to_instances().jobject)
        scores = [list(alone.distributionForInstance(row)) for row in instances]
        assert_close(stump.scores(rows), scores, 1e-9)
        cut, region = _steppers._sides(stump, plane)
        axis = int(cut[1] == cut[3])
        name, value = re.search(r"(\S+) <= (\S+) :", stump.text()).groups()
        assert (name, float(value)) == (rows.X.columns[axis], pytest.approx(cut[axis]))
        left, bottom, right, top = region or [0, 0, -1, -1]
        inside = ((plane.points > [left, bottom]) & (plane.points < [right, top])).all(axis=1)
        assert (inside == (plane.is_positive ^ is_wrong)).all()


def test_the_keys_step_through_smote(plane, opened, tmp_path):
    page = opened(path := page_of(_steppers.smote_stepper(plane, say("smote")), tmp_path))
    for key in ("Tab", "ArrowRight", "ArrowRight", "Tab", "ArrowRight"):
        page.keyboard.press(key)
    assert page.locator("label data").all_inner_texts() == ["300%", "2"]
    drawn = page.eval_on_selector_all("g .tie", "all => all.map(e => e.getAttribute('d'))")
    ends = [list(map(float, line.partition("L")[2].split(","))) for line in drawn]
    made = np.array(_steppers.offspring(plane, 300, 2))[:, 2:]
    assert_close(ends, [0, 100] + made * [100, -100], 1e-9)
    assert page.locator("g .segment").count() == page.locator("g .new").count() == 45
    assert page.locator("b").count() == 0
    assert f"“{NAME}”" in page.inner_text(".key")
    assert opened(path, java_script_enabled=False).is_visible(".still img")


def test_boosting_sizes_rows_by_their_weight(plane, opened, tmp_path):
    page = opened(page_of(_steppers.boosting_stepper(plane, say("adaboost")), tmp_path))
    page.fill("input", "3")
    _, weights, is_wrong = list(_steppers.rounds(plane))[3]
    radii = page.eval_on_selector_all("g .negative", "all => all.map(e => e.r.baseVal.value)")
    areas, own = np.square(radii), weights[~plane.is_positive]
    assert np.ptp(own) > 1
    assert_close(areas / areas.sum(), own / own.sum(), 1e-5)
    assert page.locator("g .marked").count() == is_wrong.sum()


def test_a_round_that_calls_nothing_positive_shows_its_cut_and_says_why(opened, tmp_path):
    plane = _steppers.plane_of(wb.load("screening"), "positive")
    page = opened(page_of(_steppers.boosting_stepper(plane, say("adaboost")), tmp_path))
    calls_none = [(wrong == plane.is_positive).all() for *_, wrong in _steppers.rounds(plane)]
    assert set(calls_none) == {True, False}
    slider = page.locator("input").bounding_box()
    for place, is_empty in enumerate(calls_none):
        page.fill("input", str(place))
        assert page.locator("input").bounding_box() == slider
        assert page.locator("g .cut").count() == 1
        assert page.locator("g .region").count() == (not is_empty)
        assert ("Nothing is shaded" in page.inner_text(".told")) == is_empty


def test_there_are_no_steps_without_two_numeric_columns():
    assert _steppers.plane_of(wb.Dataset.from_arrays(*blobs(columns=1)), "c1") is None
