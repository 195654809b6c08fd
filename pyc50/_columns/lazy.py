"""Tables that are not in memory, behind one interface: their names, their length, and their rows a batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from pyc50._checks import library_of
from pyc50._columns.tables import Table
from pyc50._threads import thread_count


class LazyTable(NamedTuple):
    names: list[str]
    count_rows: Callable[[], int]
    batches: Callable[[Sequence[str], int], Iterable[Any]]  # These columns, about so many rows at a time, in order.
    map: Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]] = map  # Reads batches, and calls a function.


def lazy_table(data: Any) -> LazyTable | None:
    """None for anything but a Dask DataFrame, a Polars LazyFrame, a DuckDB relation or an Arrow dataset."""
    kind, mark = _KINDS.get(library_of(data), (None, ""))
    return kind(data) if kind and hasattr(type(data), mark) else None


def _dask(data: Any) -> LazyTable:
    import dask

    def partitions(names: Sequence[str], rows: int) -> Any:
        return data[[label for label in data.columns if str(label) in names]].to_delayed()

    def on_workers(function: Callable[[Any], Any], parts: Any) -> Iterator[Any]:
        """One graph repeats no step of the caller's. Local threads read at most a quarter of the table at once."""
        threads = min(max(len(parts) // 4, 1), dask.config.get("num_workers", None) or thread_count(None, float("inf")))
        results = list(dask.compute(*map(dask.delayed(function), parts), num_workers=threads))
        while results:
            yield results.pop(0)

    return LazyTable(list(map(str, data.columns)), data.__len__, partitions, on_workers)


def _polars(data: Any) -> LazyTable:
    import polars

    def batches(names: Sequence[str], rows: int) -> Any:
        places = [place for place, name in enumerate(every) if name in names]  # A name such as `*` would be a pattern.
        return data.select(polars.nth(places)).collect_batches(chunk_size=rows)

    every = list(data.collect_schema().names())
    return LazyTable(every, lambda: data.select(polars.len()).collect(engine="streaming").item(), batches)


def _duckdb(data: Any) -> LazyTable:
    def count() -> int:
        with _interruptible():
            return int(data.aggregate("count(*)").fetchall()[0][0])

    def batches(names: Sequence[str], rows: int) -> Iterator[Any]:
        # By place, since DuckDB takes `a` and `A` for one name.
        chosen = {f"#{place} AS c{place}": name for place, name in enumerate(data.columns, 1) if name in names}
        query = data.project(", ".join(chosen))
        with _interruptible():
            for batch in (getattr(query, "to_arrow_reader", None) or query.fetch_arrow_reader)(rows):  # Before 1.5.
                yield batch.rename_columns(list(chosen.values()))

    return LazyTable(list(data.columns), count, batches)


@contextmanager
def _interruptible() -> Iterator[None]:
    """DuckDB makes an error of its own of Ctrl-C."""
    try:
        yield
    except Exception as error:
        if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt) or "Query interrupted" in str(error):
            raise KeyboardInterrupt from None
        raise


def _arrow(data: Any) -> LazyTable:
    import pyarrow.dataset

    # By default it reads on ahead, however slowly the batches are taken; and a row group may be the whole file.
    options: dict[str, Any] = {"batch_readahead": 0, "fragment_readahead": 0, "use_threads": False}
    if isinstance(getattr(data, "format", None), pyarrow.dataset.ParquetFileFormat):
        buffered = {"pre_buffer": False, "use_buffered_stream": True, "buffer_size": 1 << 16}
        options["fragment_scan_options"] = pyarrow.dataset.ParquetFragmentScanOptions(**buffered)

    def batches(names: Sequence[str], rows: int) -> Iterator[Any]:
        schema = pyarrow.schema(map(data.schema.field, names))  # With what the fields say of their types.
        for batch in data.to_batches(columns={x: pyarrow.dataset.field(x) for x in names}, batch_size=rows, **options):
            yield pyarrow.record_batch(batch.columns, schema)

    return LazyTable(Table(data.schema.empty_table(), "data").names, data.count_rows, batches)


_KINDS = {
    "dask": (_dask, "select_dtypes"),
    "polars": (_polars, "collect"),
    "duckdb": (_duckdb, "project"),
    "pyarrow": (_arrow, "get_fragments"),
}
