"""A tree in SQL: a nested CASE for a row that goes down one path, and sums for a row that is divided.

Each sum is over the leaves, of a leaf's figure times the shares on its path. In a small tree each share is a column,
and the sums serve every row. In a large one, the CASE gives a leaf's number, by which its figures are looked up, and
only a divided row needs the sums. Their shares are then written where they are used, so that a row costs only the
tests that it meets; and a part too deep for the database is taken out and added with its whole path.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache

from pyc50._columns.labels import text_of
from pyc50._engine.core.structures import Relation
from pyc50._export.sql.dialects import joined, real
from pyc50._export.sql.levels import case_sql
from pyc50._export.sql.scores import Scores, Writer
from pyc50._export.sql.stages import Chain
from pyc50._export.tree_plan import Branch, TreePlan
from pyc50._fitted.cuts import greatest_at
from pyc50._fitted.scoring import smoothing_text

_SUPPORT = -1  # Beside the classes' shares, the sum of the leaves' cases.
_DIGITS = 9  # Enough to identify a single.
_SLACK = 1e-8  # Scores that differ by less are equal but for those digits.
_MOST_NAMED = 20  # A tree with more branches has no columns for their shares.
_NOT_IN_COMMENT = re.compile(r"[^\w .,<=>+-]")


class TreeWriter:
    def __init__(self, writer: Writer, plan: TreePlan) -> None:
        self.writer = writer
        self.plan = plan
        self.parts = plan.branches
        self.nesting = writer.dialect.most_nesting
        self.chain = writer.chain_for("tree", (part.taken for part in self.parts if part.taken))
        self._condition = cache(writer.condition)

    def scores(self, prefix: str, *, is_alone: bool) -> Scores:
        classes = range(len(self.writer.classes))
        is_small = (is_alone and len(self.parts) <= _MOST_NAMED) or len(self.parts) == 1
        leaf, whole, sums = self._small(prefix) if is_small else self._large(prefix)
        self.chain.then("sums")
        literals = self.writer.dialect.sum_of_literals
        scores = [self.chain.add(f"{prefix}score_{c + 1}", literals(sums.get(c, "0"))) for c in classes]
        support = self.chain.add(f"{prefix}cases", literals(sums.get(_SUPPORT, "0")))
        divided, needs = self.writer.winner(prefix, self._merits(prefix, scores), self.plan.preferred, _SLACK)
        priors = list(map(_figure, self.plan.priors))
        return Scores(
            label=f"COALESCE({whole}, {divided})",
            confidences=[smoothing_text(support, scores[c], priors[c]) for c in classes],
            amounts=[f"({support} * {scores[c]} + {priors[c]})" for c in classes],
            total=f"{support} * ({joined('+', scores)}) + {_figure(self.plan.priors.sum())}",
            needs=[leaf, support, *scores, *needs],
        )

    def _merits(self, prefix: str, scores: list[str]) -> list[str]:
        costs = self.plan.costs
        if costs is None:
            return scores
        chain = Chain(self.writer.stages, "costs", scores)
        merits = []
        for c, own in enumerate(scores):
            risk = joined("+", [f"{real(costs[c, true])} * {score}" for true, score in enumerate(scores) if true != c])
            merits.append(chain.add(f"{prefix}saving_{c + 1}", case_sql([(f"{own} = 0", "-1e10")], f"-({risk})")))
        return merits

    def _small(self, prefix: str) -> tuple[str, str, dict[int, str]]:
        """The column of the CASE; the class of a row that is not divided, which is that column; and each sum."""
        leaf = self.chain.add(f"{prefix}leaf_class", self._nested_case(lambda label, _: self.writer.classes[label]))
        return leaf, leaf, self._sums_of_named_shares()

    def _large(self, prefix: str) -> tuple[str, str, dict[int, str]]:
        """The same, but the CASE gives a number."""
        labels: list[str] = []
        figures: list[dict[int, float] | None] = []
        pick = self.writer.dialect.pick

        def numbered(label: int, part: Branch | None) -> str:
            labels.append(self.writer.classes[label])
            figures.append(None if part is None else _figures(part))
            return f"{len(labels)} /* {_NOT_IN_COMMENT.sub('?', text_of(self.writer.schema.classes[label]))[:40]} */"

        leaf = self.chain.add(f"{prefix}leaf", self._nested_case(numbered))
        sums = self._nested_sums()
        having = Counter(key for each in figures for key in each or ())
        for key, sql in sums.items():
            if 8 * having[key] > len(figures):  # A rare class's sum is short enough as it is.
                listed = ["NULL" if each is None else _figure(each.get(key, 0)) for each in figures]
                sums[key] = f"COALESCE({pick(leaf, listed)}, {sql})"
        return leaf, pick(leaf, labels), sums

    def _tested_at(self, part: Branch) -> str:
        return self.writer.columns[part.predictor]

    def _taken(self, part: Branch) -> str:
        """The condition on which a row comes here whole."""
        assert part.taken is not None
        if part.taken.relation == Relation.AMONG and not part.taken.values:
            return "FALSE"
        return self._condition(part.taken)

    def _missed(self, part: Branch) -> str:
        """That on which none of it does."""
        assert part.parent is not None
        if part.missed is not None:
            return self._condition(part.missed)
        if self._taken(part) == "FALSE":
            return f"{self._tested_at(part.parent)} IS NOT NULL"
        return f"NOT {self._taken(part)}"

    def _ramp(self, part: Branch) -> str:
        """Its share of a value within a soft threshold."""
        assert part.band is not None
        assert part.taken is not None
        band = part.band
        x = self.writer.columns[part.taken.predictor]
        origin = self.writer.schema.predictors[part.taken.predictor].origin
        rounded = self.writer.dialect.single(f"{x} - {real(origin)}" if origin else x)
        below = f"1 - 0.5e0 * ({rounded} - {real(band.low)}) / {real(band.run_below)}"
        above = f"0.5e0 * ({rounded} - {real(band.high)}) / {real(band.run_above)}"
        share = case_sql([(f"{x} <= {real(greatest_at(band.cut, origin))}", below)], above)
        if part.taken.relation == Relation.ABOVE:
            share = f"1 - {share}"
        if band.is_narrow:
            return f"{self.writer.dialect.greatest_function}({share}, 0e0)"
        return share

    def _nested_case(self, result: Callable[[int, Branch | None], str]) -> str:
        """It is NULL for a divided row. Where it would nest too deeply, the tallest branch continues its test's CASE.

        `result` is given each class that a row can get, and the leaf, if the row ends at one.
        """
        lines: dict[Branch, list[str]] = {}
        heights = defaultdict[Branch, int](int)
        for part in reversed(self.parts):
            if not part.branches:
                continue
            tallest = max(part.branches, key=heights.__getitem__)
            continued = tallest if heights[tallest] >= self.nesting else None
            lines[part] = own = []
            if part.if_blank:
                predictors, label = part.if_blank
                blank = joined("AND", [f"{self.writer.columns[predictor]} IS NULL" for predictor in predictors])
                own.append(f"WHEN {blank} THEN {result(label, None)}")
            for branch in part.branches:
                if branch is continued or self._taken(branch) == "FALSE":
                    continue
                if branch.branches:
                    own += [
                        f"WHEN {self._taken(branch)} THEN CASE",
                        *(f"  {line}" for line in lines.pop(branch)),
                        "END",
                    ]
                else:
                    own.append(f"WHEN {self._taken(branch)} THEN {result(branch.label, branch)}")
            if continued:
                own += [f"WHEN ({self._taken(continued)}) IS NOT TRUE THEN NULL", *lines.pop(continued)]
            if not own:
                own.append(f"WHEN FALSE THEN {result(0, None)}")
            heights[part] = max(heights[branch] + (branch is not continued) for branch in part.branches)
        root = self.parts[0]
        if not root.branches:
            return result(root.label, root)
        return "\n    ".join(["CASE", *lines[root]]) + "\n  END"

    def _sums_of_named_shares(self) -> dict[int, str]:
        shares = dict[Branch, str]()
        terms = defaultdict[int, list[str]](list)
        for part in self.parts:
            if part.parent:
                whens = [(f"{self._tested_at(part.parent)} IS NULL", _figure(part.share)), (self._taken(part), "1")]
                if part.band:
                    share = case_sql([*whens, (self._missed(part), "0")], self._ramp(part))
                else:
                    share = case_sql(whens, "0")
                shares[part] = self.chain.add(f"way_{len(shares) + 1}", share)
            if not part.branches:
                for key, value in _figures(part).items():
                    terms[key].append(" * ".join([*map(shares.__getitem__, part.path), _figure(value)]))
        return {key: joined("+", each) for key, each in terms.items()}

    def _nested_sums(self) -> dict[int, str]:
        root = self.parts[0]
        whole = defaultdict[int, list[str]](list)
        sums: dict[Branch, dict[int, str]] = {}
        heights = defaultdict[Branch, int](int)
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
                path = part.path
                heights[part] = 0
                for key, sql in sums.pop(part).items():
                    whole[key].append(self._times_shares(path, sql))
        return {key: joined("+", each) for key, each in whole.items()}

    def _leaves(self, part: Branch) -> dict[int, str]:
        """What the leaves of one test add to each sum."""
        x = self._tested_at(part)
        reaching = defaultdict[int, list[tuple[Branch, float]]](list)
        for leaf in (branch for branch in part.branches if not branch.branches):
            for key, value in _figures(leaf).items():
                reaching[key].append((leaf, value))
        sums = {}
        for key, leaves in reaching.items():
            whens = [(f"{x} IS NULL", _figure(sum(leaf.share * value for leaf, value in leaves)))]
            whens += [(self._taken(leaf), _figure(value)) for leaf, value in leaves if self._taken(leaf) != "FALSE"]
            if len(leaves) == len(part.branches) and len(whens) > 2 and not leaves[0][0].band:
                sums[key] = case_sql(whens[:-1], whens[-1][1])
            elif leaves[0][0].band:
                if len(leaves) == 1:
                    whens.append((self._missed(leaves[0][0]), "0"))
                sums[key] = case_sql(
                    whens, " + ".join(f"({self._ramp(leaf)}) * {_figure(value)}" for leaf, value in leaves)
                )
            else:
                sums[key] = case_sql(whens, "0")
        return sums

    def _times_shares(self, path: list[Branch], sql: str) -> str:
        """A database works out the rest only for the rows of which some part comes this way."""
        shares = []
        for part in path:
            assert part.parent is not None
            whens = [(f"{self._tested_at(part.parent)} IS NULL", _figure(part.share))]
            shares.append(
                case_sql([*whens, (self._taken(part), "1")], self._ramp(part)) if part.band else case_sql(whens, "1")
            )
        if path:
            return case_sql([(self._missed(part), "0") for part in path], f"{joined('*', shares)} * ({sql})")
        return sql


def _figures(leaf: Branch) -> dict[int, float]:
    return {c: count / leaf.cases for c, count in leaf.counts.items()} | {_SUPPORT: leaf.cases}


def _figure(x: float) -> str:
    return real(x, _DIGITS)
