"""The names of columns: as a formula writes them, and as R's `make.names` makes them of any header."""

import re
import unicodedata
from collections.abc import Sequence

# Beyond ASCII, a name may hold the vowel signs and other marks that `\w` leaves out.
NAME = r"(?:`[^`]*`|(?:[^\W\d]|\.(?!\d))(?:[\w.]|[^\x00-\x7f\s])*)"
# A word of a name starts and ends at a sign, a digit or a change of case, so `customerID2` has `customer` and `id`.
_START = r"(?:(?<![^\W\d_])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]))"
_END = r"(?:(?![^\W\d_])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]))"
_POSTCODE = r"zip|zipcode|postal|postalcode|post[\W_]?code|plz"
_POSTCODE_NAME = re.compile(rf"{_START}(?i:{_POSTCODE}){_END}")
_CODE_NAME = re.compile(rf"{_START}(?i:{_POSTCODE}|code|barcode|phone|telephone|sku|fips|naics|icd|id|no|nr){_END}")
# `order_no` is a key, but `no_of_visits` a count.
_KEY_NAME = re.compile(rf"{_START}(?:(?i:id|uid|uuid|guid){_END}|(?i:key|no|nr|number|serial)[\W\d_]*$)")
_RESERVED = {
    *("if", "else", "repeat", "while", "function", "for", "next", "break", "in", "TRUE", "FALSE", "NULL"),
    *("Inf", "NaN", "NA", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_"),
}
# R keeps the marks that spell a vowel, but not accents or tones. These would pass for vowels by their combining class.
_NOT_VOWELS = re.compile("[\u034f\u0e47\u0e4c\u0e4e\u0ecc\u17c9-\u17d3\u180b-\u180f\u20dd-\u20e4\ufe00-\ufe0f]")


def quoted_name(name: str) -> str:
    if "`" not in name and re.fullmatch(NAME, name):
        return name
    return f"`{name}`"


def is_postcode_name(name: str) -> bool:
    return _POSTCODE_NAME.search(name) is not None


def is_code_name(name: str) -> bool:
    """Whether a column of this name holds codes, however much they look like numbers."""
    return _CODE_NAME.search(name) is not None


def is_key_name(name: str) -> bool:
    """Whether a column of this name may number the rows."""
    return _KEY_NAME.search(name) is not None


def _is_letter(char: str) -> bool:
    category = unicodedata.category(char)
    combining = unicodedata.combining(char)
    if category in ("Mn", "Mc"):
        is_vowel = combining == 0 or (10 <= combining <= 132 and combining not in (107, 122))
        return is_vowel and not _NOT_VOWELS.match(char)
    return char.isalpha() or category == "Nl" or (category == "Nd" and not char.isascii())


def make_name(header: str) -> str:
    if header.isascii() and header[:1].isalpha() and header.isidentifier() and header not in _RESERVED:
        return header
    if not (header and (_is_letter(header[0]) or re.match(r"\.(?![0-9])", header))):
        header = f"X{header}"
    name = "".join(char if char in "0123456789._" or _is_letter(char) else "." for char in header)
    return f"{name}." if name in _RESERVED else name


def make_names(headers: Sequence[str]) -> list[str]:
    """With `unique = TRUE`. Of names that collide, one that was valid as it stood keeps its spelling."""
    return _unique(list(map(make_name, headers)), headers)


def distinct_names(headers: Sequence[str]) -> list[str]:
    """As they are written, but with R's name for a repeat, and for a blank one that is not the first."""
    return _unique([*headers[:1], *(header or "X" for header in headers[1:])], headers)


def _unique(valid: list[str], headers: Sequence[str]) -> list[str]:
    taken = set(valid)
    counts = dict[str, int]()
    for place in sorted(range(len(headers)), key=lambda place: valid[place] != headers[place]):
        name = valid[place]
        if name in counts:
            while f"{name}.{counts[name]}" in taken:
                counts[name] += 1
            valid[place] = f"{name}.{counts[name]}"
            taken.add(valid[place])
        counts.setdefault(name, 1)
    return valid
