"""Models fitted in R and kept in rds/, with R's predictions for them in rds/predictions.json.gz."""

import numpy as np
import pandas as pd

from pyc50 import data
from tests.r_reference import session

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


_CARET = "m <- caret::train({}, method = 'C5.0', tuneGrid = grid, trControl = caret::trainControl('none', trim = TRUE))"
_WORKFLOW = "m <- generics::fit(workflows::workflow({}, tree), d); m$pre$mold[1:2] <- list(NULL)"
_RECIPE = _WORKFLOW.format("recipe(Status ~ ., d) |> {}")
WRAPPED_START = """d$when <- as.POSIXct(d$when, tz = 'UTC'); d$day <- as.Date(d$day); e <- d
    d <- d[c('Status', 'Seniority', 'Home', 'Time', 'Records', 'Job', 'Income')]
    grid <- data.frame(trials = 2, model = 'tree', winnow = FALSE)
    tree <- parsnip::decision_tree('classification', 'C5.0'); library(recipes)"""
_GAPS = "d <- e[c('Status', 'Seniority', 'gappy', 'kind')]; "

# Models within other objects, and with columns that are easily mistaken. For each, R's code that makes `m` from `d`.
WRAPPED = {
    "in_function": "m <- (function(d, n = 5, f = compiler::cmpfun(function() as.raw(1))) {f; C5.0(Status ~ ., d)})(d)",
    "caret_formula": _CARET.format("Status ~ Seniority * Records + Job + log(Income) + ordered(Time), d"),
    "caret_scaled": _CARET.format("d[-1], d$Status, preProcess = c('center', 'scale')"),
    "caret_range": _CARET.format("Status ~ ., d, preProcess = c('nzv', 'range', 'medianImpute')"),
    "caret_questions": "d <- e; " + _CARET.format("Status ~ Q1 + Q12, d"),
    "caret_dates": "d <- e; " + _CARET.format("Status ~ when + day, d, preProcess = c('center', 'scale')"),
    "caret_seconds": "d <- e; " + _CARET.format("Status ~ as.numeric(when), d"),
    "caret_ordered": "d <- e; " + _CARET.format("Status ~ grade, d"),
    "parsnip": "m <- generics::fit(parsnip::boost_tree('classification', 'C5.0', trees = 3), Status ~ ., d)",
    "soft_cuts": "d <- e; m <- C5.0(Status ~ stamp, d, control = C5.0Control(fuzzyThreshold = TRUE, CF = 0.9))",
    "butchered": "m <- butcher::butcher(C5.0(Status ~ ., d))",
    "workflow_formula": _WORKFLOW.format("Status ~ Job + Records + sqrt(Income)"),
    "workflow_factors": _WORKFLOW.format("Status ~ Job + Records"),
    "workflow_dates": "d <- e; " + _WORKFLOW.format("Status ~ day + as.numeric(when)"),
    "workflow_butchered": _WORKFLOW.format("Status ~ Job + Income") + "; m <- butcher::butcher(m)",
    "workflow_recipe": _RECIPE.format(
        "step_log(Income) |> step_other(Home, threshold = 0.1) |> "
        "step_normalize(all_numeric_predictors()) |> step_dummy(Home, Job) |> step_zv(all_predictors())"
    ),
    "recipe_ranges": _RECIPE.format("step_sqrt(Seniority) |> step_range(Seniority, Income) |> step_novel(Job)"),
    "recipe_means": _GAPS + _RECIPE.format("step_impute_mean(gappy) |> step_unknown(kind)"),
    "recipe_medians": _GAPS + _RECIPE.format("step_impute_median(gappy) |> step_impute_mode(kind)"),
    "recipe_ordered": "d <- e[c('Status', 'grade')]; "
    + _RECIPE.format("step_other(grade, threshold = 0.015) |> step_dummy(grade)"),
}


def wrapped_table():
    """Complete rows of credit_data, with further columns made from its own."""
    table = data("credit_data").iloc[:500].dropna().reset_index(drop=True)
    years, has_records = table["Seniority"].astype(int), table["Records"] == "yes"
    return table.assign(
        Q1=pd.Categorical(np.where(has_records, "2", "1")),
        Q12=pd.Categorical((table["Job"].cat.codes + 1).astype(str)),
        when=pd.Timestamp("2024-01-01") + pd.to_timedelta(years * 7 + 500 * has_records, "h"),
        day=pd.Timestamp("2024-01-01") + pd.to_timedelta(table["Income"].astype(int), "D"),
        stamp=20240100 + years + 50 * has_records,
        grade=pd.Categorical((years.clip(upper=10) + 11 * has_records).map("g{:02}".format), ordered=True),
        gappy=table["Income"].astype(float).mask(table.index % 5 == 0),
        kind=table["Job"].mask(table.index % 4 == 0),
    )


def run_wrapped(code, path):
    table = wrapped_table()
    dates = {name: table[name].dt.strftime("%Y-%m-%d %H:%M:%S") for name in ("when", "day")}
    return session.run(f"{WRAPPED_START}; {code}", d=table.assign(**dates), path=str(path))
