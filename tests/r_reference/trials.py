"""Seeded random tables crossed with random options, and how pyc50's fit of one is compared with R's."""

import difflib
import re
import warnings
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pyc50 import C5_0, C5_0Control, C5imp, data, predict, r
from tests.r_reference import session

# The banner, the id line and the timing line name a release or a time.
VOLATILE = re.compile(r"^(\S+ \[.*\n-+|id=.*|Time: .*|\| .*)\n", re.MULTILINE)


@dataclass
class Problem:
    x: pd.DataFrame
    y: pd.Series
    new: pd.DataFrame
    control: dict = field(default_factory=dict)
    trials: int = 1
    rules: bool = False
    weights: np.ndarray | None = None
    costs: pd.DataFrame | None = None

    def fit(self, **more):
        """R's result even where it is wrong, since that is what is compared."""
        r.set_seed(1, "Rejection")
        options = {"trials": self.trials, "rules": self.rules, "weights": self.weights, "costs": self.costs}
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return C5_0(self.x, self.y, control=C5_0Control(**self.control, bug_compatible=True), **options, **more)

    def answer(self):
        """What R's C50 makes of it."""
        code = "if (!is.null(costs)) costs <- `rownames<-`(as.matrix(costs), levels(y)); answer()"
        return session.run(code, **vars(self))


def _column(random, size):
    """A predictor, and a signal for the class to depend on."""
    kind = random.choice(["normal", "ties", "scaled", "factor", "factor", "ordered", "text"])
    if kind in ("normal", "ties", "scaled"):
        signal = random.normal(size=size)
        values = {"normal": signal, "ties": np.round(signal * random.choice([1, 3, 10]))}
        column = pd.Series(values.get(kind, signal * 10.0 ** random.randint(-6, 7)))
    else:
        count = random.choice([2, 3, 4, 7, 15, 40])
        shares = random.dirichlet(np.full(count, random.choice([0.3, 3])))  # Some levels are rare or unused.
        codes = random.choice(count, size, p=shares)
        levels = [f"v{i}{'w' * (i % 3 * 4)}" for i in range(count)]
        if random.rand() < 0.1:
            levels[random.randint(count)] = "N/A"
        signal = random.normal(size=count)[codes]
        column = pd.Series(pd.Categorical.from_codes(codes, levels, ordered=kind == "ordered"))
        if kind == "text" and len(set(codes[: size // 4])) > 1:
            return column.astype(object).mask((random.rand(size) < 0.1) & (np.arange(size) >= size // 4)), signal
    return column.mask(random.rand(size) < random.choice([0, 0, 0.05, 0.3, 0.7])), signal


def random_problem(seed, sizes=(8, 20, 50, 120, 300, 800, 2500)):
    random = np.random.RandomState(seed)  # Unlike NumPy's newer generators, its streams never change.
    size, classes = random.choice(sizes), random.choice([2, 2, 2, 3, 5, 22])
    columns, signals = zip(*(_column(random, size + 20) for _ in range(random.randint(1, 9))), strict=True)
    scores = np.column_stack(signals) @ random.normal(size=(len(signals), classes))
    codes = (scores + random.choice([0.1, 1, 3]) * random.gumbel(size=scores.shape)).argmax(axis=1)
    codes[2:][random.rand(size + 18) < random.choice([0, 0, 0, 0.05])] = -1
    table = pd.DataFrame({f"x{i}{'_long_name' * (i % 4)}": column for i, column in enumerate(columns)})
    labels = [f"c{i}" for i in range(classes)]

    def sometimes(chance):
        return bool(random.rand() < chance)

    rules = sometimes(0.4)
    control = {
        "subset": sometimes(0.75),
        "bands": int(random.choice([2, 4, 50])) if rules and sometimes(0.3) else 0,
        "winnow": sometimes(0.2),
        "noGlobalPruning": sometimes(0.25),
        "CF": float(random.choice([0.25, 0.25, 0.01, 0.1, 0.6, 0.95])),
        "minCases": int(random.choice([2, 2, 1, 5, 15])),
        "fuzzyThreshold": sometimes(0.25),
        "sample": float(random.choice([0.4, 0.7])) if size >= 50 and sometimes(0.15) else 0,
        "seed": int(random.randint(4096)),
        "earlyStopping": sometimes(0.8),
    }
    x, new = table.iloc[:size], table.iloc[size:]
    known = new.apply(lambda column: column.where(column.isin(x[column.name])) if column.dtype == object else column)
    costs = random.choice([1, 1, 2, 3.5, 10], (classes, classes)) * (1 - np.eye(classes))
    return Problem(
        x,
        pd.Series(pd.Categorical.from_codes(codes[:size], labels)),
        known,
        control,
        trials=int(random.choice([1, 1, 1, 2, 3, 6, 12])),
        rules=rules,
        weights=np.round(random.gamma(2, size=size) + 0.01, 3) if sometimes(0.25) else None,
        costs=pd.DataFrame(costs, labels, labels) if sometimes(0.25) else None,
    )


def larger_problem(seed):
    """Enough rows for the engine's shortcuts, crossed with what selects them: few values, and none missing."""
    problem = random_problem(seed, (1000, 2000))
    if seed % 2:
        problem.x = problem.x.apply(lambda c: (4 * c / c.std()).round() if c.dtype.kind == "f" else c)
    if seed % 4 < 2:
        problem.x = problem.x.ffill().bfill()
    return problem


def _tied_numbers(random, size, labels, noise):
    """A table of small integers with 20 rows to spare, and the classes of the others."""
    rows, classes = size + 20, len(labels)
    table = pd.DataFrame({f"x{i}": random.randint(random.randint(4, 21), size=rows) for i in range(6)}, dtype=float)
    signal = (table / table.std()).to_numpy() @ random.normal(size=(6, classes))
    scores = signal + noise * random.gumbel(size=(rows, classes))
    ranks = scores.argsort(axis=0).argsort(axis=0)  # So that each class is common.
    return table, pd.Series(pd.Categorical.from_codes(ranks.argmax(axis=1)[:size], labels))


def ordered_problem(seed):
    """One that may depend on R's order of cases: soft thresholds among ties, weights far apart, or negative ones."""
    random, kind = np.random.RandomState(seed), seed % 3
    size = random.choice([(400, 1000), (80, 160), (60, 120)][kind])
    labels = list("abcd")
    table, y = _tied_numbers(random, size, labels, noise=3)
    table = table.mask(random.rand(*table.shape) < random.choice([0.07, 0.07, 0.2] if kind == 0 else [0, 0.07]))
    problem = Problem(table.iloc[:size], y, table.iloc[size:], {"seed": 0}, rules=bool(random.rand() < 0.2))
    if kind == 0:
        problem.trials, problem.control["fuzzyThreshold"] = 3 if size < 1000 else 1, True
    elif kind == 1:
        problem.weights = np.where(random.rand(size) < random.choice([0.1, 0.5]), 10.0 ** random.choice([8, 9, 12]), 1)
        problem.control["winnow"] = bool(random.rand() < 0.3)
    else:
        problem.weights, problem.trials = np.where(random.rand(size) < 0.2, 100.0, 1), 12
        problem.costs = pd.DataFrame(random.choice([1, 2, 5, 10], (4, 4)) * (1 - np.eye(4)), labels, labels)
        problem.control |= {"CF": 0.9, "minCases": 5, "earlyStopping": False}
    return problem


def ordered_rules_problem(seed):
    """Rules from weights so far apart that the order of a sum can decide the last bit of a rule's cover."""
    random, size, labels = np.random.RandomState(seed), 400, list("abc")[: 2 + seed % 2]
    table, y = _tied_numbers(random, size, labels, noise=4)
    weights = np.where(random.rand(size) < 0.4, 10.0 ** random.choice([15, 16]), 1) * random.choice([1, 2, 3, 5], size)
    problem = Problem(table.iloc[:size], y, table.iloc[size:], {"seed": 0}, rules=True, weights=weights)
    if seed % 10 > 2:
        costs = random.choice([1, 2, 3], (len(labels), len(labels))) * (1 - np.eye(len(labels)))
        problem.costs = pd.DataFrame(costs, labels, labels)
    return problem


def _vanishing_weights():
    """Every other level has only cases whose relative weight is too small for single precision."""
    random = np.random.RandomState(2)
    codes = random.randint(12, size=60)
    x = pd.DataFrame({"f": pd.Categorical.from_codes(codes, [f"l{i}" for i in range(12)], ordered=True)})
    y = pd.Series(pd.Categorical(np.where(random.rand(60) < 0.25 + 0.04 * codes, "a", "b")))
    return Problem(x, y, x.iloc[:20], weights=np.where(codes % 2, 1e-30, 1e20))


def recorded_problems():
    """The problems whose R results are kept in fits.json.gz."""
    problems = {f"random {seed}": random_problem(seed, (8, 20, 50, 120, 300)) for seed in range(150)}
    problems |= {f"larger {seed}": larger_problem(seed) for seed in range(200, 232)}
    problems |= {f"ordered {seed}": ordered_problem(seed) for seed in (53, 78, 81, 145, 168)}  # Each needs R's order.
    seeds = (201, 502, 3221, 4602, 6625, 7196, 12334, 13425, 15446)  # And each of these, its order of sums in rules.
    problems |= {f"ordered rules {seed}": ordered_rules_problem(seed) for seed in seeds}
    problems["vanishing weights"] = _vanishing_weights()
    options = {
        "tree": {},
        "rules": {"rules": True, "control": {"bands": 4}},
        "boost": {"trials": 10},
        "boost rules": {"trials": 4, "rules": True},
        "winnow fuzzy": {"control": {"winnow": True, "fuzzyThreshold": True}},
        "ungrouped": {"control": {"subset": False, "CF": 0.3, "minCases": 3, "noGlobalPruning": True}},
        "sample": {"trials": 3, "control": {"sample": 0.3, "seed": 7, "label": "the class"}},
    }
    for name, outcome in (("iris", "Species"), ("credit_data", "Status"), ("mlc_churn", "churn")):
        table = data(name)
        x, y = table.drop(columns=outcome), table[outcome]
        for label, given in options.items():
            problems[f"{name} {label}"] = Problem(x, y, x.iloc[:: len(x) // 75], **given)
    return problems


def stable(text):
    return VOLATILE.sub("", text).strip("\n")


def differences(problem, theirs):
    """What differs from R's result, by aspect."""
    model = problem.fit()
    found = {}
    texts = {"model": model.tree + model.rules, "output": model.output, "names": model.names, "cost": model.cost}
    # R has no size for abandoned boosting, and does not count a rule whose lift is not a number.
    if (problem.trials == 1 or model.trials["Actual"] > 1) and not re.search(r"lift -?(inf|nan)", model.output):
        texts["print"] = str(model).split("\n\n", 1)[1]
    for aspect, ours in texts.items():
        lines = (stable(theirs[aspect]).splitlines(), stable(ours).splitlines())
        if diff := list(difflib.unified_diff(*lines, "R", "pyc50", n=1, lineterm="")):
            found[aspect] = "\n".join(diff[:14])
    if predict(model, problem.new).tolist() != theirs["classes"]:
        found["classes"] = ""
    if theirs["prob"]:
        gap = abs(predict(model, problem.new, type="prob").to_numpy() - theirs["prob"]).max()
        if not gap < 1e-13:
            found["prob"] = f"largest difference {gap:.3g}"
    for metric in ("usage", "splits"):
        expected = [(name, value) for name, value in theirs[metric] if name in problem.x and value is not None]
        ours = C5imp(model, metric)["Overall"]
        if expected and not (
            ours.index.tolist() == [name for name, _ in expected]
            and np.allclose(ours, [value for _, value in expected], rtol=0, atol=1e-9)
        ):
            found[metric] = f"{expected} != {ours.to_dict()}"
    return found
