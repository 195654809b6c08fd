"""New rows that `read_data` has read already, by their own cells, and so perhaps not as the model's were read."""

from collections.abc import Sequence

from pyc50._columns.levels import LevelIndex
from pyc50._columns.tables import Table
from pyc50._decode.decoder import Decoder
from pyc50._decode.levels import LevelDecoder
from pyc50._decode.numbers import NumberDecoder
from pyc50._decode.remembering import earlier_decoder
from pyc50._decode.text import NO_VALUE
from pyc50._formula.expressions import Column
from pyc50._frame.schema import Schema
from pyc50._support.caller import argument
from pyc50._support.checks import listing


def refuse_other_readings(schema: Schema, table: Table, wanted: Sequence[int]) -> None:
    for predictor in (schema.predictors[place] for place in wanted):
        for name in predictor.inputs:
            earlier = earlier_decoder(table, name)
            decoder = schema.decoder_of[name]
            if earlier is None:
                continue
            if isinstance(earlier, NumberDecoder) and decoder.kind == "numeric":
                _refuse_another_unit(earlier, decoder, table)
            elif predictor.arity and isinstance(predictor.expression, Column):
                _refuse_lost_levels(earlier, predictor.index)
            elif isinstance(decoder, LevelDecoder):
                _refuse_lost_levels(earlier, decoder.index)


def has_another_unit(table: Table, decoder: Decoder) -> bool:
    """A model with no unit may have been fitted on numbers in any, but on a percentage either as 8.9 or as 0.089."""
    earlier = earlier_decoder(table, decoder.name)
    if not isinstance(earlier, NumberDecoder) or decoder.kind != "numeric":
        return False
    unit = _unit_of(decoder)
    return earlier.unit not in ("", unit) and bool(unit or earlier.unit == "%")


def _unit_of(decoder: Decoder) -> str:
    return decoder.unit if isinstance(decoder, NumberDecoder) else ""


def _refuse_another_unit(earlier: NumberDecoder, decoder: Decoder, table: Table) -> None:
    if not has_another_unit(table, decoder):
        return
    unit = _unit_of(decoder)
    fitted_on = f"numbers in {unit}" if unit else "plain numbers, which may have been fractions"
    if table.source.file:
        clear = "save it without its attrs"
    else:
        clear = f"call {table.argument}.attrs.clear()"
    raise ValueError(
        f"column {decoder.name!r} was read from numbers in {earlier.unit}, but the model was fitted on {fitted_on}. "
        f"Convert it if need be, and then {clear}"
    )


def _refuse_lost_levels(earlier: Decoder, index: LevelIndex) -> None:
    """Those that the reading took for each other, or for a missing value."""
    if isinstance(earlier, LevelDecoder):
        lost = [text for text, level in earlier.merged if text in index.texts and index.find(text) != index.find(level)]
    else:
        lost = [mark for mark in earlier.missing if mark in NO_VALUE and mark in index.texts]
    if isinstance(earlier, NumberDecoder):
        lost += index.alike_as_numbers
    if lost:
        raise ValueError(
            f"read_data did not keep apart the model's levels {listing(lost)} in column {earlier.name!r}; read the "
            f"file with {argument('types', {earlier.name: 'category'})}"
        )
