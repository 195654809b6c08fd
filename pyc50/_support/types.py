"""What the public functions take, for type checkers and editors."""

from collections.abc import Callable, Iterator, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pandas.api.extensions import ExtensionArray

if TYPE_CHECKING:
    Series: TypeAlias = pd.Series[Any]
    Index: TypeAlias = pd.Index[Any]
else:  # Before pandas 3 they take no type arguments at run time.
    Series = pd.Series
    Index = pd.Index


class PolarsTable(Protocol):
    def get_columns(self) -> Any: ...


class PolarsColumn(Protocol):
    def drop_nulls(self) -> Any: ...


class ArrowTable(Protocol):
    def to_pydict(self) -> Any: ...


class ArrowColumn(Protocol):
    def drop_null(self) -> Any: ...


class DaskTable(Protocol):
    def __dask_graph__(self) -> Any: ...


class PolarsQuery(Protocol):
    def collect_schema(self) -> Any: ...


class DuckDBRelation(Protocol):
    def fetchnumpy(self) -> Any: ...


class ArrowDataset(Protocol):
    def get_fragments(self) -> Any: ...


class Splitter(Protocol):
    """One of scikit-learn's cross-validators."""

    def get_n_splits(self) -> int: ...
    def split(self, X: Any, y: Any, /) -> Iterator[Any]: ...


_Listed: TypeAlias = NDArray[Any] | list[Any] | tuple[Any, ...]
TableLike: TypeAlias = pd.DataFrame | Series | Mapping[str, Any] | _Listed | PolarsTable | ArrowTable
ColumnLike: TypeAlias = Series | Index | ExtensionArray | _Listed | range | PolarsColumn | ArrowColumn

# The first two arguments of a learner are a formula and its table, or the predictors and the outcome.
LazyTableLike: TypeAlias = DaskTable | PolarsQuery | DuckDBRelation | ArrowDataset
FormulaOrX: TypeAlias = str | TableLike | LazyTableLike
DataOrY: TypeAlias = TableLike | ColumnLike | LazyTableLike
Subset: TypeAlias = str | int | ColumnLike
CostMatrix: TypeAlias = pd.DataFrame | ArrayLike

Label: TypeAlias = str | int | float | bool
Positions: TypeAlias = NDArray[np.intp]
FilePath: TypeAlias = str | PathLike[str]

NaAction: TypeAlias = (
    Literal["na.pass", "na.omit", "na.exclude", "na.fail", "pass", "omit", "exclude", "fail"] | Callable[[Any], Any]
)
Unseen: TypeAlias = Literal["error", "missing"]
Smoothing: TypeAlias = (
    Literal["prior", "none", "laplace", "beta-binomial"] | float | Mapping[Any, float] | Series | _Listed
)
Importance: TypeAlias = Literal["usage", "splits"]
CurveKind: TypeAlias = Literal["roc", "precision-recall", "calibration", "gain", "confusion"]
Metric: TypeAlias = Literal[
    "accuracy", "balanced_accuracy", "kappa", "f1", "mcc", "cost", "auc", "average_precision", "brier", "log_loss"
]
DialectName: TypeAlias = Literal["duckdb", "sqlite", "postgresql", "postgres", "spark"]
PruningMethod: TypeAlias = Literal["minimum-error", "pessimistic", "reduced-error", "cost-complexity", "mdl", "utility"]
ClassWeight: TypeAlias = Literal["balanced"] | Mapping[Any, float] | Series
