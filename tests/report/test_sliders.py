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
    cells = page.eval_on_selector_all("[data-show]", SHOWN)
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
    if len(costs) == 2:  # it starts at the model's own decisions, where a tie goes to the first
        assert_close(shown_on(page)[0]["total_cost"], scores.total_cost, 1e-9)
    thresholds = slide_through(page, predictions, costs)
    if "decimals" in options:
        assert max((predictions.scores[:, -1] == value).sum() for value in thresholds[1:]) > 1
    assert "mean costs" not in page.inner_text("body")


def test_the_keyboard_moves_the_cost_and_with_it_the_threshold(opened, tmp_path):
    first, second = scored(300, seed=1), scored(300, decimals=1)
    results = {"first": wb.metrics.Scores(first), "second": wb.metrics.Scores(second)}
    page = opened(page_of(results, tmp_path))
    for key in ("Tab", "ArrowDown", "Tab", "ArrowLeft"):
        page.keyboard.press(key)
    assert assert_shows_the_metrics(page, second, 1 - np.eye(2)) == 0.5
    for key in ("Tab", *["ArrowRight"] * 5):
        page.keyboard.press(key)
    assert_shows_the_metrics(page, second, 1 - np.eye(2))
    cheapest = shown_on(page)[0]
    totals = [scores_at(second, cut / 10, {"yes": 20}).total_cost for cut in range(12)]
    assert (cheapest["miss"], cheapest["total_cost"]) == (20, min(totals))
    page.uncheck("[name=follow]")
    page.fill("[name=cost]", "0")
    assert assert_shows_the_metrics(page, second, 1 - np.eye(2)) == cheapest["threshold"]


def test_mistakes_are_listed_and_labels_stay_text(opened, tmp_path):
    predictions = scored(200, HOSTILE, decimals=1)
    scores = wb.metrics.Scores(predictions, [[0, 1, 1], [1, 0, 1], [2, 8, 0]])
    page = opened(page_of(dict.fromkeys(HOSTILE, scores), tmp_path))
    page.click(".mistakes summary")
    page.wait_for_selector("[data-list=misses] tr")
    is_called = predictions.scores[:, 2] >= shown_on(page)[0]["threshold"]
    is_positive = predictions.actual == 2
    for name, wrong in (("misses", is_positive & ~is_called), ("alarms", ~is_positive & is_called)):
        lines = [
            row.split("\t") for row in page.locator(f"[data-list={name}] tr").all_inner_texts()
        ]
        assert sorted((int(row), label) for row, label, _ in lines) == [
            (row, HOSTILE[predictions.actual[row]]) for row in np.flatnonzero(wrong)
        ]
    assert page.locator("option").all_inner_texts() == HOSTILE
    assert page.locator("img, script:not([type])").count() == 0
    assert f"“{HOSTILE[2]}”" in page.inner_text("body")
    assert "the sliders start from the mean costs" in page.inner_text("body")


def test_costs_by_row_start_from_their_mean(opened, tmp_path):
    X, y = blobs()
    frame = pd.DataFrame({"x": X[:, 0], "amount": np.arange(75.0) % 7, "y": y})
    result = wb.evaluate("NaiveBayes", frame, 2, costs={"c0": 1, "c1": "amount"})
    page = opened(page_of({"m": result}, tmp_path))
    assert_close(shown_on(page)[0]["miss"], frame.amount[y == "c1"].mean())
    assert "the sliders start from the mean costs" in page.inner_text("body")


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
    assert page.locator(".still td").all_inner_texts()[2:] == [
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
    for place in (1, 222, 444):
        page.fill("[name=threshold]", str(place))
        assert_shows_the_metrics(page, predictions, costs)


@given(st.lists(st.floats(0, 1), min_size=2, max_size=2, unique=True))
def test_the_shortest_threshold_makes_the_same_cut(ends):
    lower, upper = sorted(ends)
    assert lower < shortest_between(lower, upper) <= upper
    assert shortest_between(0.1234, 0.1311) == 0.13
