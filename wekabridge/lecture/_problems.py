"""Demos of the problems: skewed classes, disjuncts and overlap."""

from __future__ import annotations

from functools import partial
from typing import Any

import wekabridge as wb
from wekabridge.imbalance import map_of
from wekabridge.lecture import _drawings
from wekabridge.lecture._lesson import Demo, Lesson
from wekabridge.report import Table, number

_DIRECTIONS = ("First principal direction", "Second principal direction")


def _imbalance(data: wb.Dataset, positive: Any) -> Any:
    return wb.profile("iris"), wb.profile(data, positive=positive), wb.profile("mail")


def _present_imbalance(profiles: Any, lesson: Lesson) -> None:
    rows = [
        [
            name,
            str((p.counts > 0).sum()),
            f"1:{p.ratio:.1f}",
            f"({p.base}:{p.peak})",
            f"({p.mean:.1f}, {p.std:.1f})",
        ]
        for name, p in zip(("iris", lesson.source.name, "mail"), profiles, strict=True)
    ]
    lesson.tables.append(Table(["Data", "Classes", "1:M", "(base:peak)", "(μ, σ)"], rows))
    own = profiles[1]
    lesson.draw(own.plot_balance)
    lesson.conclude(own.ratio >= 1.5, ratio=own.ratio, base=own.base, peak=own.peak)


def _disjuncts(data: wb.Dataset, positive: Any) -> Any:
    profile = wb.profile(data, positive=positive)
    return profile, profile.disjuncts


def _present_disjuncts(found: Any, lesson: Lesson) -> None:
    profile, sizes = found
    rows = [
        [str(label), str(len(parts)), " + ".join(map(str, parts))] for label, parts in sizes.items()
    ]
    lesson.tables.append(Table(["Class", "Sub-clusters", "Rows"], rows))
    points, groups = (
        map_of(profile),
        profile.rows.groupby(["class", "disjunct"], observed=True).indices,
    )
    largest = sorted(groups, key=lambda key: -len(groups[key]))[:12]
    named = {f"{label} {part + 1}": points[groups[label, part]] for label, part in largest}
    lesson.draw(partial(_drawings.scatter, named, *_DIRECTIONS))
    split = sum(len(parts) > 1 for parts in sizes.values())
    lesson.conclude(split, split=split, classes=len(sizes), parts=sum(map(len, sizes.values())))


def _overlap(data: wb.Dataset, positive: Any) -> Any:
    profile = wb.profile(data, positive=positive)
    result = wb.evaluate("J48", data, positive=positive)
    rows = result.predictions.to_frame().join(profile.rows.kind, on="row", how="inner")
    wrong = rows.actual != rows.predicted
    return (
        profile,
        result,
        wrong.groupby(rows.kind, observed=True).agg(["size", "mean"]),
        wb.profile("mail"),
    )


def _present_overlap(found: Any, lesson: Lesson) -> None:
    profile, result, errors, mail = found
    rows = [[kind, str(size), number(rate)] for kind, size, rate in errors.itertuples()]
    lesson.tables.append(Table(["Kind of row", "Rows", "J48's error rate"], rows))
    lesson.tabulate({"J48": result})
    points, kinds = map_of(profile), profile.rows.kind
    lesson.draw(
        partial(
            _drawings.scatter, {kind: points[kinds == kind] for kind in errors.index}, *_DIRECTIONS
        )
    )
    lesson.in_weka(result)
    unsafe = errors.drop("safe", errors="ignore")
    safe_errors = errors["mean"].get("safe", 0.0)
    unsafe_errors = (unsafe["size"] * unsafe["mean"]).sum() / max(1, unsafe["size"].sum())
    lesson.conclude(
        unsafe_errors > safe_errors,
        safe_errors=safe_errors,
        unsafe_errors=unsafe_errors,
        unsafe=(kinds != "safe").mean(),
        mail_unsafe=(mail.rows.kind != "safe").mean(),
    )


OPENING = {"imbalance": Demo("screening", _imbalance, _present_imbalance)}
DEMOS = {
    "disjuncts": Demo("vehicles", _disjuncts, _present_disjuncts),
    "overlap": Demo("vehicles", _overlap, _present_overlap),
}
