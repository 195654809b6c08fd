"""Classifying cases with a ruleset: every rule that a case satisfies votes for its class."""

import cython
from cython.cimports.libc.string import memset
from cython.cimports.pyc50._engine.core.arithmetic import greatest
from cython.cimports.pyc50._engine.core.constants import FULL_VOTE
from cython.cimports.pyc50._engine.core.query import Query
from cython.cimports.pyc50._engine.core.ruleset import Ruleset, lowest_bit
from cython.cimports.pyc50._engine.predict.rule_match import ClassVotes, Matcher


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def match_rules(
    ruleset: Ruleset,
    matcher: cython.pointer[Matcher],
    query: cython.pointer[cython.const[Query]],
    start: cython.int,
    size: cython.int,
) -> cython.int:
    """Answer the query for up to 64 rows from `start`."""
    query.workers.check(size * (ruleset.rules.size() + ruleset.n_classes))
    matcher.votes.assign(size * ruleset.n_classes, ClassVotes(0, -1))
    matcher.scores.resize(ruleset.n_classes)
    matches = cython.declare(cython.int[64])  # type: ignore[misc, valid-type]
    memset(matches, 0, 64 * cython.sizeof(cython.int))
    rules = ruleset.rules.data()
    for r in range(ruleset.rules.size()):
        rule = rules + r
        word = ruleset.covering(rule, query, start, size)
        while word:
            i = lowest_bit(word)
            word &= word - 1
            matches[i] += 1
            votes = matcher.votes.data() + i * ruleset.n_classes + rule.label
            votes.total += rule.vote
            rival = rules + max(votes.specific, 0)
            if votes.specific < 0 or rule.cover < rival.cover or (rule.cover == rival.cover and rule.vote > rival.vote):
                votes.specific = r
            if query.touched:
                for j in range(rule.first, rule.first + rule.size):
                    query.touched[ruleset.conditions[j].predictor * query.size + start + i] = True
    for i in range(size):
        _conclude(ruleset, matcher, query, start + i, matcher.votes.data() + i * ruleset.n_classes, matches[i])
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _conclude(
    ruleset: Ruleset,
    matcher: cython.pointer[Matcher],
    query: cython.pointer[cython.const[Query]],
    row: cython.int,
    votes: cython.pointer[cython.const[ClassVotes]],
    matches: cython.int,
) -> cython.void:
    """The class with most votes wins. Each class weighs its most specific rule against its share of the votes."""
    scores = matcher.scores.data()
    for c in range(ruleset.n_classes):
        scores[c] = votes[c].total
    label = greatest(scores, ruleset.n_classes, ruleset.default)
    for c in range(ruleset.n_classes):
        if votes[c].total > 0 and (c == label or query.scores):
            specific, share = (
                ruleset.rules[votes[c].specific].vote / (1.0 * FULL_VOTE),
                scores[c] / (1.0 * FULL_VOTE * matches),
            )
            if query.fitting:
                scores[c] = specific
            else:
                scores[c] = max(specific, share) if c == label else min(specific, share)
    query.labels[row], query.confidence[row] = label, scores[label] if matches else 0.5
    if query.scores:
        for c in range(ruleset.n_classes):
            query.scores[cython.cast(cython.Py_ssize_t, row) * ruleset.n_classes + c] = scores[c]
