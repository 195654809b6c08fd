"""A tree or a ruleset as the report draws it."""

import math
from collections.abc import Iterator

from pyc50._engine.core.constants import holds_cases
from pyc50._engine.core.structures import FlatRules, FlatTree, NodeKind, Relation
from pyc50._fitted.cuts import cut_text
from pyc50._fitted.layout import Node, Test, TreeLayout, rules_of
from pyc50._fitted.scoring import confidence_of, reported_lift
from pyc50._fitted.single_precision import single, tenth
from pyc50._frame.schema import Predictor, Schema

_PAGE = 80
_LEAST_SHOWN = 0.05  # Fewer errors would be shown as 0.


def width(text: str) -> int:
    """C5.0 lays out text by its length in bytes."""
    if text.isascii():
        return len(text)
    return len(text.encode(errors="replace"))


def draw_tree(tree: FlatTree, schema: Schema) -> str:
    drawing = _TreeDrawing(TreeLayout(tree, schema))
    parts = ["\nDecision tree:\n", *drawing.draw(0, ""), "\n"]
    for number, index in enumerate(drawing.deferred, 1):  # Drawing one may defer more.
        parts += [f"\nSubTree [S{number}]\n", *drawing.draw(index, ""), "\n"]
    return "".join(parts)


class _TreeDrawing:
    def __init__(self, layout: TreeLayout) -> None:
        self.layout = layout
        self.schema = layout.schema
        self.deferred: list[int] = []

    def draw(self, index: int, margin: str) -> Iterator[str]:
        """`margin` has a cell for each test above. What would run off the page is deferred, which bounds the depth."""
        node = self.layout.nodes[index]
        if node.kind == NodeKind.LEAF:
            errors = single(node.cases - self.layout.dist[index, node.label])
            if holds_cases(node.cases) and errors >= _LEAST_SHOWN:
                shown = f"/{tenth(errors)}"
            else:
                shown = ""
            yield f" {self.schema.class_spellings[node.label]} ({tenth(node.cases)}{shown})"
            return
        tests = self.layout.tests(index)
        if margin and len(margin) + self._width(node, tests) > _PAGE:
            self.deferred.append(index)
            yield f" [S{len(self.deferred)}]"
            return
        order = self.layout.display_order(index)
        for branch in order:
            if node.kind == NodeKind.THRESHOLD or tests[branch].values:
                last = branch == order[-1]
                yield "\n" + (margin[:-4] + ":..." if margin and branch == order[0] else margin)
                yield self._label(node, branch, tests[branch], margin, last)
                yield from self.draw(node.first + branch, margin + ("    " if last else ":   "))

    def _label(self, node: Node, branch: int, test: Test, margin: str, last: bool) -> str:
        name = self.schema.name_spellings[node.predictor]
        predictor = self.schema.predictors[node.predictor]
        if node.kind == NodeKind.THRESHOLD and branch and node.low != node.high:
            sign, bound = ("<=", node.low) if test.relation == Relation.AT_MOST else (">=", node.high)
            return f"{name} {sign} {_cut(predictor, bound)} ({_cut(predictor, node.mid)}):"
        if test.relation != Relation.AMONG or predictor.has_order:
            return f"{_short_condition(test, self.schema)}:"

        child = self.layout.nodes[node.first + branch]
        ending = 1
        if child.kind == NodeKind.LEAF:  # R allows room for the test's own counts here, not the leaf's.
            errors = 0 if node.errors < _LEAST_SHOWN else 1 + _digits(node.errors)
            ending = width(self.schema.class_spellings[child.label]) + 5 + _digits(node.cases) + errors
        new_line = f"\n{margin}{'    ' if last and child.kind == NodeKind.LEAF else ':   '}{' ' * (width(name) + 1)}"
        text = f"{name} in {{"
        column = start = len(margin) + width(name) + 5
        for value in test.values:
            spelling = predictor.spellings[value]
            final = value == test.values[-1]
            if value != test.values[0] and column + width(spelling) + (ending if final else 1) + 1 > _PAGE:
                text = text + new_line
                column = start
            text += spelling + ("}:" if final else ",")
            column += width(spelling) + 1
        return text

    def _width(self, node: Node, tests: list[Test]) -> int:
        spellings = self.schema.predictors[node.predictor].spellings
        widest = 0
        for branch, test in enumerate(tests):
            if node.kind == NodeKind.THRESHOLD:
                needed = 4 if node.low == node.high else 11
            else:
                extra = 1 if node.kind == NodeKind.MULTIWAY else 6
                needed = max((width(spellings[value]) + extra for value in test.values), default=0)
            child = self.layout.nodes[node.first + branch]
            if child.kind == NodeKind.LEAF and (branch or child.cases > 0.01):
                needed += width(self.schema.class_spellings[child.label]) + 6
            widest = max(widest, needed)
        return width(self.schema.name_spellings[node.predictor]) + 4 + widest


def _digits(x: float) -> int:
    if 10 <= x < 1e38:
        return int(3 + math.log(single(x - 1)) / math.log(10))
    return 3


def draw_rules(ruleset: FlatRules, schema: Schema, trial: int | None) -> str:
    parts = ["\nRules:\n"]
    for number, (rule, tests) in enumerate(rules_of(ruleset, schema), 1):
        errors = f"/{tenth(single(rule.cover - rule.ok))}" if rule.ok < rule.cover - 0.1 else ""
        prefix = "" if trial is None else f"{trial}/"
        parts.append(f"\nRule {prefix}{number}: ({tenth(rule.cover)}{errors}, lift {reported_lift(rule):.1f})\n")
        parts += [f"\t{_rule_condition(test, schema)}\n" for test in tests]
        parts.append(f"\t->  class {schema.class_spellings[rule.label]}  [{confidence_of(rule):.3f}]\n")
    return "".join(parts) + f"\nDefault class: {schema.class_spellings[ruleset.default]}\n"


def _rule_condition(test: Test, schema: Schema) -> str:
    name = schema.name_spellings[test.predictor]
    predictor = schema.predictors[test.predictor]
    if test.relation != Relation.AMONG or (predictor.has_order and test.values):
        return _short_condition(test, schema)
    text = f"{name} in {{"
    column = start = width(name) + 13
    for value in test.values:
        spelling = predictor.spellings[value]
        if value != test.values[0]:
            wraps = column + width(spelling) + 2 >= _PAGE
            text, column = (text + ",\n" + " " * start, start) if wraps else (text + ", ", column + 2)
        text += spelling
        column += width(spelling)
    return text + "}"


def _short_condition(test: Test, schema: Schema) -> str:
    """Any condition but an unordered set."""
    name = schema.name_spellings[test.predictor]
    predictor = schema.predictors[test.predictor]
    spellings = predictor.spellings
    if test.relation == Relation.EQUALS:
        return f"{name} = {spellings[test.values[0]]}"
    if test.relation == Relation.AMONG:
        return f"{name} in [{spellings[test.values[0]]}-{spellings[test.values[-1]]}]"
    return f"{name} {'<=' if test.relation == Relation.AT_MOST else '>'} {_cut(predictor, test.cut)}"


def _cut(predictor: Predictor, cut: float) -> str:
    if predictor.origin or predictor.kind in ("time", "duration"):
        return cut_text(predictor, cut)
    return f"{cut:.7g}"
