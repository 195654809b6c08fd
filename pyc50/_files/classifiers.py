"""Each kind's classifiers as the plain data of a saved model, and back."""

from collections.abc import Callable
from typing import Any, NamedTuple, assert_never

import numpy as np

from pyc50._engine.core.structures import CONDITION, NODE, RULE, Classifier, FlatRules, FlatTree
from pyc50._files.format import CARD_RULE_KEYS, CONDITION_KEYS, NODE_KEYS, RULE_KEYS
from pyc50._files.plain_data import array_from, count_from, plain_numbers, plain_records, records_from
from pyc50._fitted.fit import Learner
from pyc50._fitted.kinds import Kind


class Form(NamedTuple):
    write: Callable[[Any], dict[str, Any]]
    read: Callable[[Any, int, Learner], Classifier]  # It is also given the number of classes.


def form_of(kind: Kind) -> Form:
    match kind:
        case "trees":
            return Form(_write_tree, _read_tree)
        case "rules":
            return Form(_write_rules, _read_rules)
        case "scorecard":
            return Form(_write_card, _read_card)
        case _:
            assert_never(kind)


def _write_tree(tree: FlatTree) -> dict[str, Any]:
    return {
        "nodes": plain_records(tree.nodes, NODE_KEYS),
        "dist": plain_numbers(tree.dist),
        "routes": plain_numbers(tree.routes),
    }


def _read_tree(part: Any, classes: int, learner: Learner) -> FlatTree:
    return FlatTree(
        nodes=records_from(part["nodes"], NODE_KEYS, NODE),
        dist=array_from(part["dist"], np.float64).reshape(-1, classes),
        routes=array_from(part["routes"], np.int32),
        classic=learner != "C5.0",
    )


def _write_rules(ruleset: FlatRules) -> dict[str, Any]:
    return {
        "rules": plain_records(ruleset.rules, RULE_KEYS),
        "conditions": plain_records(ruleset.conditions, CONDITION_KEYS),
        "members": plain_numbers(ruleset.members),
        "default": ruleset.default,
    }


def _read_rules(part: Any, classes: int, learner: Learner) -> FlatRules:
    return FlatRules(
        rules=records_from(part["rules"], RULE_KEYS, RULE),
        conditions=records_from(part["conditions"], CONDITION_KEYS, CONDITION),
        members=array_from(part["members"], bool),
        default=count_from(part["default"]),
    )


def _write_card(card: FlatRules) -> dict[str, Any]:
    return {
        "rules": plain_records(card.rules, CARD_RULE_KEYS),
        "conditions": plain_records(card.conditions, CONDITION_KEYS),
        "members": plain_numbers(card.members),
    }


def _read_card(part: Any, classes: int, learner: Learner) -> FlatRules:
    return FlatRules(
        rules=records_from(part["rules"], CARD_RULE_KEYS, RULE),
        conditions=records_from(part["conditions"], CONDITION_KEYS, CONDITION),
        members=array_from(part["members"], bool),
        default=0,
    )
