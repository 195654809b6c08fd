"""Tables and models that several test modules use."""

import io
import warnings
from functools import cache

import numpy as np
import pandas as pd

from pyc50 import C4_5, C5_0, ID3, C5_0Control, RCompatWarning, data, prune, r, read_data, scorecard


def tennis():
    """Quinlan's 14 Saturday mornings, from "Induction of Decision Trees" (1986)."""
    days = """sunny hot high weak no; sunny hot high strong no; overcast hot high weak yes; rain mild high weak yes;
        rain cool normal weak yes; rain cool normal strong no; overcast cool normal strong yes; sunny mild high weak no;
        sunny cool normal weak yes; rain mild normal weak yes; sunny mild normal strong yes;
        overcast mild high strong yes; overcast hot normal weak yes; rain mild high strong no"""
    return pd.DataFrame(
        [day.split() for day in days.split(";")], columns=["outlook", "temperature", "humidity", "wind", "play"]
    )


def noisy(rows, columns=5, seed=0):
    random = np.random.RandomState(seed)
    x = pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("x")
    return x, pd.Series(np.where(x.sum(axis=1) + random.normal(size=rows) > 0, "a", "b"))


def gappy_credit():
    """Some of credit_data, with a fifth of every predictor blanked."""
    table = data("credit_data").iloc[:400]
    gaps = np.random.RandomState(0).rand(*table.shape) < 0.2
    gaps[:, 0] = False
    return table.mask(gaps)


def dated():
    when = pd.Series(pd.date_range("2024-01-01", periods=40))
    return pd.DataFrame({"when": when.mask(when.index == 3), "y": np.where(when <= "2024-01-15", "early", "late")})


def close_together():
    """Days and moments that single precision would merge."""
    days, seconds = np.arange(40) % 8, np.arange(40) // 8
    when = pd.Timestamp("2024-03-05 14:20:00") + pd.to_timedelta(seconds, "s")
    y = np.where((days > 2) & (seconds > 1), "in", "out")
    return pd.DataFrame({"day": 20240101 + days, "when": when, "fine": 1 + seconds * 1e-9, "y": y})


def untidy():
    """Text that is read as amounts, dates and words."""
    rows, days = np.arange(40), pd.date_range("2024-01-01", periods=40)[np.arange(40) * 7 % 40]
    colour = np.array(["red", "RED", " blue", "blue"])[rows % 4]
    y = np.where((rows > 9) & (days > "2024-01-09") & ((rows % 4 > 1) | (rows > 29)), "in", "out")
    return pd.DataFrame({"rate": [f"{i},5%" for i in rows], "day": days.strftime("%d/%m/%Y"), "colour": colour, "y": y})


def as_people_write():
    """Text that is read as limits, times, durations, dates with short years, codes, and words whose case matters."""
    rows = np.arange(80)
    table = pd.DataFrame(
        {
            "assay": ["<0.3" if i % 7 == 0 else f"{i * 37 % 80 * 25:,}.5" for i in rows],
            "at": [f"{i * 5 % 12 + 1}:{i * 7 % 60:02} {'AP'[i % 2]}M" for i in rows],
            "wait": [f"{i * 11 % 40}:30:00" for i in rows],
            "born": [f"{i % 28 + 1}/{i % 12 + 1}/{40 + i * 3 % 50}" for i in rows],
            "code": [f"{i % 3:03}" for i in rows],
            "genes": np.array(["AABB", "aabb", "AaBb", "N/A"])[rows // 2 % 4],
        }
    )
    is_in = np.where(rows % 2, rows * 11 % 40 > 15, (rows % 7 == 0) | (rows // 2 % 4 == 1))
    table["y"] = np.where(is_in | (rows * 3 % 50 > 44), "in", "out")
    read = read_data(io.StringIO(table.to_csv(index=False)), latest_year=2010, na_values="N/A")
    return C5_0("y ~ .", read, trials=3), table


def _departing(formula, table, **options):
    with warnings.catch_warnings(action="ignore", category=RCompatWarning):
        return C5_0(formula, table, **options), table


def _credit(**options):
    table = data("credit_data").iloc[:500]
    return C5_0("Status ~ .", table, **options), gappy_credit()


_COSTS = r.matrix([0, 3, 1, 0], 2, dimnames=[["bad", "good"]] * 2)
_IRIS_COSTS = r.matrix([0, 4, 1, 2, 0, 9, 1, 1, 0], 3, dimnames=[["setosa", "versicolor", "virginica"]] * 2)
_MONOTONE = {"Income": "good"}
_TRANSFORMS = (
    "factor(Time) ~ log(Income) + I(Amount / Price) + scale(Age) + poly(Expenses, 2) + "
    "factor(Seniority %/% 10) + I(Job == 'fixed' & Debt < 1)"
)
_FACTORS = (
    "Status ~ cut(Seniority, 4, c('a', 'b', 'c', 'd')) + relevel(Home, 'rent') + interaction(Job, Records) + "
    "paste(Marital, Time) + center(Price) + standardize(Amount)"
)


def _boosted_with_costs():
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return C5_0("Species ~ .", data("iris"), trials=3, costs=_IRIS_COSTS), data("iris").mask(np.eye(150, 5) > 0)


def _trained():
    table = data("credit_data").iloc[:400]
    options = {"preProcess": ["center", "scale"], "na_action": "na.pass", "trControl": r.trainControl("none")}
    return r.train("Status ~ . + Job:Age", table, "C5.0Tree", **options).model, gappy_credit()


_BUILDERS = {
    "tree": _credit,
    "rules": lambda: _credit(rules=True, control=C5_0Control(bands=3)),
    "boosted": lambda: _credit(trials=4, control=C5_0Control(sample=0.8, seed=5)),
    "boosted_rules": lambda: _credit(trials=3, rules=True),
    "soft": lambda: _credit(control=C5_0Control(fuzzyThreshold=True, winnow=True)),
    "ungrouped": lambda: _credit(weights=np.arange(500) % 3 + 1, control=C5_0Control(subset=False)),
    "costs": lambda: _credit(costs=_COSTS),
    "boosted_costs": _boosted_with_costs,
    "transforms": lambda: (C5_0(_TRANSFORMS, data("credit_data").iloc[:300]), data("credit_data").iloc[:300]),
    "factors": lambda: (C5_0(_FACTORS, data("credit_data").iloc[:300]), data("credit_data").iloc[:300]),
    "trained": _trained,
    "dates": lambda: (C5_0("y ~ when", dated()), dated()),
    "origins": lambda: _departing("y ~ day + fine", close_together()),
    "moments": lambda: _departing("y ~ day + when", close_together(), control={"fuzzyThreshold": True}),
    "readings": lambda: _departing("y ~ .", untidy()),
    "decoders": as_people_write,
    "cheap_costs": lambda: _departing("Status ~ .", gappy_credit(), costs=_COSTS / 4),
    "calibrated": lambda: _credit(trials=3, class_weight="balanced", calibrate=True, costs=_COSTS),
    "decided": lambda: (_credit(rules=True)[0].with_decision(threshold={"bad": 0.3}), gappy_credit()),
    "leaf": lambda: _credit(control=C5_0Control(minCases=400)),
    "no_rules": lambda: _credit(rules=True, control=C5_0Control(minCases=400)),
    "scorecard": lambda: (scorecard("Status ~ .", data("credit_data").iloc[:900], monotone=_MONOTONE), gappy_credit()),
    "scorecard_of_classes": lambda: (scorecard("Job ~ .", gappy_credit(), size=8), gappy_credit()),
    "id3": lambda: (ID3("play ~ .", tennis()), tennis()),
    "c45": lambda: (C4_5("Status ~ .", data("credit_data").iloc[:500]), gappy_credit()),
    "pruned": lambda: (prune(_credit()[0], "reduced-error", data("credit_data").iloc[500:900]), gappy_credit()),
}
KINDS = list(_BUILDERS)


@cache
def model_of(kind):
    """A model of each kind, and rows to try it on."""
    return _BUILDERS[kind]()
