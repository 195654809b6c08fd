"""How C5.0 scores a cut in a numeric predictor.

A cut may lie between any two neighbouring values that leave the `least_side` of weight on each side. The best is the
one whose two sides need the fewest bits to name their classes. What it saves is its gain, from which a penalty is taken
for having tried so many cuts. `choice` then divides that by the split information, to compare the predictors.
"""

import cython
from cython.cimports.pyc50._engine.core.arithmetic import lg, single, xlg
from cython.cimports.pyc50._engine.split.cut_score import Gap
from cython.cimports.pyc50._engine.split.node import NodeCases, Threshold


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def least_side(node: cython.pointer[cython.const[NodeCases]], known: cython.double) -> cython.double:
    """`known` is the weight of the cases that have a value."""
    return max(node.min_cases, min(25.0, 0.10 * known / node.n_classes))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def side_bits(node: cython.pointer[cython.const[NodeCases]], side: cython.p_const_double) -> cython.double:
    """What naming the classes on one side of a cut costs, given the weight of each there."""
    total = parts = 0.0
    for c in range(node.n_present):
        total += side[c]
        # In a small node most classes lie wholly on one side, and their logarithms are known.
        parts += node.terms[c] if side[c] == single(node.tally[c]) else xlg(side[c])
    return xlg(total) - parts


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def cut_gain(threshold: cython.pointer[cython.const[Threshold]], bits: cython.double) -> cython.double:
    """The bits saved for each case that has a value, times the share that have one. `bits` are those of both sides."""
    return (1 - (1 - threshold.known / threshold.total)) * (threshold.base - bits / threshold.known)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def cut_penalty(
    gap: cython.pointer[cython.const[Gap]], tries: cython.Py_ssize_t, total: cython.double
) -> cython.double:
    """The bits for each case to say which cut it is: among those tried, or among gaps as wide, if they are fewer."""
    gaps = single(single(gap.highest - gap.lowest) / single(gap.above - gap.below))
    return lg(gaps if gaps < tries else tries) / total


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def split_information(threshold: cython.pointer[cython.const[Threshold]]) -> cython.double:
    """The bits for each case to say whether it is below the cut, above it, or has no value."""
    total, unknown, low, high = threshold.total, threshold.unknown, threshold.low, threshold.known - threshold.low
    return single((-unknown * lg(unknown / total) - low * lg(low / total) - high * lg(high / total)) / total)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def halfway(gap: cython.pointer[cython.const[Gap]]) -> cython.double:
    """The threshold while the tree is grown and pruned. Afterwards, `tidy` lowers it to a value in the data."""
    middle = single(0.5 * single(gap.below + gap.above))
    return middle if gap.below <= middle < gap.above else gap.below
