"""Names for the kinds of argument that the public interface takes.

Those in quotes name libraries that are slow to import, so only a type checker reads them.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar

if TYPE_CHECKING:
    import pandas as pd
    from narwhals.typing import IntoDataFrame
    from numpy.random import RandomState
    from numpy.typing import ArrayLike
    from scipy.sparse import sparray, spmatrix

    from wekabridge._files import PathLike
    from wekabridge.data import Dataset

_Member = TypeVar("_Member")


class Estimator(Protocol):
    """One of our estimators, or any other with scikit-learn's interface."""

    def fit(self, X: Any, y: Any, /) -> object: ...


class Sampler(Protocol):
    """One of our samplers, or any other with imbalanced-learn's interface."""

    def fit_resample(self, X: Any, y: Any, /) -> tuple[Any, Any]: ...


class Splitter(Protocol):
    """A test design with scikit-learn's interface."""

    def split(self, X: Any, y: Any, groups: Any, /) -> Iterable[tuple[ArrayLike, ArrayLike]]: ...


class Wrapped(Protocol):
    """One of python-weka-wrapper3's objects, such as a Classifier, a Filter or Instances."""

    jobject: Any

    def __getattr__(self, name: str) -> Any: ...


Label: TypeAlias = Hashable
#: Weka's options by flag, or word by word as python-weka-wrapper3 takes them.
Options: TypeAlias = dict[str, Any] | list[str] | tuple[str, ...]
Seed: TypeAlias = "int | RandomState | None"

Frame: TypeAlias = "pd.DataFrame | IntoDataFrame"
Features: TypeAlias = "Frame | ArrayLike | sparray | spmatrix"
DataLike: TypeAlias = "Dataset | PathLike | Frame | Wrapped"
#: A value for each row, or the name of the column that holds them.
ColumnLike: TypeAlias = "str | ArrayLike"

#: Text is a Weka scheme.
ModelLike: TypeAlias = str | Estimator | Wrapped
#: Text is a Weka filter or the name of a remedy. A function maps X and y to X and y.
SamplerLike: TypeAlias = str | Sampler | Callable[[Any, Any], tuple[Any, Any]]
FoldsLike: TypeAlias = "int | str | Splitter | Iterable[tuple[ArrayLike, ArrayLike]] | ArrayLike"
#: The keys are labels, or pairs of an actual and a predicted label.
CostsLike: TypeAlias = "Mapping[Any, float | str] | PathLike | pd.DataFrame | ArrayLike"
MetricLike: TypeAlias = str | Callable[..., float]

#: One, a list of them, or a dict of them by name.
OneOrMore: TypeAlias = _Member | Sequence[_Member] | Mapping[str, _Member]
