"""The report that `summary` prints."""

from collections.abc import Iterator

import numpy as np

from pyc50._columns.labels import squeezed
from pyc50._engine.core.structures import FlatTree
from pyc50._engine.winnow import Winnowing
from pyc50._fitted.fit import Fit
from pyc50._fitted.single_precision import single
from pyc50._support.version import __version__
from pyc50._text.drawing import draw_rules, draw_tree
from pyc50._text.evaluation import evaluation_text
from pyc50._text.last_stage import last_stage_text

_UNLABELLED = "*** ignoring cases with bad or unknown class\n"


def report_text(fit: Fit) -> str:
    text = fit.r_report or "".join([*_preamble(fit), *_trials(fit), *_evaluations(fit)])
    if fit.last_stage:
        text += "\nThe classes and errors above are C5.0's own. Its probabilities then pass through this last stage:\n"
    return text + (f"\n{facts}" if (facts := last_stage_text(fit)) else "")


def _preamble(fit: Fit) -> Iterator[str]:
    banner = f"{fit.learner} [pyc50 {__version__}]"
    control = fit.c50_control
    yield f"\n{banner}\n{'-' * len(banner)}\n"
    if control.bands and fit.requested > 1:
        yield "    **  Warning (-u): rule ordering has no effect on boosting\n"
    yield f"\nClass specified by attribute `{squeezed(control.label)}'\n" + (
        _UNLABELLED if fit.unlabelled_training else ""
    )
    attributes = len(fit.schema.predictors) + 1 + fit.weighted
    yield f"\nRead {fit.training.cases} cases ({attributes} attributes) from undefined.data\n"
    if fit.weighted:
        yield "Using relative case weighting\n"
    if fit.cost_table is not None:
        yield "Read misclassification costs from undefined.costs\n"
    if fit.trials.winnowing is not None:
        yield from _winnowing(fit.trials.winnowing, fit.schema.name_spellings)
    if fit.pruned_by:
        yield f"\nPruned afterwards: {', then '.join(fit.pruned_by)}\n"


def _winnowing(winnowing: Winnowing, names: tuple[str, ...]) -> Iterator[str]:
    count = int(winnowing.removed.sum())
    importance = winnowing.importance
    yield f"\n{count or 'No'} attribute{'s' if count != 1 else ''} winnowed\n"
    listed = [p for p in np.argsort(-importance, kind="stable") if importance[p] >= 1]
    if count and listed:
        yield "Estimated importance of remaining attributes:\n\n"
        for p in listed:
            percent = single(single(importance[p] - 1) * 100) + 0.5
            # An infinite importance prints as it does in R, where the conversion to an integer overflows.
            if importance[p] < 1.005:
                shown = "<1"
            else:
                shown = str(int(percent) if percent < 2**31 else -(2**31))
            yield f"{shown:>7}%  {names[p]}\n"


def _trials(fit: Fit) -> Iterator[str]:
    trials = fit.trials
    boosting = fit.requested > 1
    for trial, classifier in enumerate(trials.built):
        if boosting:
            yield f"\n-----  Trial {trial}:  -----\n"
        if isinstance(classifier, FlatTree):
            yield draw_tree(classifier, fit.schema)
        else:
            yield draw_rules(classifier, fit.schema, trial if boosting else None)
    if trials.stopped:
        left = max(1, len(trials.built) - (trials.stopped == "inaccurate"))
        yield f"\n*** boosting reduced to {left} trial{'s' if left > 1 else ''}"
        yield f" since last classifier is very {trials.stopped}\n"
    if boosting and trials.kept == 1:
        yield "\n*** boosting abandoned (too few classifiers)\n"


def _evaluations(fit: Fit) -> Iterator[str]:
    source = ", estimated from the weights at the leaves" if fit.approximate else ""
    yield f"\n\nEvaluation on training data ({fit.training.cases} cases{source}):\n"
    yield evaluation_text(fit, fit.training, usage=True)
    if fit.test is not None:
        yield "\n" + (_UNLABELLED if fit.unlabelled_test else "")
        yield f"\nEvaluation on {'pruning' if fit.pruned_by else 'test'} data ({fit.test.cases} cases):\n"
        yield evaluation_text(fit, fit.test, usage=False)
