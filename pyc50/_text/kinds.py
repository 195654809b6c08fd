"""R's words for the two kinds of model that it has."""

from dataclasses import dataclass
from typing import assert_never

from pyc50._fitted.fit import Fit

Heading = tuple[str, str, str]  # A title, a line under it, and the names of the columns.


@dataclass(frozen=True)
class Words:
    title: str
    size: str
    average_size: str
    heading: Heading  # Of the table of errors,
    heading_with_costs: Heading
    boost_indent: str  # and its last row.
    boost_columns: int


_WORDS = {
    "trees": Words(
        title="Classification Tree",
        size="Tree size",
        average_size="Average tree size",
        heading=("    Decision Tree   ", "  ----------------  ", "  Size      Errors  "),
        heading_with_costs=(
            "       Decision Tree       ",
            "  -----------------------  ",
            "  Size      Errors   Cost  ",
        ),
        boost_indent="       ",
        boost_columns=4,
    ),
    "rules": Words(
        title="Rule-Based Model",
        size="Number of Rules",
        average_size="Average number of rules",
        heading=("        Rules     ", "  ----------------", "    No      Errors"),
        heading_with_costs=("           Rules         ", "  -----------------------", "    No      Errors   Cost"),
        boost_indent="  ",
        boost_columns=9,
    ),
}


def words_for(fit: Fit) -> Words:
    match fit.kind:
        case "trees" | "rules":
            return _WORDS[fit.kind]
        case "scorecard":
            raise ValueError("R's C50 has no text for a scorecard")
        case _:
            assert_never(fit.kind)
