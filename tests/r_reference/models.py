"""Models fitted in R and kept in rds/, with R's predictions for them in rds/predictions.json.gz."""

from pyc50 import data

_COSTS = "costs = matrix(c(0, 2, 5, 0), 2, dimnames = rep(list(c('good', 'bad')), 2))"
_ODD = "names(d)[1:3] <- c('sample id', 'größe: cm', 'a\"b'); levels(d$Species) <- c('a:b', 'c d', 'e,f'); "

# For each: its table, and the R code that fits `m` to `d`.
MODELS = {
    "tree": ("credit_data", "m <- C5.0(Status ~ ., d)"),
    "rules": ("credit_data", "m <- C5.0(d[-1], d$Status, rules = TRUE)"),
    "boosted": (
        "credit_data",
        "m <- C5.0(Status ~ ., d, trials = 4, control = C5.0Control(fuzzyThreshold = TRUE, sample = 0.7))",
    ),
    "boosted_rules": ("iris", "m <- C5.0(Species ~ ., d, trials = 5, rules = TRUE)"),
    "costs": ("credit_data", f"m <- C5.0(Status ~ ., d, {_COSTS}, control = C5.0Control(subset = FALSE))"),
    "weights": ("credit_data", "m <- C5.0(d[-1], d$Status, weights = d$Age)"),
    "transforms": (
        "iris",
        "m <- local({ e <- d; C5.0(factor(Species) ~ log(-Sepal.Length + 9) + "
        "scale(Petal.Width) + poly(Petal.Length, 2), e) })",
    ),
    "indexed": ("credit_data", "m <- C5.0(d[, 1] ~ as.numeric(Home) + Seniority, d)"),
    "odd_names": ("iris", _ODD + "m <- C5.0(d[1:4], d$Species)"),
}


def table_for(name):
    table = data(MODELS[name][0]).iloc[:600]
    if name == "odd_names":
        table.columns = ["sample id", "größe: cm", 'a"b', *table.columns[3:]]
    return table
