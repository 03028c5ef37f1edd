"""The experiment of Chawla et al. (2002): under-sampling, with and without SMOTE.

The two curves have nearly the same area, so areas cannot show that SMOTE ran. What shows it is
that SMOTE moves the points along the curve: at equal under-sampling, more positives are found.
"""

import numpy as np
import pytest

import wekabridge as wb
from support import REFERENCE, assert_close, lenient, needs_reference

UNDER_SAMPLING = [10, 15, 25, 50, 75, 100, 125, 150, 175, 200]
UNDER_SAMPLING += [300, 400, 500, 600, 700, 800, 1000, 2000]


def curves(data, percentage, amounts):
    """The points without SMOTE, and with it."""
    return [
        wb.sweep(model, data, "undersample", amounts).points[["fp_rate", "recall"]]
        for model in ("J48", wb.FilteredClassifier("J48", [wb.SMOTE(percentage)]))
    ]


def assert_smote_moves_the_points(plain, smoted):
    shift = (smoted - plain).mean()
    assert shift.recall > 0.01
    assert shift.fp_rate > 0.01


@lenient
def test_smote_finds_more_positives_at_equal_under_sampling(screening):
    assert_smote_moves_the_points(*curves(screening, 400, [10, 25, 50, 100, 200]))


@needs_reference
@lenient
@pytest.mark.parametrize(
    ("file", "percentage", "published"),
    [
        ("pima-indians-diabetes", 100, (0.7242, 0.7307)),
        ("phoneme", 200, (0.8622, 0.8661)),
        ("oil-spill", 500, (0.8524, 0.8537)),
        ("mammography", 400, (0.9260, 0.9330)),
    ],
)
def test_the_papers_curves(file, percentage, published):
    """The areas are those of Table 3, which start at the raw data's point."""
    data = wb.load(REFERENCE / "data" / "smote-paper" / f"{file}.csv")
    raw = wb.evaluate("J48", data).per_class.loc[1, ["fp_rate", "recall"]]
    both, areas = curves(data, percentage, UNDER_SAMPLING), []
    for points in both:
        x, y = np.array(sorted([tuple(raw), *map(tuple, points.to_numpy()), (1, 1)])).T
        areas.append(np.trapezoid(y, x))
    assert_close(areas, published, 0.03)
    assert_smote_moves_the_points(*both)
