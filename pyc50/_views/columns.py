"""How each column is read, as a table."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from pyc50._decode.decoder import Decoder
from pyc50._frame.schema import Schema

_HEADINGS = ["kind", "unit", "format", "missing", "merged", "left_out"]


def columns_table(decoders: Iterable[Decoder]) -> pd.DataFrame:
    rows = {decoder.name: decoder.described() for decoder in decoders}
    return pd.DataFrame(list(rows.values()), list(rows), _HEADINGS, dtype=object)


def model_columns(schema: Schema) -> pd.DataFrame:
    """A model from before format version 4 does not know why it left a column out."""
    used = set(schema.inputs)
    decoders = schema.decoder_of.values()
    return columns_table(
        each if each.name in used or each.left_out else replace(each, left_out="unused") for each in decoders
    )


def columns_text(table: pd.DataFrame) -> str:
    """For a terminal, with a blank for what a column does not have."""
    shown = table.map(lambda value: value or "")
    shown["missing"] = [" ".join(map(repr, marks)) for marks in table["missing"]]
    shown["merged"] = [", ".join(f"{text!r} as {level!r}" for text, level in each.items()) for each in table["merged"]]
    rows = [["column", *_HEADINGS], *([name, *row] for name, row in zip(shown.index, shown.to_numpy(), strict=True))]
    widths = [min(max(len(row[place]) for row in rows), 40) for place in range(len(rows[0]))]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)
