"""Pictures of a model, drawn with matplotlib."""

from typing import TYPE_CHECKING

from pyc50._checks import whole
from pyc50._model.fit import Fit
from pyc50._views.party import chosen_trial, party_of
from pyc50._views.plots.charts import plot_rules
from pyc50._views.plots.tree import plot_tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def plot_model(fit: Fit, trial: int, subtree: int | None, ax: "Axes | None", max_depth: int | None) -> "Figure":
    trial = chosen_trial(fit, trial)
    caption = f"Trial {trial} (of 0 to {fit.trials.kept - 1})" if fit.trials.kept > 1 else ""
    if fit.has_rules:
        if subtree is not None or max_depth is not None:
            raise ValueError("subtree and max_depth apply to trees, but this model has rules")
        return plot_rules(fit, trial, ax, caption)
    party = party_of(fit, trial)
    if subtree is not None:
        party = party[whole("subtree", subtree, 1, len(party))]
    return plot_tree(party, None if max_depth is None else whole("max_depth", max_depth, 0), ax, caption)
