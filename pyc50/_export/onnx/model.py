"""The whole model: the predictors' cells, their scores, the probabilities and the decision."""

import json
from collections.abc import Callable
from functools import partial, reduce
from typing import assert_never

import numpy as np
from onnx import checker, helper

from pyc50._columns.labels import text_of
from pyc50._export.onnx.forest import Features
from pyc50._export.onnx.graph import DOUBLE, ML_DOMAIN, SINGLE, TEXT, WHOLE, Graph, Tensor
from pyc50._export.onnx.inputs import OUTPUTS, Inputs
from pyc50._export.onnx.rules import PointsWriter, RulesWriter
from pyc50._export.onnx.terms import cells_of
from pyc50._export.onnx.trees import TreesWriter
from pyc50._export.plan import Plan, PointsPlan, RulesetPlan, VotePlan
from pyc50._export.tree_plan import TreePlan
from pyc50._fitted.calibration import FLOOR, Calibration
from pyc50._fitted.decision import Decision
from pyc50._support.version import __version__

_OPSETS = {"": 18, ML_DOMAIN: 3}
_IR_VERSION = 8
_MOST_VALUES = 1 << 23  # That a block of rows may take.

Scoring = Callable[[Graph, Tensor], tuple[Tensor, Tensor]]  # From cells: classes, and amounts to take shares of.


def model_bytes(plan: Plan, unseen: str) -> bytes:
    graph = Graph()
    inputs = Inputs(graph, plan.schema, as_missing=unseen == "missing")
    places = sorted(plan.predictors, key=lambda place: plan.schema.arity[place] > 0)
    cells = cells_of(inputs, places) if places else _no_cells(inputs)
    scoring, width = _scoring(plan, Features(plan.schema, places))
    labels, amounts = graph.in_blocks(cells, _MOST_VALUES // width + 1, scoring, [WHOLE, DOUBLE])
    shares = graph.shares(amounts)
    if plan.calibration:
        shares = _calibrated(graph, plan.calibration, shares)
    if plan.decision:
        labels = _decided(graph, plan.decision, shares, len(plan.schema.classes))

    classes = list(map(text_of, plan.schema.classes))
    if inputs.refusals:
        refused = reduce(partial(graph, "Or"), inputs.refusals)
        labels = graph("Where", refused, len(classes), labels)
        shares = graph("Where", graph("Unsqueeze", refused, [1]), np.nan, shares)
    prediction, probabilities = map(Tensor, OUTPUTS)
    graph.several("Gather", [prediction], np.array([*classes, ""], object), labels)
    outputs = [helper.make_tensor_value_info(prediction, TEXT, ["rows"])]
    if plan.has_probabilities:
        graph.several("Identity", [probabilities], shares)
        outputs.append(helper.make_tensor_value_info(probabilities, DOUBLE, ["rows", len(classes)]))

    model = helper.make_model(
        graph.finished("pyc50", inputs.declarations(), outputs),
        ir_version=_IR_VERSION,
        opset_imports=[helper.make_opsetid(*pair) for pair in _OPSETS.items()],
        producer_name="pyc50",
        producer_version=__version__,
    )
    described = {each.name: inputs.described[each.name] for each in model.graph.input}
    helper.set_model_props(model, {"classes": json.dumps(classes), "inputs": json.dumps(described)})
    if model.ByteSize() > checker.MAXIMUM_PROTOBUF:
        raise ValueError("this model would take over 2 GB as ONNX, which is the most that the format holds")
    return bytes(model.SerializeToString())


def _no_cells(inputs: Inputs) -> Tensor:
    """A model that tests nothing takes its first column, only to know how many rows there are."""
    name = inputs.schema.inputs[0]
    inputs.column(name)
    inputs.refusals.clear()
    return inputs.graph.filled(Tensor(name), [1], np.float32(0))


def _scoring(plan: Plan, features: Features) -> tuple[Scoring, int]:
    """Beside it, about how many values it takes for a row."""
    writer: TreesWriter | RulesWriter | PointsWriter
    match combination := plan.combination:
        case TreePlan():
            writer = TreesWriter([combination], features)
        case RulesetPlan():
            writer = RulesWriter([combination], features)
        case PointsPlan():
            writer = PointsWriter(combination, features)
        case VotePlan():
            voters = _voters(combination, features)
            return partial(_vote, voters, combination.default), voters.width
        case _:
            assert_never(combination)
    return writer.alone, writer.width


def _voters(plan: VotePlan, features: Features) -> TreesWriter | RulesWriter:
    trees = [trial for trial in plan.trials if isinstance(trial, TreePlan)]
    if trees:
        return TreesWriter(trees, features)
    return RulesWriter([trial for trial in plan.trials if isinstance(trial, RulesetPlan)], features)


def _vote(voters: TreesWriter | RulesWriter, default: int, graph: Graph, cells: Tensor) -> tuple[Tensor, Tensor]:
    labels, confidences = voters.ballots(graph, cells)
    none = graph.filled(cells, [voters.classes], np.float32(0))
    votes = graph("ScatterElements", none, labels, graph.cast(confidences, SINGLE), axis=1, reduction="add")
    return graph.winner(votes, default), graph.cast(votes, DOUBLE)


def _calibrated(graph: Graph, calibration: Calibration, shares: Tensor) -> Tensor:
    powers = graph("Pow", graph("Add", shares, FLOOR), calibration.slope)
    return graph.shares(graph("Mul", powers, np.exp(calibration.intercepts)))


def _decided(graph: Graph, decision: Decision, shares: Tensor, classes: int) -> Tensor:
    """As `Decision.labels`."""
    if decision.costs:
        return graph.winner(graph("MatMul", shares, -decision.costs.of_errors.T))
    if decision.label is None:
        return graph.winner(shares)
    merit = graph("Where", graph("GreaterOrEqual", shares, decision.threshold), 2.0, -1.0)
    return graph.winner(graph("Where", np.arange(classes) == decision.label, merit, shares))
