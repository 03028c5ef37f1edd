"""The pages in real Chromium, wide, narrow and printed."""

import base64
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from support import CLIPPED, blobs, lenient
from wekabridge import lecture, report
from wekabridge.report._output import save_report

LABELS = ["<script>alert(1)</script>", "$x_1$", "_a very long label " + "that goes on " * 6]


@pytest.fixture(scope="module")
def awkward():
    X, y = blobs((60, 15, 25))
    return wb.Dataset.from_arrays(
        X, pd.Categorical.from_codes([int(label[1]) for label in y], LABELS), relation="<b>r</b>"
    )


RESULTS = {
    "compare": lambda data: wb.compare(data, folds=3, costs="balanced"),
    "grid": lambda data: wb.compare([data, "iris", "screening"], folds=2, base="DecisionStump"),
    "evaluate": lambda data: wb.evaluate("J48", data, costs="balanced"),
    "sweep": lambda data: wb.sweep("J48", data, "cost", [1, 3, 9], folds=3),
    "crosscheck": lambda data: wb.crosscheck(wb.evaluate("ZeroR", data)),
    "demo": lambda data: lecture.give("smote", "es", lecture.Source("$x_1$.csv", data), None),
    "learning-curve": lambda data: wb.learning_curve("NaiveBayes", data, [50, 100], folds=2),
}


@lenient
@pytest.mark.parametrize("kind", RESULTS)
def test_pages_are_self_contained_and_fit(kind, awkward, opened, tmp_path):
    save_report(RESULTS[kind](awkward), path := tmp_path / "page.html")
    page = opened(path)
    for width, media in ((1280, "screen"), (820, "screen"), (375, "screen"), (700, "print")):
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(media=media)
        assert page.evaluate(CLIPPED) == [], (width, media)
    assert page.locator("script:not([type]), b:text-is('r')").count() == 0
    assert page.evaluate(
        "document.images.length > 0 && [...document.images].every(image => image.naturalWidth > 0)"
    )
    assert "$x_1$" in page.inner_text("body")
    assert page.locator("h1 + .finding").count() == 1
    assert page.locator(".sliders .live").is_visible()


@pytest.mark.parametrize("label", LABELS[:2])
def test_labels_stay_text_in_pages_and_plots(awkward, label, tmp_path):
    wb.evaluate("J48", awkward, positive=label).save_report(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert(1)&lt;/script&gt;" in page
    drawings = [
        ElementTree.fromstring(base64.b64decode(image))
        for image in re.findall('base64,([^"]+)', page)
    ]
    texts = {
        text.text
        for drawing in drawings
        for text in drawing.iter("{http://www.w3.org/2000/svg}text")
    }
    assert any(label in text for text in texts if text)


def test_plots_draw_the_results_on_given_axes(screening):
    from matplotlib.figure import Figure

    result, (left, right, third) = (
        wb.evaluate("NaiveBayes", screening, costs={"positive": 9}),
        Figure().subplots(1, 3),
    )
    assert result.plot_roc(left) is left
    np.testing.assert_array_equal(left.lines[-1].get_xydata().T, result.roc_curve()[:2])
    assert result.plot_precision_recall(right).lines[-1].get_xydata().tolist() == [
        [result.breakeven().value] * 2
    ]
    threshold, least = result.plot_cost(third).lines[-1].get_xydata()[0]
    assert (
        wb.sweep(
            "NaiveBayes", screening, "threshold", [threshold], costs={"positive": 9}
        ).points.total_cost.item()
        == least
    )


def test_twenty_long_labels_do_not_collide():
    from matplotlib.figure import Figure

    X, y = blobs((12,) * 20)
    data = wb.Dataset.from_arrays(
        X, [f"a rather long name for the class of kind {label}" for label in y]
    )
    for draw in (wb.evaluate("NaiveBayes", data).plot_confusion, wb.profile(data).plot_balance):
        figure = Figure((8, 7), layout="constrained")
        ax = draw(figure.add_subplot())
        figure.draw_without_rendering()
        boxes = [label.get_window_extent() for label in ax.get_yticklabels()]
        assert len({label.get_text() for label in ax.get_yticklabels()}) == 20
        assert all(box.x0 >= 0 and box.count_overlaps(boxes) == 1 for box in boxes)


def test_tables_export_with_text_as_text(tmp_path):
    name = "=50% _a_ & {b} | <i>"
    result = wb.compare(wb.Dataset.from_arrays(*blobs()), {"ZeroR": "ZeroR", name: "NaiveBayes"})
    for ending in ("csv", "md", "tex"):
        result.save_table(tmp_path / f"t.{ending}")
    table = pd.read_csv(tmp_path / "t.csv", converters={"Mean": float})
    assert (table.Scheme[1], table.Mean[1], table.Verdict[1]) == (
        "'" + name,
        result.per_fold.roc_auc[10:].mean(),
        "win",
    )
    assert r"| =50% \_a\_ \& {b} \| \<i\> |" in (tmp_path / "t.md").read_text()
    assert (
        r"=50\% \_a\_ \& \{b\} \textbar{} \textless{}i\textgreater{} & "
        in (tmp_path / "t.tex").read_text()
    )


def test_every_result_shows_as_a_table_in_notebooks(awkward):
    result = wb.evaluate("J48", awkward, 2)
    shown = [
        awkward,
        result,
        result.predictions,
        wb.profile(awkward),
        wb.crosscheck(result),
        wb.compare(awkward, ["J48"]),
    ]
    shown += [wb.sweep("J48", awkward, "C", [0.1]), wb.replay(result.summary(), awkward)]
    for each in shown:
        html = each._repr_html_()
        assert "<table" in html
        assert "<script>" not in html


@pytest.mark.filterwarnings("error::FutureWarning")
def test_a_preview_marks_missing_cells_of_every_kind():
    frame = pd.DataFrame(
        {
            "size": [1.5, None],
            "day": pd.to_datetime(["2020-01-02", None]),
            "colour": pd.Categorical(["red", None]),
            "class": pd.Categorical(["a", "b"]),
        }
    )
    cells = re.findall("<td[^>]*>(.*?)</td>", wb.Dataset.from_frame(frame)._repr_html_())
    assert cells == ["1.5", "2020-01-02 00:00:00", "red", "a", "?", "?", "?", "b"]


def test_long_labels_stay_distinct_in_plots():
    X, y = blobs((20, 20, 20))
    names = [f"a rather long name for the class {label} of this table" for label in y]
    ax = wb.evaluate("ZeroR", wb.Dataset.from_arrays(X, names), 2).plot_confusion()
    assert len({tick.get_text() for tick in ax.get_yticklabels()}) == 3


def test_a_comparison_with_costs_shows_them_and_comes_to_the_data_last(credit):
    result = wb.compare(credit, ["NaiveBayes", "OneR"], folds=2, costs={"bad": 5})
    for each in (result, wb.evaluate("OneR", credit, 2, costs={"bad": 5})):
        blocks = each.__document__("page").blocks
        sliders = [type(block) for block in blocks].index(report.Sliders)
        assert "The data" in [b.summary for b in blocks[sliders:] if isinstance(b, report.Folded)]
        tables = [block.rows for block in blocks if isinstance(block, report.Table)]
        assert [["good", "0", "1"], ["bad", "5", "0"]] in tables
    plots = [b for b in result.__document__("page").blocks if isinstance(b, report.Plot)]
    assert any(plot.caption.startswith("The total cost") for plot in plots)
    assert len(result.plot_cost().get_legend().texts) == 2
