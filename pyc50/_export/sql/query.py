"""The whole query: the predictors' values, each trial's scores, the vote, the probabilities and the decision."""

from collections.abc import Sequence
from typing import assert_never

import numpy as np

from pyc50._columns.labels import text_of
from pyc50._export.plan import Combination, Plan, PointsPlan, RulesetPlan, VotePlan
from pyc50._export.sql.dialects import Dialect, joined, real
from pyc50._export.sql.inputs import Inputs
from pyc50._export.sql.levels import case_sql
from pyc50._export.sql.rules import MOST_RULES, points_scores, ruleset_scores
from pyc50._export.sql.scores import Scores, Writer
from pyc50._export.sql.stages import Chain, Stages
from pyc50._export.sql.trees import TreeWriter
from pyc50._export.sql.values import predictor_column
from pyc50._export.tree_plan import TreePlan
from pyc50._fitted.calibration import FLOOR, Calibration
from pyc50._fitted.decision import Decision


def query_text(plan: Plan, dialect: Dialect, table: Sequence[str], unseen: str, keep: Sequence[str] | None) -> str:
    stages = Stages(dialect)
    inputs = Inputs(stages, plan.schema, as_missing=unseen == "missing")
    writer = Writer(stages, plan.schema, {place: predictor_column(inputs, place) for place in plan.predictors})
    refused = inputs.refused()
    stages.close()
    scores = _scores(writer, plan.combination)

    chain = Chain(stages, "total", scores.needs)
    outputs = {"prediction": scores.label}
    if plan.has_probabilities:
        total = chain.step("total", scores.total)
        shares = [f"{amount} / {total}" for amount in scores.amounts]
        if scores.may_have_no_total:
            shares = [f"COALESCE({share}, {real(1 / len(shares))})" for share in shares]
        if plan.calibration:
            chain, shares = _calibrated(chain, plan.calibration, shares)
        if plan.decision:
            chain.then("probabilities")
            shares = [chain.add(f"p_{c}", dialect.double(share)) for c, share in enumerate(shares, 1)]
            outputs["prediction"], needs = _decided(writer, plan.decision, shares)
            chain = Chain(stages, "results", [*shares, *needs])
        for label, share in zip(plan.schema.classes, shares, strict=True):
            outputs[f"prob_{text_of(label)}"] = share
    if refused:
        chain.needs(refused)
        outputs = {name: case_sql([(f"{refused} IS NOT TRUE", sql)]) for name, sql in outputs.items()}
    return stages.query(table, outputs, chain.columns, keep)


def _scores(writer: Writer, combination: Combination, trial: int | None = None) -> Scores:
    """`trial` is its number, if it is one of a vote."""
    prefix = "" if trial is None else f"trial_{trial}_"
    match combination:
        case TreePlan():
            return TreeWriter(writer, combination).scores(prefix, is_alone=trial is None)
        case RulesetPlan():
            return ruleset_scores(writer, combination, prefix)
        case VotePlan():
            return _vote(writer, combination)
        case PointsPlan():
            return points_scores(writer, combination)
        case _:
            assert_never(combination)


def _vote(writer: Writer, plan: VotePlan) -> Scores:
    """A few trials at a time, so that the columns never run out."""
    dialect = writer.dialect
    most_rules = max((len(trial.rules) for trial in plan.trials if isinstance(trial, RulesetPlan)), default=0)
    width = 3 * len(writer.classes) + 4 + min(most_rules, MOST_RULES)
    together = max(1, min(dialect.most_trials, MOST_RULES // width))
    votes = ["0e0" for _ in writer.classes]
    for start in range(0, len(plan.trials), together):
        writer.stages.close()
        end = min(start + together, len(plan.trials))
        chain = Chain(writer.stages, "vote", votes)
        ballots = []
        for trial in range(start, end):
            scores = _scores(writer, plan.trials[trial], trial)
            label = writer.stages.define("classes", f"trial_{trial}_class", scores.label, scores.needs)
            chain.needs(label, *scores.needs)
            ballots.append((label, scores.confidences))
        for c, literal in enumerate(writer.classes):
            for label, confidences in ballots:
                vote = case_sql([(f"{label} = {literal}", confidences[c])], "0")
                votes[c] = dialect.single(f"{votes[c]} + {vote}")
            votes[c] = chain.add(f"vote_{c + 1}_after_{end}", votes[c])
    label, needs = writer.winner("", votes, plan.default)
    return Scores(label, votes, votes, joined("+", votes), needs)


def _calibrated(chain: Chain, calibration: Calibration, shares: list[str]) -> tuple[Chain, list[str]]:
    """A chain in which the calibrated probabilities can be used, and those probabilities."""
    chain.then("calibration")
    odds = []
    for c, (factor, share) in enumerate(zip(np.exp(calibration.intercepts), shares, strict=True), 1):
        power = f"POWER({chain.stages.dialect.double(share)} + {real(FLOOR)}, {real(calibration.slope)})"
        odds.append(chain.add(f"odds_{c}", f"{real(factor)} * {power}"))
    chain = Chain(chain.stages, "calibration", odds)
    total = chain.step("all_odds", joined("+", odds))
    return chain, [f"{each} / {total}" for each in odds]


def _decided(writer: Writer, decision: Decision, shares: list[str]) -> tuple[str, list[str]]:
    """As `Decision.labels`. Beside the class, the columns that it needs."""
    chain = Chain(writer.stages, "decision", shares)
    merits = list(shares)
    if decision.costs:
        for c, row in enumerate(decision.costs.of_errors):
            risk = joined("+", [f"{real(cost)} * {share}" for cost, share in zip(row, shares, strict=True)])
            merits[c] = chain.add(f"saving_{c + 1}", f"-({risk})")
    elif decision.label is not None:
        reaches = f"{shares[decision.label]} >= {real(decision.threshold)}"
        merits[decision.label] = chain.add("over_threshold", case_sql([(reaches, "2e0")], "-1e0"))
    return writer.winner("decision_", merits, 0)
