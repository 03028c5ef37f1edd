"""Dataset: a typed table with a class column and row weights."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wekabridge._arrays import Bools, Floats, Ints
from wekabridge._errors import InputError, listed, shown, unknown
from wekabridge._files import PathLike
from wekabridge.data._attribute import Attribute
from wekabridge.data._findings import Reading
from wekabridge.data._limits import MOST_CLASSES

if TYPE_CHECKING:
    import pandas as pd

    from wekabridge.data._partitions import Partitions


def find_column(name: str | int, names: list[str]) -> int:
    """The position of a column, given by name (in any letter case) or by position."""
    if str(name) in names:
        return names.index(str(name))
    if isinstance(name, int | np.integer) and -len(names) <= name < len(names):
        return int(name) % len(names)
    alike = [i for i, known in enumerate(names) if known.casefold() == str(name).casefold()]
    if len(alike) == 1:
        return alike[0]
    if name in ("first", "last"):
        return 0 if name == "first" else len(names) - 1
    raise unknown("column", name, names)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A typed table with a class column and row weights. It never changes once made.

    Get one from :func:`wekabridge.load` or a ``from_*`` method. Two are equal when their
    relation name, columns, class column, cells and weights are.

    Attributes
    ----------
    attributes : tuple
        The columns, each with ``name``, ``kind``, ``labels``, ``weight`` and ``date_format``.
    values : ndarray or sparse array of shape (n_rows, n_columns)
        The cells in Weka's coding: labels as indices, dates as milliseconds, NaN for missing.
    weights : ndarray of shape (n_rows,)
    relation : str
        ARFF's name for the table. Weka's filters record themselves in it.
    description : str
        The comment at the top of an ARFF file.
    """

    attributes: tuple[Attribute, ...]
    values: Any
    weights: Floats
    target_index: int | None = None
    relation: str = "data"
    description: str = ""
    #: In a sparse table, the rows that Weka holds dense. Some of its seeds depend on that.
    _dense_rows: Bools | None = field(default=None, kw_only=True)
    #: What the reader learned. Its lines follow the rows through `take_rows`.
    _reading: Reading | None = field(default=None, kw_only=True)
    #: KEEL's folds. `replace` drops a field that is no argument, so none can go stale.
    _partitions: Partitions | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        names = column_names(self)
        if len(set(names)) < len(names):
            repeated = [name for name, count in Counter(names).items() if count > 1]
            raise InputError(f"Column names must differ, but {listed(repeated)} repeats.")
        if self.weights.shape != (len(self),):
            raise InputError(f"There are {self.weights.size} weights for {len(self)} rows.")
        bad = np.flatnonzero(~np.isfinite(self.weights) | (self.weights < 0))
        if len(bad):
            raise InputError(
                f"Row {bad[0] + 1} weighs {self.weights[bad[0]]}. "
                "Weights must be finite and not negative."
            )
        self.weights.flags.writeable = False
        if not self.is_sparse:
            self.values.flags.writeable = False

    def __len__(self) -> int:
        return int(self.values.shape[0])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Dataset):
            return NotImplemented
        return self.relation == other.relation and content_digest(self) == content_digest(other)

    def __hash__(self) -> int:
        return hash(content_digest(self))

    def __repr__(self) -> str:
        target = "no class" if self.target_index is None else f"class {self.target!r}"
        shape = f"{len(self)} rows, {len(self.attributes)} columns"
        return f"<Dataset {shown(self.relation)}: {shape}, {target}>"

    def _repr_html_(self) -> str:
        from wekabridge.report import notebook_html, preview

        return notebook_html(preview(self))

    @property
    def is_sparse(self) -> bool:
        """Whether only the cells other than 0 are stored."""
        return not isinstance(self.values, np.ndarray)

    @property
    def target(self) -> str:
        """The name of the class column."""
        return class_attribute(self).name

    @property
    def classes(self) -> list[Any]:
        """The class labels in declared order, unused ones included."""
        target = class_attribute(self)
        if target.kind == "nominal" and len(target.labels) <= MOST_CLASSES:
            return list(target.choices)
        advice, doubt = "Name another column with --target", reading_of(self).class_doubt
        if doubt is not None and doubt.column == target.name:
            advice = f"It {doubt.problem}. Name another column with {doubt.flag}"
        if target.kind == "nominal":
            raise InputError(
                f"The class column {shown(target.name)} has {len(target.labels)} labels; the limit "
                f"is {MOST_CLASSES}. {advice} (target= in Python)."
            )
        raise InputError(
            f"The class column {shown(target.name)} is {target.kind}, and classification needs a "
            f"nominal one. {advice} (target= in Python), or read its values as labels with "
            f"--type {shown(target.name + '=nominal')} (types=). For regression, give "
            "Dataset.to_instances() to python-weka-wrapper3."
        )

    @property
    def X(self) -> pd.DataFrame:
        """Every column but the class, as a DataFrame."""
        from wekabridge.data._frames import to_frame

        return to_frame(self, feature_columns(self))

    @property
    def y(self) -> pd.Series:
        """The class column. A nominal one is categorical, in declared order."""
        from wekabridge.data._frames import to_series

        return to_series(
            class_attribute(self), column_cells(self, class_index(self)), keep_categorical=True
        )

    @classmethod
    def from_frame(
        cls,
        frame: Any,
        target: str | int = "last",
        *,
        weights: ArrayLike | None = None,
        relation: str = "data",
    ) -> Dataset:
        """Build from any DataFrame, whose dtypes give the column types (see docs/data.md)."""
        from wekabridge.data._frames import from_frame

        return from_frame(frame, target, weights, relation)

    @classmethod
    def from_arrays(
        cls, X: Any, y: ArrayLike, *, weights: ArrayLike | None = None, relation: str = "data"
    ) -> Dataset:
        """Build from features (an array, a sparse matrix or a DataFrame) and class labels."""
        from wekabridge.data._frames import from_arrays

        return from_arrays(X, y, weights, relation)

    @classmethod
    def from_liac(cls, content: Mapping[str, Any], target: str | int = "last") -> Dataset:
        """Build from the dictionary that liac-arff's ``load`` returns."""
        from wekabridge.data._liac import from_liac

        return with_target(from_liac(content), target)

    @classmethod
    def from_instances(cls, instances: Any) -> Dataset:
        """Build from python-weka-wrapper3's Instances. The class is theirs, or else the last."""
        from wekabridge.jvm import unwrap_instances

        return unwrap_instances(instances)

    @staticmethod
    def _from_loader(format: str, *texts: str) -> Dataset:
        from wekabridge.jvm import run_loader

        return run_loader(format, *texts)

    def to_frame(self) -> pd.DataFrame:
        """All columns as a DataFrame. Warns if there are weights, which it cannot hold."""
        from wekabridge.data._frames import whole_frame

        return whole_frame(self)

    def to_numpy(self) -> tuple[Floats, NDArray[Any]]:
        """Features as a float array, and the class labels. Warns of what an array cannot hold."""
        from wekabridge.data._frames import to_arrays

        features, labels = to_arrays(self)
        return features.toarray() if self.is_sparse else features, labels

    def to_sparse(self) -> tuple[Any, NDArray[Any]]:
        """As :meth:`to_numpy`, with the features as a ``scipy.sparse.csr_array``."""
        from scipy.sparse import csr_array

        from wekabridge.data._frames import to_arrays

        features, labels = to_arrays(self)
        return csr_array(features), labels

    def to_liac(self) -> dict[str, Any]:
        """The dictionary that liac-arff's ``dump`` takes. Warns of what it cannot hold."""
        from wekabridge.data._liac import to_liac

        return to_liac(self)

    def to_instances(self) -> Any:
        """A copy as python-weka-wrapper3's Instances."""
        from wekabridge.jvm import wrap_instances

        return wrap_instances(self)

    def save(self, path: PathLike) -> None:
        """Write ARFF, CSV, TSV or Parquet, by the file's ending; a further ``.gz`` compresses.

        An existing file is replaced only once the new one is complete. ARFF holds everything;
        the other formats warn of what they cannot.
        """
        from wekabridge.data._formats import write

        write(self, path)

    @cached_property
    def _codes(self) -> Ints:
        return np.nan_to_num(column_cells(self, class_index(self)), nan=-1).astype(np.int32)

    @cached_property
    def _by_column(self) -> Any:
        return self.values.tocsc()

    @cached_property
    def _digest(self) -> str:
        digest = hashlib.sha256(repr((self.target_index, self.values.shape)).encode())
        digest.update(np.ascontiguousarray(self.weights).data)
        pooled = {}
        for index, attribute in enumerate(self.attributes):
            if attribute.kind in ("string", "relational"):
                pool = attribute.labels or [content_digest(bag) for bag in attribute.bags]
                cells = [None if np.isnan(c) else pool[int(c)] for c in column_cells(self, index)]
                digest.update(ascii(cells).encode())
                attribute = replace(attribute, labels=())
                pooled[index] = (attribute, np.zeros(len(self)))
            digest.update(ascii(attribute).encode())
        values = with_columns(self, pooled).values
        if self.is_sparse:
            values = values.sorted_indices()
            values.eliminate_zeros()
            for part in (values.indptr, values.indices, dense_mask(self)):
                digest.update(part.astype(np.int64).data)
            values = values.data
        digest.update(np.where(np.isnan(values), np.nan, values).tobytes())
        return digest.hexdigest()


# What the other packages need of a Dataset is in functions, which keeps its public members few.


def class_codes(data: Dataset) -> Ints:
    """Each row's class as an index into ``classes``; -1 if missing."""
    return data._codes


def content_digest(data: Dataset) -> str:
    """Identifies the content, whatever order the strings and bags were pooled in."""
    return data._digest


def reading_of(data: Dataset) -> Reading:
    return data._reading or Reading()


def with_reading(data: Dataset, **changes: Any) -> Dataset:
    return replace(data, _reading=replace(reading_of(data), **changes))


def column_names(data: Dataset) -> list[str]:
    return [attribute.name for attribute in data.attributes]


def class_index(data: Dataset) -> int:
    if data.target_index is None:
        raise InputError(f"{shown(data.relation)} has no class column.")
    return data.target_index


def class_attribute(data: Dataset) -> Attribute:
    return data.attributes[class_index(data)]


def feature_columns(data: Dataset) -> list[int]:
    return [i for i in range(len(data.attributes)) if i != data.target_index]


def is_weighted(data: Dataset) -> bool:
    return bool((data.weights != 1).any())


def class_counts(data: Dataset) -> Ints:
    size = len(data.classes)
    return np.bincount(class_codes(data) + 1, minlength=size + 1)[1:]


def column_cells(data: Dataset, index: int) -> Floats:
    if not data.is_sparse:
        return np.ascontiguousarray(data.values[:, index])
    stored = slice(*data._by_column.indptr[index : index + 2])
    column = np.zeros(len(data))
    column[data._by_column.indices[stored]] = data._by_column.data[stored]
    return column


def dense_mask(data: Dataset) -> Bools:
    if data._dense_rows is None:
        return np.full(len(data), not data.is_sparse)
    return data._dense_rows


def with_target(data: Dataset, target: str | int) -> Dataset:
    return replace(data, target_index=find_column(target, column_names(data)))


def with_columns(data: Dataset, changes: Mapping[int, tuple[Attribute, Floats]]) -> Dataset:
    if not changes:
        return data
    attributes = list(data.attributes)
    for index, (attribute, _) in changes.items():
        attributes[index] = attribute
    new = np.column_stack([cells for _, cells in changes.values()])
    if data.is_sparse:
        from scipy.sparse import csr_array, hstack

        order = np.arange(len(attributes))
        order[list(changes)] = len(attributes) + np.arange(len(changes))
        values = csr_array(hstack([data.values, csr_array(new)], format="csr")[:, order])
    else:
        values = data.values.copy()
        values[:, list(changes)] = new
    return replace(data, attributes=tuple(attributes), values=values)
