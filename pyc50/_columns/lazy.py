"""Tables that are not in memory, behind one interface: their names, their length, and their rows a batch at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from pyc50._columns.tables import Table
from pyc50._support.checks import library_of
from pyc50._support.threads import thread_count


class LazyTable(ABC):
    def __init__(self, data: Any) -> None:
        self.data = data
        self.names = self.column_names()

    @abstractmethod
    def column_names(self) -> list[str]: ...

    @abstractmethod
    def count_rows(self) -> int: ...

    @abstractmethod
    def batches(self, names: Sequence[str], rows: int) -> Iterable[Any]:
        """These columns, about so many rows at a time, in order."""

    def map(self, function: Callable[[Any], Any], batches: Iterable[Any]) -> Iterator[Any]:
        """Read each batch, and call the function on it."""
        return map(function, batches)


def lazy_table(data: Any) -> LazyTable | None:
    """None for anything but a Dask DataFrame, a Polars LazyFrame, a DuckDB relation or an Arrow dataset."""
    library = library_of(data)
    kind = type(data)
    if library == "dask" and hasattr(kind, "select_dtypes"):
        return _DaskFrame(data)
    if library == "polars" and hasattr(kind, "collect"):
        return _PolarsQuery(data)
    if library == "duckdb" and hasattr(kind, "project"):
        return _DuckDBRelation(data)
    if library == "pyarrow" and hasattr(kind, "get_fragments"):
        return _ArrowDataset(data)
    return None


class _DaskFrame(LazyTable):
    def column_names(self) -> list[str]:
        return [str(label) for label in self.data.columns]

    def count_rows(self) -> int:
        return len(self.data)

    def batches(self, names: Sequence[str], rows: int) -> Any:
        labels = [label for label in self.data.columns if str(label) in names]
        return self.data[labels].to_delayed()

    def map(self, function: Callable[[Any], Any], batches: Any) -> Iterator[Any]:
        """One graph repeats no step of the caller's. Local threads read at most a quarter of the table at once."""
        import dask

        available = dask.config.get("num_workers", None) or thread_count(None, float("inf"))
        threads = min(max(len(batches) // 4, 1), available)
        tasks = [dask.delayed(function)(batch) for batch in batches]
        results = list(dask.compute(*tasks, num_workers=threads))
        while results:
            yield results.pop(0)


class _PolarsQuery(LazyTable):
    def column_names(self) -> list[str]:
        return list(self.data.collect_schema().names())

    def count_rows(self) -> int:
        import polars

        return int(self.data.select(polars.len()).collect(engine="streaming").item())

    def batches(self, names: Sequence[str], rows: int) -> Any:
        """Columns are chosen by place, since Polars would take a name such as `*` for a pattern."""
        import polars

        places = [place for place, name in enumerate(self.names) if name in names]
        return self.data.select(polars.nth(places)).collect_batches(chunk_size=rows)


class _DuckDBRelation(LazyTable):
    def column_names(self) -> list[str]:
        return list(self.data.columns)

    def count_rows(self) -> int:
        with _interruptible():
            return int(self.data.aggregate("count(*)").fetchall()[0][0])

    def batches(self, names: Sequence[str], rows: int) -> Iterator[Any]:
        """Columns are chosen by place, since DuckDB takes `a` and `A` for one name."""
        chosen = {f"#{place} AS c{place}": name for place, name in enumerate(self.names, 1) if name in names}
        query = self.data.project(", ".join(chosen))
        reader = getattr(query, "to_arrow_reader", None) or query.fetch_arrow_reader  # DuckDB 1.5 renamed the method.
        with _interruptible():
            for batch in reader(rows):
                yield batch.rename_columns(list(chosen.values()))


@contextmanager
def _interruptible() -> Iterator[None]:
    """DuckDB makes an error of its own of Ctrl-C."""
    try:
        yield
    except Exception as error:
        if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt) or "Query interrupted" in str(error):
            raise KeyboardInterrupt from None
        raise


class _ArrowDataset(LazyTable):
    def column_names(self) -> list[str]:
        return Table(self.data.schema.empty_table(), "data").names

    def count_rows(self) -> int:
        return int(self.data.count_rows())

    def batches(self, names: Sequence[str], rows: int) -> Iterator[Any]:
        import pyarrow.dataset

        # By default Arrow reads on ahead, however slowly the batches are taken; and a row group may be the whole file.
        options: dict[str, Any] = {"batch_readahead": 0, "fragment_readahead": 0, "use_threads": False}
        # Arrow's default pool would hold on to the memory that its reading threads have freed.
        options["memory_pool"] = pyarrow.system_memory_pool()
        if isinstance(getattr(self.data, "format", None), pyarrow.dataset.ParquetFileFormat):
            options["fragment_scan_options"] = pyarrow.dataset.ParquetFragmentScanOptions(
                pre_buffer=False, use_buffered_stream=True, buffer_size=1 << 16
            )
        columns = {name: pyarrow.dataset.field(name) for name in names}
        schema = pyarrow.schema(map(self.data.schema.field, names))  # The fields keep their metadata.
        for batch in self.data.to_batches(columns=columns, batch_size=rows, **options):
            yield pyarrow.record_batch(batch.columns, schema)
