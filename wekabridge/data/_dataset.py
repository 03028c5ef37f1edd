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
from wekabridge._pickling import pickled
from wekabridge._types import Features, Frame, Wrapped
from wekabridge.data._attribute import MOST_CLASSES, Attribute
from wekabridge.data._origin import Origin
from wekabridge.data._unsettled import no_classes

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


@pickled
@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A typed table with a class column and row weights.

    Get one from :func:`wekabridge.load` or from a ``from_*`` method. A Dataset never changes once
    it is made. Two are equal when their relation name, columns, class column, cells and weights
    are equal, and ``len(data)`` is the number of rows.

    Attributes
    ----------
    attributes : tuple
        The columns, each with ``name``, ``kind``, ``labels``, ``weight`` and ``date_format``.
    values : ndarray or sparse array of shape (n_rows, n_columns)
        The cells in Weka's coding. A label is its position among the column's labels, a date is
        milliseconds since 1970, and a missing value is NaN.
    weights : ndarray of shape (n_rows,)
        The weight of each row, which is 1 unless the source says otherwise.
    target_index : int or None
        The position of the class column.
    relation : str
        ARFF's name for the table. Weka's filters record themselves in it.
    description : str
        The comment at the top of an ARFF file.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("credit-g")
    >>> data
    <Dataset 'german_credit': 1000 rows, 21 columns, class 'class'>
    >>> data.X.shape, data.classes
    ((1000, 20), ['good', 'bad'])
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
    _origin: Origin | None = field(default=None, kw_only=True)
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
        raise no_classes(class_attribute(self), origin_of(self).class_note)

    @property
    def X(self) -> pd.DataFrame:
        """Every column but the class, as a DataFrame."""
        from wekabridge.data._frames import to_frame

        return to_frame(self, feature_columns(self))

    @property
    def y(self) -> pd.Series:
        """The class column, as a Series. A nominal class is categorical, in declared order."""
        from wekabridge.data._frames import to_series

        return to_series(
            class_attribute(self), column_cells(self, class_index(self)), keep_categorical=True
        )

    @classmethod
    def from_frame(
        cls,
        frame: Frame,
        target: str | int | None = None,
        *,
        weights: ArrayLike | None = None,
        relation: str = "data",
    ) -> Dataset:
        """Build a Dataset from a DataFrame, whose dtypes give the column types.

        Numbers become numeric columns and times become dates. Categories, booleans and short
        strings become nominal columns, and free text becomes a string column.

        Parameters
        ----------
        frame : DataFrame
            A table of pandas, polars, Arrow or any other library that narwhals knows.
        target : str or int, optional
            The class column, by name or by position. By default it is chosen as
            :func:`wekabridge.load` chooses it.
        weights : array-like of shape (n_rows,), optional
            The weight of each row. By default every row weighs 1.
        relation : str, default "data"
            The name of the table, which an ARFF file records.

        Returns
        -------
        Dataset
            The table, with the frame's column names.

        Examples
        --------
        >>> import wekabridge as wb
        >>> import pandas as pd
        >>> frame = pd.DataFrame({"ill": ["yes", "no", "no"], "age": [61, 35, 48]})
        >>> wb.Dataset.from_frame(frame, target="ill").classes
        ['no', 'yes']
        """
        from wekabridge.data._frames import from_frame

        return from_frame(frame, target, weights, relation)

    @classmethod
    def from_arrays(
        cls, X: Features, y: ArrayLike, *, weights: ArrayLike | None = None, relation: str = "data"
    ) -> Dataset:
        """Build a Dataset from features and class labels, as scikit-learn takes them.

        Parameters
        ----------
        X : array-like, sparse matrix or DataFrame of shape (n_rows, n_features)
            The features. Sparse features stay sparse.
        y : array-like of shape (n_rows,)
            The class label of each row.
        weights : array-like of shape (n_rows,), optional
            The weight of each row. By default every row weighs 1.
        relation : str, default "data"
            The name of the table, which an ARFF file records.

        Returns
        -------
        Dataset
            The table, with the class as its last column.

        Examples
        --------
        >>> import wekabridge as wb
        >>> wb.Dataset.from_arrays([[1.5], [2.5], [0.5]], ["yes", "no", "no"]).classes
        ['no', 'yes']
        """
        from wekabridge.data._frames import from_arrays

        return from_arrays(X, y, weights, relation)

    @classmethod
    def from_liac(cls, content: Mapping[str, Any], target: str | int = "last") -> Dataset:
        """Build a Dataset from the dictionary that liac-arff's ``load`` returns.

        Parameters
        ----------
        content : dict
            The dictionary, with the keys "relation", "attributes" and "data".
        target : str or int, default "last"
            The class column, by name or by position.

        Returns
        -------
        Dataset
            The table, with its labels in the declared order.

        Examples
        --------
        >>> import wekabridge as wb
        >>> columns = [("age", "NUMERIC"), ("ill", ["yes", "no"])]
        >>> content = {"relation": "ward", "attributes": columns, "data": [[61, "yes"]]}
        >>> wb.Dataset.from_liac(content).classes
        ['yes', 'no']
        """
        from wekabridge.data._liac import from_liac

        return with_origin(with_target(from_liac(content), target), is_declared=True)

    @classmethod
    def from_instances(cls, instances: Wrapped) -> Dataset:
        """Build a Dataset from python-weka-wrapper3's Instances.

        Parameters
        ----------
        instances : weka.core.dataset.Instances
            The rows to copy. If they have no class column, the last column is the class.

        Returns
        -------
        Dataset
            A copy that loses nothing.

        Examples
        --------
        >>> import wekabridge as wb
        >>> data = wb.load("iris")
        >>> wb.Dataset.from_instances(data.to_instances()) == data
        True
        """
        from wekabridge.jvm import unwrap_instances

        return with_origin(unwrap_instances(instances), is_declared=True)

    def to_frame(self) -> pd.DataFrame:
        """Convert all columns, the class included, to a pandas DataFrame.

        A DataFrame cannot hold the weights of the rows, so weighted data gets a warning.

        Returns
        -------
        pandas.DataFrame
            The table. A Dataset that came from pandas gets its dtypes back.

        Examples
        --------
        >>> import wekabridge as wb
        >>> wb.load("iris").to_frame().shape
        (150, 5)
        """
        from wekabridge.data._frames import whole_frame

        return whole_frame(self)

    def to_numpy(self) -> tuple[Floats, NDArray[Any]]:
        """Convert the features to an array of floats, and the class to an array of labels.

        Labels and dates among the features become numbers, and weights are lost. Each such loss
        gets a warning.

        Returns
        -------
        X : ndarray of shape (n_rows, n_features)
            The features, with NaN for a missing value.
        y : ndarray of shape (n_rows,)
            The class label of each row.

        Examples
        --------
        >>> import wekabridge as wb
        >>> X, y = wb.load("iris").to_numpy()
        >>> X.shape, str(y[0])
        ((150, 4), 'Iris-setosa')
        """
        from wekabridge.data._frames import to_arrays

        features, labels = to_arrays(self)
        return features.toarray() if self.is_sparse else features, labels

    def to_sparse(self) -> tuple[Any, NDArray[Any]]:
        """Convert the features to a sparse array, and the class to an array of labels.

        The losses and their warnings are those of :meth:`to_numpy`.

        Returns
        -------
        X : scipy.sparse.csr_array of shape (n_rows, n_features)
            The features, with NaN for a missing value.
        y : ndarray of shape (n_rows,)
            The class label of each row.

        Examples
        --------
        >>> import wekabridge as wb
        >>> X, y = wb.load("iris").to_sparse()
        >>> X.format, X.shape
        ('csr', (150, 4))
        """
        from scipy.sparse import csr_array

        from wekabridge.data._frames import to_arrays

        features, labels = to_arrays(self)
        return csr_array(features), labels

    def to_liac(self) -> dict[str, Any]:
        """Convert the table to the dictionary that liac-arff's ``dump`` takes.

        That library cannot hold weights, dates, or the texts ``''`` and ``'?'``. Each such loss
        gets a warning, and relational columns are refused.

        Returns
        -------
        dict
            The keys are "relation", "description", "attributes" and "data".

        Examples
        --------
        >>> import wekabridge as wb
        >>> wb.load("iris").to_liac()["data"][0]
        [5.1, 3.5, 1.4, 0.2, 'Iris-setosa']
        """
        from wekabridge.data._liac import to_liac

        return to_liac(self)

    def to_instances(self) -> Wrapped:
        """Copy the table to python-weka-wrapper3's Instances, starting Java if need be.

        Returns
        -------
        weka.core.dataset.Instances
            A copy that loses nothing, with its class column set.

        Examples
        --------
        >>> import wekabridge as wb
        >>> wb.load("iris").to_instances().num_instances
        150
        """
        from wekabridge.jvm import wrap_instances

        return wrap_instances(self)

    def save(self, path: PathLike) -> None:
        """Write the table to an ARFF, CSV, TSV or Parquet file.

        An existing file is replaced only once the new one is complete. The file reloads with its
        class. ARFF holds everything. CSV refuses weights, and warns of what else it cannot hold.

        Parameters
        ----------
        path : str or path
            The file, whose ending gives the format. A further ``.gz`` compresses a text format.

        Examples
        --------
        >>> import wekabridge as wb
        >>> data = wb.load("iris")
        >>> data.save("iris.arff.gz")
        >>> wb.load("iris.arff.gz") == data
        True
        """
        from wekabridge.io import write

        write(self, path)

    @cached_property
    def _codes(self) -> Ints:
        cells = column_cells(self, class_index(self))
        return np.where(np.isnan(cells), -1, 0 if has_numeric_class(self) else cells).astype(
            np.int32
        )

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
            digest.update(_hashed_text(attribute).encode())
        values = with_columns(self, pooled).values
        if self.is_sparse:
            values = values.sorted_indices()
            values.eliminate_zeros()
            for part in (values.indptr, values.indices, dense_mask(self)):
                digest.update(part.astype(np.int64).data)
            values = values.data
        digest.update(np.where(np.isnan(values), np.nan, values).tobytes())
        return digest.hexdigest()


def _hashed_text(column: Attribute) -> str:
    """Stores and studies hold digests of this text, so no character of it may change."""
    children = ", ".join(map(_hashed_text, column.children))
    if len(column.children) == 1:
        children += ","
    return (
        f"Attribute(name={column.name!a}, kind={column.kind!a}, labels={column.labels!a}, "
        f"weight={column.weight!a}, date_format={column.date_format!a}, children=({children}))"
    )


@pickled
@dataclass(frozen=True, eq=False)
class Partitions:
    """The folds that came with a data set.

    Each pair indexes ``training`` and ``test``, and gives the rows of one fold's two files in
    their order. ``name`` is the partitioning as the files spell it, such as "5" or "5x2".
    """

    name: str
    training: Dataset
    test: Dataset
    pairs: list[tuple[Ints, Ints]]


# What the other packages need of a Dataset is in functions, which keeps its public members few.


def class_codes(data: Dataset) -> Ints:
    """Each row's class as an index into ``classes``; -1 if missing.

    A numeric class counts as one class, as it does in Weka.
    """
    return data._codes


def content_digest(data: Dataset) -> str:
    """Identifies the content, whatever order the strings and bags were pooled in."""
    return data._digest


def origin_of(data: Dataset) -> Origin:
    return data._origin or Origin()


def with_origin(data: Dataset, **changes: Any) -> Dataset:
    return replace(data, _origin=replace(origin_of(data), **changes))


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


def has_numeric_class(data: Dataset) -> bool:
    return class_attribute(data).kind == "numeric"


def class_count(data: Dataset) -> int:
    """How many scores a model gives for a row. A numeric class has one."""
    return 1 if has_numeric_class(data) else len(data.classes)


def class_counts(data: Dataset) -> Ints:
    return np.bincount(class_codes(data) + 1, minlength=class_count(data) + 1)[1:]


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
