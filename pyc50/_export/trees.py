"""A tree in SQL: a nested CASE for a row that goes down one path, and sums for a row that is divided.

Each sum is over the leaves, of a leaf's figure times the shares on its path. In a small tree each share is a column,
and the sums serve every row. In a large one, the CASE gives a leaf's number, by which its figures are looked up, and
only a divided row needs the sums. Their shares are then written where they are used, so that a row costs only the
tests that it meets; and a part too deep for the database is taken out and added with its whole path.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from pyc50._columns.labels import text_of
from pyc50._engine.core.constants import is_weightless
from pyc50._engine.core.structures import Doubles, FlatTree, Kind, Relation
from pyc50._export.dialects import joined, real
from pyc50._export.levels import case_sql
from pyc50._export.verdicts import Verdict, Writer
from pyc50._model.cuts import greatest_at
from pyc50._model.figures import single
from pyc50._model.fit import Fit
from pyc50._model.layout import Node, Test, TreeLayout
from pyc50._model.predict import predict_at_nodes, predict_from_node
from pyc50._model.scoring import root_shares, smoothing_text

_SUPPORT = -1  # Beside the classes' shares, the sum of the leaves' cases.
_DIGITS = 9  # Enough to identify a single.
_SLACK = " - 1e-8"  # Scores that differ by less are equal but for those digits.
_MOST_NAMED = 20  # A tree with more branches has no columns for their shares.
_NOT_IN_COMMENT = re.compile(r"[^\w .,<=>+-]")


@dataclass(eq=False)
class _Part:
    """A node, with the way to it from its parent."""

    node: int
    parent: "_Part | None" = None
    taken: str = ""  # The condition on which a row comes here whole,
    missed: str = ""  # and that on which none of it does.
    share: float = 0.0  # Of a row with no value,
    ramp: str | None = None  # and of one near a soft threshold.
    values: dict[int, set[int]] = field(default_factory=dict)  # The levels that can come here, where the path says.
    branches: list["_Part"] = field(default_factory=list)


class TreeWriter:
    def __init__(self, writer: Writer, fit: Fit, trial: int) -> None:
        self.writer, self.fit, self.trial, self.nesting = writer, fit, trial, writer.dialect.most_nesting
        self.tree: FlatTree = fit.rounded[trial]
        self.layout, self.parents = TreeLayout(self.tree, fit.schema), self.tree.parents
        self.parts = [_Part(0)]  # Each comes after its parent.
        for part in self.parts:
            if self.layout.nodes[part.node].forks and (part.parent is None or part.node != part.parent.node):
                part.branches = self._branches(part)
                self.parts += part.branches

    def _tested_at(self, part: _Part) -> str:
        return self.writer.columns[self.layout.nodes[part.node].predictor]

    def verdict(self, prefix: str) -> Verdict:
        writer, define, classes = self.writer, self.writer.stages.define, range(len(self.writer.classes))
        is_small = len(self.parts) <= _MOST_NAMED and self.fit.trials.kept == 1
        whole, sums = self._small(prefix) if is_small or not self.parts[0].branches else self._large(prefix)
        names = {c: f"{prefix}score_{c + 1}" for c in classes} | {_SUPPORT: f"{prefix}cases"}
        *scores, support = (
            define("sums", name, writer.dialect.sum_of_literals(sums.get(key, "0"))) for key, name in names.items()
        )

        merits, preferred = scores, 0 if self.tree.classic else self.tree.default
        if (costs := self.fit.cost_table) is not None:
            risks = [joined("+", [f"{real(costs[c, t])} * {scores[t]}" for t in classes if t != c]) for c in classes]
            merits = [case_sql([(f"{scores[c]} = 0", "-1e10")], f"-({risks[c]})") for c in classes]
            merits, preferred = [define("costs", f"{prefix}saving_{c + 1}", merits[c]) for c in classes], 0
        divided = writer.winner(prefix, merits, preferred, _SLACK)
        priors = [real(prior, _DIGITS) for prior in root_shares(self.tree)]
        return Verdict(
            f"COALESCE({whole}, {divided})",
            [smoothing_text(support, score, prior) for score, prior in zip(scores, priors, strict=True)],
            [f"({support} * {score} + {prior})" for score, prior in zip(scores, priors, strict=True)],
            f"{support} * ({joined('+', scores)}) + {real(root_shares(self.tree).sum(), _DIGITS)}",
        )

    def _small(self, prefix: str) -> tuple[str, dict[int, str]]:
        """The class of a row that is not divided, and each sum."""
        nested = self._nested_case(lambda label, _: self.writer.classes[label])
        return self.writer.stages.define("tree", f"{prefix}leaf_class", nested), self._sums_of_named_shares()

    def _large(self, prefix: str) -> tuple[str, dict[int, str]]:
        labels, figures, pick = list[str](), list[dict[int, float] | None](), self.writer.dialect.pick

        def numbered(label: int, part: _Part | None) -> str:
            labels.append(self.writer.classes[label])
            figures.append(None if part is None else self._figures(part))
            return f"{len(labels)} /* {_NOT_IN_COMMENT.sub('?', text_of(self.fit.schema.classes[label]))[:40]} */"

        leaf = self.writer.stages.define("tree", f"{prefix}leaf", self._nested_case(numbered))
        sums = self._nested_sums()
        having = Counter(key for each in figures for key in each or ())
        for key, sql in sums.items():
            if 8 * having[key] > len(figures):  # A rare class's sum is short enough as it is.
                listed = ["NULL" if each is None else _figure(each.get(key, 0)) for each in figures]
                sums[key] = f"COALESCE({pick(leaf, listed)}, {sql})"
        return pick(leaf, labels), sums

    def _branches(self, part: _Part) -> list[_Part]:
        nodes, condition = self.layout.nodes, self.writer.condition
        node = nodes[part.node]
        shares = [
            0.0 if is_weightless(child.cases) else child.cases / node.cases
            for child in nodes[node.first : node.first + node.forks]
        ]
        if node.kind == Kind.THRESHOLD:
            is_soft = node.high > node.low
            below_high = float(np.nextafter(np.float32(node.high), np.float32(-np.inf))) if is_soft else node.low
            low = condition(Test(node.predictor, Relation.AT_MOST, node.low))
            high = condition(Test(node.predictor, Relation.ABOVE, below_high))
            lower, upper = self._ramps(node) if is_soft else (None, None)
            return [
                _Part(node.first + 1, part, low, high, shares[1], lower, part.values),
                _Part(node.first + 2, part, high, low, shares[2], upper, part.values),
            ]
        predictor = self.fit.schema.predictors[node.predictor]
        possible = part.values.get(node.predictor, set(predictor.codes.values()) - {0})
        groups = [possible.intersection(group) for group in self.layout.groups(part.node)]
        # A level that no branch holds ends at the test, as if that were a leaf.
        ways = [
            *zip(range(node.first, node.first + node.forks), groups, shares, strict=True),
            (part.node, possible.difference(*groups), 0.0),
        ]
        branches = []
        for child, values, share in ways:
            x = self.writer.columns[node.predictor]
            taken = condition(Test(node.predictor, Relation.AMONG, values=tuple(sorted(values)))) if values else "FALSE"
            missed = f"NOT {taken}" if values else f"{x} IS NOT NULL"
            if values or share:
                branches.append(_Part(child, part, taken, missed, share, None, part.values | {node.predictor: values}))
        return branches

    def _ramps(self, node: Node) -> tuple[str, str]:
        """Each branch's share of a value within a soft threshold."""
        x, origin = self.writer.columns[node.predictor], self.fit.schema.predictors[node.predictor].origin
        measured = f"{x} - {real(origin)}" if origin else x
        rounded, low, cut, high = self.writer.dialect.single(measured), node.low, node.cut, node.high
        below = f"1 - 0.5e0 * ({rounded} - {real(low)}) / {real(single(cut - low) + 1e-10)}"
        above = f"0.5e0 * ({rounded} - {real(high)}) / {real(single(cut - high) + 1e-10)}"
        lower = case_sql([(f"{x} <= {real(greatest_at(cut, origin))}", below)], above)
        if high - cut > 1e-9:
            return lower, f"1 - {lower}"
        # Beside so narrow a band, R's 1e-10 can make a share negative, and R drops such a branch.
        greatest = self.writer.dialect.greatest_function
        return f"{greatest}({lower}, 0e0)", f"{greatest}(1 - {lower}, 0e0)"

    def _nested_case(self, result: Callable[[int, _Part | None], str]) -> str:
        """It is NULL for a divided row. Where it would nest too deeply, the tallest branch continues its test's CASE.

        `result` is given each class that a row can get, and the leaf, if the row ends at one.
        """
        labels = predict_at_nodes(self.fit, self.trial)[0]
        lines: dict[_Part, list[str]] = {}
        heights = defaultdict[_Part, int](int)
        for part in reversed(self.parts):
            if not part.branches:
                continue
            tallest = max(part.branches, key=heights.__getitem__)
            continued = tallest if heights[tallest] >= self.nesting else None
            lines[part] = own = [f"WHEN {blank} THEN {result(label, None)}" for blank, label in self._tie_below(part)]
            for branch in part.branches:
                if branch is continued or branch.taken == "FALSE":
                    continue
                if branch.branches:
                    own += [f"WHEN {branch.taken} THEN CASE", *(f"  {line}" for line in lines.pop(branch)), "END"]
                else:
                    own.append(f"WHEN {branch.taken} THEN {result(labels[branch.node], branch)}")
            if continued:
                own += [f"WHEN ({continued.taken}) IS NOT TRUE THEN NULL", *lines.pop(continued)]
            own += [] if own else [f"WHEN FALSE THEN {result(0, part)}"]
            heights[part] = max(heights[branch] + (branch is not continued) for branch in part.branches)
        root = self.parts[0]
        return "\n    ".join(["CASE", *lines[root]]) + "\n  END" if root.branches else result(labels[0], root)

    def _tie_below(self, part: _Part) -> list[tuple[str, int]]:
        """A row with no value for any test below a node has that node's classes. If they tie, rounding decides."""
        counts, costs = self.tree.dist[part.node], self.fit.cost_table
        merits: Doubles = np.sort(counts if costs is None else -(costs @ counts)[counts != 0])
        if len(merits) < 2 or merits[-1] - merits[-2] > 1e-5 * abs(merits[-1]):
            return []
        below, tested = [part], dict[str, None]()
        for each in below:
            below += each.branches
            if each.branches:
                tested[self._tested_at(each)] = None
        if any(self._tested_at(step.parent) in tested for step in _path_to(part) if step.parent):
            return []
        return [(joined("AND", [f"{x} IS NULL" for x in tested]), predict_from_node(self.fit, self.trial, part.node))]

    def _figures(self, part: _Part) -> dict[int, float]:
        """A leaf's share of each class that it has, and its cases. An empty leaf has its parent's."""
        source = self.parents[part.node] if is_weightless(self.layout.nodes[part.node].cases) else part.node
        counts, cases = self.tree.dist[source], self.layout.nodes[source].cases
        return {int(c): counts[c] / cases for c in np.flatnonzero(counts)} | {_SUPPORT: cases}

    def _sums_of_named_shares(self) -> dict[int, str]:
        shares, terms = dict[_Part, str](), defaultdict[int, list[str]](list)
        for part in self.parts:
            if part.parent:
                whens = [(f"{self._tested_at(part.parent)} IS NULL", _figure(part.share)), (part.taken, "1")]
                share = case_sql([*whens, (part.missed, "0")], part.ramp) if part.ramp else case_sql(whens, "0")
                shares[part] = self.writer.stages.define("tree", f"way_{len(shares) + 1}", share)
            if not part.branches:
                for key, value in self._figures(part).items():
                    terms[key].append(" * ".join([*map(shares.__getitem__, _path_to(part)), _figure(value)]))
        return {key: joined("+", each) for key, each in terms.items()}

    def _nested_sums(self) -> dict[int, str]:
        root = self.parts[0]
        whole = defaultdict[int, list[str]](list)
        sums: dict[_Part, dict[int, str]] = {}
        heights = defaultdict[_Part, int](int)
        for part in reversed(self.parts):
            if not part.branches:
                continue
            terms = defaultdict[int, list[str]](list, {key: [sql] for key, sql in self._leaves(part).items()})
            for branch in part.branches:
                for key, sql in sums.pop(branch, {}).items():
                    terms[key].append(self._times_shares([branch], sql))
            sums[part] = {key: joined("+", each) for key, each in terms.items()}
            heights[part] = 1 + max(heights[branch] for branch in part.branches)
            if part is root or heights[part] >= self.nesting:
                path, heights[part] = _path_to(part), 0
                for key, sql in sums.pop(part).items():
                    whole[key].append(self._times_shares(path, sql))
        return {key: joined("+", each) for key, each in whole.items()}

    def _leaves(self, part: _Part) -> dict[int, str]:
        """What the leaves of one test add to each sum."""
        x = self._tested_at(part)
        reaching = defaultdict[int, list[tuple[_Part, float]]](list)
        for leaf in (branch for branch in part.branches if not branch.branches):
            for key, value in self._figures(leaf).items():
                reaching[key].append((leaf, value))
        sums = {}
        for key, leaves in reaching.items():
            whens = [(f"{x} IS NULL", _figure(sum(leaf.share * value for leaf, value in leaves)))]
            whens += [(leaf.taken, _figure(value)) for leaf, value in leaves if leaf.taken != "FALSE"]
            if len(leaves) == len(part.branches) and len(whens) > 2 and not leaves[0][0].ramp:
                sums[key] = case_sql(whens[:-1], whens[-1][1])
            elif leaves[0][0].ramp:
                whens += [(leaves[0][0].missed, "0")] * (len(leaves) == 1)
                sums[key] = case_sql(whens, " + ".join(f"({leaf.ramp}) * {_figure(value)}" for leaf, value in leaves))
            else:
                sums[key] = case_sql(whens, "0")
        return sums

    def _times_shares(self, path: list[_Part], sql: str) -> str:
        """A database works out the rest only for the rows of which some part comes this way."""
        shares = []
        for part in path:
            assert part.parent is not None
            whens = [(f"{self._tested_at(part.parent)} IS NULL", _figure(part.share))]
            shares.append(case_sql([*whens, (part.taken, "1")], part.ramp) if part.ramp else case_sql(whens, "1"))
        return case_sql([(part.missed, "0") for part in path], f"{joined('*', shares)} * ({sql})") if path else sql


def _path_to(part: _Part) -> list[_Part]:
    path = []
    while part.parent is not None:
        path.append(part)
        part = part.parent
    return path[::-1]


def _figure(x: float) -> str:
    return real(x, _DIGITS)
