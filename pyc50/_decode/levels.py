"""Text that holds levels or truths: which spellings are one, and which level a new value is."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._columns.factors import codes_and_labels
from pyc50._columns.labels import Label, normalized, text_of
from pyc50._columns.levels import TRUTH_LEVELS, TRUTHS, LevelIndex
from pyc50._columns.numbers import ColumnKind
from pyc50._columns.source import QUOTED_NA, Source
from pyc50._decode.decoder import Decoder, Learnt, like
from pyc50._decode.text import NO_VALUE, TextColumn, without
from pyc50._support.caller import argument, warn
from pyc50._support.checks import listing
from pyc50._support.limits import MAX_LEVELS

MISSING = -1  # A missing value has this in place of a level's number.


class _Rare(str):
    """A value of `unseen` that only the estimator offers."""


RARE = _Rare("rare")  # Unseen levels are missing, unless so many that one must have been renamed.


class UnseenLevels(ValueError):
    def __init__(self, message: str, column: str = "") -> None:
        super().__init__(message)
        self.column = column


@dataclass(frozen=True)
class LevelDecoder(Decoder):
    is_factor: bool = False  # If False, the column was plain text.
    levels: tuple[Label, ...] = ()  # Kept only if an expression uses the column. A predictor holds its own.
    ordered: bool = False
    closed: bool = False  # Whether another level is an error, as it is for a factor that becomes dummy columns.
    case_matters: bool = False
    are_codes: bool = False  # Whether the levels look like numbers, but would lose something as such.
    merged: tuple[tuple[str, str], ...] = ()  # Each spelling that was taken as another, with that other.

    @property
    def kind(self) -> ColumnKind:
        return "factor" if self.is_factor else "text"

    @cached_property
    def index(self) -> LevelIndex:
        return LevelIndex(self.levels)

    def marks(self, source: Source) -> frozenset[str]:
        usual = source.policy.blanks if source.policy.untyped else ()
        return frozenset((*usual, *self.missing, *source.overrides.missing))

    def place_of(self, label: Label, index: LevelIndex, source: Source) -> int | None:
        """A value's place among some levels; or `MISSING`; or None, if it is unseen."""
        text = text_of(label).strip()
        if text in source.overrides.missing:
            return MISSING
        if text == QUOTED_NA:
            label = text = "NA"
        elif text == "NA" and source.policy.untyped and "NA" in self.missing:
            return MISSING  # The fit's file had it without quotes too, and then it was missing.
        is_level = label in index.texts or (text != "" and text in index.texts)
        if text in self.marks(source) and not is_level:
            return MISSING
        return index.find(label, case_matters=self.case_matters)

    def are_missing(self, labels: Any, source: Source, index: LevelIndex | None = None) -> NDArray[np.bool_]:
        return np.array(
            [self.place_of(label, index or self.index, source) == MISSING for label in labels.tolist()], bool
        )

    def places(self, column: "pd.Series[Any]", index: LevelIndex, source: Source, unseen: str) -> NDArray[np.int32]:
        """Each row's place among some levels, or `MISSING`."""
        codes, labels = _codes_and_labels(column, source)
        return self._matched(codes, labels, index, source, unseen)[0].take(codes)

    def _matched(
        self, codes: NDArray[np.intp], labels: Any, index: LevelIndex, source: Source, unseen: str
    ) -> tuple[NDArray[np.int32], list[int]]:
        """The place of each label, and lastly of a missing value; and the labels that occur but are unseen."""
        places = np.full(len(labels) + 1, MISSING, np.int32)
        if len(codes) < len(labels):
            used = [(code, labels[code]) for code in set(codes.tolist()) - {-1}]
        else:
            used = list(enumerate(labels.tolist()))
        unknown = []
        for code, label in used:
            if (place := self.place_of(label, index, source)) is None:
                unknown.append(code)
            else:
                places[code] = place
        if not unknown:
            return places, []
        counts = np.bincount(codes[codes >= 0], minlength=len(places))
        strangers = [code for code in unknown if counts[code]]
        if strangers:
            new = [labels[code] for code in strangers]
            self._object_to(new, index, unseen, counts[strangers].sum(), counts[places >= 0].sum(), len(codes))
        return places, strangers

    def _object_to(self, new: list[Label], index: LevelIndex, unseen: str, strange: int, known: int, rows: int) -> None:
        """`strange` of the rows have these unseen labels, and `known` have levels."""
        levels = listing(text for text in index.spelled if text not in ("?", "N/A"))
        is_renamed = rows >= 50 and len(index.levels) <= 20 and 10 * strange > rows
        if unseen == "error" or (unseen is RARE and (is_renamed or not known)):
            remedy = f"pass {argument('unseen', 'missing')} to treat others as missing"
            if index.texts and not isinstance(new[0], str):
                remedy = (
                    f"keep them as text with {argument('types', {self.name: 'category'})} in read_data, or {remedy}"
                )
            raise UnseenLevels(
                f"column {self.name!r} has levels that the model was not fitted with: {listing(new)}. "
                f"It knows {levels}; {remedy}",
                self.name,
            )
        if unseen == "missing" and not known:
            warn(
                f"no value of column {self.name!r} is a level that the model was fitted with, so all count as missing: "
                f"it has {listing(new)}, and the model knows {levels}"
            )

    def decode(self, column: "pd.Series[Any]", source: Source, unseen: str = "error") -> "pd.Series[Any]":
        """For an expression. Only some uses need every value to be a level; for the others, new values join them."""
        if self.is_factor and not self.levels:
            return column
        is_closed = self.closed or self.ordered
        codes, labels = _codes_and_labels(column, source)
        places, strangers = self._matched(codes, labels, self.index, source, unseen if is_closed else "keep")
        if self.verbatim and not self.is_factor:  # R compares text just as it is.
            strangers += [code for code, label in enumerate(labels) if isinstance(label, str) and places[code] >= 0]
        levels = list(self.levels)
        if not is_closed:
            for code in strangers:
                places[code] = len(levels)
                levels.append(self._as_new_level(labels[code]))
        if self.is_factor:
            categories = pd.Index(levels, tupleize_cols=False)
            return like(column, pd.Categorical.from_codes(places[codes], categories, self.ordered))
        return like(column, np.array([*levels, None], object)[places[codes]])

    def _as_new_level(self, label: Label) -> Label:
        if self.is_factor:
            return label
        text = text_of(label).replace(QUOTED_NA, "NA")
        return text if self.verbatim else text.strip()

    def described(self) -> dict[str, Any]:
        return super().described() | {"merged": dict(self.merged)}


@dataclass(frozen=True)
class TruthDecoder(LevelDecoder):
    @property
    def kind(self) -> ColumnKind:
        return "logical"

    def marks(self, source: Source) -> frozenset[str]:
        return NO_VALUE.union(super().marks(source))

    def decode(self, column: "pd.Series[Any]", source: Source, unseen: str = "error") -> "pd.Series[Any]":
        places = self.places(column, TRUTH_LEVELS, source, unseen)
        return like(column, pd.array([False, True], "boolean").take(places, allow_fill=True))


def _codes_and_labels(column: "pd.Series[Any]", source: Source) -> tuple[NDArray[np.intp], Any]:
    """A file's empty cell is the level that is blank, if there is one."""
    return codes_and_labels(column.fillna("") if source.policy.untyped else column)


def learn_truths(column: TextColumn) -> Learnt | None:
    """Only a file's text can be truths. A column with only one letter stays text, since `F` may stand for female."""
    if not column.source.policy.untyped or len(column) > 100:
        return None
    texts = column.plain.to_pylist()
    words = {text if len(text) == 1 else text.lower() for text in column.plain.filter(column.is_known).to_pylist()}
    if not words <= {"true", "false", "T", "F"} or words in ({"F"}, {"T"}):
        return None
    meanings = [TRUTHS[text.lower()] if known else None for text, known in zip(texts, column.is_known, strict=True)]
    return Learnt(TruthDecoder(column.name, column.missing), as_truths(column, meanings))


def as_truths(column: TextColumn, meanings: Sequence[bool | None]) -> Any:
    """From the meaning of each distinct cell."""
    truths = pd.array(list(meanings), "boolean").take(column.codes, allow_fill=True)
    return truths if truths.isna().any() else truths.to_numpy(bool)


def learn_levels(column: TextColumn, *, are_codes: bool = False, case_matters: bool = False) -> Learnt:
    """Texts that differ only in outer blanks, width or the case of a word are one, spelled as it is most often."""
    missing = list(blanks_of(column.source))
    if len(column) > MAX_LEVELS:
        values = free_text(column.distinct, missing).to_pandas().array.take(column.codes, allow_fill=True)
        return Learnt(LevelDecoder(column.name, tuple(missing), are_codes=are_codes), values)

    texts = [_trimmed(text, missing) for text in column.texts]
    if "NA" in texts and "NA" in missing and not any(text.strip() == "NA" for text in column.texts):
        missing.remove("NA")
    keys = [None if text is None else normalized(text) for text in texts]
    case_matters = case_matters or _shows_that_case_matters({key for key in keys if key is not None})
    if not case_matters:
        keys = [key and key.lower() for key in keys]
    spellings = _commonest_spellings(column, keys, texts)
    levels = [None if key is None else spellings[key] for key in keys]

    twins = Counter(keys)
    written = zip(column.texts, levels, keys, strict=True)
    merged = tuple(
        (text, level) for text, level, key in written if level is not None and twins[key] > 1 and text != level
    )
    decoder = LevelDecoder(column.name, tuple(missing), case_matters=case_matters, are_codes=are_codes, merged=merged)
    if levels == column.texts and not column.typed:
        return Learnt(decoder, column.cells)
    return Learnt(decoder, as_text(levels, column.codes))


def blanks_of(source: Source) -> tuple[str, ...]:
    """The texts that are missing among levels."""
    return tuple(dict.fromkeys((*source.policy.blanks, *source.overrides.missing)))


def level_meant(text: str, levels: Sequence[str]) -> str:
    """The level that a text would have been merged with, had it been in their column; or else the text itself."""
    if text in levels:
        return text
    key = normalized(text)
    keys = {normalized(level): level for level in levels}
    if key in keys:
        return keys[key]
    twins = [level for each, level in keys.items() if each.lower() == key.lower()]
    if len(twins) == 1 and not _shows_that_case_matters({key, *keys}):
        return twins[0]
    return text


def free_text(texts: Any, missing: Collection[str]) -> Any:
    """For Arrow's texts that are too many to be levels. They only lose their outer blanks."""
    import pyarrow.compute

    texts = without(pyarrow.compute.utf8_trim_whitespace(texts), missing)
    if "NA" not in missing or not pyarrow.compute.any(pyarrow.compute.equal(texts, QUOTED_NA)).as_py():
        return texts
    return pyarrow.compute.replace_substring(texts, QUOTED_NA, "NA")


def as_text(levels: Sequence[str | None], codes: NDArray[np.intp]) -> Any:
    """Each row's level, in pandas' own type for text."""
    return pd.Series([*levels, None]).array.take(codes)


def _trimmed(text: str, missing: Collection[str]) -> str | None:
    """None for a mark of a missing value. Text of nothing but blanks stays."""
    if text.strip() in missing:
        return None
    return "NA" if text == QUOTED_NA else text.strip() or text


def _commonest_spellings(column: TextColumn, keys: list[str | None], texts: list[str | None]) -> dict[Any, Any]:
    spellings = dict(zip(keys, texts, strict=True))
    if len(spellings) == len(set(texts)):
        return spellings
    counts = Counter[tuple[str | None, str | None]]()
    rows = np.bincount(column.codes + 1, minlength=len(texts) + 1)[1:]
    for key, text, count in zip(keys, texts, rows.tolist(), strict=True):
        counts[key, text] += count
    return dict(pair for pair, _ in reversed(counts.most_common()))


def _shows_that_case_matters(texts: Collection[str]) -> bool:
    """Whether two differ only in case, and are not one word in its usual cases, as `hid` and `hId` are not."""
    twins = Counter(text.lower() for text in texts)
    return any(twins[text.lower()] > 1 and not _is_plain_word(text) for text in texts)


def _is_plain_word(text: str) -> bool:
    """A word has three letters or more, or is `no`; `AA` and `Aa` may well be two things."""
    lower = text.lower()
    is_word = (lower == "no" or sum(map(str.isalpha, text)) > 2) and not any(map(str.isdigit, text))
    return is_word and text in (lower, lower.upper(), lower.capitalize(), lower.title())
