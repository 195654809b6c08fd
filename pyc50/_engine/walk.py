"""Classifying cases with a tree.

C5.0 has two classifiers, alike but not the same: one used while fitting and for the report, and one for
`predict`. `Question.fitting` says which. Cases go down in crowds, a test at a time; one that a missing value or
a soft threshold divides between branches leaves its crowd and is followed alone.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcpy
from cython.cimports.pyc50._engine.answers import Question
from cython.cimports.pyc50._engine.arithmetic import cheapest, expected_cost, greatest, single
from cython.cimports.pyc50._engine.tree import LEAF, NOWHERE, THRESHOLD, Node, Tree, dist
from cython.cimports.pyc50._engine.walk import Arrival, Crowd, Walker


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
    here = cython.declare(Arrival, Arrival(node, parent, 1.0))
    while True:
        test = nodes + here.node
        if test.kind == LEAF:
            walker.ends.push_back(Arrival(here.node, here.source if test.cases < 1e-4 else here.node, here.fraction))
        else:
            _follow(walker, tree, question, row, here)
        if walker.pending.empty():
            return _conclude(walker, tree, question)
        here = walker.pending.back()
        walker.pending.pop_back()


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
    """Stack the branches that the case takes at a test, the first on top."""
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
    if test.kind != THRESHOLD:
        taken = tree.routes[test.route + cython.cast(cython.int, value)]
        if taken == NOWHERE:
            walker.ends.push_back(Arrival(here.node, here.source if test.cases < 1e-4 else here.node, here.fraction))
        else:
            walker.pending.push_back(Arrival(test.first + taken, here.node, here.fraction))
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
    walker.spare, walker.slots = walker.rows + size, walker.rows + 2 * size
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
        alone: cython.int = crowd.start
        if test.predictor != question.blanked and crowd.end - crowd.start > 1:
            values = question.cells + test.predictor * question.size
            if test.kind == THRESHOLD:
                alone = _divide_numbers(walker, test, values, crowd)
            else:
                alone = _divide_levels(walker, test, tree.routes.data() + test.route, values, crowd)
        if question.touched:
            for i in range(crowd.start, alone):
                question.touched[test.predictor * question.size + walker.rows[i]] = True
        for i in range(alone, crowd.end):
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
    """Stack the crowd's two sides, and return where the rows begin that must go on alone."""
    low: cython.float = test.low
    high: cython.float = test.high
    lowest: cython.float = -INFINITY
    hard: cython.bint = high <= low
    rows, spare = walker.rows + crowd.start, walker.spare
    n_low: cython.Py_ssize_t = 0
    n_high: cython.Py_ssize_t = 0
    size: cython.Py_ssize_t = crowd.end - crowd.start
    for i in range(size):
        row = rows[i]
        value = values[row]
        if value > lowest and (hard or value <= low or value >= high):
            is_high: cython.Py_ssize_t = value > low
            rows[n_low] = spare[n_high] = row
            n_low, n_high = n_low + 1 - is_high, n_high + is_high
        else:
            walker.slots[i - n_low - n_high] = row
    memcpy(rows + n_low, walker.spare, n_high * cython.sizeof(cython.int))
    memcpy(rows + n_low + n_high, walker.slots, (size - n_low - n_high) * cython.sizeof(cython.int))
    middle: cython.int = crowd.start + n_low
    walker.crowds.push_back(Crowd(test.first + 1, crowd.node, crowd.start, middle))
    walker.crowds.push_back(Crowd(test.first + 2, crowd.node, middle, middle + n_high))
    return middle + n_high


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
    """Stack the crowd's branches, and return where the rows begin that must go on alone."""
    walker.starts.assign(test.forks + 2, 0)
    starts = walker.starts.data()
    for i in range(crowd.start, crowd.end):
        branch = route[cython.cast(cython.int, values[walker.rows[i]])]  # A missing value's route is NOWHERE.
        walker.slots[i] = test.forks if branch == NOWHERE else branch
        starts[walker.slots[i] + 1] += 1
    starts[0] = crowd.start
    for branch in range(test.forks):
        starts[branch + 1] += starts[branch]
        if starts[branch + 1] > starts[branch]:
            walker.crowds.push_back(Crowd(test.first + branch, crowd.node, starts[branch], starts[branch + 1]))
    alone = starts[test.forks]
    for i in range(crowd.start, crowd.end):
        walker.spare[starts[walker.slots[i]]] = walker.rows[i]
        starts[walker.slots[i]] += 1
    memcpy(walker.rows + crowd.start, walker.spare + crowd.start, (crowd.end - crowd.start) * cython.sizeof(cython.int))
    return alone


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
