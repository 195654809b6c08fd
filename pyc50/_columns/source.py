"""Where a table came from, what the user said of it, and the policy by which its text is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

# How a file's reader hands over the cell `"NA"`, which its quotes make a word. Unicode keeps U+FDD0 for such uses.
QUOTED_NA = "\ufdd0NA"


@dataclass(frozen=True)
class Policy:
    """How much is read into text. It is chosen once, where a table comes in."""

    interprets: bool  # Whether text may mean anything but a level, as it is written.
    untyped: bool  # Whether the table had no other way than text to hold a number, a truth or a gap.
    blanks: tuple[str, ...]  # The texts that are missing among levels.


FILE_POLICY = Policy(interprets=True, untyped=True, blanks=("", "NA", "?"))
FRAME_POLICY = Policy(interprets=True, untyped=False, blanks=("?",))
R_POLICY = Policy(interprets=False, untyped=False, blanks=())


@dataclass(frozen=True)
class Overrides:
    """The user's own word on how cells are written, from the arguments of `read_data`."""

    decimal: str | None = None
    dayfirst: bool | None = None
    latest_year: int | None = None
    missing: tuple[str, ...] = ()
    types: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Source:
    """The default is for a table in memory."""

    policy: Policy = FRAME_POLICY
    overrides: Overrides = field(default_factory=Overrides)
    file: str | None = None
    lines: NDArray[np.intp] | None = None  # The line of each row.
    separator: str | None = None  # Only delimited text has one.
    sheets: tuple[str, ...] = ()  # A workbook's sheets, if it has several. The first is that which was read.

    @property
    def file_name(self) -> str | None:
        if self.file and PurePath(self.file).suffix:
            return PurePath(self.file).name
        return None

    def advice(self, arguments: str) -> str:
        """For a message. A table in memory has already been read, so the arguments are for reading it again."""
        if self.file:
            return f"pass {arguments}"
        return f"give read_data {arguments}"


IN_MEMORY = Source()
