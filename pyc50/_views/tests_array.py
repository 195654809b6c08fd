"""The column `tests` of `to_frame`. It holds tuples, but gives Arrow their JSON, since Parquet has no mixed types."""

import json
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray, ExtensionDtype, take


class _TestsType(ExtensionDtype):
    name, type = "object", tuple  # A file records the name, and pandas must know it to read that back.

    @classmethod
    def construct_array_type(cls) -> Any:
        return TestsArray


class TestsArray(ExtensionArray):
    dtype = _TestsType()

    def __init__(self, values: Any) -> None:
        self._values = np.fromiter(values, object, len(values))

    @classmethod
    def _from_sequence(cls, scalars: Any, *_: Any, **__: Any) -> Self:
        """pandas tries to give its own results this type, and takes this error to mean that they are not."""
        if not all(isinstance(value, tuple) or pd.isna(value) is True for value in scalars):
            raise TypeError("each of the tests must be a tuple")
        return cls(scalars)

    _from_factorized = _from_sequence

    @classmethod
    def _concat_same_type(cls, to_concat: Sequence[Self]) -> Self:
        return cls([value for part in to_concat for value in part])

    def __arrow_array__(self, type: Any = None) -> Any:
        import pyarrow

        return pyarrow.array([json.dumps(tests, ensure_ascii=False, default=str) for tests in self], pyarrow.string())

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return self._values.copy()

    def __len__(self) -> int:
        return len(self._values)

    def __getitem__(self, key: Any) -> Any:
        found = self._values[pd.api.indexers.check_array_indexer(self._values, key)]
        return TestsArray(found) if isinstance(found, np.ndarray) else found

    def __setitem__(self, key: Any, value: Any) -> None:
        self._values[key] = value

    def __eq__(self, other: object) -> Any:
        return self._values == np.asarray(other if isinstance(other, ExtensionArray) else TestsArray([other]))

    @property
    def nbytes(self) -> int:
        return self._values.nbytes

    def isna(self) -> Any:
        return pd.isna(self._values)

    def take(self, indices: Any, *, allow_fill: bool = False, fill_value: Any = None) -> Self:
        return self._from_sequence(take(self._values, indices, allow_fill=allow_fill, fill_value=fill_value))

    def map(self, mapper: Any, na_action: Any = None) -> Any:
        return pd.Series(self._values, dtype=object).map(mapper, na_action=na_action).array

    def _explode(self) -> tuple[Any, Any]:
        exploded = pd.Series(self._values, dtype=object).explode()
        return exploded.to_numpy(), np.bincount(exploded.index.to_numpy(int))

    def copy(self) -> Self:
        return self._from_sequence(self._values)
