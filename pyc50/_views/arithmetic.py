"""How one classifier reaches its answer for one case, in words and sums."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from pyc50._columns.labels import text_of
from pyc50._engine.core.ruleset import Ruleset
from pyc50._engine.core.structures import MISSING_CODE, Cells, Doubles, FlatTree, Records
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._frame.schema import Schema
from pyc50._model.fit import Fit
from pyc50._model.layout import TreeLayout, rules_of
from pyc50._model.predict import new_batch
from pyc50._model.scoring import confidence_of, root_shares, smooth, smoothing_text
from pyc50._views.wording import condition_text, conjunction, count_text

_MOST_LEVELS = 20  # Of one condition, that are listed in every row's steps.


@lru_cache(1 << 14)
def figure(x: float) -> str:
    return count_text(x, 3)


def _sum(terms: Sequence[str]) -> str:
    return terms[0] if len(terms) == 1 else f"({' + '.join(terms)})"


def share_of(mine: Sequence[float], every: Sequence[float]) -> str:
    """Some terms as a share of all."""
    return f"{_sum(list(map(figure, mine)))} / {_sum(list(map(figure, every)))} = {sum(mine) / sum(every):.3f}"


class Account(NamedTuple):
    steps: tuple[str, ...]
    arithmetic: str
    label: int
    confidence: float


class Explainer(ABC):
    """One trial's answers for a table of cases. If it `votes` with others, its steps say which trial it is."""

    def __init__(self, fit: Fit, trial: int, cells: Cells, *, votes: bool = False) -> None:
        self.trial = trial if votes else None
        self.fit, self.cells, self.classes = fit, cells, [text_of(label) for label in fit.schema.classes]
        self.compiled, self.flat = fit.for_prediction[trial], fit.rounded[trial]
        self.number = trial
        self.batch = new_batch(fit, cells, ThreadPool(1), scores=True)
        self.batch.classify(self.compiled)
        self._accounts: dict[Hashable, Account] = {}

    def account(self, row: int) -> Account:
        """Many rows share one, and it is written only once."""
        key = self.key(row) if self.cells.shape[1] > 1 else 0
        if key not in self._accounts:
            steps, costs, is_alone = self.steps(row), self.fit.cost_table, self.trial is None
            label, confidence = int(self.batch.labels[row]), float(self.batch.confidence[row])
            if is_alone and costs is not None and isinstance(self, TreeExplainer):
                arithmetic = self.expected_costs(row, costs)
            else:
                arithmetic = self.arithmetic(row, normalised=is_alone)
            if not is_alone:
                steps = [f"trial {self.trial}: {step}" for step in steps]
                steps.append(f"trial {self.trial} votes for {self.classes[label]}: {arithmetic}")
            self._accounts[key] = Account(tuple(steps), arithmetic, label, confidence)
        return self._accounts[key]

    @abstractmethod
    def key(self, row: int) -> Hashable:
        """What a row's account depends on."""

    @abstractmethod
    def steps(self, row: int) -> list[str]: ...

    @abstractmethod
    def arithmetic(self, row: int, *, normalised: bool) -> str:
        """The confidence in the chosen class; if `normalised`, its probability."""


class _TreeText:
    """What is the same for every row. It is kept with its tree, since a service asks about one row at a time."""

    def __init__(self, fitted: FlatTree, rounded: FlatTree, schema: Schema) -> None:
        self.layout = layout = TreeLayout(fitted, schema)
        self.steps = {  # For each node, its parent, and the predictor and the condition that lead to it.
            node.first + branch: (index, test.predictor, condition_text(test, schema, _MOST_LEVELS))
            for index, node in enumerate(layout.nodes)
            for branch, test in enumerate(layout.tests(index))
        }
        self.counts: list[list[float]] = rounded.dist.tolist()
        self.cases: list[float] = rounded.nodes["cases"].tolist()
        self.priors, cases = root_shares(rounded), self.cases[0]
        self.prior_texts = [
            str(Fraction(int(count), int(cases)))
            if count.is_integer() and cases.is_integer() and cases > 0
            else figure(prior)
            for count, prior in zip(self.counts[0], self.priors.tolist(), strict=True)
        ]


_texts: "WeakKeyDictionary[FlatTree, _TreeText]" = WeakKeyDictionary()


class TreeExplainer(Explainer):
    @cached_property
    def _text(self) -> _TreeText:
        if self.flat not in _texts:
            fitted = self.fit.as_shown(self.number)
            assert isinstance(fitted, FlatTree)
            _texts[self.flat] = _TreeText(fitted, self.flat, self.fit.schema)
        return _texts[self.flat]

    @cached_property
    def _missing(self) -> np.ndarray:
        """For each row and predictor."""
        is_numeric = self.fit.schema.arity[:, None] == 0
        return np.ascontiguousarray(np.where(is_numeric, np.isnan(self.cells), self.cells == MISSING_CODE).T)

    @cached_property
    def _keys(self) -> list[Hashable]:
        """The node at which a complete row ends whole. For any other row, all its ends and what it lacks."""
        starts, ends = self._arrivals
        is_simple = (np.diff(starts) == 1) & ~self._missing.any(axis=1)
        is_simple[is_simple] = ends["fraction"][starts[:-1][is_simple]] == 1
        keys: list[Hashable] = np.append(ends["node"], 0)[starts[:-1]].tolist()
        for row in np.flatnonzero(~is_simple).tolist():
            keys[row] = (ends[starts[row] : starts[row + 1]].tobytes(), self._missing[row].tobytes())
        return keys

    def key(self, row: int) -> Hashable:
        return self._keys[row]

    @cached_property
    def _arrivals(self) -> tuple[np.ndarray, Records]:
        rows, ends = self.batch.arrivals(self.compiled)
        return np.searchsorted(rows, np.arange(self.cells.shape[1] + 1)), ends

    def _number(self, index: int) -> int:
        """A branch that is not drawn has its parent's number."""
        while index not in self._text.layout.numbers:
            index = self._text.steps[index][0]
        return self._text.layout.numbers[index]

    def reached(self) -> np.ndarray:
        """For each case, the number of the leaf that takes most of it."""
        starts, ends = self._arrivals
        rows = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        order = np.lexsort((-ends["fraction"], rows))
        nodes = np.zeros(len(starts) - 1, int)
        arrived = np.diff(starts) > 0
        nodes[arrived] = ends["node"][order[starts[:-1][arrived]]]
        distinct, inverse = np.unique(nodes, return_inverse=True)
        return np.array([self._number(index) for index in distinct.tolist()], int)[inverse]

    def _ends(self, row: int) -> list[tuple[int, int, float]]:
        starts, ends = self._arrivals
        return list(ends[starts[row] : starts[row + 1]].tolist())

    def steps(self, row: int) -> list[str]:
        lines, missing = [], self._missing[row].tolist()
        for index, source, fraction in self._ends(row):
            conditions, node = [], index
            while node:
                node, predictor, text = self._text.steps[node]
                conditions.append(f"{text} (missing)" if missing[predictor] else text)
            counts = ", ".join(
                [f"{figure(n)} {name}" for name, n in zip(self.classes, self._text.counts[source], strict=True) if n]
            )
            holds = "holds" if source == index else "is empty; its parent holds"
            part = "" if fraction == 1 else f"{figure(fraction)} of the row: "
            path = " and ".join(reversed(conditions)) or "any row"
            lines.append(f"{part}{path} -> node {self._number(index)} {holds} {counts}")
        return lines

    def arithmetic(self, row: int, *, normalised: bool) -> str:
        label, scores, support = int(self.batch.labels[row]), self.batch.scores[row], float(self.batch.support[row])
        ends, cases = self._ends(row), self._text.cases
        shares = [f"{figure(self._text.counts[source][label])}/{figure(cases[source])}" for _, source, _ in ends]
        weight, score, working = figure(support), figure(float(scores[label])), ""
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

    def expected_costs(self, row: int, costs: Doubles) -> str:
        scores = self.batch.scores[row]
        sums = []
        for predicted in np.flatnonzero(scores):
            terms = [
                f"{figure(scores[c])} x {figure(costs[predicted, c])}" for c in np.flatnonzero(scores) if c != predicted
            ]
            working = f"{' + '.join(terms)} = " if terms else ""
            sums.append(f"{self.classes[predicted]} {working}{costs[predicted] @ scores:.3f}")
        return f"the least expected cost among the classes there: {'; '.join(sums)}"


class RuleExplainer(Explainer):
    @cached_property
    def matches(self) -> list[tuple[int, ...]]:
        """For each case, the numbers of the rules it satisfies."""
        ruleset: Ruleset = self.compiled  # type: ignore[assignment]
        found: list[list[int]] = [[] for _ in range(self.cells.shape[1])]
        for rule in range(self.flat.size):
            for row in np.flatnonzero(self.batch.covered(ruleset, rule)).tolist():
                found[row].append(rule + 1)
        return list(map(tuple, found))

    @cached_property
    def _rules(self) -> list[tuple[int, float, str]]:
        schema = self.fit.schema
        return [
            (rule.label, confidence_of(rule), conjunction(tests, schema, _MOST_LEVELS))
            for rule, tests in rules_of(self.flat, schema)
        ]

    def reached(self) -> list[tuple[int, ...]]:
        return self.matches

    def key(self, row: int) -> Hashable:
        return self.matches[row]

    def steps(self, row: int) -> list[str]:
        matched = [(number, *self._rules[number - 1]) for number in self.matches[row]]
        lines = [
            f"rule {number}: {text} -> {self.classes[label]} [{vote:.3f}]" for number, label, vote, text in matched
        ]
        return lines or [f"no rule applies -> the default class, {self.classes[self.flat.default]}"]

    def arithmetic(self, row: int, *, normalised: bool) -> str:
        """Each class weighs its most specific rule against its share of the votes."""
        matched, winner, scores = (
            [number - 1 for number in self.matches[row]],
            self.batch.labels[row],
            self.batch.scores[row],
        )
        if not scores.any():
            return f"1 / {len(scores)} classes = {1 / len(scores):.3f}" if normalised else "by default 0.500"
        sums = []
        for label in np.flatnonzero(scores) if normalised else [winner]:
            own = [rule for rule in matched if self._rules[rule][0] == label]
            specific = min(own, key=lambda rule: (self.flat.rules["cover"][rule], -self._rules[rule][1]))
            votes = _sum([figure(self._rules[rule][1]) for rule in own])
            bound = (
                f"{'max' if label == winner else 'min'}({figure(self._rules[specific][1])}, {votes} / {len(matched)})"
            )
            sums.append(f"{self.classes[label]} scores {bound} = {scores[label]:.3f}")
        if normalised:
            sums.append(share_of([scores[winner]], scores[scores > 0].tolist()))
        return "; ".join(sums)
