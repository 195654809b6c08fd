"""Classifying cases with a tree.

C5.0 has two classifiers, alike but not the same: one used while fitting and for the report, and one for
`predict`. `Question.fitting` says which. Cases go down in crowds, a test at a time; one that a missing value or
a soft threshold divides between branches leaves its crowd and is followed alone.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcpy, memmove, memset
from cython.cimports.pyc50._engine.answers import Question
from cython.cimports.pyc50._engine.arithmetic import cheapest, expected_cost, greatest, single
from cython.cimports.pyc50._engine.cases import Cases
from cython.cimports.pyc50._engine.deal import deal
from cython.cimports.pyc50._engine.pointers import floats
from cython.cimports.pyc50._engine.tree import LEAF, NOWHERE, THRESHOLD, Node, Tree, dist
from cython.cimports.pyc50._engine.walk import Arrival, Crowd, Walker


@cython.cfunc
def training_question(cases: Cases) -> Question:
    """For following training cases one at a time, as the fit classifies them."""
    question = cython.declare(Question)
    memset(cython.address(question), 0, cython.sizeof(Question))
    question.workers, question.cells, question.size = cases.pool.workers.get(), floats(cases.sample.cells), cases.size
    question.costs, question.fitting, question.blanked = cases.costs, True, -1
    return question


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def walk_case(
    walker: cython.pointer[Walker],
    tree: Tree,
    question: cython.pointer[cython.const[Question]],
    row: cython.Py_ssize_t,
    node: cython.int,
    parent: cython.int,
) -> cython.int:
    """Classify one case from `node` down, leaving in the walker where it ended and the verdict."""
    nodes = tree.nodes.data()
    walker.ends.clear()
    walker.pending.clear()
    fraction = 1.0
    while True:
        test = nodes + node
        branch = NOWHERE if test.kind == LEAF else _only_branch(tree, test, question, row, fraction)
        if branch != NOWHERE:
            node, parent = test.first + branch, node
            continue
        if test.kind == LEAF:
            walker.ends.push_back(Arrival(node, parent if test.cases < 1e-4 else node, fraction))
        else:
            _follow(walker, tree, question, row, Arrival(node, parent, fraction))
        if walker.pending.empty():
            return _conclude(walker, tree, question)
        here = cython.address(walker.pending.back())
        node, parent, fraction = here.node, here.source, here.fraction
        walker.pending.pop_back()


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _only_branch(
    tree: Tree,
    test: cython.pointer[cython.const[Node]],
    question: cython.pointer[cython.const[Question]],
    row: cython.Py_ssize_t,
    fraction: cython.double,
) -> cython.int:
    """The branch that takes all of a case's fraction, as one usually does, or else NOWHERE."""
    cell = test.predictor * question.size + row
    value: cython.double = question.cells[cell]
    if test.predictor == question.blanked:
        return NOWHERE
    branch: cython.int = NOWHERE
    if test.kind != THRESHOLD:
        branch = tree.routes[test.route + cython.cast(cython.int, value)]
    elif value > -INFINITY and fraction >= 0.01 and test.high <= test.low:
        branch = 1 + (value > test.low)
    if question.touched and branch != NOWHERE:
        question.touched[cell] = True
    return branch


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _follow(
    walker: cython.pointer[Walker],
    tree: Tree,
    question: cython.pointer[cython.const[Question]],
    row: cython.Py_ssize_t,
    here: Arrival,
) -> cython.int:
    """Stack the branches that the case takes at any other test, the first on top."""
    test = tree.nodes.data() + here.node
    cell = test.predictor * question.size + row
    value: cython.double = question.cells[cell]
    if test.predictor == question.blanked or (value != value if test.kind == THRESHOLD else value == 0):
        for branch in range(test.first + test.forks - 1, test.first - 1, -1):
            if tree.nodes[branch].cases > 1e-4:
                fraction = single(single(here.fraction * tree.nodes[branch].cases) / test.cases)
                walker.pending.push_back(Arrival(branch, here.node, fraction))
        return 0
    if question.touched:
        question.touched[cell] = True
    if test.kind != THRESHOLD:  # No branch holds the value.
        walker.ends.push_back(Arrival(here.node, here.source if test.cases < 1e-4 else here.node, here.fraction))
    elif value == -INFINITY:
        walker.pending.push_back(Arrival(test.first, here.node, here.fraction))
    else:
        # R drops small fractions at every threshold, even a hard one, and does not make up for them.
        share = _lower_share(test, value, question.fitting)
        lower, upper, least = here.fraction * share, here.fraction * (1 - share), 1e-6
        if question.fitting:
            lower, upper, least = single(lower), single(here.fraction * single(1 - share)), 0.01
        if upper >= least:
            walker.pending.push_back(Arrival(test.first + 2, here.node, single(upper)))
        if lower >= least:
            walker.pending.push_back(Arrival(test.first + 1, here.node, single(lower)))
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _lower_share(test: cython.pointer[cython.const[Node]], value: cython.double, fitting: cython.bint) -> cython.double:
    if value <= test.low:
        return 1.0
    if value >= test.high:
        return 0.0
    if fitting:
        if value <= test.mid:
            return single(1 - 0.5 * single(value - test.low) / (single(test.mid - test.low) + 1e-6))
        return single(0.5 - 0.5 * single(value - test.mid) / (single(test.high - test.mid) + 1e-6))
    # R's `predict` bends at the cut, not at the midpoint.
    if value <= test.cut:
        return single(1 - 0.5 * single(value - test.low) / (single(test.cut - test.low) + 1e-10))
    return single(0.5 * single(value - test.high) / (single(test.cut - test.high) + 1e-10))


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _conclude(
    walker: cython.pointer[Walker], tree: Tree, question: cython.pointer[cython.const[Question]]
) -> cython.int:
    """Turn the places where a case ended into scores, a class and a confidence."""
    classes = tree.n_classes
    question.workers.check(classes * (walker.ends.size() + (classes if question.costs else 0)))
    walker.scores.assign(classes, 0.0)
    scores = walker.scores.data()
    walker.support = 0.0
    for end in walker.ends:
        cases, counts = tree.nodes[end.source].cases, dist(tree, end.source)
        walker.support += single(end.fraction * cases)
        for c in range(classes):
            if counts[c] != 0:
                scores[c] += single(single(end.fraction * counts[c]) / cases)

    root = tree.nodes.data()
    if question.fitting and question.costs:
        walker.label = cheapest(scores, question.costs, classes)
        total = 0.0
        for c in range(classes):
            total += expected_cost(scores, question.costs, classes, c)
        walker.confidence = 1 - expected_cost(scores, question.costs, classes, walker.label) / total
    elif question.fitting:
        walker.label = greatest(scores, classes, 0)
        walker.confidence = scores[walker.label]
    else:
        walker.label = root.label if question.costs else greatest(scores, classes, 0 if tree.classic else root.label)
        least = 1e10
        for c in range(classes if question.costs else 0):
            if scores[c] != 0 and expected_cost(scores, question.costs, classes, c) < least:
                walker.label, least = c, expected_cost(scores, question.costs, classes, c)
        prior = single(dist(tree, 0)[walker.label] / root.cases)
        walker.confidence = (walker.support * scores[walker.label] + prior) / (walker.support + 1)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def walk_block(
    walker: cython.pointer[Walker],
    tree: Tree,
    question: cython.pointer[cython.const[Question]],
    start: cython.int,
    size: cython.int,
) -> cython.int:
    """Answer the question for `size` rows from `start`."""
    walker.space.resize(3 * size)
    walker.rows = walker.space.data()
    walker.spare, walker.loners = walker.rows + size, walker.rows + 2 * size
    for i in range(size):
        walker.rows[i] = start + i
    walker.crowds.assign(1, Crowd(0, 0, 0, size))
    while not walker.crowds.empty():
        crowd: Crowd = walker.crowds.back()
        walker.crowds.pop_back()
        test = tree.nodes.data() + crowd.node
        if crowd.start == crowd.end:
            continue
        if test.kind == LEAF:
            walker.ends.assign(1, Arrival(crowd.node, crowd.parent if test.cases < 1e-4 else crowd.node, 1.0))
            _conclude(walker, tree, question)
            _record(walker, question, crowd.start, crowd.end)
            continue
        question.workers.check(crowd.end - crowd.start + test.forks)
        together: cython.int = crowd.end
        if test.predictor != question.blanked and crowd.end - crowd.start > 1:
            values = question.cells + test.predictor * question.size
            if test.kind == THRESHOLD:
                together = _divide_numbers(walker, test, values, crowd)
            else:
                together = _divide_levels(walker, test, tree.routes.data() + test.route, values, crowd)
        if question.touched:
            touched = question.touched + test.predictor * question.size
            for row in walker.rows[together : crowd.end]:
                touched[row] = True
        for i in range(crowd.start, together):
            walk_case(walker, tree, question, walker.rows[i], crowd.node, crowd.parent)
            _record(walker, question, i, i + 1)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _divide_numbers(
    walker: cython.pointer[Walker], test: cython.pointer[cython.const[Node]], values: cython.p_const_float, crowd: Crowd
) -> cython.int:
    """Stack the crowd's two sides, and return where they begin. The rows before that must go on alone."""
    low: cython.float = test.low
    high: cython.float = test.high
    lowest: cython.float = -INFINITY
    hard: cython.bint = high <= low
    rows = walker.rows + crowd.start
    below, above, alone = rows, walker.spare, walker.loners
    for row in rows[: crowd.end - crowd.start]:
        value = values[row]
        if value > lowest and (hard or value <= low or value >= high):
            is_high: cython.Py_ssize_t = value > low
            below[0] = above[0] = row
            below, above = below + (1 - is_high), above + is_high
        else:
            alone[0] = row
            alone += 1
    n_alone, n_below = alone - walker.loners, below - rows
    if n_alone:
        memmove(rows + n_alone, rows, n_below * cython.sizeof(cython.int))
        memcpy(rows, walker.loners, n_alone * cython.sizeof(cython.int))
    memcpy(rows + n_alone + n_below, walker.spare, (above - walker.spare) * cython.sizeof(cython.int))
    start: cython.int = crowd.start + n_alone
    walker.crowds.push_back(Crowd(test.first + 1, crowd.node, start, start + n_below))
    walker.crowds.push_back(Crowd(test.first + 2, crowd.node, start + n_below, crowd.end))
    return start


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _divide_levels(
    walker: cython.pointer[Walker],
    test: cython.pointer[cython.const[Node]],
    route: cython.p_const_int,
    values: cython.p_const_float,
    crowd: Crowd,
) -> cython.int:
    """The same for a categorical test, where a missing value's route is NOWHERE."""
    walker.piles.resize(test.forks + 1)
    start, ends = crowd.start, walker.piles.data()
    deal(
        cython.address(walker.dealer),
        walker.rows + start,
        crowd.end - start,
        values,
        route,
        test.forks,
        walker.spare,
        ends,
    )
    for branch in range(test.forks):
        if ends[branch + 1] > ends[branch]:
            walker.crowds.push_back(
                Crowd(test.first + branch, crowd.node, start + ends[branch], start + ends[branch + 1])
            )
    return start + ends[0]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _record(
    walker: cython.pointer[Walker], question: cython.pointer[cython.const[Question]], start: cython.int, end: cython.int
) -> cython.void:
    """Give the walker's verdict to a stretch of its rows."""
    classes: cython.Py_ssize_t = walker.scores.size()
    label, confidence = walker.label, walker.confidence
    for i in range(start, end):
        row = walker.rows[i]
        question.labels[row], question.confidence[row] = label, confidence
        if question.scores:
            question.support[row] = walker.support
            memcpy(question.scores + row * classes, walker.scores.data(), classes * cython.sizeof(cython.double))
