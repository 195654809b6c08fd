"""What every kind of model must say of itself. All of it comes before any calibration or decision."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from pyc50._engine.core.ruleset import Ruleset
from pyc50._engine.core.structures import Cells, Doubles, FlatRules, FlatTree, Ints, Records, Sample
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.core.tree import Tree
from pyc50._engine.predict.batch import BatchClassifier
from pyc50._frame.schema import Schema

Flat = TypeVar("Flat", FlatTree, FlatRules)
Compiled = TypeVar("Compiled", Tree, Ruleset)


@dataclass(frozen=True, eq=False)
class Question:
    """Whose contributions are wanted. An *output* is a sum of some classes' probabilities."""

    cells: Cells
    probabilities: Doubles  # Of those rows.
    outputs: Doubles  # A row for each class, and a column for each output.
    priors: Doubles  # Each class's share of the training rows, as they were weighted.
    n_jobs: int | None


@dataclass(frozen=True, eq=False)
class Scorer(ABC, Generic[Flat, Compiled]):
    fitted: tuple[Flat, ...]  # The classifier of each trial.
    schema: Schema
    costs: Doubles | None
    is_from_text: bool  # Whether it was read from R's text, whose cuts were rounded once already.

    @abstractmethod
    def check(self, classifier: Flat) -> None:
        """Refuse one from a file that is not sound. Compiled code trusts every index."""

    @abstractmethod
    def compile(self, classifier: Flat) -> Compiled:
        """As `predict` uses it."""

    @abstractmethod
    def as_shown(self, trial: int) -> Flat:
        """As it was fitted, but with the cuts that `predict` uses."""

    @abstractmethod
    def entries(self, trial: int) -> Records:
        """Its nodes or its rules."""

    @abstractmethod
    def class_sizes(self, confusion: Any, class_weights: Doubles | None) -> Doubles:
        """In training, for a model that has no tally."""

    @abstractmethod
    def labels(self, cells: Cells, trials: int, pool: ThreadPool) -> Ints:
        """Each row's class, by the first so many trials."""

    @abstractmethod
    def probabilities(self, cells: Cells, trials: int, pool: ThreadPool) -> Doubles:
        """For each row and class, by the first so many trials."""

    @abstractmethod
    def stages(self, cells: Cells, trials: int, pool: ThreadPool) -> Iterator[tuple[Ints, Doubles]]:
        """The labels and the probabilities of the first trial, of the first two, and so on."""

    @abstractmethod
    def contributions(self, question: Question) -> tuple[Doubles, Doubles]:
        """For each row, player and output; and the base, for each row and output."""

    def size(self, trial: int) -> int:
        """The leaves that hold any rows, or the rules."""
        return self.fitted[trial].size

    @cached_property
    def compiled(self) -> list[Compiled]:
        return [self.compile(classifier) for classifier in self.fitted]

    @cached_property
    def rounded(self) -> list[Flat]:
        """The compiled classifiers, as plain arrays."""
        return [classifier.flat() for classifier in self.compiled]  # type: ignore[misc]

    @property
    def n_classes(self) -> int:
        return len(self.schema.classes)

    def batch(self, cells: Cells, pool: ThreadPool | None = None, *, scores: bool = False) -> BatchClassifier:
        return BatchClassifier(cells, self.n_classes, self.costs, pool or ThreadPool(1), fitting=False, scores=scores)

    def class_counts(self, rows: Sample, weights: Doubles | None, classifier: Compiled) -> Doubles:
        """Of the rows that end at each node, or that each rule covers. One that is divided counts by its parts.

        A kind in which a rule hides the later ones must count otherwise.
        """
        return self.batch(rows.cells).class_counts(classifier, rows.labels, weights)


def starts_of(sizes: Any) -> Any:
    """Where each of some runs begins, if they follow each other."""
    return np.cumsum(sizes, dtype=np.int64) - sizes
