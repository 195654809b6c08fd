"""Lines of R, each beside its port. R's values are kept in lines.json.gz."""

import io

import numpy as np
import pandas as pd

from pyc50 import C5_0, C5_0Control, as_party, data, predict, r

iris, credit = data("iris"), data("credit_data")
WORDS = [
    "b",
    "A",
    "a",
    "B",
    "é",
    "e",
    "f",
    "Z",
    "_x",
    "< 0",
    "> 2",
    "1 - 2",
    "10",
    "9",
    "a b",
    "ab",
    "a-b",
    "a.b",
    "É",
    "(1,2]",
]
WORDS += [
    "[0,1]",
    "",
    " a",
    "a_b",
    "a1",
    "+",
    "-",
    "ü",
    "u",
    "v",
    "$5",
    "#1",
    "ß",
    "st",
    "sr",
    "No",
    "no",
    "NO",
    "~",
    "a/b",
]
CSV = 'a b,a b,1x,,if,_u,a.b,é%\n1,2.5,T,x,NA,None,1e3,\n,NA,false,,"p,q",None,-2,\n3,,NA,NA, r,z,007,\n'
NOISE = (np.arange(150) * 7 % 11 < 2).astype(int)
_GUESS = "guess <- iris$Species[(0:149 + 50 * ((0:149 * 7) %% 11 < 2)) %% 150 + 1]; "
_SUMMARY = "m <- caret::confusionMatrix({}); list(m$overall, m$byClass)"


def _confusion(*arguments, **options):
    made = r.confusionMatrix(*arguments, **options)
    return [made.overall, made.byClass]


def _guess():
    return iris["Species"].array[(np.arange(150) + 50 * NOISE) % 150]


def _read():
    table = r.read_csv(io.StringIO(CSV))
    kinds = [{"i": "integer", "f": "numeric", "b": "logical"}.get(dtype.kind, "character") for dtype in table.dtypes]
    return [list(table), kinds, [column for _, column in table.items()]]


def _formula(text, table=iris, **options):
    model = C5_0(text, table, **options)
    return [model.tree.split("\n", 1)[1], model.dims[0], predict(model, table.iloc[::15], type="prob")]


def _formula_in_r(arguments, table="iris"):
    return (
        f"d <- {table}; m <- C5.0({arguments}); "
        "list(sub('.*?\\n', '', m$tree, perl = TRUE), m$dims[1], "
        "unname(predict(m, d[seq(1, nrow(d), 15), ], type = 'prob')))"
    )


def _after_fits():
    C5_0("Species ~ .", iris)
    C5_0("Species ~ .", iris, control=C5_0Control(sample=0.3))
    return r.runif(2)


# Each is run after set.seed(42), with the variables `words` and `csv`.
LINES = {
    "runif(700)": lambda: r.runif(700),
    "runif(4, c(-1, 5), 5)": lambda: r.runif(4, [-1, 5], 5),
    "rnorm(300)": lambda: r.rnorm(300),
    "rnorm(4, 1:2, 3)": lambda: r.rnorm(4, [1, 2], 3),
    "set.seed(-7); runif(2)": lambda: r.set_seed(-7) or r.runif(2),
    "set.seed(2411); sample(4454, 3000)": lambda: r.set_seed(2411) or r.sample(4454, 3000),
    "set.seed(123, sample.kind = 'Rounding'); sample(1000, 900)": lambda: (
        r.set_seed(123, "Rounding") or r.sample(1000, 900)
    ),
    "set.seed(1, sample.kind = 'Rounding'); set.seed(5); sample(9, 20, TRUE)": lambda: (
        r.set_seed(1, "Rounding") or r.set_seed(5) or r.sample(9, 20, True)
    ),
    "c(sample(1), sample(2), sample(65536, 5), sample(32768, 5), sample(150, 0.7 * 149))": lambda: np.concatenate(
        [r.sample(1), r.sample(2), r.sample(65536, 5), r.sample(32768, 5), r.sample(150, 0.7 * 149)]
    ),
    "sample(2e7, 9000)[8990:9000]": lambda: r.sample(2e7, 9000)[8989:],
    "sample(words, 7)": lambda: r.sample(WORDS, 7),
    "sample(2, 50, TRUE, c(0.7, 0.3))": lambda: r.sample(2, 50, True, [0.7, 0.3]),
    "sample(2, 50, TRUE, c(0.5, 0.5))": lambda: r.sample(2, 50, True, [0.5, 0.5]),
    "sample(23, 99, TRUE, 0:22 %% 4)": lambda: r.sample(23, 99, True, np.arange(23) % 4),
    "sample(23, 15, FALSE, 0:22 %% 4)": lambda: r.sample(23, 15, False, np.arange(23) % 4),
    "sample(400, 500, TRUE, 0:399 %% 7)": lambda: r.sample(400, 500, True, np.arange(400) % 7),
    "set.seed(2, sample.kind = 'Rounding'); sample(400, 500, TRUE, 0:399 %% 7)": lambda: (
        r.set_seed(2, "Rounding") or r.sample(400, 500, True, np.arange(400) % 7)
    ),
    "C5.0Control()$seed": lambda: C5_0Control().seed,
    "C5.0(Species ~ ., iris); C5.0(Species ~ ., iris, control = C5.0Control(sample = 0.3)); runif(2)": _after_fits,
    "levels(factor(words))": lambda: r.factor(WORDS).categories,
    "levels(factor(c(10, 9, NA, 2.5)))": lambda: [f"{x:g}" for x in r.factor([10, 9, None, 2.5]).categories],
    "factor(c(3, 1, 2, 7), 1:3, c('a', 'b', 'a'))": lambda: r.factor([3, 1, 2, 7], [1, 2, 3], ["a", "b", "a"]),
    "order(words)": lambda: r.order(WORDS),
    "order(c(2, NA, 1, 2), decreasing = TRUE)": lambda: r.order([2, None, 1, 2], decreasing=True),
    "order(iris$Species, -iris$Sepal.Width)": lambda: r.order(iris["Species"], -iris["Sepal.Width"]),
    "matrix(1:6, 2)": lambda: r.matrix(range(1, 7), 2),
    "matrix(1:6, ncol = 2, byrow = TRUE)": lambda: r.matrix(range(1, 7), ncol=2, byrow=True),
    "as.integer(rownames(na.omit(modeldata::credit_data)[-(3:4000), ]))": lambda: (
        r.rows(r.na_omit(credit), -np.arange(3, 4001)).index
    ),
    "d <- modeldata::credit_data; unname(unclass(table(d$Home, d$Job)))": lambda: r.table(
        credit["Home"], credit["Job"]
    ),
    "d <- read.csv(text = csv); list(names(d), sapply(d, class), unname(as.list(d)))": _read,
    "caret::createDataPartition(iris$Species, p = 0.7)[[1]]": lambda: r.createDataPartition(iris["Species"], p=0.7)[
        "Resample1"
    ],
    "caret::createDataPartition(iris$Petal.Width, 2, 0.3, FALSE)": lambda: r.createDataPartition(
        iris["Petal.Width"], 2, 0.3, False
    ),
    "caret::createDataPartition(rep(0:1, 20), p = 0.6)[[1]]": lambda: r.createDataPartition(
        [0, 1] * 20, p=0.6, list=False
    ),
    "caret::createDataPartition(rep(words, 3), p = 0.5)[[1]]": lambda: r.createDataPartition(
        WORDS * 3, p=0.5, list=False
    ),
    "caret::createDataPartition(modeldata::credit_data$Home, p = 0.1)[[1]]": lambda: r.createDataPartition(
        credit["Home"], p=0.1, list=False
    ),
    "caret::createFolds(iris$Species, 12)": lambda: r.createFolds(iris["Species"], 12),
    "caret::createFolds(iris$Sepal.Length * 3, 7, FALSE)": lambda: r.createFolds(iris["Sepal.Length"] * 3, 7, False),
    "caret::createFolds(modeldata::mlc_churn$churn[1:40], 9, returnTrain = TRUE)": lambda: r.createFolds(
        data("mlc_churn")["churn"].iloc[:40], 9, returnTrain=True
    ),
    _GUESS + _SUMMARY.format("guess, iris$Species"): lambda: _confusion(_guess(), iris["Species"]),
    _SUMMARY.format("as.table(matrix(c(59, 8, 19, 14), 2)), positive = 'B'"): lambda: _confusion(
        r.matrix([59, 8, 19, 14], 2, dimnames=["AB", "AB"]), positive="B"
    ),
    _SUMMARY.format("as.table(matrix(c(9000, 0, 0, 14), 2))"): lambda: _confusion(r.matrix([9000, 0, 0, 14], 2)),
    _SUMMARY.format("as.table(matrix(c(0, 0, 3, 4), 2))"): lambda: _confusion(r.matrix([0, 0, 3, 4], 2)),
    _SUMMARY.format("as.table(matrix(1:16 * 300, 4))"): lambda: _confusion(r.matrix(np.arange(1, 17) * 300, 4)),
    "tail(capture.output(print(as.party.C5.0(C5.0(Species ~ ., iris)))), 10)[1:7]": lambda: str(
        as_party(C5_0("Species ~ .", iris))
    ).split("\n"),
    _formula_in_r("Species ~ log(Petal.Width+1) + scale(Petal.Length) + ., d"): lambda: _formula(
        "Species ~ log(Petal.Width+1) + scale(Petal.Length) + ."
    ),
    _formula_in_r("d[, 5] ~ round(Petal.Length/2, 1), d"): lambda: _formula("d[, 5] ~ round(Petal.Length/2, 1)"),
    "unname(unclass(table(modeldata::credit_data$Job, useNA = 'ifany')))": lambda: r.table(
        credit["Job"], useNA="ifany"
    ),
    _formula_in_r("Species ~ poly(Petal.Length,3), d"): lambda: _formula("Species ~ poly(Petal.Length,3)"),
    _formula_in_r("d$Species ~ factor(round(Petal.Length)) + sqrt(Sepal.Width/2), d"): lambda: _formula(
        "d$Species ~ factor(round(Petal.Length)) + sqrt(Sepal.Width/2)"
    ),
    _formula_in_r(
        "factor(Petal.Width > 1) ~ scale(Sepal.Width) + Sepal.Length, d, "
        "subset = Sepal.Length < 7 & !Species == 'versicolor'"
    ): lambda: _formula(
        "factor(Petal.Width > 1) ~ scale(Sepal.Width) + Sepal.Length",
        subset="Sepal.Length < 7 & !Species == 'versicolor'",
    ),
    _formula_in_r("Status ~ Income + Job, d, weights = Age, na.action = na.omit", "modeldata::credit_data"): lambda: (
        _formula("Status ~ Income + Job", credit, weights="Age", na_action="na.omit")
    ),
}


def plain(value):
    """A value as JSON has it."""
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    if np.ndim(value if not isinstance(value, list) else [0]) == 0:
        return None if pd.isna(value) else value.item() if isinstance(value, np.generic) else value
    return [plain(item) for item in (value.to_numpy() if isinstance(value, pd.DataFrame) else value)]
