"""Classifying with the tree (x0 <= 1.5: 3/1 | 0/8)."""

import numpy as np
import pytest

from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.predict.batch import BatchClassifier
from pyc50._engine.predict.rounding import round_tree
from tests.engine.small import cases_of, cells_of, grown


@pytest.fixture
def tree():
    return grown(cases_of([1] * 4 + [2] * 8, classes="pppq" + "q" * 8))


def batch_of(values):
    return BatchClassifier(cells_of(values), 2, None, ThreadPool(1), fitting=False, scores=True)


def test_a_case_gets_its_leafs_shares_and_a_missing_value_those_of_both(tree):
    (batch := batch_of([1.5, 1.6, None])).classify(tree)
    assert batch.labels.tolist() == [0, 1, 1]
    np.testing.assert_allclose(batch.scores, [[3 / 4, 1 / 4], [0, 1], [1 / 4, 3 / 4]], rtol=1e-6)


def test_confidence_is_smoothed_with_one_case_shared_as_at_the_root(tree):
    (batch := batch_of([1, 2])).classify(tree)
    assert batch.confidence.tolist() == [(3 + 1 / 4) / 5, (8 + 3 / 4) / 9]


def test_trials_vote_with_their_confidence(tree):
    all_q = grown(cases_of([1] * 4, classes="qqqq"))
    (batch := batch_of([1])).classify(tree, all_q, vote=True)
    batch.count_votes(0)
    assert (batch.labels[0], batch.scores[0].tolist()) == (1, pytest.approx([0.65 / 1.65, 1 / 1.65]))


def test_predict_has_counts_to_six_digits():
    cases = cases_of("aabbbb?", classes="ppqqqqq")
    round_tree(tree := grown(cases), cases.domain.arity, np.ones(1, np.int32), np.zeros(1, bool))
    assert tree.flat().dist[2].tolist() == [2, np.float32(0.333333)]


@pytest.mark.parametrize("soft", [False, True])
def test_a_case_gets_the_same_answer_among_any_number_of_others(soft):
    tree = grown(cases_of(list(range(40)), classes="p" * 17 + "qpqpqp" + "q" * 17), confidence=0.25, soft=soft)
    root, random = tree.flat().nodes[0], np.random.default_rng(1)
    assert (root["low"] < root["high"]) == soft
    kinds = [None, -np.inf, 0, 39, root["low"], root["cut"], root["high"], (root["low"] + root["high"]) / 2]

    def scores(values):
        (batch := batch_of(values)).classify(tree)
        return batch.scores.tolist()

    for size in range(2, 42):
        values = [kinds[kind] for kind in random.integers(len(kinds), size=size)]
        assert scores(values) == [scores([value])[0] for value in values]
