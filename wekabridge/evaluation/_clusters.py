"""Clustering a whole table, as the Explorer's panel does."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wekabridge._arrays import Ints
from wekabridge._errors import InputError, shown
from wekabridge.data import (
    Dataset,
    class_attribute,
    class_codes,
    class_counts,
    column_names,
    feature_columns,
    origin_of,
    select_columns,
    type_flag,
    with_nominal_class,
    with_numeric_class,
    with_target,
    without_columns,
)
from wekabridge.jvm import FittedClusterer, Scheme
from wekabridge.leaks import identifiers_to_leave_out, note_on_identifiers
from wekabridge.report import (
    Answer,
    Code,
    Document,
    Medium,
    Paragraph,
    Reportable,
    members,
    model_name,
)

#: Weka tries every way to give each class a cluster of its own.
_MOST_MATCHINGS = 1e11


@dataclass
class Clustering(Reportable):
    scheme: str
    target: str | None
    #: Weka's text, under the Explorer's headings.
    text: str
    clusters: Ints
    left_out: list[str]
    notes: list[str]
    #: The share of the rows that are outside the largest class.
    _trivial: float

    def __json__(self) -> dict[str, Any]:
        return members(self, "scheme target text left_out notes") | {
            "clusters": self.clusters.tolist()
        }

    def __document__(self, medium: Medium) -> Document:
        notes = (Paragraph(note, "note") for note in self.notes)
        return Document("", [self._answer(), Code(self.text), *notes])

    def _answer(self) -> Answer:
        count = len(np.unique(self.clusters[self.clusters >= 0]))
        found = "one cluster" if count == 1 else f"{count:,} clusters"
        text = f"{model_name(self.scheme)} found {found} in {len(self.clusters):,} rows."
        wrong = re.search(r"^Incorrectly clustered instances :.*\s([\d.]+) +%", self.text, re.M)
        if wrong:
            text += (
                f" Matched to the classes, they put {float(wrong[1]):.1f}% of the rows in the "
                f"wrong one, where a single cluster would misplace {self._trivial:.1%}."
            )
        return Answer(text)


def to_cluster(data: Dataset, target: str | int | None) -> Dataset:
    """With the named class, or with none: the column that loading took for one is as any other."""
    if data.target_index is not None:
        data = replace(with_numeric_class(data), target_index=None)
    if target is None:
        return data
    data = with_nominal_class(with_target(data, target))
    if class_attribute(data).kind != "nominal":
        raise InputError(
            f"Clusters are compared with a class that has labels, and {shown(data.target)} has "
            f"none. Read its values as labels with {type_flag(data.target, 'nominal')}, or leave "
            f"it out with {type_flag(data.target, 'ignore')} in place of --target."
        )
    return data


def cluster(scheme: Scheme, data: Dataset, ignored: Sequence[str] = ()) -> Clustering:
    """``data`` is from ``to_cluster``. Its class is only compared with the clusters."""
    identifiers = [] if origin_of(data).stated.as_is else identifiers_to_leave_out(data)
    left_out = list(dict.fromkeys([*ignored, *identifiers]))
    rows = without_columns(data, left_out)
    features = select_columns(rows, feature_columns(rows))
    if not features.attributes:
        raise InputError("There is no column to cluster by, but for identifiers and the class.")
    model = FittedClusterer.fit(scheme, features)
    clusters = model.clusters(features)
    target = None if data.target_index is None else data.target
    trivial = np.nan
    if target is not None:
        _check_can_be_matched(clusters, class_codes(rows))
        trivial = 1 - class_counts(rows).max() / class_counts(rows).sum()
    lines = [
        *_run_information(model, data, target),
        "\n=== Clustering model (full training set) ===\n",
        model.text().strip("\n"),
        "\n=== Model and evaluation on training set ===\n",
        model.evaluation(rows).strip("\n"),
    ]
    notes = [note_on_identifiers(identifiers)] if identifiers else []
    if target is None and features.attributes[-1].kind == "nominal":
        notes.append(
            f"The clusters also go by {shown(features.attributes[-1].name)}. If that is a class, "
            "name it with --target to compare them with it."
        )
    return Clustering(model.scheme, target, "\n".join(lines), clusters, left_out, notes, trivial)


def _check_can_be_matched(clusters: Ints, classes: Ints) -> None:
    pairs = np.unique(np.stack([clusters, classes])[:, (clusters >= 0) & (classes >= 0)], axis=1)
    if min(np.log1p(np.bincount(side)).sum() for side in pairs) > np.log(_MOST_MATCHINGS):
        raise InputError(
            f"Weka would take too long to match {len(set(pairs[0])):,} clusters to "
            f"{len(set(pairs[1])):,} classes, as it tries every way. Ask for fewer clusters."
        )


def _run_information(model: FittedClusterer, data: Dataset, target: str | None) -> list[str]:
    used, margin = column_names(model.header), " " * 14
    ignored = [margin + name for name in column_names(data) if name not in used]
    mode = "evaluate" if target is None else "Classes to clusters evaluation"
    return [
        "=== Run information ===\n",
        f"Scheme:       {model.scheme}",
        f"Relation:     {data.relation}",
        f"Instances:    {len(data)}",
        f"Attributes:   {len(data.attributes)}",
        *(margin + name for name in used),
        *(["Ignored:", *ignored] if ignored else []),
        f"Test mode:    {mode} on training data",
        f"Class column: {target or 'none'}",
        *(["As is:        yes"] if origin_of(data).stated.as_is else []),
    ]
