"""How C5.0's rulesets are shown."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyc50._columns.labels import text_of
from pyc50._engine.core.structures import Cells, Doubles, Sample
from pyc50._fitted.layout import rules_of
from pyc50._fitted.predict import calibrated
from pyc50._fitted.scoring import confidence_of, reported_lift, vote_of
from pyc50._fitted.tally import rule_counts
from pyc50._support.types import Positions
from pyc50._views.arithmetic import MOST_LEVELS, figure, share_of, sum_of
from pyc50._views.kinds.voting import Explainer, VotingView
from pyc50._views.measures import importance
from pyc50._views.plots.charts import plot_rules
from pyc50._views.report.text import number
from pyc50._views.table import Entry, RulesMet, mean_weight, rows_of_others, rules_met
from pyc50._views.wording import conjunction

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class RuleExplainer(Explainer):
    @cached_property
    def _matches(self) -> RulesMet:
        rulesets = self.fit.rulesets
        return rules_met(self.batch, rulesets.compiled[self.trial], rulesets.size(self.trial))

    @cached_property
    def _rules(self) -> list[tuple[int, float, str]]:
        schema = self.fit.schema
        return [
            (rule.label, confidence_of(rule), conjunction(tests, schema, MOST_LEVELS))
            for rule, tests in rules_of(self.fit.rulesets.rounded[self.trial], schema)
        ]

    @cached_property
    def _specificity(self) -> dict[int, int]:
        return {rule: rank for rank, rule in enumerate(self.fit.rulesets.by_specificity(self.trial))}

    def keys(self) -> Positions:
        return self._matches.places

    def steps(self, row: int) -> list[str]:
        lines = []
        for rule in self._matches.of_row(row):
            label, vote, text = self._rules[rule - 1]
            lines.append(f"rule {rule}: {text} -> {self.classes[label]} [{vote:.3f}]")
        default = self.fit.classifiers[self.trial].default
        return lines or [f"no rule applies -> the default class, {self.classes[default]}"]

    def arithmetic(self, row: int, *, normalised: bool) -> str:
        """The scores are the kernel's. This only writes out the votes that went into them."""
        matched = [rule - 1 for rule in self._matches.of_row(row)]
        winner = self.batch.labels[row]
        scores = self.batch.scores[row]
        if not scores.any():
            if normalised:
                return f"1 / {len(scores)} classes = {1 / len(scores):.3f}"
            return "by default 0.500"
        sums = []
        for label in np.flatnonzero(scores) if normalised else [winner]:
            own = [rule for rule in matched if self._rules[rule][0] == label]
            specific = figure(self._rules[min(own, key=self._specificity.__getitem__)][1])
            votes = sum_of([figure(self._rules[rule][1]) for rule in own])
            bound = "max" if label == winner else "min"
            sums.append(
                f"{self.classes[label]} scores {bound}({specific}, {votes} / {len(matched)}) = {scores[label]:.3f}"
            )
        if normalised:
            sums.append(share_of([scores[winner]], scores[scores > 0].tolist()))
        return "; ".join(sums)


class RuleView(VotingView):
    noun = "ruleset"
    entry_nouns = ("rule", "rules")
    numbered_as = "rule"
    explainer = RuleExplainer

    def entries(self, trial: int) -> list[Entry]:
        """A rule's confidence is Laplace's estimate. Its vote is the same, unless the rows were weighted otherwise."""
        fit = self.fit
        covers, oks = rule_counts(fit, trial)
        unit = mean_weight(fit)
        priors = fit.class_sizes / fit.class_sizes.sum()
        entries = []
        for place, (rule, tests) in enumerate(rules_of(fit.rulesets.as_shown(trial), fit.schema)):
            cover = float(covers[place])
            ok = float(oks[place])
            if fit.tally is not None or fit.class_weights is not None:
                vote = vote_of(cover / unit, ok / unit)
                rule = rule._replace(cover=cover / unit, ok=ok / unit, prior=priors[rule.label], vote=vote)
            figures = {
                "cover": cover,
                "errors": rows_of_others(cover, ok),
                "confidence": confidence_of(rule),
                "lift": reported_lift(rule) if rule.prior else np.nan,
            }
            entries.append(Entry(place + 1, tests, rule.label, figures))
        return entries

    def table(self, trials: int | None = None) -> pd.DataFrame:
        table = super().table(trials)
        table = table.reindex(
            columns=[*table.columns[:5], "cover", "errors", "confidence", "lift"]
        )  # With no rules too.
        classes = self.fit.schema.class_dtype
        rulesets = self.fit.rulesets.rounded[:trials]
        table["vote"] = np.concatenate([ruleset.rules["vote"] for ruleset in rulesets]).astype(int)
        defaults = np.array([self._otherwise(trial) for trial in range(len(rulesets))])
        table["default"] = pd.Categorical.from_codes(defaults[table["trial"].to_numpy(int)], dtype=classes)
        decision = self.fit.last_stage
        if decision and self.fit.trials.kept == 1:
            shares = calibrated(self.fit, self.fit.rulesets.alone())
            table["alone_class"] = pd.Categorical.from_codes(decision.labels(shares), dtype=classes)
            table["alone_probability"] = shares[np.arange(len(shares)), rulesets[0].rules["label"]]
        return table

    def _otherwise(self, trial: int) -> int:
        """The class that `predict` gives a row that no rule covers, or for which a boosted trial then votes."""
        fit = self.fit
        if fit.last_stage is None or fit.trials.kept > 1:
            return fit.classifiers[trial].default
        return int(fit.last_stage.labels(calibrated(fit, fit.rulesets.uncovered()))[0])

    def counts_by_entry(self, trial: int, rows: Sample, weights: Doubles | None) -> Doubles:
        rulesets = self.fit.rulesets
        return rulesets.class_counts(rows, weights, rulesets.compiled[trial])

    def reached(self, trial: int, cells: Cells) -> pd.Series[Any]:
        rulesets = self.fit.rulesets
        return rules_met(rulesets.batch(cells), rulesets.compiled[trial], rulesets.size(trial)).column()

    def plot(self, trial: int, subtree: int | None, max_depth: int | None, simple: bool, ax: Axes | None) -> Figure:
        if subtree is not None or max_depth is not None or simple:
            raise ValueError("subtree, max_depth and type apply to trees, but this model has rules")
        table = self.table(trial + 1)
        otherwise = text_of(self.fit.schema.classes[self._otherwise(trial)])
        return plot_rules(table[table["trial"] == trial], otherwise, ax, self.caption(trial))

    def notes(self) -> list[str]:
        notes = [f"Default class: {text_of(self.fit.schema.classes[self._otherwise(0)])}."]
        if self.fit.last_stage and self.fit.trials.kept == 1:
            alone = self.table().drop_duplicates("class")[["class", "alone_probability"]].itertuples(index=False)
            shares = ", ".join(f"{text_of(label)} {share:.3f}" for label, share in alone)
            notes.append(f"Where one rule alone holds, its class has the probability: {shares}.")
        return notes

    def page_contents(self, trial: int, rows: Sample | None, weights: Doubles | None) -> dict[str, Any]:
        uncovered = None
        if rows is not None:
            batch = self.fit.scorer.batch(rows.cells, scores=True)
            batch.classify(self.fit.scorer.compiled[trial])
            is_uncovered = ~batch.scores.any(axis=1)
            uncovered = number(is_uncovered.sum() if weights is None else weights[is_uncovered].sum())
        return {"otherwise": self._otherwise(trial), "uncovered": uncovered}

    def importances(self) -> pd.Series[float]:
        return importance(self.fit, "usage", True)["Overall"]
