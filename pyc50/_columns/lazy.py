"""Tables that are not in memory, behind one interface: their names, their length, and their rows a batch at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import pandas as pd

from pyc50._checks import library_of
from pyc50._columns.tables import Table

_T = TypeVar("_T")


class LazyTable(ABC):
    def __init__(self, data: Any) -> None:
        self.data = data

    @abstractmethod
    def names(self) -> list[str]: ...

    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def batches(self, names: Sequence[str], rows: int) -> Iterator[pd.DataFrame]:
        """These columns, in order of the rows, about so many at a time."""

    def map(self, function: Callable[[pd.DataFrame], _T], names: Sequence[str], rows: int) -> Iterator[_T]:
        return map(function, self.batches(names, rows))


class _Dask(LazyTable):
    """A batch is a partition."""

    def names(self) -> list[str]:
        return list(map(str, self.data.columns))

    def count(self) -> int:
        return len(self.data)

    def _parts(self, names: Sequence[str]) -> list[Any]:
        return list(self.data[[label for label in self.data.columns if str(label) in names]].to_delayed())

    def batches(self, names: Sequence[str], rows: int) -> Iterator[pd.DataFrame]:
        return (part.compute() for part in self._parts(names))

    def map(self, function: Callable[[pd.DataFrame], _T], names: Sequence[str], rows: int) -> Iterator[_T]:
        """On the workers, all in one graph, so that no earlier step of the caller's is done twice."""
        import dask

        results = list(dask.compute(*map(dask.delayed(function), self._parts(names))))
        while results:
            yield results.pop(0)


class _Polars(LazyTable):
    def names(self) -> list[str]:
        return list(self.data.collect_schema().names())

    def count(self) -> int:
        import polars

        return int(self.data.select(polars.len()).collect(engine="streaming").item())

    def batches(self, names: Sequence[str], rows: int) -> Iterator[pd.DataFrame]:
        import polars

        # By place, since Polars takes a name such as `*` as a pattern.
        chosen = self.data.select(polars.nth([place for place, name in enumerate(self.names()) if name in names]))
        return (Table(batch, "data").frame for batch in chosen.collect_batches(chunk_size=rows))


class _DuckDB(LazyTable):
    def names(self) -> list[str]:
        return list(self.data.columns)

    def count(self) -> int:
        with _interruptible():
            return int(self.data.aggregate("count(*)").fetchall()[0][0])

    def batches(self, names: Sequence[str], rows: int) -> Iterator[pd.DataFrame]:
        # By place, since DuckDB takes `a` and `A` for one name.
        chosen = {f"#{place} AS c{place}": name for place, name in enumerate(self.names(), 1) if name in names}
        query = self.data.project(", ".join(chosen))
        with _interruptible():
            for batch in (getattr(query, "to_arrow_reader", None) or query.fetch_arrow_reader)(rows):  # Before 1.5.
                yield Table(batch, "data").frame.set_axis(list(chosen.values()), axis=1)


@contextmanager
def _interruptible() -> Iterator[None]:
    """DuckDB makes an error of its own of Ctrl-C."""
    try:
        yield
    except Exception as error:
        if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt) or "Query interrupted" in str(error):
            raise KeyboardInterrupt from None
        raise


class _Arrow(LazyTable):
    def names(self) -> list[str]:
        return Table(self.data.schema.empty_table(), "data").names

    def count(self) -> int:
        return int(self.data.count_rows())

    def batches(self, names: Sequence[str], rows: int) -> Iterator[pd.DataFrame]:
        import pyarrow.dataset

        options: dict[str, Any] = {"batch_size": rows, "batch_readahead": 0, "fragment_readahead": 0}
        options["use_threads"] = False  # Its threads would read on ahead, however slowly the batches are taken.
        if isinstance(getattr(self.data, "format", None), pyarrow.dataset.ParquetFileFormat):
            # By default it reads a whole row group ahead, which may be the whole file.
            buffered = {"pre_buffer": False, "use_buffered_stream": True, "buffer_size": 1 << 16}
            options["fragment_scan_options"] = pyarrow.dataset.ParquetFragmentScanOptions(**buffered)
        columns = {name: pyarrow.dataset.field(name) for name in names}
        fields = [self.data.schema.field(name) for name in names]  # With what they say of their types.
        for batch in self.data.to_batches(columns=columns, **options):
            yield Table(pyarrow.record_batch(batch.columns, pyarrow.schema(fields)), "data").frame


def lazy_table(data: Any) -> LazyTable | None:
    """None for anything but a Dask DataFrame, a Polars LazyFrame, a DuckDB relation or an Arrow dataset."""
    kind, mark = _KINDS.get(library_of(data), (None, ""))
    return kind(data) if kind and hasattr(type(data), mark) else None


_KINDS: dict[str, tuple[Callable[[Any], LazyTable], str]] = {
    "dask": (_Dask, "select_dtypes"),
    "polars": (_Polars, "collect"),
    "duckdb": (_DuckDB, "project"),
    "pyarrow": (_Arrow, "get_fragments"),
}
