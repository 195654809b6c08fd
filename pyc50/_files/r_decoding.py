"""How a column was read, as R's code, so that R's `predict` reads new rows alike."""

from typing import Any

from pyc50._columns.numerals import OTHER_MARK, SPACING
from pyc50._decode.decoder import Decoder
from pyc50._decode.levels import LevelDecoder
from pyc50._decode.numbers import NumberDecoder
from pyc50._files.r_language import r_call
from pyc50._files.r_objects import Symbol, Vector

_MISSING_TO_R = ("", "NA", "?")


def decoded_in_r(decoder: Decoder) -> Any | None:
    """None if R needs no telling. Otherwise it is `{column; values}`, by which `read_rds` finds the column again."""
    column = Symbol(decoder.name)
    values: Any = column
    marks: list[Any] = []
    if isinstance(decoder, NumberDecoder):
        marks = decoder.marked
        if decoder.unit or decoder.signs or decoder.decimal == ",":
            values = r_call("if", r_call("is.numeric", column), column, _amounts(decoder, column))
    elif isinstance(decoder, LevelDecoder):
        marks = [mark for mark in decoder.missing if mark not in _MISSING_TO_R]
    if marks:
        values = r_call("replace", values, r_call("%in%", values, Vector(marks)), r_call("as.logical", float("nan")))
    return None if values is column else r_call("{", column, values)


def _amounts(decoder: NumberDecoder, text: Any) -> Any:
    """Any other text becomes NA, of which R warns."""
    if decoder.has_limits:
        raise ValueError(
            f"R's C50 cannot hold {decoder.name!r}, which has limits such as '<0.3'; fit it as plain numbers instead"
        )
    mark = decoder.decimal or "."
    dropped = [sign for sign in decoder.signs if sign in (*SPACING, OTHER_MARK[mark], "(", ")")]
    changes = dict.fromkeys(filter(None, [decoder.unit, " ", *dropped]), "")
    changes |= {"(": "-", ")": ""} if "(" in decoder.signs else {}
    changes |= {"\u2212": "-"} if "\u2212" in decoder.signs else {}
    changes |= {",": "."} if mark == "," else {}
    for old, new in changes.items():
        text = r_call("gsub", old, new, text, fixed=True)
    return r_call("as.numeric", text)
