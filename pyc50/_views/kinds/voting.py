"""What the views of C5.0's trees and rules share: R's text, and the explanation of a vote."""

from __future__ import annotations

from abc import ABC, abstractmethod
from itertools import chain
from typing import NamedTuple

import numpy as np

from pyc50._columns.labels import text_of
from pyc50._engine.core.structures import Cells
from pyc50._fitted.fit import Fit
from pyc50._fitted.predict import Predictions
from pyc50._support.types import Positions
from pyc50._text.overview import overview_text, sizes
from pyc50._text.report import report_text
from pyc50._views.arithmetic import share_of
from pyc50._views.kinds.view import View, Working


class Account(NamedTuple):
    steps: tuple[str, ...]
    arithmetic: str
    label: int
    confidence: float


class Explainer(ABC):
    """One trial's answers for a table of cases. If it `votes` with others, its steps say which trial it is."""

    def __init__(self, fit: Fit, trial: int, cells: Cells, *, votes: bool = False) -> None:
        self.trial = trial
        self.votes = votes
        self.fit = fit
        self.cells = cells
        self.classes = [text_of(label) for label in fit.schema.classes]
        self.batch = fit.scorer.batch(cells, scores=True)
        self.batch.classify(fit.scorer.compiled[trial])

    def account(self, row: int) -> Account:
        steps = self.steps(row)
        label = int(self.batch.labels[row])
        arithmetic = self.arithmetic(row, normalised=not self.votes)
        if self.votes:
            steps = [f"trial {self.trial}: {step}" for step in steps]
            steps.append(f"trial {self.trial} votes for {self.classes[label]}: {arithmetic}")
        return Account(tuple(steps), arithmetic, label, float(self.batch.confidence[row]))

    @abstractmethod
    def keys(self) -> Positions:
        """Rows with the same key have the same account."""

    @abstractmethod
    def steps(self, row: int) -> list[str]: ...

    @abstractmethod
    def arithmetic(self, row: int, *, normalised: bool) -> str:
        """The confidence in the chosen class; if `normalised`, its probability."""


class VotingView(View):
    noun: str
    explainer: type[Explainer]
    notebook_figures = ("cover", "errors", "confidence")
    scorer_name = "C5.0"

    @property
    def title(self) -> str:
        title = f"{self.fit.learner} {self.noun}"
        return f"boosted {title}" if self.fit.trials.kept > 1 else title

    def overview(self) -> str:
        return overview_text(self.fit)

    def report(self) -> str:
        return report_text(self.fit)

    def sizes(self) -> list[int]:
        return sizes(self.fit)

    def caption(self, trial: int) -> str:
        last = self.fit.trials.kept - 1
        return f"Trial {trial} (of 0 to {last})" if last else ""

    def working(self, made: Predictions) -> Working:
        votes = made.trials > 1
        explainers = [self.explainer(self.fit, trial, made.cells, votes=votes) for trial in range(made.trials)]

        if len(made.index) > 1:
            keys = [explainer.keys() for explainer in explainers]
        else:  # One row shares its accounts with no other.
            keys = [np.zeros(len(made.index), np.intp)] * made.trials
        keys_by_row = np.array(keys).T
        written: list[dict[int, Account]] = [{} for _ in explainers]

        def of_row(row: int, label: int) -> tuple[tuple[str, ...], str]:
            accounts = [
                known.get(key) or known.setdefault(key, explainer.account(row))
                for explainer, known, key in zip(explainers, written, keys_by_row[row].tolist(), strict=True)
            ]
            if not votes:
                return accounts[0].steps, accounts[0].arithmetic
            mine = [account.confidence for account in accounts if account.label == label]
            steps = tuple(chain.from_iterable([account.steps for account in accounts]))
            return steps, share_of(mine or [0.0], [account.confidence for account in accounts])

        return Working(keys, of_row)
