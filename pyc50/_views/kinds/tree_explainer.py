"""How one tree reaches its answer for a row, in words and sums."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from pyc50._engine.core.structures import MISSING_CODE, Doubles, FlatTree, Records
from pyc50._fitted.layout import TreeLayout
from pyc50._fitted.scoring import root_shares, smooth, smoothing_text
from pyc50._frame.schema import Schema
from pyc50._support.types import Positions
from pyc50._views.arithmetic import MOST_LEVELS, figure
from pyc50._views.kinds.voting import Explainer
from pyc50._views.wording import condition_text


class _TreeText:
    """What is the same for every row. It is kept with its tree, since a service asks about one row at a time."""

    def __init__(self, fitted: FlatTree, rounded: FlatTree, schema: Schema) -> None:
        layout = TreeLayout(fitted, schema)
        self.numbers: list[int] = layout.shown_as().tolist()
        self.steps = {  # For each node, its parent, and the predictor and the condition that lead to it.
            node.first + branch: (index, test.predictor, condition_text(test, schema, MOST_LEVELS))
            for index, node in enumerate(layout.nodes)
            for branch, test in enumerate(layout.tests(index))
        }
        self.counts: list[list[float]] = rounded.dist.tolist()
        self.cases: list[float] = rounded.nodes["cases"].tolist()
        self.priors = root_shares(rounded)
        cases = self.cases[0]
        self.prior_texts = [
            str(Fraction(int(count), int(cases)))
            if count.is_integer() and cases.is_integer() and cases > 0
            else figure(prior)
            for count, prior in zip(self.counts[0], self.priors.tolist(), strict=True)
        ]


_texts: WeakKeyDictionary[FlatTree, _TreeText] = WeakKeyDictionary()


class TreeExplainer(Explainer):
    @cached_property
    def _text(self) -> _TreeText:
        trees = self.fit.trees
        rounded = trees.rounded[self.trial]
        if rounded not in _texts:
            _texts[rounded] = _TreeText(trees.as_shown(self.trial), rounded, self.fit.schema)
        return _texts[rounded]

    @cached_property
    def _missing(self) -> np.ndarray:
        """For each row and predictor."""
        is_numeric = self.fit.schema.arity[:, None] == 0
        return np.ascontiguousarray(np.where(is_numeric, np.isnan(self.cells), self.cells == MISSING_CODE).T)

    def keys(self) -> Positions:
        """The node at which a complete row ends whole. Any other row is known by all its ends and what it lacks."""
        starts, ends = self._arrivals
        is_simple = np.diff(starts) == 1
        is_simple[self._missing.nonzero()[0]] = False
        is_simple[is_simple] = ends["fraction"][starts[:-1][is_simple]] == 1
        keys: Positions = np.append(ends["node"], np.intp(0))[starts[:-1]]
        nodes = np.ascontiguousarray(ends["node"]).data
        fractions = np.ascontiguousarray(ends["fraction"]).data
        others = np.flatnonzero(~is_simple)
        spans = map(slice, starts[others].tolist(), starts[others + 1].tolist())
        lacks = map(bytes, self._missing[others])
        numbers: dict[bytes, int] = {}  # These keys are negative, to stay apart from the nodes'.
        keys[others] = [
            numbers.setdefault(lacking + nodes[span].tobytes() + fractions[span].tobytes(), ~len(numbers))
            for lacking, span in zip(lacks, spans, strict=True)
        ]
        return keys

    @cached_property
    def _arrivals(self) -> tuple[np.ndarray, Records]:
        """Where each row's ends start, and all the ends."""
        ends = self.batch.arrivals(self.fit.trees.compiled[self.trial])
        return np.searchsorted(ends["row"], np.arange(self.cells.shape[1] + 1)), ends[["node", "source", "fraction"]]

    def _ends(self, row: int) -> list[tuple[int, int, float]]:
        starts, ends = self._arrivals
        return list(ends[starts[row] : starts[row + 1]].tolist())

    def steps(self, row: int) -> list[str]:
        lines = []
        missing = self._missing[row].tolist()
        for index, source, fraction in self._ends(row):
            conditions = []
            node = index
            while node:
                node, predictor, text = self._text.steps[node]
                conditions.append(f"{text} (missing)" if missing[predictor] else text)
            counts = ", ".join(
                [f"{figure(n)} {name}" for name, n in zip(self.classes, self._text.counts[source], strict=True) if n]
            )
            holds = "holds" if source == index else "is empty; its parent holds"
            part = "" if fraction == 1 else f"{figure(fraction)} of the row: "
            path = " and ".join(reversed(conditions)) or "any row"
            lines.append(f"{part}{path} -> node {self._text.numbers[index]} {holds} {counts}")
        return lines

    def arithmetic(self, row: int, *, normalised: bool) -> str:
        if normalised and self.fit.cost_table is not None:
            return self._expected_costs(row, self.fit.cost_table)
        label = int(self.batch.labels[row])
        scores = self.batch.scores[row]
        support = float(self.batch.support[row])
        ends = self._ends(row)
        cases = self._text.cases
        shares = [f"{figure(self._text.counts[source][label])}/{figure(cases[source])}" for _, source, _ in ends]
        weight = figure(support)
        score = figure(float(scores[label]))
        working = ""
        if len(ends) == 1 and ends[0][2] == 1:
            score = shares[0]
        elif ends:
            weights = " + ".join(f"{figure(part)} x {figure(cases[source])}" for _, source, part in ends)
            parts = " + ".join(f"{figure(part)} x {share}" for (_, _, part), share in zip(ends, shares, strict=True))
            working = f"cases {weights} = {weight}; share {parts} = {score}; "
        confidence = float(self.batch.confidence[row])
        text = f"{working}{smoothing_text(weight, score, self._text.prior_texts[label]).replace('*', 'x')} = "
        if not normalised:
            return f"{text}{confidence:.3f}"
        total = smooth(scores[None], np.array([support]), self._text.priors).sum()
        if abs(total - 1) > 1e-4:
            text += f"{figure(confidence)}; of all classes, {figure(confidence)} / {figure(total)} = "
        return f"{text}{confidence / total:.3f}"

    def _expected_costs(self, row: int, costs: Doubles) -> str:
        scores = self.batch.scores[row]
        sums = []
        for predicted in np.flatnonzero(scores):
            terms = [
                f"{figure(scores[c])} x {figure(costs[predicted, c])}" for c in np.flatnonzero(scores) if c != predicted
            ]
            working = f"{' + '.join(terms)} = " if terms else ""
            sums.append(f"{self.classes[predicted]} {working}{costs[predicted] @ scores:.3f}")
        return f"the least expected cost among the classes there: {'; '.join(sums)}"
