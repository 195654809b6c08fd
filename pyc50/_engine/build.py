"""One tree from start to finish: grow it, prune it and tidy it. Each boosting trial does this, as does winnowing."""

from typing import Literal

from pyc50._engine.core.cases import Cases
from pyc50._engine.core.structures import FitOptions, Ints
from pyc50._engine.core.tree import Tree
from pyc50._engine.grow.parallel import ParallelGrower
from pyc50._engine.prune.error_estimate import ErrorEstimator
from pyc50._engine.prune.global_pruning import count_errors, prune_globally, relabel
from pyc50._engine.prune.local_pruning import Pruner
from pyc50._engine.prune.misclassified import misclassified
from pyc50._engine.prune.parallel import prune_locally
from pyc50._engine.prune.soft_thresholds import soften
from pyc50._engine.prune.tidy import group_branches, move_thresholds, tidy_subsets
from pyc50._engine.split.splitter import Splitter
from pyc50._engine.weighting import Weighting

Purpose = Literal["winnowing", "first trial", "later trial"]


class TreeBuilder:
    """Builds trees for a training set of these rows, from the cases' present weights.

    After `build`, `tested_when_grown` says which predictors the tree tested before it was pruned. For winnowing,
    which never puts the cases back in order, `rows` are then as pruning left them.
    """

    def __init__(self, cases: Cases, rows: Ints, weighting: Weighting, options: FitOptions, *, winnowing: bool) -> None:
        self.cases = cases
        self.rows = rows
        self.options = options
        self.unit_weights = weighting.is_unit
        self.min_cases = weighting.minimum(options.min_cases)
        if winnowing:  # It has only half of the cases.
            self.min_cases = max(self.min_cases / 2, 2)
        splitter = Splitter(cases, len(rows), subset=options.subset, min_cases=self.min_cases, any_gain=winnowing)
        self.grower = ParallelGrower(cases, splitter)
        self.estimator = ErrorEstimator(cases, options.confidence)

    def build(self, purpose: Purpose, growing_rows: Ints, leaf_ratio: float = 0.0) -> Tree:
        """Grow on `growing_rows`, with at most `leaf_ratio` leaves a case if that is not 0. Prune on all rows."""
        cases = self.cases
        options = self.options
        arity = self.cases.domain.arity
        in_r_order = cases.order_matters(growing_rows)
        max_depth = None if purpose == "winnowing" else options.max_depth
        self.grower.grow(growing_rows, leaf_ratio, in_r_order=in_r_order, max_depth=max_depth)
        if purpose == "winnowing":
            self.tested_when_grown = self.grower.join().compacted(arity).tested(cases.n_predictors)
            self.rows = self.grower.rows_as_left()

        unboosted = purpose != "later trial"
        counting = unboosted and self.unit_weights
        if options.soft_thresholds and purpose != "winnowing" and cases.has_tied_numbers():
            # Softening adds tied cases' weights in single precision.
            in_r_order = in_r_order or bool(cases.any_missing) or not counting
        pruner = prune_locally(
            self.grower, self.rows, self.estimator, regrowing=unboosted, counting=counting, in_r_order=in_r_order
        )
        if purpose == "winnowing":
            self.rows = pruner.partitioner.listed()
        tree = self.grower.join().compacted(arity)
        if cases.cost_matrix is not None:
            relabel(tree, cases)
        elif purpose != "winnowing":
            self._prune_globally(tree, pruner)

        tidy_subsets(tree, cases)
        tree = tree.compacted(arity)
        if not options.subset:
            group_branches(tree, cases, empty_only=options.rules or purpose != "first trial")
            tree = tree.compacted(arity)
        if purpose != "winnowing":
            move_thresholds(tree, cases)
            if options.soft_thresholds:
                soften(tree, pruner.partitioner, pruner.last_counting)
        return tree

    def _prune_globally(self, tree: Tree, pruner: Pruner) -> None:
        cases = self.cases
        errors = count_errors(tree)
        if not self.options.global_pruning:
            return
        if cases.any_missing and cases.domain.has_missing[tree.tested(cases.n_predictors)].any():
            errors = misclassified(pruner)
        prune_globally(tree, cases, errors)
