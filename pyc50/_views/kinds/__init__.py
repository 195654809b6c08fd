"""How each kind of model is shown. Read `view` first."""

from typing import assert_never

from pyc50._fitted.fit import Fit
from pyc50._views.kinds.points import CardView
from pyc50._views.kinds.rules import RuleView
from pyc50._views.kinds.trees import TreeView
from pyc50._views.kinds.view import View


def view_of(fit: Fit) -> View:
    match fit.kind:
        case "trees":
            return TreeView(fit)
        case "rules":
            return RuleView(fit)
        case "scorecard":
            return CardView(fit)
        case _:
            assert_never(fit.kind)
