"""Between boosting trials: scoring the last classifier, dropping hopeless cases and shifting weight to errors."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.pyc50._engine.core.arithmetic import single
from cython.cimports.pyc50._engine.core.cases import Cases
from cython.cimports.pyc50._engine.core.constants import LIGHTEST_BOOSTED
from cython.cimports.pyc50._engine.core.pointers import copied, floats, ints, octets
from cython.cimports.pyc50._engine.core.vector import vector

from pyc50._engine.core.structures import Cells, Ints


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
    leaders: vector[cython.float]  # The greatest vote of each case.
    scored: vector[cython.int]  # The rows that are still in.

    def __init__(self, cases: Cases, trials: cython.int) -> None:
        self.cases, self.trials, self.live = cases, trials, cases.size
        self.lightest = min(1.0, cases.multiplier[0], cases.multiplier[1])
        self.leaders.resize(cases.size)

    def score(self, trial: cython.int, labels: Ints, tallied: Cells) -> None:
        """Take in a trial's answers, and the votes `tallied` so far for each case and class."""
        predicted, all_votes = ints(labels), floats(tallied)
        cases, leaders, classes = self.cases.case, self.leaders.data(), self.cases.n_classes
        may_drop: cython.bint = 2 * (trial + 1) > self.trials
        totals = cython.declare(cython.double[2], [0.0, 0.0])  # type: ignore[misc, valid-type]
        self.scored.resize(self.cases.size)
        scored: cython.p_int = self.scored.data()
        wrong: cython.Py_ssize_t = 0
        for row in range(self.cases.size):
            case = cases + row
            if case.weight <= 0:
                continue
            votes = all_votes + row * classes
            leaders[row] = max(leaders[row], votes[predicted[row]])
            if may_drop and leaders[row] > single(single(1.0 * votes[case.label] + (self.trials - 1)) - trial):
                case.weight = 0
                self.live -= 1
                continue
            missed: cython.int = predicted[row] != case.label
            totals[missed] += case.weight
            scored[0], scored, wrong = row, scored + 1, wrong + missed
        self.scored.resize(scored - self.scored.data())
        self.good, self.bad, self.wrong = totals[0], totals[1], wrong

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
        growing.resize(self.scored.size())
        # For a right case and a wrong one. Choosing by index leaves no branch to mispredict.
        added = cython.declare(cython.double[2], [0.0, extra])  # type: ignore[misc, valid-type]
        factor = cython.declare(cython.double[2], [scale * shrink, scale])  # type: ignore[misc, valid-type]
        least = cython.declare(cython.double[2], [LIGHTEST_BOOSTED, -INFINITY])  # type: ignore[misc, valid-type]
        count: cython.Py_ssize_t = 0
        for row in self.scored:
            case = self.cases.case + row
            missed: cython.int = predicted[row] != case.label
            case.weight = max(single(factor[missed] * (case.weight + added[missed])), least[missed])
            growing[count] = row
            count += not sets_aside or case.weight > self.lightest + LIGHTEST_BOOSTED
        rows = copied(growing.data(), count, np.int32)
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
