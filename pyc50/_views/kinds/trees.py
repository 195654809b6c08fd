"""How trees are shown."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyc50._engine.core.structures import Cells, Doubles, NodeKind, Sample
from pyc50._fitted.layout import Test, TreeLayout
from pyc50._fitted.predict import predict_at_nodes
from pyc50._fitted.scoring import root_shares
from pyc50._fitted.single_precision import divided
from pyc50._fitted.tally import classes_at_nodes, node_counts
from pyc50._support.checks import whole
from pyc50._views.kinds.tree_explainer import TreeExplainer
from pyc50._views.kinds.voting import VotingView
from pyc50._views.party import party_of
from pyc50._views.plots.tree import plot_tree
from pyc50._views.report.text import condition_of, number
from pyc50._views.table import Entry, mean_weight, rows_of_others
from pyc50._views.wording import narrowed

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class TreeView(VotingView):
    noun = "tree"
    entry_nouns = ("leaf", "leaves")
    numbered_as = "node"
    explainer = TreeExplainer

    def entries(self, trial: int) -> list[Entry]:
        """A leaf's confidence is the probability `predict` gives its class. An empty one has its parent's counts."""
        fit = self.fit
        layout = TreeLayout(fit.trees.as_shown(trial), fit.schema)
        totals, counts = node_counts(fit, trial)
        labels, confidences = predict_at_nodes(fit, trial)
        priors = root_shares(fit.trees.rounded[trial])
        chances = confidences
        if fit.class_weights is not None or (trial > 0 and fit.tally is not None):
            priors = fit.class_sizes / fit.class_sizes.sum()
            if fit.calibration is None or fit.trials.kept > 1:  # The confidence is of rows weighted otherwise.
                unit = mean_weight(fit)
                chances = (counts[np.arange(len(labels)), labels] + unit * priors[labels]) / (totals + unit)
        entries = []
        paths: dict[int, dict[tuple[int, int], Test]] = {}
        for index, parent, test in layout.walk():
            path = {} if test is None else narrowed(paths[parent], test)
            if layout.nodes[index].kind != NodeKind.LEAF:
                paths[index] = path
                continue
            label = int(labels[index])
            cover = float(totals[index])
            figures = {
                "cover": cover,
                "errors": rows_of_others(cover, counts[index, label]),
                "confidence": float(confidences[index]),
                "lift": divided(chances[index], priors[label]),
            }
            entries.append(Entry(layout.numbers[index], list(path.values()), label, figures))
        return entries

    def counts_by_entry(self, trial: int, rows: Sample, weights: Doubles | None) -> Doubles:
        trees = self.fit.trees
        layout = TreeLayout(trees.fitted[trial], self.fit.schema)
        leaves = [index for index in layout.numbers if layout.nodes[index].kind == NodeKind.LEAF]
        return trees.class_counts(rows, weights, trees.compiled[trial])[leaves]

    def reached(self, trial: int, cells: Cells) -> pd.Series[Any]:
        """The leaf that takes most of each row, and at a tie the first."""
        trees = self.fit.trees
        ends = trees.batch(cells).arrivals(trees.compiled[trial])
        order = np.lexsort((-ends["fraction"], ends["row"]))
        rows, firsts = np.unique(ends["row"], return_index=True)
        nodes = np.zeros(cells.shape[1], int)
        nodes[rows] = ends["node"][order[firsts]]
        numbers = TreeLayout(trees.fitted[trial], self.fit.schema).shown_as()
        return pd.Series(numbers[nodes], dtype=int, name="node")

    def plot(self, trial: int, subtree: int | None, max_depth: int | None, simple: bool, ax: Axes | None) -> Figure:
        party = party_of(self.fit, trial)
        if subtree is not None:
            party = party[whole("subtree", subtree, 1, len(party))]
        if max_depth is not None:
            max_depth = whole("max_depth", max_depth, 0)
        return plot_tree(party, max_depth, simple, ax, self.caption(trial))

    def notes(self) -> list[str]:
        return []

    def page_contents(self, trial: int, rows: Sample | None, weights: Doubles | None) -> dict[str, Any]:
        """Its nodes, depth first."""
        fit = self.fit
        layout = TreeLayout(fit.trees.as_shown(trial), fit.schema)
        labels = classes_at_nodes(fit, trial)
        bands = fit.trees.rounded[trial].nodes[["low", "high"]].tolist()
        totals, by_class = node_counts(fit, trial)
        depths = {-1: -1}
        nodes = []
        for index, parent, test in layout.walk():
            depths[index] = depths[parent] + 1
            counts = [[place, number(count)] for place, count in enumerate(by_class[index].tolist()) if count > 0]
            nodes.append(
                {
                    "depth": depths[index],
                    "condition": test and condition_of(test, fit.schema, *bands[parent]),
                    "label": int(labels[index]),
                    "cover": number(totals[index]),
                    "counts": counts,
                }
            )
        return {"nodes": nodes}

    def importances(self) -> pd.Series[float]:
        """The entropy that its tests remove, in all the trees: a test's cases times its entropy, less its branches'."""
        from scipy.special import entr

        predictors = self.fit.schema.predictors
        removed = np.zeros(len(predictors))
        for tree in self.fit.trees.fitted:
            counts = tree.dist.clip(0)
            entropy = entr(counts).sum(axis=1) - entr(counts.sum(axis=1))
            gains = entropy - np.bincount(tree.parents[1:], entropy[1:], len(entropy))
            is_test = tree.nodes["forks"] > 0
            removed += np.bincount(tree.nodes["predictor"][is_test], gains[is_test].clip(0), len(removed))
        return pd.Series(removed, [predictor.name for predictor in predictors])
