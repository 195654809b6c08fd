"""Finding a model's columns in new data."""

from typing import Any

import pandas as pd

from pyc50._columns.tables import Record, Table
from pyc50._frame.schema import Schema
from pyc50._support.checks import listing


def table_for(schema: Schema, newdata: Any, argument: str = "newdata") -> Table:
    """New data, with its columns under the model's names."""
    if isinstance(newdata, pd.Series) and _is_one_row(schema, newdata):
        row = newdata
        newdata = pd.DataFrame([newdata.tolist()], [newdata.name or 0], newdata.index)
        newdata.attrs = row.attrs
    table: Table
    if Record.is_one(newdata):
        table = Record(newdata, argument)
    else:
        table = Table(newdata, argument)
    absent = [name for name in schema.inputs if name not in table]
    is_array = not (table.is_named or table.source.file)
    if is_array or (absent and not (table.is_named and schema.named)):
        _name_by_position(schema, table)
    elif absent:
        headers = {decoder.header: decoder.name for decoder in schema.decoders if decoder.name in absent}
        table.rename([headers.get(name, name) for name in table.names])
        table.adopt(schema.inputs)
    return table


def _name_by_position(schema: Schema, table: Table) -> None:
    """The table may have the columns that the fit left out, or not."""
    names = schema.inputs
    if len(table.names) == len(schema.decoders):
        names = [decoder.name for decoder in schema.decoders]
    if len(table.names) != len(names):
        raise ValueError(
            f"{table.argument} has {len(table.names)} columns, to be matched by position with the model's "
            f"{len(names)}: {listing(names)}"
        )
    table.rename(names)


def _is_one_row(schema: Schema, values: "pd.Series[Any]") -> bool:
    is_the_column = schema.inputs == [str(values.name)] or (values.name is None and len(schema.inputs) == 1)
    if not schema.named and len(schema.inputs) > 1:
        return len(values) == len(schema.inputs)
    is_labelled_by_inputs = not set(map(str, values.index[:100_000])).isdisjoint(schema.inputs)
    return is_labelled_by_inputs and (not is_the_column or len(values) == 1)
