"""Everything that is kept of a fit."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from pyc50._caller import argument, warn, warn_departure
from pyc50._checks import number
from pyc50._columns.levels import place_of_class
from pyc50._control import C5_0Control, Control
from pyc50._engine.core.ruleset import Ruleset, ruleset_from_flat
from pyc50._engine.core.structures import Classifier, Doubles, FlatRules, FlatTree, Ints, Mask, Records, tests_of
from pyc50._engine.core.tree import Tree, tree_from_flat
from pyc50._engine.fit import Trials
from pyc50._engine.predict.evaluate import ErrorCounts
from pyc50._engine.predict.rounding import round_rules, round_tree
from pyc50._frame.schema import Schema
from pyc50._model.calibration import Calibration
from pyc50._model.costs import Costs
from pyc50._model.decision import Decision, rarer_of_two

Learner = Literal["C5.0", "ID3", "C4.5"]


@dataclass(frozen=True, eq=False)
class Tally:
    """The training rows, by the user's own weights."""

    sizes: Doubles  # Of each class.
    counts: tuple[Doubles, ...]  # For each trial, those of each class that end at a node, or that a rule covers.


@dataclass(frozen=True, eq=False)
class Fit:
    learner: Learner
    call: str
    schema: Schema
    control: Control
    rows: int  # In the table, before sampling or dropping those with no class.
    trials: Trials
    training: ErrorCounts
    test: ErrorCounts | None = None  # On the rows that `sample` held out, or those given to `prune`.
    requested: int = 1
    costs: Costs | None = None
    weighted: bool = False
    unlabelled_training: bool = False  # Whether rows with no class were dropped.
    unlabelled_test: bool = False
    r_misreports: bool = False  # Whether R's evaluation differs, after an early stop.
    pruned_by: tuple[str, ...] = ()  # The methods applied by `prune`.
    approximate: bool = False  # Whether `training` was worked out from fractional counts at the leaves.
    r_report: str | None = None  # The report of a model that R fitted.
    class_weights: Doubles | None = None  # By which the rows' own weights were multiplied.
    calibration: Calibration | None = None
    decision: Decision | None = None
    tally: Tally | None = None

    def __getstate__(self) -> dict[str, Any]:
        """Without the compiled classifiers, which are made again when they are needed."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def annotated(self, **changes: Any) -> "Fit":
        """With changes that leave the classifiers as they are, so that those need not be compiled again."""
        changed = replace(self, **changes)
        vars(changed).update({name: vars(self)[name] for name in ("for_prediction", "rounded") if name in vars(self)})
        return changed

    @property
    def classifiers(self) -> tuple[Classifier, ...]:
        return self.trials.built[: self.trials.kept]

    @property
    def has_rules(self) -> bool:
        return isinstance(self.trials.built[0], FlatRules)

    @property
    def tested(self) -> Ints:
        """The predictor of every test, or of every condition of a rule."""
        return np.concatenate([tests_of(classifier)["predictor"] for classifier in self.classifiers])

    @cached_property
    def tested_predictors(self) -> list[int]:
        return sorted(set(self.tested.tolist()))

    @property
    def class_sizes(self) -> Doubles:
        """In training, without class weights. R keeps no count of them for a ruleset, which has only their shares."""
        first = self.classifiers[0]
        if self.tally is not None:
            return self.tally.sizes
        if isinstance(first, FlatTree):
            return np.asarray(first.dist[0] / (1 if self.class_weights is None else self.class_weights))
        if self.training.confusion.any():
            return np.asarray(self.training.confusion.sum(axis=1), np.float64)
        shares = np.full(len(self.schema.classes), np.nan)
        shares[first.rules["label"]] = first.rules["prior"]
        rest = 1 - np.nansum(shares)  # Of the classes with no rule. The shares have only about 6 digits.
        shares[np.isnan(shares)] = rest / max(np.isnan(shares).sum(), 1) if rest > 1e-5 else 0
        return shares

    @property
    def has_own_weights(self) -> bool:
        """Whether the rows had weights beyond those of their classes."""
        if self.class_weights is None or self.tally is None:
            return self.weighted and self.class_weights is None
        return not np.array_equal(self.tally.sizes, self.training.confusion.sum(axis=1))

    @property
    def trained_classes(self) -> Mask:
        return self.class_sizes > 0

    @property
    def last_stage(self) -> Decision | None:
        """What chooses the class from the probabilities, unless C5.0's own class stands."""
        return self.decision or (None if self.calibration is None else Decision())

    @property
    def has_probabilities(self) -> bool:
        return self.calibration is not None or not self.declares_costs

    @property
    def error_costs(self) -> Costs | None:
        """Those by which the model is judged."""
        return self.decision.costs if self.decision and self.decision.costs else self.costs

    def positive_class(self, given: Any, argument: str) -> int | None:
        """The class that is given, or that of the model's threshold, or the rarer of two."""
        if given is not None:
            return place_of_class(self.schema.classes, given, argument)
        return self.decision.label if self.decision and self.decision.label is not None else self._rarer

    @cached_property
    def _rarer(self) -> int | None:
        return rarer_of_two(self.class_sizes)

    def require_probabilities(self) -> None:
        if not self.has_probabilities:
            raise ValueError(
                "a model fitted with costs gives no class probabilities, as in R; to have both, fit it with "
                f"{argument('calibrate', True)}"
            )

    @property
    def cost_table(self) -> Doubles | None:
        return None if self.costs is None else self.costs.effective

    @property
    def declares_costs(self) -> bool:
        """Whether R's `cost` string has any lines, which rules out C5.0's own probabilities."""
        return self.costs is not None and bool(self.costs.listed.any())

    @property
    def c50_control(self) -> C5_0Control:
        """The older learners' text is written as if with C5.0's default options."""
        return self.control if isinstance(self.control, C5_0Control) else C5_0Control(seed=0)

    @cached_property
    def for_prediction(self) -> list[Tree | Ruleset]:
        """The classifiers as `predict` uses them: for C5.0, rounded as in the model text."""
        twins = np.array([predictor.not_applicable_twin for predictor in self.schema.predictors], np.int32)
        is_from_text = self.r_report is not None  # Its cuts were rounded once already.
        exact = np.array([is_from_text or predictor.origin != 0 for predictor in self.schema.predictors])
        ready: list[Tree | Ruleset] = []
        for flat in self.classifiers:
            if isinstance(flat, FlatRules):
                ready.append(ruleset := ruleset_from_flat(flat, len(self.schema.classes)))
                round_rules(ruleset, twins, exact)
            else:
                ready.append(tree := tree_from_flat(flat))
                if not flat.classic:
                    round_tree(tree, self.schema.arity, twins, exact)
        return ready

    @cached_property
    def rounded(self) -> list[Any]:
        """The same, as plain arrays."""
        return [classifier.flat() for classifier in self.for_prediction]

    def as_shown(self, trial: int) -> Classifier:
        """A classifier as it was fitted, but with the cuts that `predict` uses."""
        fitted, rounded = self.classifiers[trial], self.rounded[trial]
        if isinstance(fitted, FlatRules):
            return replace(fitted, conditions=_with_cuts(fitted.conditions, rounded.conditions))
        return replace(fitted, nodes=_with_cuts(fitted.nodes, rounded.nodes))

    def trials_to_use(self, trials: Any) -> int:
        kept = self.trials.kept
        if trials is None:
            return kept
        if number("trials", trials, 1) > kept:
            warn(f"trials should be at most {kept} for this model; predictions use {kept}")
        if trials < kept and self.calibration is not None:
            raise ValueError(f"this model was calibrated for all its {kept} trials; for fewer, fit another")
        return min(int(trials), kept)

    def single_tree(self, purpose: str) -> FlatTree:
        tree = self.classifiers[0]
        if not isinstance(tree, FlatTree) or self.trials.kept > 1:
            raise ValueError(
                f"{purpose} needs a single tree, but this model {'has rules' if self.has_rules else 'is boosted'}"
            )
        return tree

    def require_report(self, purpose: str) -> None:
        if self.r_report is not None and self.training.cases == 0:
            raise ValueError(f"{purpose} comes from the report, and R saved this model without one")

    def warn_if_r_misreports(self) -> None:
        if self.r_misreports:
            warn_departure(
                "These figures are for the real training rows. After boosting stops early, R's C50 evaluates a list "
                "in which some rows have overwritten others."
            )


def _with_cuts(records: Records, rounded: Records) -> Records:
    records = records.copy()
    for name in {"cut", "low", "high"}.intersection(records.dtype.names or ()):
        records[name] = rounded[name]
    return records


def warn_of_lost_stage(fit: Fit) -> None:
    """When another model is made of this one, whose probabilities differ."""
    if fit.last_stage:
        warn("the new model has no calibration or decision, since those were for the old; give it its own")
