"""Everything that is kept of a fit."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from pyc50._columns.levels import place_of_class
from pyc50._engine.core.structures import Classifier, Doubles, Ints, Mask, tests_of
from pyc50._engine.fit import Trials
from pyc50._engine.predict.evaluate import ErrorCounts
from pyc50._fitted.calibration import Calibration
from pyc50._fitted.control import C5_0Control, Control
from pyc50._fitted.costs import Costs
from pyc50._fitted.decision import Decision, rarer_of_two
from pyc50._fitted.kinds import AnyScorer, Kind, scorer_for
from pyc50._fitted.kinds.points import PointScorer
from pyc50._fitted.kinds.rules import RuleScorer
from pyc50._fitted.kinds.trees import TreeScorer
from pyc50._frame.schema import Schema
from pyc50._support.caller import argument, warn, warn_departure
from pyc50._support.checks import number

Learner = Literal["C5.0", "ID3", "C4.5", "scorecard"]


@dataclass(frozen=True, eq=False)
class Tally:
    """The training rows, by the user's own weights."""

    sizes: Doubles  # Of each class.
    counts: tuple[Doubles, ...]  # For each trial, those of each class that end at a node, or that a rule covers.


@dataclass(frozen=True, eq=False)
class Fit:
    kind: Kind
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
        vars(changed)["scorer"] = self.scorer
        return changed

    @property
    def classifiers(self) -> tuple[Classifier, ...]:
        return self.trials.built[: self.trials.kept]

    @cached_property
    def scorer(self) -> AnyScorer:
        return scorer_for(self.kind)(self.classifiers, self.schema, self.cost_table, self.r_report is not None)

    @property
    def trees(self) -> TreeScorer:
        """For code that is only ever given trees."""
        assert isinstance(self.scorer, TreeScorer)
        return self.scorer

    @property
    def rulesets(self) -> RuleScorer:
        """For code that is only ever given C5.0's rules."""
        assert isinstance(self.scorer, RuleScorer)
        return self.scorer

    @property
    def card(self) -> PointScorer:
        """For code that is only ever given a scorecard."""
        assert isinstance(self.scorer, PointScorer)
        return self.scorer

    def is_single(self, kind: Kind) -> bool:
        return self.kind == kind and self.trials.kept == 1

    @property
    def tested(self) -> Ints:
        """The predictor of every test, or of every condition of a rule."""
        return np.concatenate([tests_of(classifier)["predictor"] for classifier in self.classifiers])

    @cached_property
    def tested_predictors(self) -> list[int]:
        return sorted(set(self.tested.tolist()))

    @property
    def class_sizes(self) -> Doubles:
        """In training, without class weights."""
        if self.tally is not None:
            return self.tally.sizes
        return self.scorer.class_sizes(self.training.confusion, self.class_weights)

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
        if self.decision and self.decision.costs:
            return self.decision.costs
        return self.costs

    def positive_class(self, given: Any, argument: str) -> int | None:
        """The class that is given, or that of the model's threshold, or the rarer of two."""
        if given is not None:
            return place_of_class(self.schema.classes, given, argument)
        if self.decision and self.decision.label is not None:
            return self.decision.label
        return self._rarer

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
        if isinstance(self.control, C5_0Control):
            return self.control
        return C5_0Control(seed=0)

    def trials_to_use(self, trials: Any) -> int:
        kept = self.trials.kept
        if trials is None:
            return kept
        if number("trials", trials, 1) > kept:
            warn(f"trials should be at most {kept} for this model; predictions use {kept}")
        if trials < kept and self.calibration is not None:
            raise ValueError(f"this model was calibrated for all its {kept} trials; for fewer, fit another")
        return min(int(trials), kept)

    def require_report(self, purpose: str) -> None:
        if self.r_report is not None and self.training.cases == 0:
            raise ValueError(f"{purpose} comes from the report, and R saved this model without one")

    def warn_if_r_misreports(self) -> None:
        if self.r_misreports:
            warn_departure(
                "These figures are for the real training rows. After boosting stops early, R's C50 evaluates a list "
                "in which some rows have overwritten others."
            )


def warn_of_lost_stage(fit: Fit) -> None:
    """When another model is made of this one, whose probabilities differ."""
    if fit.last_stage:
        warn("the new model has no calibration or decision, since those were for the old; give it its own")
