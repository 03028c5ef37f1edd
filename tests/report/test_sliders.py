"""The sliders in real Chromium, against wekabridge.metrics."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

import wekabridge as wb
from support import CLIPPED, assert_close, blobs
from wekabridge import report
from wekabridge.metrics import measures_of
from wekabridge.report._document import Document, Sliders, amount, number
from wekabridge.report._output import save_report
from wekabridge.report._thresholds import shortest_between

SHOWN = """cells => Object.fromEntries(
    cells.map(cell => [cell.dataset.show, [cell.value, cell.textContent]]))"""
OWN, CHEAPEST, LIST = (
    f"button:text-is({name!r})"
    for name in ("The model's own rule", "The cheapest threshold", "List the mistakes")
)
HOSTILE = ["</script><script>alert(1)</script>", "<img src=x onerror=alert(2)>", "<!--<script>{}"]


def scored(size, classes=("no", "yes"), decimals=17, weighted=False, seed=0):
    """The last class is rare. With few decimals, most scores tie."""
    draw, count = np.random.default_rng(seed), len(classes)
    actual = np.where(draw.random(size) < 0.1, count - 1, draw.integers(0, count - 1, size))
    raw = draw.random((size, count)) ** 2 + 0.4 * np.eye(count)[actual]
    return wb.Predictions.from_arrays(
        np.take(classes, actual),
        (raw / raw.sum(axis=1, keepdims=True)).round(decimals),
        classes,
        weights=draw.random(size) * 3 if weighted else None,
    )


def page_of(results, folder):
    save_report(
        Document("Sliders", [Sliders({n: measures_of(r) for n, r in results.items()})]),
        path := folder / "page.html",
    )
    return path


def shown_on(page):
    cells = page.eval_on_selector_all(":is(.controls, .values) [data-show]", SHOWN)
    values = {name: float(value) for name, (value, _) in cells.items()}
    return values, {name: text for name, (_, text) in cells.items()}


def scores_at(predictions, threshold, costs):
    last = len(predictions.classes) - 1
    others = predictions.scores[:, :last].argmax(axis=1)
    called = np.where(predictions.scores[:, last] >= threshold, last, others)
    return wb.metrics.Scores(replace(predictions, predicted=called), costs, predictions.classes[-1])


def assert_shows_the_metrics(page, predictions, costs):
    values, texts = shown_on(page)
    costs = np.array(costs, dtype=float)
    costs[-1, :-1] = values["miss"]
    # The threshold is taken as a reader would take it: from the text.
    threshold = np.inf if texts["threshold"] == "> 1" else float(texts["threshold"])
    scores = scores_at(predictions, threshold, costs)
    matrix, own = scores.confusion.to_numpy(), scores.per_class.iloc[-1]
    amounts = {
        "tp": matrix[-1, -1],
        "fn": matrix[-1, :-1].sum(),
        "fp": matrix[:-1, -1].sum(),
        "tn": matrix[:-1, :-1].sum(),
        "total_cost": scores.total_cost,
    }
    rates = {"precision": own.precision, "recall": own.recall}
    rates |= {f"f{n}": scores.f_score(n).iloc[-1] for n in (0.5, 1, 2)}
    for expected, written in ((amounts, amount), (rates, number)):
        assert_close([values[name] for name in expected], list(expected.values()), 1e-9)
        assert {name: texts[name] for name in expected} == {
            name: written(value) for name, value in expected.items()
        }
    dots = page.eval_on_selector_all(
        "circle", "dots => dots.map(dot => [dot.cx.baseVal.value, 100 - dot.cy.baseVal.value])"
    )
    points = np.nan_to_num([[own.fp_rate, own.recall], [own.recall, own.precision]])
    assert_close(dots, 100 * points, 1e-4)
    return threshold


def slide_through(page, predictions, costs):
    slider = page.locator("[name=threshold]")
    thresholds = []
    for place in np.linspace(0, int(slider.get_attribute("max")), 10).round():
        slider.fill(f"{place:.0f}")
        thresholds.append(assert_shows_the_metrics(page, predictions, costs))
    assert len(set(thresholds)) == 10
    return thresholds


@pytest.mark.parametrize(
    ("options", "costs"),
    [
        ({"decimals": 1}, [[0, 1], [5, 0]]),
        ({"weighted": True}, [[-1, 2], [7.5, 0.5]]),
        ({"classes": ("a", "b", "c"), "decimals": 2}, [[0, 3, 1], [2, 0, 4], [9, 9, 0]]),
    ],
    ids=["ties", "weights", "three classes"],
)
def test_ten_thresholds_give_the_values_of_the_metrics(options, costs, opened, tmp_path):
    predictions = scored(400, **options)
    page = opened(page_of({"m": (scores := wb.metrics.Scores(predictions, costs))}, tmp_path))
    assert shown_on(page)[0]["miss"] == costs[-1][0]
    assert shown_on(page)[0]["total_cost"] == scores.total_cost
    thresholds = slide_through(page, predictions, costs)
    if "decimals" in options:
        assert max((predictions.scores[:, -1] == value).sum() for value in thresholds[1:]) > 1
    assert "Misses differ" not in page.inner_text("body")


def least_cost(predictions, miss):
    cuts = [*np.unique(predictions.scores[:, -1]), 2]
    return min(scores_at(predictions, cut, {"yes": miss}).total_cost for cut in cuts)


@pytest.fixture(scope="module")
def two_models(tmp_path_factory):
    models = {"first": scored(300, seed=1), "second": scored(300, decimals=1)}
    results = {name: wb.metrics.Scores(each, {"yes": 5}) for name, each in models.items()}
    return page_of(results, tmp_path_factory.mktemp("two")), models


def test_two_buttons_give_the_own_rule_and_the_cheapest_threshold(two_models, opened):
    path, models = two_models
    page = opened(path)
    own, least = wb.metrics.Scores(models["first"], {"yes": 5}), least_cost(models["first"], 5)
    assert least < own.total_cost
    page.click(CHEAPEST)
    threshold = assert_shows_the_metrics(page, models["first"], 1 - np.eye(2))
    assert shown_on(page)[0]["total_cost"] == least
    assert page.locator("[aria-pressed=true]").all_inner_texts() == ["The cheapest threshold"]
    told = page.locator(".relation data:visible").all_inner_texts()
    assert list(map(float, told)) == [own.total_cost, threshold, least]
    assert "flatters" in page.inner_text(".relation")
    page.click("[name=threshold]")
    assert page.locator("[aria-pressed=true]").count() == 0
    page.click(OWN)
    assert shown_on(page)[0]["total_cost"] == own.total_cost


def test_by_the_keyboard_the_cheapest_threshold_follows_the_cost(two_models, opened):
    path, models = two_models
    page = opened(path)
    for key in ("Tab", "ArrowDown", "Tab", "Tab", "Tab", "Tab", "Space", "Shift+Tab", "Shift+Tab"):
        page.keyboard.press(key)
    for miss in (10, 20):
        page.keyboard.press("ArrowRight")
        assert_shows_the_metrics(page, models["second"], 1 - np.eye(2))
        assert shown_on(page)[0]["total_cost"] == least_cost(models["second"], miss)


def test_a_click_at_a_mark_of_the_scale_gives_its_value(two_models, opened):
    page = opened(two_models[0])
    page.select_option("[name=model]", "second")
    for name, shown in (("threshold", "threshold"), ("cost", "miss")):
        slider, marks = page.locator(f"[name={name}]"), page.locator(f"[name={name}] + * > span")
        assert marks.count() == 5
        for mark, share in zip(marks.all(), (0.05, 0.5, 0.5, 0.5, 0.95), strict=True):
            box, track = mark.bounding_box(), slider.bounding_box()
            page.mouse.click(box["x"] + share * box["width"], track["y"] + track["height"] / 2)
            assert shown_on(page)[1][shown] == mark.inner_text().replace("K", "000")


def test_another_model_keeps_the_cost_and_the_threshold(two_models, opened):
    path, models = two_models
    page = opened(path)
    page.press("[name=cost]", "ArrowRight")
    page.click("[name=threshold]")
    threshold = shown_on(page)[0]["threshold"]
    page.select_option("[name=model]", "second")
    assert_shows_the_metrics(page, models["second"], 1 - np.eye(2))
    expected = scores_at(models["second"], threshold, {"yes": 10})
    assert shown_on(page)[0]["total_cost"] == expected.total_cost


def test_back_resumes_the_controls_with_their_numbers(two_models, opened):
    path, models = two_models
    page = opened(path)
    opening = shown_on(page)[1]
    page.press("[name=model]", "ArrowDown")
    page.press("[name=cost]", "ArrowRight")
    page.click("[name=threshold]")
    places = "controls => controls.map(control => control.value)"
    left_at = page.eval_on_selector_all("select, input", places)
    page.goto("about:blank")
    page.go_back()
    assert page.eval_on_selector_all("select, input", places) == left_at
    assert shown_on(page)[0]["miss"] == 10
    assert_shows_the_metrics(page, models["second"], 1 - np.eye(2))
    page.reload()
    assert page.input_value("[name=model]") == "first"
    assert shown_on(page)[1] == opening


def listed_on(page, kind):
    rows = page.eval_on_selector_all(
        f"[data-list={kind}] tbody tr",
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))",
    )
    return sorted((int(row), label) for row, label, _ in rows)


def assert_lists_every_mistake(page, predictions, is_called):
    is_positive = predictions.actual == len(predictions.classes) - 1
    for kind, wrong in (("misses", is_positive & ~is_called), ("alarms", ~is_positive & is_called)):
        assert listed_on(page, kind) == [
            (row, predictions.classes[predictions.actual[row]]) for row in np.flatnonzero(wrong)
        ]
    assert page.locator(".cut:visible").count() == 0


def test_every_mistake_in_1000_rows_is_listed(opened, tmp_path):
    """The model's own decisions follow no threshold."""
    scores = scored(1000).scores
    is_called = scores[:, 1] > np.random.default_rng(1).random(1000)
    predictions = replace(scored(1000), predicted=is_called.astype(np.int32))
    page = opened(page_of(dict.fromkeys("abcdefghijkl", wb.metrics.Scores(predictions)), tmp_path))
    page.click(LIST)
    assert_lists_every_mistake(page, predictions, is_called)
    for key in ("Home", "PageUp", "End"):
        page.press("[name=threshold]", key)
        is_called = scores[:, 1] >= shown_on(page)[0]["threshold"]
        assert_lists_every_mistake(page, predictions, is_called)


def test_the_low_scores_of_a_rare_class_leave_room_on_the_slider(opened, tmp_path):
    page = opened(page_of({"m": wb.evaluate("NaiveBayes", "screening")}, tmp_path))
    assert shown_on(page)[0]["threshold"] == 0.5
    assert page.eval_on_selector("[name=threshold]", "e => e.value / e.max") < 0.9


def test_a_list_that_is_cut_says_so(opened, tmp_path):
    page = opened(page_of({"m": wb.metrics.Scores(predictions := scored(3000))}, tmp_path))
    page.click(LIST)
    page.press("[name=threshold]", "Home")
    told = page.locator("[data-list=alarms] data:visible").all_inner_texts()
    assert list(map(int, told)) == [(predictions.actual == 0).sum(), 1000]
    surest = np.argsort(np.where(predictions.actual == 0, -predictions.scores[:, 1], 0))[:1000]
    assert listed_on(page, "alarms") == [(row, "no") for row in sorted(surest)]


def test_labels_stay_text(opened, tmp_path):
    predictions = scored(200, HOSTILE, decimals=1)
    scores = wb.metrics.Scores(predictions, [[0, 1, 1], [1, 0, 1], [2, 8, 0]])
    page = opened(page_of(dict.fromkeys(HOSTILE, scores), tmp_path))
    page.click(LIST)
    assert_lists_every_mistake(page, predictions, predictions.predicted == 2)
    assert page.locator("option").all_inner_texts() == HOSTILE
    assert page.locator("img, script:not([type])").count() == 0
    assert f"“{HOSTILE[2]}”" in page.inner_text("body")


def test_the_cost_slider_scales_costs_by_row(opened, tmp_path):
    X, y = blobs()
    frame = pd.DataFrame({"x": X[:, 0], "amount": np.arange(75.0) % 7, "y": y})
    result = wb.evaluate("NaiveBayes", frame, 2, costs={"c0": 1, "c1": "amount"})
    page = opened(page_of({"m": result}, tmp_path))
    assert_close(shown_on(page)[0]["miss"], mean := frame.amount[y == "c1"].mean(), 1e-9)
    assert "Misses differ in cost" in page.inner_text("body")
    page.press("[name=cost]", "ArrowRight")
    page.click("[name=threshold]")
    shown, rows = shown_on(page)[0], result.predictions.to_frame()
    is_called, is_positive = rows.p_c1 >= shown["threshold"], rows.actual == "c1"
    missed = frame.amount[rows.row[is_positive & ~is_called]].sum()
    assert missed > 0
    expected = missed * shown["miss"] / mean + (is_called & ~is_positive).sum()
    assert_close(shown["total_cost"], expected, 1e-9)


def test_the_policy_runs_no_other_script(browser, tmp_path):
    path = page_of({"m": wb.metrics.Scores(scored(50))}, tmp_path)
    text = path.read_text(encoding="utf-8")
    path.write_text(text.replace("<h1>", "<script>document.title = 'ran'</script><h1>"), "utf-8")
    page = browser.new_page(offline=True)
    page.goto(path.as_uri())
    assert (page.title(), page.is_visible(".live")) == ("Sliders", True)
    page.close()


def test_without_scripts_a_table_stands_in(opened, tmp_path):
    predictions = scored(300)
    path = page_of({"m": wb.metrics.Scores(predictions, {"yes": 5})}, tmp_path)
    page = opened(path, java_script_enabled=False)
    scores = scores_at(predictions, 0.5, {"yes": 5})
    (tn, fp), (fn, tp) = scores.confusion.to_numpy()
    assert not page.is_visible(".live")
    assert page.locator(".still td").all_inner_texts()[1:] == [
        *map(amount, (tp, fn, fp, tn)),
        *map(number, scores.per_class.loc["yes", ["precision", "recall"]]),
        amount(scores.total_cost),
    ]


def test_a_large_total_cost_stays_on_one_line(opened, tmp_path):
    scores = wb.metrics.Scores(scored(500), [[0, 1_000_000.01], [39_381_234.13, 0]])
    page = opened(page_of({"a": scores}, tmp_path))
    total = page.locator("[data-show=total_cost]")
    for width in (1280, 820, 375):
        page.set_viewport_size({"width": width, "height": 900})
        assert total.evaluate("cell => cell.getClientRects().length") == 1, width
        assert page.evaluate(CLIPPED) == [], width


def test_300000_rows_make_a_small_page_with_exact_values(opened, tmp_path):
    predictions, costs = scored(300_000), [[0, 1], [20, 0]]
    results = dict.fromkeys("abcdef", wb.metrics.Scores(predictions, costs))
    draws = (report.plot_roc, report.plot_precision_recall, report.plot_cost)
    plots = [report.Plot(partial(draw, results), "") for draw in draws]
    plots.append(report.Plot(partial(report.plot_thresholds, results["a"]), ""))
    save_report(
        Document("Large", [*plots, Sliders({n: measures_of(r) for n, r in results.items()})]),
        path := tmp_path / "page.html",
    )
    assert path.stat().st_size < 1_500_000
    page = opened(path)
    for place in (1, 111, 222):
        page.fill("[name=threshold]", str(place))
        assert_shows_the_metrics(page, predictions, costs)


@given(st.lists(st.floats(0, 1), min_size=2, max_size=2, unique=True))
def test_the_shortest_threshold_makes_the_same_cut(ends):
    lower, upper = sorted(ends)
    assert lower < shortest_between(lower, upper) <= upper
    assert shortest_between(0.1234, 0.1311) == 0.13
