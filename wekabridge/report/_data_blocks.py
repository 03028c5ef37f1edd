"""What reports say of data: a preview, its imbalance, and its profile."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from wekabridge.data._dataset import Dataset
from wekabridge.report._document import Block, Heading, Paragraph, Plot, Table, number

if TYPE_CHECKING:
    from wekabridge.imbalance._profile import Profile

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 8, 12


def dataset_blocks(data: Dataset) -> Iterator[Block]:
    from wekabridge.data._frames import to_series

    width, head = len(data.attributes), data._take(slice(_PREVIEW_ROWS))
    last = width - 1 if data.target_index is None else data.target_index
    columns = sorted({*range(min(width, _PREVIEW_COLUMNS - 1)), last})
    series = [to_series(head.attributes[i], head._column(i)) for i in columns]
    cells = [each.to_numpy(dtype=object, na_value="?") for each in series]
    caption = f"{data.relation}: {len(data):,} rows and {width:,} columns."
    if data.target_index is not None:
        caption += f" The class is {data.target}."
    rows = [[str(cell)[:60] for cell in row] for row in zip(*cells, strict=True)]
    yield Table([data._names[i] for i in columns], rows, caption, ())


def imbalance_text(name: str, classes: Sequence[Any], counts: Sequence[int], positive: Any) -> str:
    total, present = sum(counts), [count for count in counts if count]
    sizes = [
        f"{label} {count:,} ({count / total:.1%})"
        for label, count in zip(classes, counts, strict=True)
    ]
    shown = (
        ", ".join(sizes)
        if len(sizes) <= 10
        else f"{len(sizes)} classes of {min(present):,} to {max(present):,} rows"
    )
    return (
        f"{name}: {total:,} rows; {shown}. Imbalance 1:{max(present) / min(present):.1f}. The "
        f"positive class is {positive}."
    )


def tall_enough(classes: int) -> tuple[float, float]:
    return 5.4, min(7, max(2.6, 1.2 + 0.26 * classes))


def profile_blocks(profile: Profile) -> Iterator[Block]:
    data, total = profile._data, int(profile.counts.sum())
    missing = profile.missing
    gaps = (
        f"{missing.sum():,} in {len(missing)} column(s), most in {missing.idxmax()}"
        if len(missing)
        else "none"
    )
    yield Table(
        ["Measure", "Value"],
        [
            ["Rows, columns", f"{len(data):,}, {len(data.attributes):,}"],
            ["Imbalance, 1:M", f"1:{profile.ratio:.1f}"],
            ["(base:peak)", f"({profile.base}:{profile.peak})"],
            [
                "(μ, σ) of the class sizes",
                f"({profile.mean:.1f}, {profile.std:.1f}), with the population σ",
            ],
            ["Majority baseline", f"{profile.majority_baseline:.1%}"],
            ["Missing values", gaps],
            ["Positive class", str(profile.positive)],
        ],
        text_columns=(0, 1),
    )
    overlap, disjuncts, rows = profile.overlap, profile.disjuncts, []
    for label, count in profile.counts.items():
        shares = [number(share, 2) for share in overlap.loc[label]] if count else [""] * 4
        parts = disjuncts.get(label, [])
        found = " + ".join(map(str, parts)) if len(parts) > 1 else "none" if parts else ""
        rows.append([str(label), f"{count:,}", f"{count / total:.1%}", *shares, found])
    caption = (
        "Safe, borderline, rare and outlier rows have 4-5, 2-3, 1 and 0 rows of their own class "
        f"among their 5 nearest. Disjuncts are the sizes of sub-clusters. {profile.sampling}"
    )
    yield Table(
        ["Class", "Rows", "Share", "Safe", "Borderline", "Rare", "Outlier", "Disjuncts"],
        rows,
        caption,
        (0, 7),
    )
    size = tall_enough(len(profile.counts))
    yield Plot(profile.plot_balance, "The size of each class.", size)
    yield Plot(profile.plot_overlap, "How far each class overlaps the others.", size)
    yield from (Paragraph(line, "note") for line in profile.advice)


def profile_section(data: Dataset, positive: Any) -> Iterator[Block]:
    from wekabridge.imbalance._profile import Profile

    yield Heading("The data")
    yield from profile_blocks(Profile(data, positive))
