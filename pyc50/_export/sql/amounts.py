"""Text such as `($1,250.50)` as a number in SQL, by the tables that its column's decoder gives.

A cell is a numeral within a frame, here `($1)`. The decoder says which frames it reads, and what each does to a number.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import product

from pyc50._columns.numerals import LIMIT_STEPS, OTHER_MARK, SPACING, amount_of
from pyc50._decode.numbers import NumberDecoder
from pyc50._export.sql.dialects import real
from pyc50._export.sql.levels import case_sql
from pyc50._export.sql.stages import Chain, Stages

# What a numeral cannot hold, with a blank at each end. `G` stands for the thousands mark, and `D` for the decimal mark.
_MISFITS = (
    *("[^-+0-9DGeE ]", "[^0-9]G", "[0-9][0-9][0-9][0-9]G", " 0*G", "[DeE]*G"),
    *("G[^0-9]", "G[0-9][^0-9]", "G[0-9][0-9][^0-9G]", "G[0-9][0-9][0-9][0-9]"),
    *("[0-9][0-9][0-9]G[0-9][0-9]G", "G[0-9][0-9]G[0-9][0-9][0-9]G"),  # Lakhs come only before the last thousand.
)


def amount_sql(stages: Stages, decoder: NumberDecoder, text: str) -> str:
    """The column of the number. It is NULL for text in any spelling but the fit's own."""
    dialect = stages.dialect
    string = stages.dialect.string
    chain = Chain(stages, "text", [text])
    step = chain.step
    frames = _frames(decoder)
    text = dialect.trimmed(text)
    for blank in "\u00a0\u202f":
        text = f"REPLACE({text}, {string(blank)}, ' ')"
    if decoder.unit[-1:].isdecimal():  # The digit of `m2` would pass for a part of the numeral.
        text = f"REPLACE({text}, {string(decoder.unit)}, '¤')"
        frames = {frame.replace(decoder.unit, "¤"): effect for frame, effect in frames.items()}
    text = step(f"text_{decoder.name}", text)
    around = "".join(sorted(set("".join(frames)) - {"1"}))
    numeral = step(f"numeral_{decoder.name}", dialect.trimmed(text, around))
    frame = chain.add(f"frame_{decoder.name}", f"REPLACE({text}, {numeral}, '1')")
    size = step(f"size_{decoder.name}", dialect.number(dialect.text(_plain_numeral(chain, decoder, numeral))))

    alike = defaultdict[tuple[bool, float], list[str]](list)
    for each, effect in frames.items():
        alike[effect].append(each)
    whens = []
    for (is_negative, limit_step), listed in alike.items():
        value = f"-{size}" if is_negative else size
        if limit_step:
            value += f" + {real(limit_step)} * COALESCE(NULLIF({size}, 0), 1)"
        whens.append((dialect.among(frame, listed), value))
    return step(f"amount_{decoder.name}", case_sql(whens))


def _plain_numeral(chain: Chain, decoder: NumberDecoder, numeral: str) -> str:
    """With a decimal point and no thousands marks, or NULL if those are misplaced."""
    dialect = chain.stages.dialect
    step = partial(chain.step, f"numeral_{decoder.name}")
    mark = decoder.decimal or "."
    other = OTHER_MARK[mark]
    grouped = numeral
    for spacing in SPACING[:3]:
        grouped = f"REPLACE({grouped}, {dialect.string(spacing)}, '{other}')"
    if not decoder.is_grouped:  # The other mark then sets off thousands only where this one shows it.
        has_other, has_mark = (dialect.contains(numeral, [f"[{each}]"]) for each in (other, mark))
        grouped = case_sql([(f"{has_mark} OR NOT {has_other}", grouped)])
    grouped = step(grouped)
    misfits = [_with_marks(pattern, mark, other) for pattern in _MISFITS]
    is_misfit = dialect.contains(f"(' ' || {grouped} || ' ')", misfits)
    return step(case_sql([(f"NOT {is_misfit}", f"REPLACE(REPLACE({grouped}, '{other}', ''), ',', '.')")]))


def _with_marks(pattern: str, mark: str, other: str) -> str:
    """Outside a set, a mark gets a set of its own, so that a point is only a point."""
    parts = pattern.replace("[", "\0[").replace("]", "]\0").split("\0")
    bracketed = (part if part.startswith("[") else part.replace("G", "[G]") for part in parts)
    return "".join(bracketed).replace("G", other).replace("D", mark)


def _frames(decoder: NumberDecoder) -> dict[str, tuple[bool, float]]:
    """Each way to write 1 that the decoder reads, with whether it negates, and the step of its limit."""
    frames = {}
    for frame in _candidates(decoder):
        amount = amount_of(frame)
        if amount is not None and decoder.accepts(amount):
            frames[frame] = (amount.sign not in ("", "+"), LIMIT_STEPS[amount.limit])
    return frames


def _candidates(decoder: NumberDecoder) -> Iterator[str]:
    unit = decoder.unit
    limits = [limit for limit in LIMIT_STEPS if set(limit) <= set(decoder.signs)]
    signs = [("", ""), ("-", ""), ("+", ""), ("(", ")"), *([("\u2212", "")] if "\u2212" in decoder.signs else [])]
    affixes = [("", ""), *((unit[:cut], unit[cut:]) for cut in range(len(unit) + 1))]
    for limit, (sign, close), (before, after), gap in product(limits, signs, affixes, ("", " ")):
        for start in dict.fromkeys([limit, f"{limit} ".lstrip()]):
            for end in [f"{gap}{after}", f"{gap}{after}s"] if after else [""]:
                prefix = f"{before}{gap}" if before and not after else before
                yield f"{start}{sign}{prefix}1{end}{close}"
                yield f"{start}{prefix}{sign}1{end}{close}"
