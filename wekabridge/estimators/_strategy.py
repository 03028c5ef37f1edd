"""imbalanced-learn's ``sampling_strategy``, read as the classes to sample and their sizes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any, Literal

import numpy as np

from wekabridge._errors import InputError, listed, shown, whole_number
from wekabridge.data import find_label
from wekabridge.schemes import TrainingRows, smallest_class

#: imbalanced-learn's words, which its ensembles read.
SamplingType = Literal["over-sampling", "under-sampling", "clean-sampling", "bypass"]
Strategy = str | float | Mapping[Any, int] | Sequence[Any] | Callable[[Any], Mapping[Any, int]]
#: The new size of each class to sample, by its index. A class that is cleaned has none.
Targets = Mapping[int, int | None]


def targets_of(strategy: Any, kind: SamplingType, rows: TrainingRows) -> Targets:
    if callable(strategy):
        strategy = strategy(np.repeat(rows.classes, rows.counts))
    if isinstance(strategy, Mapping | list | tuple) and not strategy:
        raise InputError("sampling_strategy names no class.")
    counts, grows, cleans = rows.counts, kind == "over-sampling", kind == "clean-sampling"
    smallest, largest = int(counts[smallest_class(counts)]), int(counts.max())
    if isinstance(strategy, str):
        size = None if cleans else largest if grows else smallest
        return dict.fromkeys(_named_classes(strategy, rows, grows=grows), size)
    if cleans and isinstance(strategy, list | tuple):
        return dict.fromkeys(_index_of(label, rows) for label in strategy)
    if cleans:
        raise InputError(
            "A sampler that cleans cannot reach a given size, so sampling_strategy must be a word "
            f"such as 'auto', or a list of labels, not {strategy!r}."
        )
    if isinstance(strategy, Mapping):
        sizes = {
            _index_of(label, rows): whole_number(size, "A size in sampling_strategy")
            for label, size in strategy.items()
        }
    elif isinstance(strategy, Real) and 0 < float(strategy) <= 1:
        size = int(largest * float(strategy) if grows else smallest / float(strategy))
        sizes = dict.fromkeys(_named_classes("auto", rows, grows=grows), size)
    else:
        raise InputError(
            "sampling_strategy must be a word such as 'auto', a ratio above 0 and at most 1, or a "
            f"dict of sizes by label, not {strategy!r}."
        )
    for label, size in sizes.items():
        if not (0 < counts[label] <= size if grows else 0 <= size <= counts[label]):
            raise InputError(
                f"sampling_strategy asks for {size} rows of {shown(rows.classes[label])}, which "
                f"has {counts[label]}, but this sampler can only {'add' if grows else 'drop'} rows."
            )
    return sizes


def _index_of(label: Any, rows: TrainingRows) -> int:
    with rows.explaining_unknown_labels():
        return find_label(label, rows.classes)


def _named_classes(word: str, rows: TrainingRows, *, grows: bool) -> list[int]:
    present = np.flatnonzero(rows.counts).tolist()
    minority, majority = smallest_class(rows.counts), int(rows.counts.argmax())
    words = {
        "all": present,
        "not minority": [label for label in present if label != minority],
        "not majority": [label for label in present if label != majority],
    }
    words |= {"minority": [minority]} if grows else {"majority": [majority]}
    words["auto"] = words["not majority" if grows else "not minority"]
    if word not in words:
        raise InputError(f"sampling_strategy cannot be {word!r} here. Use one of {listed(words)}.")
    return words[word]
