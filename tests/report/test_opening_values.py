"""In real Chromium, each result's sliders open on its answer, with the values of its table."""

from dataclasses import replace

import numpy as np
import pytest

import wekabridge as wb
from support import lenient
from wekabridge.metrics import measures_of
from wekabridge.report import amount, number

COSTS = {"bad": 5}
BY_ROW = {"bad": "credit_amount", "good": 1000}


@pytest.fixture
def opening(opened, tmp_path, monkeypatch):
    """Gives the model that a result's page opens on, its values as text, and the page."""
    monkeypatch.setattr("wekabridge.report._html._image", lambda plot: "data:,")

    def open_result(result):
        result.save_report(path := tmp_path / "page.html")
        page = opened(path)
        values = page.eval_on_selector_all(
            ".values [data-show]",
            "cells => Object.fromEntries(cells.map(cell => [cell.dataset.show, cell.textContent]))",
        )
        return page.input_value("[name=model]"), values, page

    return open_result


def values_of(*results):
    """The means of some evaluations, as a table writes them."""
    counts = np.mean([each.confusion.loc[["bad", "good"], ["bad", "good"]] for each in results], 0)
    values = dict(zip(("tp", "fn", "fp", "tn"), map(amount, counts.ravel()), strict=True))
    for name in ("precision", "recall", "f1"):
        values[name] = number(np.mean([each.per_class[name]["bad"] for each in results]))
    if results[0].costs is not None:
        values["total_cost"] = amount(np.mean([each.total_cost for each in results]))
    return values.items()


def weighted(data):
    return replace(data, weights=np.random.default_rng(0).uniform(0.2, 3, len(data)))


def tuned(data):
    return wb.evaluate(wb.ThresholdClassifier("NaiveBayes", metric="f1"), data, 3, costs=COSTS)


EVALUATIONS = {
    "a threshold tuned in each fold": tuned,
    "costs by row": lambda data: wb.evaluate("NaiveBayes", data, 3, costs=BY_ROW),
    "deciding by costs by row": lambda data: wb.evaluate(
        wb.ThresholdClassifier("NaiveBayes", costs=BY_ROW), data, 3, costs=BY_ROW
    ),
    "weights": lambda data: wb.evaluate("NaiveBayes", weighted(data), 3, costs=COSTS),
    "repeats": lambda data: wb.evaluate("NaiveBayes", data, 3, repeats=3, costs=BY_ROW),
    "assess": lambda data: wb.assess(
        wb.ThresholdClassifier("NaiveBayes", costs=BY_ROW).fit(data.X[:600], data.y[:600]),
        data.to_frame()[600:],
        costs=BY_ROW,
    ),
}


@lenient
@pytest.mark.parametrize("kind", EVALUATIONS)
def test_an_evaluation_opens_at_its_own_rule(kind, credit, opening):
    name, values, _ = opening(result := EVALUATIONS[kind](credit))
    if kind in ("costs by row", "weights", "repeats"):  # whose answer is to decide by the costs
        assert name != "The model"
        assert values["total_cost"] == amount(measures_of(result).value("threshold_cost"))
    else:
        assert values_of(result) <= values.items()


def test_a_rule_that_no_threshold_gives_is_not_shown_as_one(credit, opening):
    _, _, page = opening(tuned(credit))
    assert not page.is_visible("[data-show=threshold]")
    assert "no single threshold" in page.inner_text(".sliders")


@lenient
@pytest.mark.parametrize(
    "options",
    [{"metric": "f1", "base": ["NaiveBayes", "DecisionStump"]}, {"costs": COSTS}],
    ids=["named candidates", "the stack"],
)
def test_a_choice_opens_at_its_estimate(options, credit, opening):
    choice = wb.choose(credit.to_frame().iloc[:400, [0, 1, 2, 4, 20]], folds=2, **options)
    name, values, _ = opening(choice)
    assert name == choice.winner
    assert values_of(choice.estimate) <= values.items()
    assert float(values[choice.metric]) == round(choice.value, 3)


@pytest.mark.parametrize("test", [{"folds": 3}, {"split": 66}], ids=["folds", "split"])
def test_a_comparison_opens_on_its_winner_with_the_means_of_the_repeats(test, credit, opening):
    models = ["ZeroR", "NaiveBayes", "OneR"]
    result = wb.compare(credit, models, repeats=3, costs=BY_ROW, metric="f1", **test)
    name, values, page = opening(result)
    assert name == "NaiveBayes"
    repeats = [wb.evaluate(name, credit, seed=seed, costs=BY_ROW, **test) for seed in (1, 2, 3)]
    assert values_of(*repeats) <= values.items()
    assert values["f1"] in page.locator("table").first.inner_text()
    assert page.inner_text("[data-show=own_cost]:visible") == amount(repeats[0].total_cost)


@pytest.mark.parametrize("repeats", [1, 2])
def test_a_winner_that_needs_the_threshold_of_the_costs_opens_at_it(repeats, credit, opening):
    result = wb.compare(credit, ["OneR", "NaiveBayes"], folds=3, repeats=repeats, costs=COSTS)
    name, values, page = opening(result)
    decided = wb.CostSensitiveClassifier("NaiveBayes", COSTS, minimize_expected_cost=True)
    expected = [wb.evaluate(decided, credit, 3, seed=1 + n, costs=COSTS) for n in range(repeats)]
    assert name.startswith("NaiveBayes")
    assert values_of(*expected) <= values.items()
    assert values["total_cost"] in page.inner_text(".finding")
    assert float(page.inner_text("[data-show=threshold]")) == pytest.approx(1 / 6, abs=0.001)


def test_several_data_sets_open_on_the_best_rank_and_each_has_its_own_cost(credit, opening):
    result = wb.compare([credit, "screening"], ["ZeroR", "NaiveBayes"], folds=2, costs="balanced")
    name, _, page = opening(result)
    assert name.startswith("NaiveBayes on")
    page.select_option("[name=model]", "ZeroR on screening")
    assert page.inner_text("[data-show=total_cost]") == "950"  # 50 misses at 950 / 50


def test_a_sweep_opens_on_its_cheapest_setting(credit, opening):
    result = wb.sweep("NaiveBayes", credit, "threshold", [0.5, 0.2, 0.9], folds=3, costs=COSTS)
    name, values, _ = opening(result)
    assert name == "threshold = 0.2"
    assert values_of(result.evaluations[0.2]) <= values.items()
