"""Handing the decoders of `read_data` on to a fit, in the DataFrame's `attrs`.

pandas copies those at every step, which for one string costs nothing. `concat` and `merge` may drop them, so nothing
may need them to be safe.
"""

import json
from collections.abc import Iterable
from dataclasses import fields
from functools import lru_cache
from operator import attrgetter
from typing import Any

from pyc50._columns.tables import DECODERS_KEY, Table
from pyc50._decode.dates import DateDecoder
from pyc50._decode.decoder import Decoder
from pyc50._decode.levels import LevelDecoder, TruthDecoder
from pyc50._decode.numbers import NumberDecoder
from pyc50._decode.times import TimeDecoder

_KINDS = {kind.__name__: kind for kind in (NumberDecoder, DateDecoder, TimeDecoder, LevelDecoder, TruthDecoder)}
_FIELDS: dict[type, list[str]] = {kind: [field.name for field in fields(kind)[1:]] for kind in _KINDS.values()}
_SETTINGS = {kind: attrgetter(*names) for kind, names in _FIELDS.items()}


def as_attribute(decoders: Iterable[Decoder]) -> str:
    """Decoders that differ only in their names are written once."""
    names: dict[tuple[type, tuple[Any, ...]], list[str]] = {}
    for decoder in decoders:
        kind = type(decoder)
        names.setdefault((kind, _SETTINGS[kind](decoder)), []).append(decoder.name)
    return json.dumps(
        [[kind.__name__, dict(zip(_FIELDS[kind], own, strict=True)), each] for (kind, own), each in names.items()]
    )


def earlier_decoder(table: Table, name: str) -> Decoder | None:
    """How `read_data` read a column, if it made this table."""
    if DECODERS_KEY not in table.attrs or name not in table:
        return None
    return _decoders(table.attrs[DECODERS_KEY]).get(table.own_name(name))


@lru_cache(4)
def _decoders(attribute: str) -> dict[str, Decoder]:
    decoders: dict[str, Decoder] = {}
    for kind, settings, names in json.loads(attribute):
        own = {key: _frozen(value) for key, value in settings.items()}
        decoders |= {name: _KINDS[kind](name, **own) for name in names}
    return decoders


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
