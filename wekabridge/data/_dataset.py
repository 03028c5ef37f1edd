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
from wekabridge.data._limits import MOST_CLASSES

if TYPE_CHECKING:
    import pandas as pd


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

    def __post_init__(self) -> None:
        names = self._names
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
        return self.relation == other.relation and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)

    def __repr__(self) -> str:
        target = "no class" if self.target_index is None else f"class {self.target!r}"
        shape = f"{len(self)} rows, {len(self.attributes)} columns"
        return f"<Dataset {shown(self.relation)}: {shape}, {target}>"

    def _repr_html_(self) -> str:
        from wekabridge.report._output import notebook_html

        return notebook_html(self)

    @property
    def is_sparse(self) -> bool:
        """Whether only the cells other than 0 are stored."""
        return not isinstance(self.values, np.ndarray)

    @property
    def target(self) -> str:
        """The name of the class column."""
        return self._target.name

    @property
    def classes(self) -> list[Any]:
        """The class labels in declared order, unused ones included."""
        target = self._target
        if target.kind != "nominal":
            raise InputError(
                f"The class column {shown(target.name)} is {target.kind}, and classification "
                "needs a nominal one. Name another column with --target (target= in Python), or "
                f"read its values as labels with --type {shown(target.name + '=nominal')} (types=)."
            )
        if len(target.labels) > MOST_CLASSES:
            raise InputError(
                f"The class column {shown(target.name)} has {len(target.labels)} labels; the limit "
                f"is {MOST_CLASSES}. Name the right column with --target (target= in Python)."
            )
        return list(target.choices)

    @property
    def X(self) -> pd.DataFrame:
        """Every column but the class, as a DataFrame."""
        from wekabridge.data._frames import to_frame

        return to_frame(self, self._features)

    @property
    def y(self) -> pd.Series:
        """The class column. A nominal one is categorical, in declared order."""
        from wekabridge.data._frames import to_series

        return to_series(self._target, self._column(self._class_index), keep_categorical=True)

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        target: str | int = "last",
        *,
        weights: ArrayLike | None = None,
        relation: str = "data",
    ) -> Dataset:
        """Build from a DataFrame, whose dtypes give the column types (see docs/data.md)."""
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

        return from_liac(content)._with_target(target)

    @classmethod
    def from_instances(cls, instances: Any) -> Dataset:
        """Build from python-weka-wrapper3's Instances. The class is theirs, or else the last."""
        from wekabridge.jvm._wrapper import unwrap_instances

        return unwrap_instances(instances)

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
        from wekabridge.jvm._wrapper import wrap_instances

        return wrap_instances(self)

    def save(self, path: PathLike) -> None:
        """Write ARFF, CSV, TSV or Parquet, by the file's ending; a further ``.gz`` compresses.

        An existing file is replaced only once the new one is complete. ARFF holds everything;
        the other formats warn of what they cannot.
        """
        from wekabridge.data._formats import write

        write(self, path)

    @property
    def _names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    @property
    def _class_index(self) -> int:
        if self.target_index is None:
            raise InputError(f"{shown(self.relation)} has no class column.")
        return self.target_index

    @property
    def _target(self) -> Attribute:
        return self.attributes[self._class_index]

    @property
    def _features(self) -> list[int]:
        return [i for i in range(len(self.attributes)) if i != self.target_index]

    @property
    def _is_weighted(self) -> bool:
        return bool((self.weights != 1).any())

    @cached_property
    def _codes(self) -> Ints:
        """Each row's class as an index into ``classes``; -1 if missing."""
        return np.nan_to_num(self._column(self._class_index), nan=-1).astype(np.int32)

    @property
    def _class_counts(self) -> Ints:
        size = len(self.classes)
        return np.bincount(self._codes + 1, minlength=size + 1)[1:]

    @cached_property
    def _by_column(self) -> Any:
        return self.values.tocsc()

    def _column(self, index: int) -> Floats:
        if not self.is_sparse:
            return np.ascontiguousarray(self.values[:, index])
        stored = slice(*self._by_column.indptr[index : index + 2])
        column = np.zeros(len(self))
        column[self._by_column.indices[stored]] = self._by_column.data[stored]
        return column

    def _with_target(self, target: str | int) -> Dataset:
        return replace(self, target_index=find_column(target, self._names))

    def _take(self, rows: Ints | Bools | slice) -> Dataset:
        dense = None if self._dense_rows is None else self._dense_rows[rows]
        return replace(
            self, values=self.values[rows], weights=self.weights[rows], _dense_rows=dense
        )

    def _cells(self, columns: list[int]) -> Any:
        """A copy of some columns. A slice copies several times faster than a list of them."""
        if columns == list(range(len(columns))):
            return self.values[:, : len(columns)].copy()
        return self.values[:, columns] if self.is_sparse else self.values.take(columns, axis=1)

    def _select(self, columns: list[int]) -> Dataset:
        return replace(
            self,
            attributes=tuple(self.attributes[i] for i in columns),
            values=self._cells(columns),
            target_index=columns.index(self.target_index) if self.target_index in columns else None,
        )

    def _with_class(self, attribute: Attribute, cells: Floats) -> Dataset:
        """With a class column added at the end."""
        if len(cells) != len(self):
            raise InputError(f"X has {len(self)} rows but y has {len(cells)}.")
        taken = set(self._names)
        while attribute.name in taken:
            attribute = replace(attribute, name=attribute.name + "_")
        if self.is_sparse:
            from scipy.sparse import csr_array, hstack

            values = csr_array(hstack([self.values, csr_array(cells[:, None])], format="csr"))
        else:
            values = np.column_stack([self.values, cells])
        attributes = (*self.attributes, attribute)
        return replace(self, attributes=attributes, values=values, target_index=len(taken))

    def _with_columns(self, changes: Mapping[int, tuple[Attribute, Floats]]) -> Dataset:
        if not changes:
            return self
        attributes = list(self.attributes)
        for index, (attribute, _) in changes.items():
            attributes[index] = attribute
        new = np.column_stack([cells for _, cells in changes.values()])
        if self.is_sparse:
            from scipy.sparse import csr_array, hstack

            order = np.arange(len(attributes))
            order[list(changes)] = len(attributes) + np.arange(len(changes))
            values = csr_array(hstack([self.values, csr_array(new)], format="csr")[:, order])
        else:
            values = self.values.copy()
            values[:, list(changes)] = new
        return replace(self, attributes=tuple(attributes), values=values)

    @cached_property
    def _digest(self) -> str:
        """Identifies the content, whatever order the strings and bags were pooled in."""
        digest = hashlib.sha256(repr((self.target_index, self.values.shape)).encode())
        digest.update(np.ascontiguousarray(self.weights).data)
        pooled = {}
        for index, attribute in enumerate(self.attributes):
            if attribute.kind in ("string", "relational"):
                pool = attribute.labels or [bag._digest for bag in attribute.bags]
                cells = [None if np.isnan(c) else pool[int(c)] for c in self._column(index)]
                digest.update(ascii(cells).encode())
                attribute = replace(attribute, labels=())
                pooled[index] = (attribute, np.zeros(len(self)))
            digest.update(ascii(attribute).encode())
        values = self._with_columns(pooled).values
        if self.is_sparse:
            values = values.sorted_indices()
            values.eliminate_zeros()
            for part in (values.indptr, values.indices, self._dense_mask):
                digest.update(part.astype(np.int64).data)
            values = values.data
        digest.update(np.where(np.isnan(values), np.nan, values).tobytes())
        return digest.hexdigest()

    @property
    def _dense_mask(self) -> Bools:
        if self._dense_rows is None:
            return np.full(len(self), not self.is_sparse)
        return self._dense_rows
