"""apply_filters: a chain of Weka's filters over a whole data set."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from wekabridge._errors import InputError
from wekabridge._types import DataLike, ModelLike
from wekabridge.data import Dataset, ReadOptions, origin_of, with_numeric_class, with_origin
from wekabridge.io import load, load_with
from wekabridge.jvm import Scheme, apply_filter, needs_class, parse


def apply_filters(data: DataLike, *filters: ModelLike | Scheme, with_class: bool = True) -> Dataset:
    """Run Weka's filters over a whole data set, one after another, as the Explorer does.

    A supervised filter sees the class of every row, so a test on its result is not fair, and
    stops. To test a model with such a filter, put both in a :class:`FilteredClassifier`.

    Parameters
    ----------
    data : Dataset, or anything that :func:`load` takes
        The rows. Their class may have labels or be numeric, and a Dataset may have none.
    *filters : str or estimator
        Each is a filter with its options, such as "Discretize -B 5", or one of wekabridge's
        samplers or transformers.
    with_class : bool, default=True
        If False, no column is the class, as on Weka's command line without ``-c``. Most filters
        leave the class as it is.

    Returns
    -------
    Dataset
        The filtered rows. Their relation name records each filter, as in Weka.

    Examples
    --------
    >>> import wekabridge as wb
    >>> wb.apply_filters("iris", "Normalize", "Remove -R 1,2").X.max().tolist()
    [1.0, 1.0]
    """
    if any(isinstance(step, list | tuple) for step in filters):
        raise InputError("Give each filter as an argument of its own, and not in a list.")
    has_class = with_class and not (isinstance(data, Dataset) and data.target_index is None)
    table = load(data) if has_class else load_without_class(data, ReadOptions())
    origin = origin_of(table)
    for step in filters:
        table = _filtered(table, step)
    stated = ReadOptions(as_is=origin.stated.as_is)
    return with_origin(table, is_declared=origin.is_declared, stated=stated)


def load_without_class(
    source: Any, options: ReadOptions, partitioning: str | None = None
) -> Dataset:
    """A last column of whole numbers stays numeric."""
    if isinstance(source, Dataset):
        return replace(source, target_index=None)
    table = load_with(source, options, None, partitioning, needs_class=False)
    return replace(with_numeric_class(table), target_index=None)


def _filtered(data: Dataset, step: Any) -> Dataset:
    if hasattr(step, "resample"):  # a sampler has its own checks and notes
        resampled: Dataset = step.resample(data)
        return resampled
    if hasattr(step, "command_line"):
        step = step.command_line(None if data.target_index is None else data)
    scheme = step if isinstance(step, Scheme) else parse(step, "filter")
    if data.target_index is None and needs_class(scheme):
        raise InputError(
            f"{scheme.short_name} needs a class, and the data has none at that point. Name one "
            "with --target (target= in load), and let no earlier filter remove it."
        )
    return apply_filter(scheme, data)
