"""A tree with the node numbers of R's partykit."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pyc50._columns.labels import text_of
from pyc50._engine.core.structures import NodeKind, Relation
from pyc50._fitted.cuts import cut_text
from pyc50._fitted.fit import Fit
from pyc50._fitted.layout import Node, Test, TreeLayout
from pyc50._fitted.tally import classes_at_nodes, node_counts
from pyc50._frame.schema import Schema
from pyc50._support.caller import warn
from pyc50._support.checks import whole
from pyc50._views.wording import condition_text, count_text, level_texts


@dataclass(eq=False, repr=False)
class Party:
    """A node and everything below it. Iterating gives the nodes in order of number; `party[k]` is node k.

    Attributes
    ----------
    id
        The node's number, from 1.
    prediction
        The class that `predict` gives there. With a calibration or a decision, a test has that of most of its rows.
    n, counts
        Its training rows, in all and in each class: by `weights`, but without `class_weight`.
    predictor
        What it tests, or None for a leaf.
    condition, edge
        What leads to it from its parent, with the predictor's name and without.
    children
        The nodes at its branches.

    Examples
    --------
    >>> from pyc50 import C5_0, as_party, data
    >>> iris = data("iris")
    >>> model = C5_0("Species ~ .", iris)
    >>> [node.id for node in as_party(model) if not node.children]
    [2, 5, 6, 7]
    """

    id: int
    prediction: Any
    n: float
    counts: dict[Any, float]
    predictor: str | None = None
    condition: str = ""
    edge: tuple[str, ...] = ()
    children: list[Party] = field(default_factory=list)

    @property
    def error(self) -> float:
        """The share of the node's training weight that is not of its class."""
        if self.n > 0:
            return max(0.0, 1 - self.counts[self.prediction] / self.n)
        return 0.0

    def walk(self) -> Iterator[tuple[Party, int]]:
        """Go through this node and those below it, depth first.

        Returns
        -------
        Iterator
            Each node, with its depth below this one.

        Examples
        --------
        >>> from pyc50 import C5_0, as_party, data
        >>> iris = data("iris")
        >>> model = C5_0("Species ~ .", iris)
        >>> max(depth for _, depth in as_party(model).walk())
        3
        """
        pending = [(self, 0)]
        while pending:
            yield (step := pending.pop())
            pending += [(child, step[1] + 1) for child in reversed(step[0].children)]

    def __iter__(self) -> Iterator[Party]:
        return (node for node, _ in self.walk())

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, number: int) -> Party:
        for node in self:
            if node.id == number:
                return node
        raise IndexError(f"there is no node {number!r}; they are numbered {self.id} to {self.id + len(self) - 1}")

    def __repr__(self) -> str:
        lines = []
        for node, depth in self.walk():
            verdict = f": {text_of(node.prediction)} (n = {count_text(node.n)}, err = {node.error:.1%})"
            lines.append(
                f"{'|   ' * depth}[{node.id}] {node.condition if depth else 'root'}{'' if node.children else verdict}"
            )
        return "\n".join(lines)


def chosen_trial(fit: Fit, trial: int) -> int:
    last = fit.trials.kept - 1
    if whole("trial", trial, 0) > last:
        warn(f"the model has {last + 1} trial{'s' if last else ''}, counted from 0; showing trial {last}")
    return min(int(trial), last)


def party_of(fit: Fit, trial: int) -> Party:
    trial = chosen_trial(fit, trial)
    if fit.kind != "trees":
        raise ValueError("as_party is for tree models only; to_frame() lists a model's rules")
    schema = fit.schema
    layout = TreeLayout(fit.trees.as_shown(trial), schema)
    labels = classes_at_nodes(fit, trial)
    totals, by_class = node_counts(fit, trial)
    made: dict[int, Party] = {}
    for index, parent, test in layout.walk():
        node = layout.nodes[index]
        counts = dict(zip(schema.classes, by_class[index].tolist(), strict=True))
        party = made[index] = Party(len(made) + 1, schema.classes[labels[index]], float(totals[index]), counts)
        if node.kind != NodeKind.LEAF:
            party.predictor = schema.predictors[node.predictor].name
        if test is not None:
            party.condition = condition_text(test, schema)
            party.edge = _edge(layout.nodes[parent], test, schema)
            made[parent].children.append(party)
    return made[0]


def _edge(node: Node, test: Test, schema: Schema) -> tuple[str, ...]:
    if test.values:
        return tuple(level_texts(test, schema))
    predictor = schema.predictors[test.predictor]
    lower = test.relation == Relation.AT_MOST
    side = f"{'≤' if lower else '>'} {cut_text(predictor, test.cut)}"
    if node.low == node.high:
        return (side,)
    return side, f"wholly {'to' if lower else 'from'} {cut_text(predictor, node.low if lower else node.high)}"
