"""A few lines of advice that follow from a profile's values."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pandas as pd

from wekabridge._errors import listed, shown


def advice_for(
    counts: pd.Series,
    positive: Any,
    overlap: pd.DataFrame,
    disjuncts: dict[Any, list[int]],
    has_gaps: bool,
) -> Iterator[str]:
    name = shown(positive)
    if counts.max() / counts[counts > 0].min() < 1.5:
        yield (
            "The classes are about balanced, so accuracy is a fair measure, and resampling has "
            "little to mend."
        )
    else:
        yield (
            f"Always naming the largest class scores {counts.max() / counts.sum():.1%}, so judge "
            f"models by the recall, precision and PRC area of {name}, not by accuracy."
        )
    if len(tiny := counts[(counts > 0) & (counts < 10)]):
        yield (
            f"With under 10 rows of {listed(tiny.index)}, some of 10 folds have none to test: "
            "their metrics will be unstable."
        )
    if positive in overlap.dropna().index:
        shares = overlap.loc[positive]
        if shares.rare + shares.outlier >= 0.4:
            yield (
                f"{shares.rare + shares.outlier:.0%} of {name} is rare or outlying, so its nearest "
                "neighbours are mostly of other classes. `wekabridge compare` shows whether a "
                "remedy helps."
            )
        elif shares.safe >= 0.7:
            yield (
                f"{shares.safe:.0%} of {name} is safe, so a plain classifier may do well already. "
                "Compare with the baseline."
            )
        else:
            yield (
                f"{1 - shares.safe:.0%} of {name} lies on the border or beyond it. Costs, SMOTE or "
                "cleaning with TomekLinks move that border, and trade precision for recall."
            )
    if len(parts := disjuncts.get(positive, [])) > 1:
        yield (
            f"{name} falls into {len(parts)} sub-clusters, the smallest with "
            f"{min(parts) / sum(parts):.0%} of its rows. That does not say which kind of model "
            "suits it: `wekabridge choose` tests a linear one beside trees."
        )
    if has_gaps:
        yield (
            "Missing values make SMOTE's neighbours arbitrary: put ReplaceMissingValues before it."
        )
