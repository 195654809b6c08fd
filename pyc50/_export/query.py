"""The whole query: the predictors' values, each trial's verdict, the vote, and the probabilities."""

from collections.abc import Sequence

import numpy as np

from pyc50._columns.labels import text_of
from pyc50._export.dialects import Dialect, joined, real
from pyc50._export.inputs import Inputs
from pyc50._export.levels import case_sql
from pyc50._export.rules import MOST_RULES, rules_verdict
from pyc50._export.stages import Stages
from pyc50._export.trees import TreeWriter
from pyc50._export.values import Values
from pyc50._export.verdicts import Verdict, Writer
from pyc50._model.calibration import FLOOR, Calibration
from pyc50._model.decision import Decision
from pyc50._model.fit import Fit


def query_text(fit: Fit, dialect: Dialect, table: Sequence[str], unseen: str, keep: Sequence[str] | None) -> str:
    stages = Stages(dialect)
    inputs = Inputs(stages, fit.schema, as_missing=unseen == "missing")
    values = Values(inputs)
    writer = Writer(stages, fit.schema, {p: values.of(p) for p in fit.tested_predictors})
    refused = inputs.refusals and stages.define("checks", "refused", joined("OR", [f"({x})" for x in inputs.refusals]))
    stages.close()
    verdict = _verdict(writer, fit, 0, "") if fit.trials.kept == 1 else _vote(writer, fit)
    outputs = {"prediction": verdict.label}
    if fit.has_probabilities:
        total = stages.define("total", "total", verdict.total)
        shares = [f"{amount} / {total}" for amount in verdict.amounts]
        if fit.has_rules:  # If no rule holds, all classes are equally likely.
            shares = [f"COALESCE({share}, {real(1 / len(shares))})" for share in shares]
        if fit.calibration:
            shares = _calibrated(stages, fit.calibration, shares)
        if fit.last_stage:
            shares = [stages.define("probabilities", f"p_{c}", dialect.double(p)) for c, p in enumerate(shares, 1)]
            outputs["prediction"] = _decided(writer, fit.last_stage, shares)
        outputs |= {f"prob_{text_of(label)}": share for label, share in zip(fit.schema.classes, shares, strict=True)}
    if refused:
        outputs = {name: case_sql([(f"{refused} IS NOT TRUE", sql)]) for name, sql in outputs.items()}
    return stages.query(table, outputs, keep)


def _calibrated(stages: Stages, calibration: Calibration, shares: list[str]) -> list[str]:
    powers = (f"POWER({stages.dialect.double(share)} + {real(FLOOR)}, {real(calibration.slope)})" for share in shares)
    scaled = zip(np.exp(calibration.intercepts), powers, strict=True)
    odds = [stages.define("calibration", f"odds_{c}", f"{real(b)} * {power}") for c, (b, power) in enumerate(scaled, 1)]
    total = stages.define("calibration", "all_odds", joined("+", odds))
    return [f"{each} / {total}" for each in odds]


def _decided(writer: Writer, decision: Decision, shares: list[str]) -> str:
    """As `Decision.labels`."""
    if decision.costs:
        risks = (
            joined("+", [f"{real(c)} * {p}" for c, p in zip(row, shares, strict=True)])
            for row in decision.costs.of_errors
        )
        shares = [writer.stages.define("decision", f"saving_{c}", f"-({risk})") for c, risk in enumerate(risks, 1)]
    elif (label := decision.label) is not None:
        merit = case_sql([(f"{shares[label]} >= {real(decision.threshold)}", "2e0")], "-1e0")
        shares = [*shares[:label], writer.stages.define("decision", "over_threshold", merit), *shares[label + 1 :]]
    return writer.winner("decision_", shares, 0)


def _verdict(writer: Writer, fit: Fit, trial: int, prefix: str) -> Verdict:
    if fit.has_rules:
        return rules_verdict(writer, fit.rounded[trial], prefix)
    return TreeWriter(writer, fit, trial).verdict(prefix)


def _vote(writer: Writer, fit: Fit) -> Verdict:
    """A few trials at a time, so that the columns never run out. Votes add up in single precision, as in `predict`."""
    dialect, define, classes = writer.dialect, writer.stages.define, writer.classes
    width = 3 * len(classes) + 4 + fit.has_rules * min(max(part.size for part in fit.classifiers), MOST_RULES)
    together = max(1, min(dialect.most_trials, MOST_RULES // width))
    votes = ["0e0" for _ in classes]
    for start in range(0, fit.trials.kept, together):
        writer.stages.close()
        trials = range(start, min(start + together, fit.trials.kept))
        verdicts = [_verdict(writer, fit, trial, f"trial_{trial}_") for trial in trials]
        labels = [
            define("verdicts", f"trial_{t}_verdict", each.label) for t, each in zip(trials, verdicts, strict=True)
        ]
        for c, literal in enumerate(classes):
            for label, verdict in zip(labels, verdicts, strict=True):
                vote = case_sql([(f"{label} = {literal}", verdict.confidences[c])], "0")
                votes[c] = dialect.single(f"{votes[c]} + {vote}")
            votes[c] = define("vote", f"vote_{c + 1}_after_{trials.stop}", votes[c])
    return Verdict(writer.winner("", votes, fit.classifiers[0].default), votes, votes, joined("+", votes))
