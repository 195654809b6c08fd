"""Between boosting trials: scoring the last classifier, dropping hopeless cases and shifting weight to errors."""

import cython
import numpy as np
from cython.cimports.pyc50._engine.core.arithmetic import single
from cython.cimports.pyc50._engine.core.cases import Cases
from cython.cimports.pyc50._engine.core.constants import LIGHTEST_BOOSTED
from cython.cimports.pyc50._engine.core.pointers import copied, doubles, floats, ints, octets
from cython.cimports.pyc50._engine.core.vector import vector

from pyc50._engine.core.structures import Doubles, Ints


@cython.final
@cython.cclass
class Booster:
    """After `score`, `bad` is the weight misclassified and `live` the number of cases not dropped."""

    bad = cython.declare(cython.double, visibility="readonly")
    live = cython.declare(cython.Py_ssize_t, visibility="readonly")
    cases: Cases
    trials: cython.int
    good: cython.double  # The weight classified rightly.
    wrong: cython.Py_ssize_t  # The number of cases misclassified.
    lightest: cython.double  # The weight of a case that has never been misclassified.
    votes: object  # For each case and class.
    leaders: vector[cython.float]  # The greatest vote of each case.
    scored: vector[cython.int]  # The rows that are still in.

    def __init__(self, cases: Cases, trials: cython.int) -> None:
        self.cases, self.trials, self.live = cases, trials, cases.size
        self.lightest = min(1.0, cases.multiplier[0], cases.multiplier[1])
        self.votes = np.zeros(cases.size * cases.n_classes, np.float32)
        self.leaders.resize(cases.size)

    def score(self, trial: cython.int, labels: Ints, confidence: Doubles) -> None:
        predicted, confident, all_votes = ints(labels), doubles(confidence), floats(self.votes)
        self.bad, self.good, self.wrong = 0.0, 0.0, 0
        self.scored.clear()
        for row in range(self.cases.size):
            case = self.cases.case + row
            if case.weight <= 0:
                continue
            votes = all_votes + row * self.cases.n_classes
            votes[predicted[row]] += confident[row]
            self.leaders[row] = max(self.leaders[row], votes[predicted[row]])
            attainable = single(single(1.0 * votes[case.label] + (self.trials - 1)) - trial)
            if 2 * (trial + 1) > self.trials and self.leaders[row] > attainable:
                case.weight = 0
                self.live -= 1
                continue
            self.scored.push_back(row)
            missed: cython.int = predicted[row] != case.label
            self.bad += case.weight if missed else 0
            self.good += 0 if missed else case.weight
            self.wrong += missed

    def is_accurate(self) -> bool:
        """Whether the errors weigh too little to learn from."""
        return self.bad < 0.1

    def is_inaccurate(self) -> bool:
        """Whether the classifier is hardly better than a coin."""
        return self.bad / self.live >= 0.49

    def reweight(self, labels: Ints) -> Ints:
        """Reweight the cases just scored, and return the rows to grow the next tree from."""
        predicted = ints(labels)
        shift = 0.25 * (self.good - self.bad)
        shrink, extra, scale = (self.good - shift) / self.good, shift / self.wrong, self.live / (self.good + self.bad)
        self.lightest *= shrink * scale
        # In a large table, the cases that were never misclassified become too light to be worth growing from.
        sets_aside: cython.bint = self.cases.size > 4001 and self.lightest <= 0.2
        growing = cython.declare(vector[cython.int])
        growing.reserve(self.scored.size())
        for row in self.scored:
            case = self.cases.case + row
            if predicted[row] != case.label:
                case.weight = scale * (case.weight + extra)
            else:
                case.weight = case.weight * (scale * shrink)
                if case.weight < LIGHTEST_BOOSTED:
                    case.weight = LIGHTEST_BOOSTED
            if not sets_aside or case.weight > self.lightest + LIGHTEST_BOOSTED:
                growing.push_back(row)
        rows = copied(growing.data(), growing.size(), np.int32)
        if not self.cases.order_matters(rows):
            return rows
        return _in_r_order(_in_r_order(np.arange(self.cases.size, dtype=np.int32), self.rows_in())[0], rows)[0]

    def rows_in(self) -> Ints:
        return copied(self.scored.data(), self.scored.size(), np.int32)

    def stand_ins(self) -> Ints | None:
        """The rows R evaluates on after an early stop: it has overwritten each case that is out with another."""
        if cython.cast(cython.Py_ssize_t, self.scored.size()) == self.cases.size:
            return None
        kept, overwritten = _in_r_order(np.arange(self.cases.size, dtype=np.int32), self.rows_in())
        return np.concatenate([overwritten, kept])


def _in_r_order(rows: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """The wanted rows as R lists them, and what it leaves before those: for each other, the first moves to the end."""
    listed = rows.copy()
    is_wanted = np.isin(rows, wanted)
    entries, flags = ints(listed), octets(is_wanted)
    out: cython.Py_ssize_t = 0
    for i in range(len(rows)):
        if not flags[i]:
            entries[i] = entries[out]
            out += 1
    return listed[out:], listed[:out]
