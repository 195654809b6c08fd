"""Writing an ONNX graph. A tensor is known by its name, and anything else that an operator is given is a constant."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any, NewType

import numpy as np
from onnx import GraphProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

Tensor = NewType("Tensor", str)
DOUBLE = TensorProto.DOUBLE
SINGLE = TensorProto.FLOAT
WHOLE = TensorProto.INT64
TRUTH = TensorProto.BOOL
TEXT = TensorProto.STRING

ML_DOMAIN = "ai.onnx.ml"
_OF_ML = ("LabelEncoder", "TreeEnsembleRegressor")
PREFIX = "pyc50:"  # Of every name that is not the user's.


class Graph:
    def __init__(self, numbers: Iterator[int] | None = None) -> None:
        self._numbers = numbers or count()  # A graph shares them with those within it.
        self._nodes: list[NodeProto] = []
        self._constants: dict[tuple[Any, ...], TensorProto] = {}

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> Tensor:
        return self.several(operator, [self.name()], *inputs, **attributes)[0]

    def several(self, operator: str, outputs: Sequence[Tensor], *inputs: Any, **attributes: Any) -> Sequence[Tensor]:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        domain = ML_DOMAIN if operator in _OF_ML else ""
        self._nodes.append(helper.make_node(operator, names, outputs, domain=domain, **attributes))
        return outputs

    def name(self) -> Tensor:
        return Tensor(f"{PREFIX}{next(self._numbers)}")

    def _constant(self, value: Any) -> str:
        array = np.asarray(value)
        if array.dtype.kind in "iu":
            array = array.astype(np.int64)
        key = array.dtype, array.shape, tuple(array.flat) if array.dtype == object else array.tobytes()
        if key not in self._constants:
            self._constants[key] = numpy_helper.from_array(array, self.name())
        return self._constants[key].name

    def finished(self, name: str, inputs: Sequence[ValueInfoProto], outputs: Sequence[ValueInfoProto]) -> GraphProto:
        return helper.make_graph(self._nodes, name, inputs, outputs, list(self._constants.values()))

    def cast(self, x: Tensor, to: int) -> Tensor:
        return self("Cast", x, to=to)

    def any(self, flags: Tensor, axis: int) -> Tensor:
        return self.cast(self("ReduceMax", self.cast(flags, SINGLE), [axis], keepdims=0), TRUTH)

    def filled(self, like: Tensor, shape: Sequence[int], value: Any) -> Tensor:
        """For each row of another, an array of this shape that holds one value."""
        whole = self("Concat", self("Shape", like, end=1), np.array(shape, np.int64), axis=0)
        return self("ConstantOfShape", whole, value=numpy_helper.from_array(np.array([value])))

    def shares(self, amounts: Tensor) -> Tensor:
        """Of each row's total."""
        return self("Div", amounts, self("ReduceSum", amounts, [1]))

    def winner(self, merits: Tensor, preferred: int | Tensor = 0) -> Tensor:
        """Each row's class of greatest merit. `preferred`, for all rows or each, wins a tie; and else the first."""
        first = self("ArgMax", merits, axis=1, keepdims=0)
        if preferred == 0:
            return first
        own = (
            self("Gather", merits, preferred, axis=1) if isinstance(preferred, int) else self.picked(merits, preferred)
        )
        return self("Where", self("Equal", own, self("ReduceMax", merits, [1], keepdims=0)), preferred, first)

    def picked(self, table: Tensor, columns: Tensor) -> Tensor:
        """From each row, the value in its own column."""
        return self("Squeeze", self("GatherElements", table, self("Unsqueeze", columns, [1]), axis=1), [1])

    def either(
        self, condition: Tensor, change: Callable[["Graph"], Sequence[Tensor]], values: dict[Tensor, int]
    ) -> Sequence[Tensor]:
        """What `change` gives if the condition holds, and otherwise the `values`, which are listed with their types."""
        then = Graph(self._numbers)
        otherwise = Graph(self._numbers)
        changed = _described(change(then), values.values())
        kept = _described([otherwise("Identity", value) for value in values], values.values())
        branches = {
            "then_branch": then.finished("then", [], changed),
            "else_branch": otherwise.finished("else", [], kept),
        }
        return self.several("If", [self.name() for _ in values], condition, **branches)

    def repeated(
        self, step: Callable[..., tuple[Tensor, Sequence[Tensor]]], start: dict[Tensor, int]
    ) -> Sequence[Tensor]:
        """`step` is given a graph and the values so far. It gives whether to go on, and the next values."""
        body = Graph(self._numbers)
        inputs = [self.name() for _ in range(2 + len(start))]
        goes_on, outputs = step(body, *inputs[2:])
        graph = body.finished(
            "step",
            [*_loop_counters(*inputs[:2]), *_described(inputs[2:], start.values())],
            _described([goes_on, *outputs], [TRUTH, *start.values()]),
        )
        return self.several("Loop", [self.name() for _ in start], "", True, *start, body=graph)

    def in_blocks(
        self, rows: Tensor, size: int, work: Callable[["Graph", Tensor], Sequence[Tensor]], types: Sequence[int]
    ) -> list[Tensor]:
        """What `work` makes of the rows, so many at a time, which bounds the memory that it takes."""
        body = Graph(self._numbers)
        number, condition, *so_far = (self.name() for _ in range(2 + len(types)))
        start = body("Mul", number, [size])
        results = work(body, body("Slice", rows, start, body("Add", start, size)))
        longer = [body("SequenceInsert", *pair) for pair in zip(so_far, results, strict=True)]
        graph = body.finished(
            "block",
            [*_loop_counters(number, condition), *_lists(so_far, types)],
            [*_described([body("Identity", condition)], [TRUTH]), *_lists(longer, types)],
        )
        blocks = self("Add", self("Div", self("Shape", rows, end=1), size), 1)  # The last may be empty.
        empty = [self("SequenceEmpty", dtype=kind) for kind in types]
        lists = self.several("Loop", [self.name() for _ in types], blocks, "", *empty, body=graph)
        return [self("ConcatFromSequence", each, axis=0) for each in lists]


def _described(names: Sequence[Tensor], types: Any) -> list[ValueInfoProto]:
    return [helper.make_tensor_value_info(name, kind, None) for name, kind in zip(names, types, strict=True)]


def _loop_counters(number: Tensor, condition: Tensor) -> list[ValueInfoProto]:
    return [helper.make_tensor_value_info(number, WHOLE, []), helper.make_tensor_value_info(condition, TRUTH, [])]


def _lists(names: Sequence[Tensor], types: Sequence[int]) -> list[ValueInfoProto]:
    return [helper.make_tensor_sequence_value_info(name, kind, None) for name, kind in zip(names, types, strict=True)]
