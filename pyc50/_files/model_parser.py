"""Reading R's model text back into trees and rulesets."""

import re
from collections.abc import Sequence

import numpy as np

from pyc50._engine.core.structures import CONDITION, NODE, RULE, Classifier, FlatRules, FlatTree, NodeKind, Relation
from pyc50._fitted.kinds import Kind
from pyc50._fitted.scoring import prior_from_lift, vote_of
from pyc50._fitted.single_precision import single
from pyc50._frame.schema import Predictor

_ITEM = re.compile(r'(?:(\w+)=|,)"((?:[^"\\]|\\.)*)"([ \n]?)', re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


class _Line(dict[str, str]):
    """A line's items. Each `elts` item is a list, so those are kept apart."""

    def __init__(self) -> None:
        super().__init__()
        self.sets: list[list[str]] = []


def _lines(text: str) -> list[_Line]:
    lines = [_Line()]
    position = 0
    while position < len(text):
        item = _ITEM.match(text, position)
        if item is None:
            raise ValueError(f"the model text cannot be read at {text[position : position + 40]!r}")
        key = item[1]
        value = _ESCAPE.sub(r"\1", item[2])
        position = item.end()
        if key == "elts":
            lines[-1].sets.append([])
        if key in ("elts", None):
            lines[-1].sets[-1].append(value)
        else:
            lines[-1][key] = value
        if item[3] == "\n":
            lines.append(_Line())
    return lines[:-1]


def parse_classifiers(
    text: str, kind: Kind, classes: Sequence[str], names: Sequence[str], predictors: Sequence[Predictor]
) -> tuple[Classifier, ...]:
    """`classes` and `names` are spelled as in the text. The result has still to be checked for soundness."""
    parser = _Parser(_lines(text), classes, names, predictors)
    while "entries" not in (header := parser.pending.pop()):
        pass
    count = int(header["entries"])
    classifiers = tuple(parser.rules() if kind == "rules" else parser.tree() for _ in range(count))
    if parser.pending:
        raise ValueError("the model text goes on past its last trial")
    return classifiers


class _Parser:
    def __init__(
        self, lines: list[_Line], classes: Sequence[str], names: Sequence[str], predictors: Sequence[Predictor]
    ) -> None:
        self.pending = lines[::-1]
        self.predictors = predictors
        self.n_classes = len(classes)
        self.labels = {name: place for place, name in reversed(list(enumerate(classes)))}
        self.places = {name: place for place, name in enumerate(names)}

    def value(self, predictor: int, spelling: str) -> int:
        known = self.predictors[predictor]
        if spelling == "?":
            return known.spellings.index("?", 1)
        return known.codes[spelling]

    def tree(self) -> FlatTree:
        lines = [self.pending.pop()]
        children = [list[int]()]
        open_tests = [0]
        while open_tests:
            if len(children[open_tests[-1]]) >= int(lines[open_tests[-1]].get("forks", 0)):
                open_tests.pop()
                continue
            children[open_tests[-1]].append(len(lines))
            open_tests.append(len(lines))
            lines.append(self.pending.pop())
            children.append([])

        order = [0]
        nodes = []
        routes = list[int]()
        dist = np.zeros((len(lines), self.n_classes))
        for counts, index in zip(dist, order, strict=False):  # `order` grows, breadth first.
            line = lines[index]
            forks = len(children[index])
            kind = int(line["type"])
            label = self.labels[line["class"]]
            predictor = self.places[line["att"]] if forks else 0
            if "freq" in line:
                counts[:] = [single(float(count)) for count in line["freq"].split(",")]
            cases = single(counts.sum())
            cut = single(float(line.get("cut", 0)))
            bounds = [single(float(line.get(name, cut))) for name in ("low", "mid", "high")]
            route = len(routes) if kind in (NodeKind.MULTIWAY, NodeKind.SUBSET) else 0
            nodes.append(
                (
                    kind,
                    predictor,
                    label,
                    len(order) * bool(forks),
                    forks,
                    route,
                    cases,
                    cases - counts[label],
                    cut,
                    *bounds,
                )
            )
            routes += self._route(kind, predictor, line.sets)
            order += children[index]
        return FlatTree(np.array(nodes, NODE), dist, np.array(routes, np.int32))

    def _route(self, kind: int, predictor: int, sets: list[list[str]]) -> list[int]:
        arity = self.predictors[predictor].arity
        if kind != NodeKind.SUBSET:
            return list(range(-1, arity)) if kind == NodeKind.MULTIWAY else []
        route = [-1] * (arity + 1)
        for branch, spellings in reversed(list(enumerate(sets))):
            for spelling in spellings:
                route[self.value(predictor, spelling)] = branch
        return route

    def rules(self) -> FlatRules:
        header = self.pending.pop()
        rules = []
        conditions = list[tuple[int, int, int, float]]()
        members = list[bool]()
        for _ in range(int(header["rules"])):
            line = self.pending.pop()
            cover = single(float(line["cover"]))
            ok = single(float(line["ok"]))
            size = int(line["conds"])
            vote = vote_of(cover, ok)
            prior = prior_from_lift(cover, ok, float(line["lift"]))
            rules.append((self.labels[line["class"]], vote, len(conditions), size, cover, ok, prior))
            conditions += [self._condition(self.pending.pop(), members) for _ in range(size)]
        return FlatRules(
            np.array(rules, RULE),
            np.array(conditions, CONDITION),
            np.array(members, bool),
            self.labels[header["default"]],
        )

    def _condition(self, line: _Line, members: list[bool]) -> tuple[int, int, int, float]:
        predictor = self.places[line["att"]]
        if "cut" in line:
            return (
                Relation.AT_MOST if line["result"] == "<" else Relation.ABOVE,
                predictor,
                0,
                single(float(line["cut"])),
            )
        if "val" in line:
            return Relation.EQUALS, predictor, self.value(predictor, line["val"]), 0.0
        start = len(members)
        values = {self.value(predictor, spelling) for spelling in line.sets[0]}
        members += [value in values for value in range(self.predictors[predictor].arity + 1)]
        return Relation.AMONG, predictor, start, 0.0
