"""Seeded random calls of caret's `train`, and how pyc50's result is compared with R's."""

import json
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pyc50 import data, predict, r
from tests.r_reference import session

_TABLES = {"iris": "Species", "credit_data": "Status", "mlc_churn": "churn"}
_ANSWER = """list(next_runif = runif(1), printed = capture.output(print(m)), results = as.list(m$results),
    classes = as.character(predict(m, new)), prob = if (m$method != 'C5.0Cost') unname(predict(m, new, type = 'prob')),
    resample = m$resample$Resample,
    confusion = if (!is.null(m$resample)) capture.output(print(confusionMatrix(m))))"""


@dataclass
class Training:
    seed: int
    d: pd.DataFrame
    new: pd.DataFrame
    outcome: str
    formula: str | None
    weights: np.ndarray | None
    grid: dict | None
    resampling: dict
    control: dict | None
    options: dict

    def fit(self):
        r.set_seed(self.seed, "Rejection")
        table = (self.formula, self.d) if self.formula else (self.d.drop(columns=self.outcome), self.d[self.outcome])
        given = {"weights": self.weights, "tuneGrid": self.grid and r.expand_grid(self.grid), "control": self.control}
        return r.train(
            *table, trControl=r.trainControl(**self.resampling), bug_compatible=True, **given, **self.options
        )

    def answer(self):
        """What R makes of the same call."""
        arguments = [
            f"{self.formula}, data = d" if self.formula else f"d[names(d) != '{self.outcome}'], d${self.outcome}",
            _arguments(self.options),
            f"trControl = trainControl({_arguments(self.resampling)})",
            self.grid and f"tuneGrid = expand.grid({_arguments(self.grid)})",
            self.control and f"control = C5.0Control({_arguments(self.control)})",
            self.weights is not None and "weights = w",
        ]
        code = f"library(caret); set.seed({self.seed}); m <- train({', '.join(filter(None, arguments))}); {_ANSWER}"
        return session.run(code, d=self.d, new=self.new, w=self.weights)


def _arguments(given):
    def text(name, value):
        spelled = json.dumps(value).replace("true", "TRUE").replace("false", "FALSE")
        return value if name == "summaryFunction" else spelled.replace("[", "c(").replace("]", ")")

    return ", ".join(f"{name.replace('_', '.')} = {text(name, value)}" for name, value in given.items())


def random_training(seed):
    random = np.random.RandomState(seed)

    def pick(*choices):
        return choices[random.randint(len(choices))]

    name = pick(*_TABLES)
    outcome, method = _TABLES[name], pick("C5.0", "C5.0", "C5.0", "C5.0Tree", "C5.0Rules", "C5.0Cost")
    method = "C5.0" if name == "iris" and method == "C5.0Cost" else method
    resampling = {"method": pick("boot", "cv", "cv", "repeatedcv", "LGOCV", "LOOCV", "none"), "number": pick(2, 3, 6)}
    table = data(name).sample(frac=1, random_state=random)
    predictors = [str(column) for column in random.permutation(table.columns.drop(outcome))[: pick(4, 8, 13)]]
    table = table[[outcome, *predictors]]
    d, new = table.iloc[: 50 if resampling["method"] == "LOOCV" else pick(80, 130)], table.iloc[130:].dropna().iloc[:20]

    options = {"method": method}
    first, second, third = predictors[:3]
    formula = pick(None, None, ".", ".", f". - {first}", f"{first} * {second} + {third}", f"{first}:{second} + .")
    if formula:
        options["na_action"] = pick("na.omit", "na.pass")
    if steps := pick(*[None] * 4, ["center", "scale"], ["nzv", "range"], ["medianImpute", "zv", "scale"]):
        options["preProcess"] = steps
    if resampling["method"] == "repeatedcv":
        resampling["repeats"] = 2
    if method != "C5.0Cost" and pick(True, False):
        summaries = ["defaultSummary", "mnLogLoss", *["twoClassSummary"] * (name != "iris")]
        resampling |= {"classProbs": True, "summaryFunction": pick(*summaries)}
    options["metric"] = pick("Accuracy", "Kappa")
    resampling["selectionFunction"] = pick("best", "tolerance", "best" if resampling["method"] == "LOOCV" else "oneSE")
    if sampling := pick(None, None, None, "up", "down"):
        resampling["sampling"] = sampling

    grid = None
    if method in ("C5.0", "C5.0Cost"):
        grid = {
            "winnow": pick([False], [True, False]),
            "trials": pick([1], [1, 3, 7], [12, 2]),
            "model": pick(["tree"], ["rules", "tree"], ["tree", "rules"]),
        } | ({"cost": pick([3], [1, 2.5])} if method == "C5.0Cost" else {})
        if resampling["method"] == "none":
            grid = {parameter: values[-1:] for parameter, values in grid.items()}
        elif pick(True, False, False):
            grid, options["tuneLength"], resampling["search"] = None, 2, pick("grid", "random")
    weights = np.round(random.gamma(2, size=len(d)) + 0.1, 2) if not (formula or sampling) and pick(0, 1) else None
    control = pick(None, None, {"minCases": 4, "CF": 0.4}, {"earlyStopping": False, "noGlobalPruning": True})
    formula = formula and f"{outcome} ~ {formula}"
    return Training(seed, d, new, outcome, formula, weights, grid, resampling, control, options)


def recorded_trainings():
    """The calls whose R results are kept in trainings.json.gz."""
    return {f"train {seed}": random_training(seed) for seed in range(41) if seed != 20}  # R fails on that one.


def differences(training, theirs):
    """What differs from R's result, by aspect."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        fitted = training.fit()
    ours = {
        "next_runif": r.runif(1)[0],
        "printed": str(fitted).split("\n"),
        "classes": predict(fitted, training.new).tolist(),
        "resample": None if fitted.resample is None else fitted.resample["Resample"].tolist(),
        "confusion": None if fitted.resample is None else str(r.confusionMatrix(fitted)).split("\n"),
    }
    found = {aspect: f"{theirs[aspect]} != {value}" for aspect, value in ours.items() if value != theirs[aspect]}
    figures = [(name, fitted.results[name], theirs["results"][name]) for name in fitted.results.select_dtypes("number")]
    if theirs["prob"]:
        figures.append(("prob", predict(fitted, training.new, type="prob"), theirs["prob"]))
    for name, values, expected in figures:
        if not np.allclose(values, np.array(expected, float), rtol=0, atol=1e-12, equal_nan=True):
            found[name] = f"{expected} != {values.to_numpy().tolist()}"
    return found
