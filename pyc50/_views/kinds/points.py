"""How a scorecard is shown."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyc50._columns.labels import text_of
from pyc50._engine.core.structures import Cells, Doubles, Relation, Sample
from pyc50._fitted.cuts import cut_text
from pyc50._fitted.kinds.points import DOUBLING, LOG_ODDS_A_POINT, NEVER
from pyc50._fitted.layout import Rule, Test, rules_of
from pyc50._fitted.predict import Predictions, calibrated
from pyc50._fitted.softmax import softmax
from pyc50._support.types import Positions
from pyc50._text.evaluation import confusion_text, usage_text
from pyc50._text.last_stage import last_stage_text
from pyc50._text.overview import call_text
from pyc50._views.arithmetic import MOST_LEVELS
from pyc50._views.kinds.view import View, Working
from pyc50._views.plots.charts import plot_points
from pyc50._views.report.text import isolated
from pyc50._views.table import Entry, RulesMet, rules_met
from pyc50._views.wording import conjunction, level_texts

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_PAGE_WIDTH = 100
_SCALE_STEPS = range(-5, 6)


class CardView(View):
    entry_nouns = ("rule", "rules")
    numbered_as = "rule"
    notebook_figures = ("points", "cover")
    scorer_name = "the card"

    @property
    def title(self) -> str:
        return "scorecard"

    @cached_property
    def _rules(self) -> list[tuple[Rule, list[Test]]]:
        return rules_of(self.fit.card.card, self.fit.schema)

    @cached_property
    def _order(self) -> list[int]:
        """The places of the entries. The base points come first."""
        size = self.fit.card.size(0)
        return [*range(size, len(self._rules)), *range(size)]

    @cached_property
    def _names(self) -> list[str]:
        return list(map(text_of, self.fit.schema.classes))

    @cached_property
    def _scored(self) -> int | None:
        """The class that has all the points, if one has."""
        labels = {rule.label for rule, _ in self._rules if rule.vote != NEVER}
        return labels.pop() if len(labels) == 1 else None

    def sizes(self) -> list[int]:
        return [self.fit.card.size(0)]

    def entries_in(self, table: pd.DataFrame) -> int:
        return self.fit.card.size(0)

    def entries(self, trial: int) -> list[Entry]:
        entries = []
        for place in self._order:
            rule, tests = self._rules[place]
            entries.append(
                Entry(place + 1 if tests else 0, tests, rule.label, {"points": rule.vote, "cover": rule.cover})
            )
        return entries

    def counts_by_entry(self, trial: int, rows: Sample, weights: Doubles | None) -> Doubles:
        card = self.fit.card
        return card.class_counts(rows, weights, card.compiled[0])[self._order]

    def reached(self, trial: int, cells: Cells) -> pd.Series[Any]:
        return self._met(cells).column()

    def _met(self, cells: Cells) -> RulesMet:
        card = self.fit.card
        return rules_met(card.batch(cells), card.compiled[0], card.size(0))

    def importances(self) -> pd.Series[float]:
        """The standard deviation of each rule's points in training, shared equally among its conditions."""
        card = self.fit.card
        rules = card.card.rules
        spreads = abs(rules["vote"]) * np.sqrt((card.shares * (1 - card.shares)).clip(0))
        each = np.repeat(spreads / rules["size"].clip(1), rules["size"])
        names = [predictor.name for predictor in self.fit.schema.predictors]
        return pd.Series(np.bincount(card.card.conditions["predictor"], each, len(names)), names, dtype=float)

    # As text.

    def overview(self) -> str:
        return f"{call_text(self.fit)}{self._card_text()}{last_stage_text(self.fit)}"

    def report(self) -> str:
        fit = self.fit
        cases = fit.training.cases
        errors = fit.training.overall.errors
        text = f"{self._card_text()}\nEvaluation on training data ({cases} cases):\n"
        text += f"\n\t{errors} errors ({errors / max(cases, 1):.1%})"
        text += confusion_text(fit, fit.training) + usage_text(fit, fit.training)
        if fit.last_stage:
            text += "\nThe classes and errors above are the card's own. Its probabilities then pass through this:\n\n"
        return text + last_stage_text(fit)

    def _card_text(self) -> str:
        rows = [["Rule", "Class", "Points", "Rows", "Conditions"]]
        for entry in self.entries(0):
            conditions = conjunction(entry.tests, self.fit.schema) or "every row"
            figures = f"{entry.figures['points']:+d}", f"{entry.figures['cover']:,.0f}"
            if entry.figures["cover"] < 10:
                figures = figures[0], f"{entry.figures['cover']:.2g}"
            rows.append([str(entry.number or "base"), self._names[entry.label], *figures, conditions])
        if self._scored is not None and len(self._names) == 2:
            rows = [[number, *rest] for number, _, *rest in rows]
        size = self.size_text(self.fit.card.size(0))
        heading = textwrap.fill(f"Scorecard of {size}. {self._how_to_use(self._names)}", _PAGE_WIDTH)
        scale = [[title, *values, ""] for title, values in self._scale(self._names).items()]
        return f"{heading}\n\n{_aligned(rows)}\n\n{_aligned(scale)}\n"

    def _how_to_use(self, names: Sequence[str]) -> str:
        if self._scored is None:
            return f"Add up each class's points, and the most win. A lead of {DOUBLING} points doubles the odds."
        return f"Add up the points for {names[self._scored]}. Every {DOUBLING} points double its odds."

    def _scale(self, names: Sequence[str]) -> dict[str, list[str]]:
        """Some totals, around that of the average row, and what each means."""
        card = self.fit.card
        if self._scored is None:
            leads = range(8)
            return {
                "Lead over another class": [str(DOUBLING * lead) for lead in leads],
                "Probability, between the two": [f"{1 / (1 + 2**-lead):.3f}" for lead in leads],
            }
        average = card.average_points()
        totals = DOUBLING * (round(average[self._scored] / DOUBLING) + np.array(_SCALE_STEPS))
        points = np.tile(average, (len(totals), 1))
        points[:, self._scored] = totals
        shares = calibrated(self.fit, softmax(points * LOG_ODDS_A_POINT))[:, self._scored]
        decimals = 3 if shares[len(shares) // 2] > 0.01 else 5
        return {
            "Total points": list(map(str, totals)),
            f"Probability of {names[self._scored]}": [f"{share:.{decimals}f}" for share in shares],
        }

    def notes(self) -> list[str]:
        (_, totals), (meaning, shares) = self._scale(self._names).items()
        scale = ", ".join(f"{share} at {total}" for total, share in zip(totals, shares, strict=True))
        return [self._how_to_use(self._names), f"{meaning}: {scale}."]

    def page_contents(self, trial: int, rows: Sample | None, weights: Doubles | None) -> dict[str, Any]:
        names = list(map(isolated, self._names))
        return {"howToUse": self._how_to_use(names), "scale": list(self._scale(names).items())}

    def plot(self, trial: int, subtree: int | None, max_depth: int | None, simple: bool, ax: Axes | None) -> Figure:
        if subtree is not None or max_depth is not None or simple:
            raise ValueError("subtree, max_depth and type apply to trees, but this model is a scorecard")
        return plot_points(self.table(), None if self._scored is None else self._names[self._scored], ax)

    # For one row.

    def working(self, made: Predictions) -> Working:
        met = self._met(made.cells)
        classes = np.flatnonzero(self.fit.trained_classes).tolist()
        points = self.fit.card.points(made.cells)
        probabilities = made.own_probabilities()
        bases = self._order[: len(self._rules) - self.fit.card.size(0)]
        lines = [self._step(place) for place in range(len(self._rules))]

        def of_row(row: int, label: int) -> tuple[tuple[str, ...], str]:
            places = [*bases, *(number - 1 for number in met.of_row(row))]
            terms: dict[int, list[int]] = {c: [] for c in classes}
            for rule, _ in map(self._rules.__getitem__, places):
                terms.get(rule.label, []).append(rule.vote)
            sums = [f"{self._names[c]} has {_sum_text(own)} points" for c, own in terms.items() if own]
            odds = {c: f"2^({total}/{DOUBLING})" for c, total in enumerate(points[row].tolist())}
            share = f"{odds[label]} / ({' + '.join(odds[c] for c in classes)}) = {probabilities[row, label]:.3f}"
            return tuple(lines[place] for place in places), "; ".join([*sums, share])

        return Working([met.places], of_row)

    def _step(self, place: int) -> str:
        rule, tests = self._rules[place]
        what = f"rule {place + 1}: {conjunction(tests, self.fit.schema, MOST_LEVELS)}" if tests else "base"
        return f"{what} -> {rule.vote:+d} for {self._names[rule.label]}"

    def limits(self, player: int, cells: Cells, rows: Positions, target: int, signs: Doubles) -> list[str]:
        """Those of the rule that moves each row furthest, in the way of its sign."""
        card = self.fit.card
        cells = cells.take(rows, axis=1)
        others = softmax(card.log_odds(cells)) + 1e-300
        others[:, target] = 0
        towards = -others / others.sum(axis=1, keepdims=True)
        towards[:, target] = 1
        furthest = np.zeros(len(signs))
        chosen = np.full((len(signs), 2), -1)  # A rule, and the bits of its conditions that account for the row.
        for credit in card.credits(cells):
            if player in credit.players:
                moves = credit.points[credit.players.index(player)] * towards[:, credit.label] * signs
                is_further = moves > furthest
                own = np.flatnonzero(credit.player_of == player)
                bits = 2 ** np.arange(len(own[:60])) @ ~credit.met[own[:60]]
                furthest[is_further] = moves[is_further]
                chosen[is_further, 0] = credit.rule
                chosen[is_further, 1] = bits[is_further]
        text = cache(lambda rule, failed: self._limit_text(player, rule, failed))
        return [text(rule, failed) for rule, failed in chosen.tolist()]

    def _limit_text(self, player: int, rule: int, failed: int) -> str:
        """`failed` has a bit for each of the rule's conditions on the player. If there are none, the rule holds."""
        schema = self.fit.schema
        if rule < 0:
            return ""
        tests = [test for test in self._rules[rule][1] if schema.player_of[test.predictor] == player]
        limits = []
        for place, test in enumerate(tests):
            name = schema.predictors[test.predictor].name
            limit = self._limit(test, holds=not failed) if not failed or failed >> place & 1 else ""
            if limit:
                limits.append(limit if name == schema.players[player] else f"{name} {limit}")
        return " and ".join(limits)

    def _limit(self, test: Test, *, holds: bool) -> str:
        """It is empty where the row's own value says it all."""
        predictor = self.fit.schema.predictors[test.predictor]
        if test.relation == Relation.MISSING:
            return "" if holds else "not missing"
        if test.values:
            levels = ", ".join(level_texts(test, self.fit.schema))
            if test.relation == Relation.EQUALS:
                return "" if holds or len(predictor.level_codes) == 2 else f"not {levels}"
            return f"one of {levels}" if holds else f"none of {levels}"
        lower, upper = ("no later than", "after") if predictor.kind in ("date", "time") else ("at most", "above")
        is_lower = (test.relation == Relation.AT_MOST) == holds
        return f"{lower if is_lower else upper} {cut_text(predictor, test.cut)}"


def _sum_text(terms: list[int]) -> str:
    first, *rest = terms
    if not rest:
        return str(first)
    return " ".join([str(first), *(f"{'-' if term < 0 else '+'} {abs(term)}" for term in rest), f"= {sum(terms)}"])


def _aligned(rows: list[list[str]]) -> str:
    """Each cell is at the right of its column, but for the last, which wraps."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for *cells, last in rows:
        start = "".join(f"{cell:>{width}}  " for cell, width in zip(cells, widths, strict=False))
        wrapped = textwrap.wrap(last, max(_PAGE_WIDTH - len(start), 40), break_long_words=False, break_on_hyphens=False)
        lines.append((start + f"\n{' ' * len(start)}".join(wrapped)).rstrip())
    return "\n".join(lines)
